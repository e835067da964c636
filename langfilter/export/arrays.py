"""Tables of numbers that stand for records, so that a million of them need little memory."""

from collections.abc import Iterator
from datetime import datetime
from hashlib import blake2b
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from langfilter.units import parse_moment

Array = NDArray[Any]

UNKNOWN_TIME = -(2**62)
HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
"""2**64 divided by the golden ratio, which spreads near numbers far apart."""


def stable_hash(text: str) -> int:
    """Unlike ``hash``, it is the same in every process."""
    return int.from_bytes(blake2b(text.encode("utf-8", "replace"), digest_size=8).digest())


def milliseconds(time: str | datetime) -> int:
    """
    >>> milliseconds("1970-01-01T00:00:01.500Z"), milliseconds("") == UNKNOWN_TIME
    (1500, True)
    """
    moment = parse_moment(time) if isinstance(time, str) else time
    return round(moment.timestamp() * 1000) if moment else UNKNOWN_TIME


def starts_group(*columns: Array) -> Array:
    """Mark each row of a sorted table that differs from the row before it."""
    starts = np.ones(len(columns[0]), bool)
    starts[1:] = np.any([column[1:] != column[:-1] for column in columns], axis=0)
    return starts


def first_of_group(starts: Array) -> Array:
    """Return for each row the index of its group's first row.

    >>> first_of_group(starts_group(np.array([7, 7, 8, 9, 9]))).tolist()
    [0, 0, 2, 3, 3]
    """
    return np.maximum.accumulate(np.where(starts, np.arange(len(starts)), 0))


def count_in_group(starts: Array, marks: Array | None = None) -> Array:
    """Return for each row how many rows of its group there are, or how many are marked."""
    group = np.cumsum(starts) - 1
    return np.asarray(np.bincount(group, marks)[group], np.int64)


def look_up(sorted_keys: Array, wanted: Array) -> Array:
    """Return the first place of each wanted key, or -1."""
    if not len(sorted_keys):
        return np.full(len(wanted), -1)
    places = np.searchsorted(sorted_keys, wanted).clip(max=len(sorted_keys) - 1)
    return np.where(sorted_keys[places] == wanted, places, -1)


class Partitions:
    """Groups more rows than fit in memory: each goes to a numbered file, which is read whole."""

    def __init__(self, folder: Path, name: str) -> None:
        self._folder, self._name = folder, name
        self._dtype: np.dtype[Any] | None = None

    def add(self, rows: Array, numbers: Array) -> None:
        self._dtype = rows.dtype
        order = np.argsort(numbers, kind="stable")
        rows, numbers = rows.take(order), numbers[order]
        starts = np.flatnonzero(starts_group(numbers))
        for number, partition in zip(numbers[starts], np.split(rows, starts)[1:], strict=True):
            with self._path(number).open("ab") as file:
                file.write(partition.tobytes())

    def take(self, count: int) -> Iterator[Array]:
        """Yield and delete the partitions from 0 on. Some may be empty."""
        for path in map(self._path, range(count if self._dtype else 0)):
            rows = np.fromfile(path, self._dtype) if path.exists() else np.empty(0, self._dtype)
            path.unlink(missing_ok=True)
            yield rows

    def _path(self, number: int) -> Path:
        return self._folder / f"{self._name}-{number}"
