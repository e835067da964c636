"""Grouping more rows than fit in memory."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from langfilter.export.keys import Array, starts_group


class Piles:
    """Rows are dealt to numbered files, each of which is then taken up whole."""

    def __init__(self, folder: Path, name: str, dtype: np.dtype[np.void]) -> None:
        self._folder, self._name, self._dtype = folder, name, dtype

    def deal(self, rows: Array, numbers: Array) -> None:
        order = np.argsort(numbers, kind="stable")
        rows, numbers = rows.take(order), numbers[order]
        starts = np.flatnonzero(starts_group(numbers))
        for number, pile in zip(numbers[starts], np.split(rows, starts)[1:], strict=True):
            with self._path(number).open("ab") as file:
                file.write(pile.tobytes())

    def take(self, count: int) -> Iterator[Array]:
        """Yield and delete the piles from 0 on. Some may be empty."""
        for path in map(self._path, range(count)):
            rows = np.fromfile(path, self._dtype) if path.exists() else np.empty(0, self._dtype)
            path.unlink(missing_ok=True)
            yield rows

    def _path(self, number: int) -> Path:
        return self._folder / f"{self._name}-{number}"
