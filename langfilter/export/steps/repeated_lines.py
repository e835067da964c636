"""Which lines of a page belong to its site's template, and not to the page.

For every line, it counts the different articles of the site that have it. Counting pages would not
do: five copies of an article would make it look like a template. So each page is first named after
its *core*, its rarest lines, and copies get the same name.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from langfilter.export.arrays import Array, count_in_group, first_of_group, starts_group
from langfilter.export.steps.lines import LINE, Grouper, line_key, shared, with_columns
from langfilter.text import has_sentence

_COUNTS = [
    ("pages", "u4"),  # How many pages have the line.
    ("article", "u8"),  # The name of this page's core.
    ("articles", "u4"),  # How many articles have the line.
    ("titled", "u4"),  # How many articles have it as their title.
    ("site_articles", "u4"),
    ("is_original", "?"),  # The line is in the core of the shortest page that has it there.
]
SHARED_LINE = np.dtype([*LINE, *_COUNTS])
# Copies differ in a date, a counter or a notice. More than this is a page's own text.
_OWN_SHARE, _OWN_CHARACTERS = 0.2, 200
_FEW_PAGES = 10

# "Two other pages" raised F1 from .906 to .952 on 35 real pages, at no cost in recall.
_LEAST_ARTICLES = 3
# Within an article, headings such as "Summary" and rows of tables recur by chance.
_LONGEST_HEADING = 30
_WIDESPREAD = 0.3  # A share of the site's articles.
# A line that a larger share of a site's articles have is a template, and not a quotation.
_MOST_QUOTED = 0.5


class LineCounter:
    """:param min_chars: A few pages that would be left with less keep what they share."""

    def __init__(self, grouper: Grouper, sites: Array, lengths: Array, min_chars: int) -> None:
        self._grouper, self._sites, self._lengths = grouper, sites, lengths
        self._min_chars = min_chars
        self._articles = np.arange(len(sites), dtype=np.uint64)

    def count(self, lines: Iterable[Array], is_counted: Array) -> Iterator[Array]:
        """Given lines grouped by line, return for each batch those that several pages have."""
        by_line, by_batch = self._grouper.by_line, self._grouper.by_batch
        rows = by_batch("shared", (_with_pages(shared(piece)) for piece in lines))
        rows = by_line("named", map(self._with_articles, rows))
        site_articles = self._articles_of_sites(is_counted)
        return by_batch("counted", (self._with_counts(piece, site_articles) for piece in rows))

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

    def _with_counts(self, rows: Array, site_articles: Array) -> Array:
        rows["site_articles"] = site_articles[rows["page"]]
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


def _with_pages(rows: Array) -> Array:
    rows = with_columns(rows.take(np.argsort(rows["key"])), SHARED_LINE)
    rows["pages"] = count_in_group(starts_group(rows["key"]))
    return rows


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
