"""From the glyphs of a page to its lines, in the order of reading.

pdfium's own lines are wrong for vertical text, so they are made again from each glyph's box.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from langfilter.text import is_unspaced

HYPHEN = "\xad"
"""Stands for a hyphen at the end of a line."""

# Distances are in glyph sizes.
_SAME_LINE = 0.55
_LONGEST_STEP_DOWN = 1.7  # Further down is the next row of a table, or the next line.
_SMALL_GAP, _WIDE_GAP, _CELL_GAP = 0.4, 0.75, 1.5
_WIDEST_NUMBER = 2
_RUBY_SIZE = 0.62
_RUBY_DISTANCE = 1.0
_MOST_BASES = 1000  # Lines of a page. A map may have far more.
_KANA = re.compile("[ぁ-ヿ \t]+")


class Glyph(NamedTuple):
    """Its box is in points, from the page's top left corner."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    follows_space: bool = False


class Direction(Enum):
    RIGHT = (1, 0)
    DOWN = (0, 1)
    UP = (0, -1)
    """As in a wide table that is turned on its page."""


@dataclass(slots=True, eq=False)
class Line:
    """Its measures are turned, so that it runs to the right and the next line lies below."""

    text: str
    direction: Direction
    start: float
    end: float
    level: float
    """Where its middle is, across the direction of writing."""
    size: float

    def overlaps(self, other: "Line") -> bool:
        is_apart = self.end < other.start or other.end < self.start
        return self.direction is other.direction and not is_apart


def lines_of(glyphs: list[Glyph]) -> list[Line]:
    steps = [_step(*pair) for pair in pairwise(glyphs)]
    usual = next((step for step, _ in Counter(steps).most_common() if step), Direction.RIGHT)
    if usual is Direction.DOWN:
        glyphs = list(_with_numbers_upright(glyphs, steps))
    lines = [_line(run, direction) for run, direction in _runs(glyphs, usual)]
    return list(_from_right_to_left(_without_ruby(lines)))


def _with_numbers_upright(glyphs: list[Glyph], steps: list[Direction | None]) -> Iterator[Glyph]:
    """In vertical text, the digits of a short number stand side by side, as if one glyph."""
    row: list[Glyph] = []
    for glyph, step in zip(glyphs, [*steps, None], strict=True):
        row.append(glyph)
        if step is Direction.RIGHT:
            continue
        first = row[0]
        if glyph.right - first.left < _WIDEST_NUMBER * (first.bottom - first.top):
            yield first._replace(text="".join(each.text for each in row), right=glyph.right)
        else:
            yield from row
        row = []


def _runs(glyphs: list[Glyph], usual: Direction) -> Iterator[tuple[list[Glyph], Direction]]:
    at = 0
    while at < len(glyphs):
        ahead = [_step(*pair) for pair in pairwise(glyphs[at : at + 3])]
        direction = (len(ahead) == 2 and ahead[0] is ahead[1] and ahead[0]) or usual
        letter, end = glyphs[at], at + 1
        while end < len(glyphs) and _goes_on(letter, glyphs[end], direction):
            if direction not in (usual, Direction.RIGHT) and not _step(*glyphs[end - 1 : end + 1]):
                break  # A label that is written downwards in one cell of a table.
            letter = glyphs[end] if glyphs[end].text.isalnum() or end == at + 1 else letter
            end += 1
        yield glyphs[at:end], direction
        at = end


def _step(first: Glyph, second: Glyph) -> Direction | None:
    """Return the way from a glyph to the next, if they are neighbours."""
    size = max(first.bottom - first.top, first.right - first.left) or 1.0
    across = (second.left + second.right - first.left - first.right) / 2 / size
    down = (second.top + second.bottom - first.top - first.bottom) / 2 / size
    if abs(down) < across:
        return Direction.RIGHT if abs(down) < _SAME_LINE else None
    if abs(across) < _SAME_LINE and abs(across) < abs(down) < _LONGEST_STEP_DOWN:
        return Direction.DOWN if down > 0 else Direction.UP
    return None


def _goes_on(letter: Glyph, glyph: Glyph, direction: Direction) -> bool:
    start, _, near, far = _turned(letter, direction)
    next_start, _, next_near, next_far = _turned(glyph, direction)
    size = max(far - near, next_far - next_near)
    # A bracket that is turned for vertical text may have its box beside the line.
    may_stray = direction is Direction.DOWN and not (letter.text + glyph.text).isalnum()
    offset = abs(next_near + next_far - near - far) / 2
    return offset <= (1 if may_stray else _SAME_LINE) * size and next_start >= start - size


def _turned(glyph: Glyph, direction: Direction) -> tuple[float, float, float, float]:
    """Return where it starts and ends, along the line and then across it."""
    _, left, top, right, bottom, _ = glyph
    if direction is Direction.RIGHT:
        return left, right, top, bottom
    if direction is Direction.DOWN:
        return top, bottom, -right, -left
    return -bottom, -top, left, right


def _line(glyphs: list[Glyph], direction: Direction) -> Line:
    boxes = [_turned(glyph, direction) for glyph in glyphs]
    size = median([far - near for _, _, near, far in boxes]) or 1.0
    parts = [glyphs[0].text]
    for (before, glyph), (earlier, box) in zip(pairwise(glyphs), pairwise(boxes), strict=True):
        gap = (box[0] - earlier[1]) / size
        parts += _space_between(before, glyph, gap), glyph.text
    level = median([near + far for _, _, near, far in boxes]) / 2
    return Line("".join(parts), direction, boxes[0][0], boxes[-1][1], level, size)


def _space_between(before: Glyph, glyph: Glyph, gap: float) -> str:
    if gap > _WIDE_GAP:
        # Justified text in a narrow cell has such gaps too.
        return "\t" if gap > _CELL_GAP and not glyph.text.islower() else " "
    if not glyph.follows_space:
        return ""
    # pdfium also takes the small gaps of justified Japanese for spaces.
    return "" if gap < _SMALL_GAP and is_unspaced(before.text) and is_unspaced(glyph.text) else " "


def _without_ruby(lines: list[Line]) -> list[Line]:
    """Readings in small kana would stand in the middle of a sentence. They also cut its line."""
    kept: list[Line] = []
    for line in lines:
        if _KANA.fullmatch(line.text) and any(_is_reading_of(line, x) for x in lines[:_MOST_BASES]):
            continue
        if kept and _is_rest_of(line, last := kept[-1]):
            last.text, last.end = last.text + line.text, line.end
        else:
            kept.append(line)
    return kept


def _is_reading_of(line: Line, base: Line) -> bool:
    is_above = 0 < base.level - line.level < _RUBY_DISTANCE * base.size
    return line.size < _RUBY_SIZE * base.size and is_above and line.overlaps(base)


def _is_rest_of(line: Line, last: Line) -> bool:
    is_level = abs(line.level - last.level) < _SAME_LINE * last.size
    return line.direction is last.direction and is_level and abs(line.start - last.end) < last.size


def _from_right_to_left(lines: list[Line]) -> Iterable[Line]:
    """pdfium sorts vertical lines that start at the same height from left to right."""
    for is_vertical, group in groupby(lines, _is_vertical_japanese):
        if not is_vertical:
            yield from group
            continue
        backwards: list[Line] = []
        for line in group:
            if backwards and not (
                line.overlaps(backwards[-1]) and line.level < backwards[-1].level
            ):
                yield from reversed(backwards)
                backwards = []
            backwards.append(line)
        yield from reversed(backwards)


def _is_vertical_japanese(line: Line) -> bool:
    return line.direction is Direction.DOWN and is_unspaced(line.text)
