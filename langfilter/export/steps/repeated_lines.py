"""The third step: which lines of a page belong to its site's template, and not to the page.

For every line, it counts the different articles of the site that have it. Counting pages would not
do: five copies of an article would make it look like a template. So each page is first named after
its *core*, its rarest lines, and copies get the same name.

The table of lines is larger than memory. It is grouped on disk by line, by page, by line and by
page again.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from langfilter.export.arrays import (
    Array,
    Partitions,
    count_in_group,
    first_of_group,
    key_of,
    starts_group,
)
from langfilter.text import FULL_STOPS, has_sentence

_LINE = [("key", "u8"), ("page", "u4"), ("length", "u4"), ("is_title", "?")]
_COUNTS = [
    ("pages", "u4"),  # How many pages have the line.
    ("article", "u8"),  # The name of this page's core.
    ("articles", "u4"),  # How many articles have the line.
    ("titled", "u4"),  # How many articles have it as their title.
    ("site_articles", "u4"),
    ("is_original", "?"),  # The line is in the core of the shortest page that has it there.
]
SHARED_LINE = np.dtype([*_LINE, *_COUNTS])

_ROWS_IN_A_PARTITION = 500_000
# Copies differ in a date, a counter or a notice. More than this is a page's own text.
_OWN_SHARE, _OWN_CHARACTERS = 0.2, 200
_FEW_PAGES = 10
_LONG_LINE = _OWN_CHARACTERS // 2
_SENTENCE = re.compile(f".{{1,20}}[^{FULL_STOPS}]*.?")


# "Two other pages" raised F1 from .906 to .952 on 35 real pages, at no cost in recall.
_LEAST_ARTICLES = 3
# Within an article, headings such as "Summary" and rows of tables recur by chance.
_LONGEST_HEADING = 30
_WIDESPREAD = 0.3  # A share of the site's articles.
# A line that a larger share of a site's articles have is a template, and not a quotation.
_MOST_QUOTED = 0.5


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
        self._partition_count = rows // _ROWS_IN_A_PARTITION + 1
        self._by_line = Partitions(folder, "by-line", SHARED_LINE)
        self._by_batch = Partitions(folder, "by-batch", SHARED_LINE)
        self._sites = facts["site"]
        self._min_chars = min_chars
        self._lengths = np.zeros(len(facts), np.int64)
        self._articles = np.arange(len(facts), dtype=np.uint64)

    @property
    def rounds(self) -> int:
        """How often ``count`` yields."""
        return 2 * (len(self._starts) + self._partition_count)

    def count(self, tables: Iterable[Array], is_live: Array) -> Iterator[None]:
        """Do the work, given each batch's ``line_table``. It yields to show progress."""
        for table in tables:
            self._add_by_line(self._widened(table[is_live[table["page"]]]))
            yield
        for rows in self._by_line.take(self._partition_count):
            self._add_by_batch(_shared(rows))
            yield
        for rows in self._by_batch.take(len(self._starts)):
            self._add_by_line(self._with_articles(rows))
            yield
        site_articles = self._articles_of_sites(is_live)
        for rows in self._by_line.take(self._partition_count):
            rows["site_articles"] = site_articles[rows["page"]]
            self._add_by_batch(self._with_counts(rows))
            yield

    def shared_lines(self) -> Iterator[Array]:
        """After ``count``, yield for each batch the lines that are on more than one page."""
        return self._by_batch.take(len(self._starts))

    def _add_by_line(self, rows: Array) -> None:
        self._by_line.add(rows, rows["key"] % np.uint64(self._partition_count))

    def _add_by_batch(self, rows: Array) -> None:
        self._by_batch.add(rows, np.searchsorted(self._starts, rows["page"], "right") - 1)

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
        rows["is_original"] = is_core & (own < _OWN_SHARE * (own + core_length))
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

        # Near-copies of the original keep the line too, or they would stop being its duplicates.
        page = rows["page"]
        rows = rows.take(np.lexsort((page, self._lengths[page], ~rows["is_original"], rows["key"])))
        lengths = self._lengths[rows["page"]]
        rows["is_original"] &= lengths * (1 - _OWN_SHARE) <= lengths[first_of_group(starts)]
        return rows


def _shared(rows: Array) -> Array:
    _, line, counts = np.unique(rows["key"], return_inverse=True, return_counts=True)
    rows["pages"] = counts[line]
    return rows[rows["pages"] > 1]


class Sharing(NamedTuple):
    """What ``LineCounter`` has counted about a line. The default is a line of this page alone."""

    articles: int = 1
    titled: int = 0
    site_articles: int = 1
    is_original: bool = False


_UNSHARED = Sharing()


def sharing_by_page(rows: Array) -> dict[int, dict[int, Sharing]]:
    pages: dict[int, dict[int, Sharing]] = {}
    for page, key, *counts in rows[["page", "key", *Sharing._fields]].tolist():
        pages.setdefault(page, {})[key] = Sharing(*counts)
    return pages


class PageLines:
    """A page's lines, beside those of the other pages of its site."""

    def __init__(
        self, site: str, title: str, lines: Sequence[str], shared: Mapping[int, Sharing]
    ) -> None:
        self._lines = lines
        self._title = title.strip()
        self.sharing = [
            shared.get(line_key(site, line), _UNSHARED) if shared else _UNSHARED for line in lines
        ]
        of_title = shared.get(line_key(site, title), _UNSHARED)
        self._listed_by = of_title.articles if of_title.titled < _LEAST_ARTICLES else 0
        # A page with no content seems the original of its sidebar. But sidebars have few sentences.
        original = [
            x for x, sharing in zip(lines, self.sharing, strict=True) if sharing.is_original
        ]
        in_sentences = sum(len(line) for line in original if has_sentence(line))
        self._may_be_original = 2 * in_sentences > sum(map(len, original))

    def repeated(self, is_code: Sequence[bool]) -> dict[int, int]:
        """Return the numbers of the lines to remove, each with how many articles have it."""
        found = {
            number: sharing
            for number, sharing in enumerate(self.sharing)
            if sharing.articles >= _LEAST_ARTICLES
            and not is_code[number]
            and not self._is_quoted_from_here(self._lines[number], sharing)
        }
        if not found:
            return {}

        def at_edge(numbers: Iterable[int]) -> Iterable[int]:
            return takewhile(lambda n: n in found or self._lines[n].strip() in skipped, numbers)

        skipped, numbers = ("", self._title), range(len(self._lines))
        edges = {*at_edge(numbers), *at_edge(reversed(numbers))}
        return {
            number: sharing.articles
            for number, sharing in found.items()
            if number in edges
            or sharing.articles >= _WIDESPREAD * sharing.site_articles
            or (len(self._lines[number]) > _LONGEST_HEADING and "\t" not in self._lines[number])
        }

    def _is_quoted_from_here(self, line: str, sharing: Sharing) -> bool:
        """Lists and archives repeat an article's headline, its lead or all of it."""
        if self._listed_by and line.strip() == self._title:
            return True
        is_here_first = (
            sharing.is_original and self._may_be_original
        ) or sharing.articles <= self._listed_by
        return is_here_first and sharing.articles <= _MOST_QUOTED * sharing.site_articles
