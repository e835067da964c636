"""Joining the lines of a document into paragraphs."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from langfilter.pdf.lines import HYPHEN, Line
from langfilter.text import FULL_STOPS, is_unspaced

# Distances are in glyph sizes.
_WIDEST_PITCH = 2.7
_SIZE_RATIO = 1.2
_INDENT = 0.5
_SLACK = 1.6  # What the rules of Japanese line breaking may leave free.
_SHORTEST_FULL_LINE = 8
_PARAGRAPH_GAP = 1.2  # Times the usual distance between lines.
_RAGGED = 0.2  # Of a line's length. Some writers break each line by hand.
_NEIGHBOURS = 6
_MARKER = 8  # Characters. A tab among these follows an item's number, and parts no cells.

_ENDS_A_SENTENCE = re.compile(rf"[{FULL_STOPS}:;：][)）」』\"”»]*$")
_BULLET = re.compile(r"[・•※■-◿①-⑳✓-➿]|[-–]\s")
_NUMERAL = r"[\d一二三四五六七八九十百]+"
_NUMBERED = re.compile(
    rf"""
    \d+(?:\.\d+)*\.\s?[^\W\d] | [a-zа-я\d]{{1,2}}[)/]\s?[^\W\d] | 第{_NUMERAL}[条章節]$
    | [(（](?:{_NUMERAL}|[a-zア-ン])[)）](?![ぁ-ん、])
    | (?:第?{_NUMERAL}[条章節項]?|[ア-ン])(?:の{_NUMERAL})*\s(?=[\u3001-\u9fff]{{3}})
    """,
    re.VERBOSE,
)
# A Japanese line stops after none of these, and starts with none of those.
_LEAVES_OPEN = re.compile("(?:[のはがをにでとへやも、，（「]|及び|又は|から)$")
_FOLLOWS_ON = re.compile("[のをがにはへ、。，．）」ーっゃゅょん]")
_LAST_WORD = re.compile(r"\w+$")


class Paragraph(NamedTuple):
    text: str
    size: float
    page: int


def paragraphs_of(pages: list[list[Line]]) -> Iterator[Paragraph]:
    parts: list[str] = []
    last, room, size, first_page = None, 0.0, 0.0, 0
    for page, lines in enumerate(pages):
        pitch = median_low(
            [abs(b.level - a.level) for a, b in pairwise(lines) if _is_below(a, b)] or [0]
        )
        for at, line in enumerate(lines):
            if last and _goes_on(last, line, room, pitch, is_first=len(parts) == 1):
                parts[-1] = _with_joint(parts[-1], line.text)
            else:
                if parts:
                    yield Paragraph("".join(parts), size, first_page)
                parts, size, first_page = [], line.size, page
            parts.append(line.text)
            last, room = line, _room_after(lines, at)
    if parts:
        yield Paragraph("".join(parts), size, first_page)


def _goes_on(last: Line, line: Line, room: float, pitch: float, *, is_first: bool) -> bool:
    """
    :param room: What is free at the end of the last line.
    :param pitch: The usual distance between the page's lines.
    """
    if not _is_alike(last, line):
        return False
    if last.text.endswith(HYPHEN):
        return True
    is_below = _is_below(last, line)
    is_full = room <= _length_of_first_word(line)
    is_open = not _ENDS_A_SENTENCE.search(last.text)
    # After a full line that leaves its sentence open, a number is a date or a reference.
    if _BULLET.match(line.text) or (_NUMBERED.match(line.text) and not (is_full and is_open)):
        return False
    is_next = is_below and abs(line.level - last.level) < _PARAGRAPH_GAP * pitch
    if not is_open:
        is_indented = line.start > last.start + _INDENT * line.size and not is_first
        return is_next and is_full and not is_indented and "\t" not in line.text
    if line.text[0].islower() or _FOLLOWS_ON.match(line.text):
        return is_below or is_full
    if not is_below:  # A new column or page, or the next cell of a table.
        is_turn = line.level < last.level - (_WIDEST_PITCH * last.size if is_first else 0)
        return is_turn and is_full and is_unspaced(last.text[-1])
    is_new_row = "\t" in last.text[_MARKER:] and line.start < last.start + line.size
    if is_new_row or "\t" in line.text or (line.text[0].isupper() and not is_next):
        return False
    is_nearly_full = is_next and room < _RAGGED * (last.end - last.start)
    return is_full or is_nearly_full or bool(_LEAVES_OPEN.search(last.text))


def _is_alike(last: Line, line: Line) -> bool:
    return (
        line.direction is last.direction and 1 / _SIZE_RATIO < line.size / last.size < _SIZE_RATIO
    )


def _is_below(last: Line, line: Line) -> bool:
    # Traditional Mongolian has its next line on the other side.
    return last.overlaps(line) and 0.5 < abs(line.level - last.level) / last.size < _WIDEST_PITCH


def _room_after(lines: list[Line], at: int) -> float:
    """Return how far a line ends before the edge of its column, which its neighbours show."""
    line = lines[at]
    if line.end - line.start < _SHORTEST_FULL_LINE * line.size:
        return float("inf")
    edge = line.end
    for neighbours in (
        lines[at : at + _NEIGHBOURS],
        lines[max(0, at - _NEIGHBOURS) : at + 1][::-1],
    ):
        for nearer, other in pairwise(neighbours):
            if (
                not (_is_below(nearer, other) and _is_alike(line, other))
                or "\t" in other.text[_MARKER:]
            ):
                break
            edge = max(edge, other.end)
    return edge - line.end


def _length_of_first_word(line: Line) -> float:
    if is_unspaced(line.text[:2]):
        return _SLACK * line.size
    word = re.split("[ \t\u3001-\u9fff]", line.text, maxsplit=1)[0]
    return (line.end - line.start) * (len(word) + 1) / len(line.text) + line.size


def _with_joint(text: str, following: str) -> str:
    if text.endswith(HYPHEN):
        return text[:-1] + ("" if following[0].islower() and _is_split_word(text) else "-")
    is_tight = is_unspaced(text[-1]) or is_unspaced(following[0]) or text.endswith("-")
    is_number = text[-1].isdigit() and following[0].isdigit() and is_unspaced(text)
    return text if is_tight or is_number else f"{text} "


def _is_split_word(text: str) -> bool:
    """After a number or an abbreviation, Mongolian writes its suffix with a hyphen."""
    word = _LAST_WORD.search(text[-30:-1])
    return bool(word and word[0][-1].islower())
