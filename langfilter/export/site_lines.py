"""Counting, for every line, the different articles of its site that have it.

Counting pages would not do: five copies of an article would make it look like a template. So each
page is first named after its *core*, its rarest lines, and copies get the same name. The table of
lines is larger than memory. It is grouped on disk by line, by page, by line and by page again.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from langfilter.export.keys import Array, count_in_group, first_of_group, key_of, starts_group
from langfilter.export.piles import Piles

_LINE = [("key", "u8"), ("page", "u4"), ("length", "u4"), ("is_title", "?")]
_COUNTS = [
    ("pages", "u4"),  # How many pages have the line.
    ("article", "u8"),  # The name of this page's core.
    ("articles", "u4"),  # How many articles have the line.
    ("titled", "u4"),  # How many articles have it as their title.
    ("site_articles", "u4"),
    ("is_home", "?"),  # This page is little else, and is the shortest of those that are.
]
SHARED_LINE = np.dtype([*_LINE, *_COUNTS])

_ROWS_IN_A_PILE = 500_000
# Copies differ in a date, a counter or a notice. More than this is a page's own text.
_OWN_SHARE, _OWN_CHARACTERS = 0.2, 200
_FEW_PAGES = 10
_LONG_LINE = _OWN_CHARACTERS // 2
_SENTENCE = re.compile(r".{1,20}[^。．.!?\u1803]*.?")


def line_key(site: str, line: str) -> int:
    return key_of(f"{site}\n{line.strip()}")


def line_table(pages: Iterable[tuple[int, str, str, str]]) -> Array:
    """Given each page's number, site, title and text, return a row for each different line.

    The length of a long line goes to rows for its sentences. Otherwise a copy with one word
    changed would seem to have a whole paragraph of its own.
    """
    rows: list[tuple[int, int, int, bool]] = []
    for number, site, title, text in pages:
        if site:
            title = title.strip()
            lines = [line.strip() for line in text.split("\n")]
            lengths = dict.fromkeys([title, *lines], 0)
            lengths.update((part, len(part)) for line in lines for part in _parts(line))
            rows += [(line_key(site, x), number, n, x == title) for x, n in lengths.items() if x]
    return np.array(rows, _LINE)


def _parts(line: str) -> list[str]:
    return _SENTENCE.findall(line) if len(line) > _LONG_LINE else [line]


class LineCounter:
    """:param min_chars: A few pages that would be left with less keep what they share."""

    def __init__(
        self, folder: Path, facts: Array, starts: Sequence[int], rows: int, min_chars: int
    ) -> None:
        self._starts = np.array(starts)
        self._pile_count = rows // _ROWS_IN_A_PILE + 1
        self._by_line = Piles(folder, "by-line", SHARED_LINE)
        self._by_batch = Piles(folder, "by-batch", SHARED_LINE)
        self._sites = facts["site"]
        self._min_chars = min_chars
        self._lengths = np.zeros(len(facts), np.int64)
        self._articles = np.arange(len(facts), dtype=np.uint64)

    @property
    def rounds(self) -> int:
        """How often ``count`` yields."""
        return 2 * (len(self._starts) + self._pile_count)

    def count(self, tables: Iterable[Array], is_live: Array) -> Iterator[None]:
        """Do the work, given each batch's ``line_table``. It yields to show progress."""
        for table in tables:
            self._deal_by_line(self._widened(table[is_live[table["page"]]]))
            yield
        for rows in self._by_line.take(self._pile_count):
            self._deal_by_batch(_shared(rows))
            yield
        for rows in self._by_batch.take(len(self._starts)):
            self._deal_by_line(self._with_articles(rows))
            yield
        site_articles = self._articles_of_sites(is_live)
        for rows in self._by_line.take(self._pile_count):
            rows["site_articles"] = site_articles[rows["page"]]
            self._deal_by_batch(self._with_counts(rows))
            yield

    def shared_lines(self) -> Iterator[Array]:
        """After ``count``, yield for each batch the lines that are on more than one page."""
        return self._by_batch.take(len(self._starts))

    def _deal_by_line(self, rows: Array) -> None:
        self._by_line.deal(rows, rows["key"] % np.uint64(self._pile_count))

    def _deal_by_batch(self, rows: Array) -> None:
        self._by_batch.deal(rows, np.searchsorted(self._starts, rows["page"], "right") - 1)

    def _widened(self, table: Array) -> Array:
        np.add.at(self._lengths, table["page"], table["length"].astype(np.int64))
        rows = np.zeros(len(table), SHARED_LINE)
        for name, _ in _LINE:
            rows[name] = table[name]
        return rows

    def _with_articles(self, rows: Array) -> Array:
        """Add up each page's lines from the rarest on, until they are enough for an article."""
        lengths = rows["length"].astype(np.int64)
        order = np.lexsort((rows["key"], -lengths, rows["pages"], rows["page"]))
        rows, lengths = rows.take(order), lengths[order]
        page, starts = rows["page"], starts_group(rows["page"])
        first, whole = first_of_group(starts), self._lengths[page]
        own = whole - count_in_group(starts, lengths)
        ahead = np.cumsum(lengths) - lengths
        rarer = own + ahead - ahead[first]
        enough = np.minimum(whole * _OWN_SHARE, _OWN_CHARACTERS)
        enough = enough.clip(min=self._min_chars * (rows["pages"] < _FEW_PAGES))

        # Lines that are on equally many pages go together. The longest of them gives the name.
        level = first_of_group(starts_group(page, rows["pages"]))
        is_core = rarer[level] < enough
        last = first + count_in_group(starts, (rarer[level] < np.minimum(enough, whole))) - 1
        named = np.flatnonzero(starts & (last >= first))
        self._articles[page[named]] = rows["key"][level[last[named]]]
        rows["article"] = self._articles[page]
        core_length = count_in_group(starts, lengths * is_core)
        rows["is_home"] = is_core & (own < _OWN_SHARE * (own + core_length))
        return rows

    def _articles_of_sites(self, is_live: Array) -> Array:
        pages = np.flatnonzero(is_live)
        pages = pages[np.lexsort((self._articles[pages], self._sites[pages]))]
        sites = self._sites[pages]
        counts = np.zeros(len(is_live), np.uint32)
        is_new = starts_group(sites, self._articles[pages])
        counts[pages] = count_in_group(starts_group(sites), is_new)
        return counts

    def _with_counts(self, rows: Array) -> Array:
        rows = rows.take(np.lexsort((~rows["is_title"], rows["article"], rows["key"])))
        starts, is_new = starts_group(rows["key"]), starts_group(rows["key"], rows["article"])
        rows["articles"] = count_in_group(starts, is_new)
        rows["titled"] = count_in_group(starts, is_new & rows["is_title"])

        # A home's copies are homes too, so that they stay alike.
        page = rows["page"]
        rows = rows.take(np.lexsort((page, self._lengths[page], ~rows["is_home"], rows["key"])))
        lengths = self._lengths[rows["page"]]
        rows["is_home"] &= lengths * (1 - _OWN_SHARE) <= lengths[first_of_group(starts)]
        return rows


def _shared(rows: Array) -> Array:
    _, line, counts = np.unique(rows["key"], return_inverse=True, return_counts=True)
    rows["pages"] = counts[line]
    return rows[rows["pages"] > 1]
