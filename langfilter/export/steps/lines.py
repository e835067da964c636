"""The table of all lines and sentences. It is larger than memory, so it is grouped on disk."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from langfilter.export.arrays import Array, Partitions, stable_hash
from langfilter.text import FULL_STOPS

LINE = [("key", "u8"), ("page", "u4"), ("length", "u4"), ("is_title", "?")]

_ROWS_IN_A_PARTITION = 500_000
_SENTENCE = re.compile(rf"\S.{{0,19}}[^{FULL_STOPS}]*.?")


def line_key(site: str, line: str) -> int:
    return stable_hash(f"{site}\n{line.strip()}")


def sentences_of(line: str) -> list[str]:
    """A short sentence stays with the next, since many pages have it by chance."""
    return _SENTENCE.findall(line.strip())


def line_table(pages: Iterable[tuple[int, str, str, str]]) -> Array:
    """Given each page's number, site, title and text, return a row for each different line.

    The length of a line goes to rows for its sentences. Otherwise a teaser, or a copy with one
    word changed, would seem to have a whole paragraph of its own.
    """
    rows: list[tuple[int, int, int, bool]] = []
    for number, site, title, text in pages:
        if site:
            title = title.strip()
            lines = [line.strip() for line in text.split("\n")]
            lengths = dict.fromkeys([title, *lines], 0)
            lengths.update((part, len(part)) for line in lines for part in sentences_of(line))
            rows += [(line_key(site, x), number, n, x == title) for x, n in lengths.items() if x]
    return np.array(rows, LINE)


def with_columns(rows: Array, dtype: np.dtype[np.void]) -> Array:
    """Return the columns of ``LINE``, and zeros in the others of a wider table."""
    wider = np.zeros(len(rows), dtype)
    for name, _ in LINE:
        wider[name] = rows[name]
    return wider


class Grouper:
    """Regroups rows, so that a piece has all the rows of some lines, or of one batch of pages."""

    def __init__(self, folder: Path, starts: Sequence[int], rows: int) -> None:
        self._folder, self._starts = folder, np.array(starts)
        self._partition_count = rows // _ROWS_IN_A_PARTITION + 1

    def by_line(self, name: str, pieces: Iterable[Array]) -> Iterator[Array]:
        partitions = Partitions(self._folder, name)
        for rows in pieces:
            partitions.add(rows, rows["key"] % np.uint64(self._partition_count))
        return partitions.take(self._partition_count)

    def by_batch(self, name: str, pieces: Iterable[Array]) -> Iterator[Array]:
        partitions = Partitions(self._folder, name)
        for rows in pieces:
            partitions.add(rows, np.searchsorted(self._starts, rows["page"], "right") - 1)
        return partitions.take(len(self._starts))


def shared(rows: Array) -> Array:
    """Given all rows of some lines, return those of the lines that several pages have."""
    _, line, counts = np.unique(rows["key"], return_inverse=True, return_counts=True)
    return np.asarray(rows[counts[line] > 1])
