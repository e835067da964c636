"""A page as blocks of text, and the elements that enclose them."""

import re
from dataclasses import dataclass
from enum import Enum

from langfilter.text import FULL_STOPS

HEADINGS = {f"h{level}": level for level in range(1, 7)}

_FILLER = "Lorem [Ii]psum"
_COPYRIGHT = r"(?i:copyright ?(?:©|\(c\)|\d))|©|.* (?i:(?<=all )rights reserved)"
_IN_A_LONG_BLOCK = re.compile(_FILLER)
_IN_A_SHORT_BLOCK = re.compile(f"{_FILLER}|{_COPYRIGHT}")
# Sizes are in the letters of ``size_of``.
_LONGEST_COPYRIGHT = 150
_LEAST_HEADLINE_SIZE = 25
LABEL_SIZE = 25
_ALL_LINK = 0.9  # The share of a block's text.


class TextKind(Enum):
    PROSE = "prose"
    QUOTATION = "quotation"
    CODE = "code"


@dataclass(slots=True, eq=False)
class Box:
    """An element that starts a new line, and the range of blocks that it holds."""

    tag: str
    names: str = ""
    """Its class, id and role."""
    parent: "Box | None" = None
    start: int = 0
    end: int = 0
    hidden: bool = False
    kind: TextKind = TextKind.PROSE
    keeps_lines: bool = False
    holds_data: bool = False
    """Whether it is a table whose blocks are rows."""

    def closest(self, *tags: str) -> "Box | None":
        box: Box | None = self
        while box and box.tag not in tags:
            box = box.parent
        return box


@dataclass(slots=True, eq=False)
class Block:
    """A paragraph, a heading, a list item, a row of a table, or a whole menu of short links."""

    text: str
    box: Box
    size: int
    """See :func:`~langfilter.text.size_of`."""
    linked: float = 0.0
    """The share of the text that is inside links."""
    links: int = 0
    names: str = ""
    """The class of the inline element that it starts with."""
    images: int = 0
    """The number of images since the block before."""

    @property
    def prose(self) -> float:
        """The size of its unlinked text, less what a label would take."""
        size = self.size * (1 - self.linked)
        return size - LABEL_SIZE if size > LABEL_SIZE else 0.0

    @property
    def is_heading(self) -> bool:
        return self.box.tag in HEADINGS

    @property
    def is_link(self) -> bool:
        return self.linked > _ALL_LINK

    @property
    def is_sentence(self) -> bool:
        return self.text[-1] in FULL_STOPS

    @property
    def is_menu(self) -> bool:
        """Whether it is mostly links that are too short to be headlines."""
        is_short = self.size < _LEAST_HEADLINE_SIZE * self.links
        return is_short and self.linked > 0.5 and not self.is_sentence

    @property
    def is_copyright_or_filler(self) -> bool:
        """Copyright lines and a template's filler are in English on pages of every language."""
        pattern = _IN_A_SHORT_BLOCK if self.size < _LONGEST_COPYRIGHT else _IN_A_LONG_BLOCK
        return pattern.match(self.text) is not None


@dataclass(slots=True)
class Layout:
    blocks: list[Block]
    boxes: list[Box]
    """Those that hold text, each before the ones inside it. The first is the whole page."""
