"""Taking page numbers, running headers and running footers out of a document."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from statistics import median, median_low
from typing import NamedTuple

from langfilter.pdf.lines import Direction, Line
from langfilter.text import has_sentence

_EDGE_ROWS = 2
_APART = 1.25  # Times the usual distance between the page's rows.
_FAR_APART = 3  # Glyph sizes.
# Shares of the page's height or width.
_EDGE, _MARGIN = 0.2, 0.07
_RECURRING = 0.3  # Of the pages.
_LEAST_PAGES = 3
_NEARBY_PAGES = 4  # A header that names its chapter may be on every second page.
_LARGEST = 1.25  # Times the size of the text. The titles of slides recur too.
_SAME_PLACE = 6  # Points.
_PAGE_NUMBER = re.compile(
    r"[\W_]*(?:page|p\.|хуудас)?\s*(?:\d{1,4}|[ivx]{1,6}|[〇一二三四五六七八九十百]{1,5})"
    r"(?:\s*(?:/|of)\s*\d{1,4})?\s*(?:頁|ページ|хуудас)?[\W_]*",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"\d+")
_NUMBER_AT_AN_END = re.compile(r"^(\d{1,4})\s|\s(\d{1,4})$")


class Sheet(NamedTuple):
    """One page of a PDF."""

    lines: list[Line]
    width: float
    height: float

    def is_within(self, share: float, line: Line) -> bool:
        """Whether a line lies so near to the edge that it runs along."""
        extent = self.height if line.direction is Direction.RIGHT else self.width
        return not share * extent < abs(line.level) < (1 - share) * extent


def without_margins(sheets: list[Sheet]) -> list[list[Line]]:
    usual_size = median([line.size for sheet in sheets for line in sheet.lines] or [0])
    edges = [list(_edge_lines(sheet)) for sheet in sheets]
    forms = [set(map(_form, lines)) for lines in edges]
    pages_with = Counter(form for each in forms for form in each)
    offsets = Counter(x for page, lines in enumerate(edges) for x in _offsets(page, lines))
    least = min(len(sheets), _LEAST_PAGES)
    many = max(_LEAST_PAGES, _RECURRING * len(sheets))

    def is_running(page: int, line: Line) -> bool:
        if line.size > _LARGEST * usual_size:
            return False
        if len(sheets) == 1:  # Nothing recurs, so only its place tells.
            is_outside = line.direction is Direction.RIGHT and sheets[0].is_within(_MARGIN, line)
            return is_outside and not has_sentence(line.text)
        nearby = forms[max(0, page - _NEARBY_PAGES) : page + _NEARBY_PAGES + 1]
        return (
            pages_with[_form(line)] >= many
            or sum(_form(line) in each for each in nearby) >= least
            or any(offsets[offset] >= many for offset in _offsets(page, [line]))
        )

    running = {x for page, lines in enumerate(edges) for x in lines if is_running(page, x)}
    if 2 * _length(running) > sum(_length(sheet.lines) for sheet in sheets):
        running = set()  # They are the text, as on a set of certificates.
    running |= {line for lines in edges for line in lines if _is_number(line)}
    return [[line for line in sheet.lines if line not in running] for sheet in sheets]


def _length(lines: Iterable[Line]) -> int:
    return sum(len(line.text) for line in lines)


def _is_number(line: Line) -> bool:
    return _PAGE_NUMBER.fullmatch(line.text) is not None


def _edge_lines(sheet: Sheet) -> Iterator[Line]:
    """Yield the outermost lines, if they stand apart from the rest."""
    for direction in Direction:
        rows = _rows([line for line in sheet.lines if line.direction is direction])
        for inwards in (rows, rows[::-1]):
            gaps = [abs(outer[0].level - inner[0].level) for outer, inner in pairwise(inwards)]
            usual = _APART * median_low(gaps or [0])
            outermost = (line for row in inwards[:1] for line in row)
            yield from (x for x in outermost if _is_number(x) and sheet.is_within(_MARGIN, x))
            for count, gap in enumerate([*gaps, float("inf")][:_EDGE_ROWS], 1):
                if inwards and gap > min(usual, _FAR_APART * inwards[0][0].size):
                    lines = (line for row in inwards[:count] for line in row)
                    yield from (line for line in lines if sheet.is_within(_EDGE, line))


def _rows(lines: list[Line]) -> list[list[Line]]:
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.level):
        if not rows or line.level - rows[-1][0].level > line.size / 2:
            rows.append([])
        rows[-1].append(line)
    return rows


def _form(line: Line) -> tuple[str, int]:
    """What a running header keeps from page to page: its words, and its place."""
    return _NUMBER.sub("0", line.text), round(line.level / _SAME_PLACE)


def _offsets(page: int, lines: list[Line]) -> set[int]:
    """A header that names its section still has the page's number at one end."""
    matches = (match for line in lines for match in _NUMBER_AT_AN_END.finditer(line.text))
    return {int(match[1] or match[2]) - page for match in matches}
