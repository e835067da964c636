"""The third step: which lines of a page are its site's, and not its own."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from langfilter.export.keys import Array
from langfilter.export.lists import SENTENCE_END
from langfilter.export.site_lines import line_key

# "Two other pages" raised F1 from .906 to .952 on 35 real pages, at no cost in recall.
_LEAST_ARTICLES = 3
# Within an article, headings such as "Summary" and rows of tables recur by chance.
_LONGEST_HEADING = 30
_WIDESPREAD = 0.3
# What more of a site's articles have is no quotation from one of them.
_MOST_QUOTED = 0.5


class Sharing(NamedTuple):
    """What ``site_lines`` has counted about a line. The default is a line of this page alone."""

    articles: int = 1
    titled: int = 0
    site_articles: int = 1
    is_home: bool = False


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
        # An empty page is little else than its sidebar, but a sidebar has few sentences.
        at_home = [x for x, sharing in zip(lines, self.sharing, strict=True) if sharing.is_home]
        in_sentences = sum(len(line) for line in at_home if SENTENCE_END.search(line))
        self._may_be_home = 2 * in_sentences > sum(map(len, at_home))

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
            sharing.is_home and self._may_be_home
        ) or sharing.articles <= self._listed_by
        return is_here_first and sharing.articles <= _MOST_QUOTED * sharing.site_articles
