"""Reading a tree as blocks of text, each with the elements that enclose it."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Literal

from turbohtml import Element, Node, Text

from langfilter.page.parsing.ages import may_have_ages, without_ages
from langfilter.page.parsing.blocks import HEADINGS, Block, Box, Layout, TextKind
from langfilter.page.parsing.replacements import is_letter, replacements
from langfilter.page.parsing.styles import LINE_KEEPING_CLASSES, is_hiding_class, styled_elements
from langfilter.page.parsing.tables import gaps_before_cells, holds_data
from langfilter.text import LINE_BREAK, flow, keep_lines, size_of

# As in a browser, every other element is inline: https://html.spec.whatwg.org/#rendering
_BLOCK_TAGS = frozenset(
    "address article aside blockquote body caption center dd details dialog dir div dl dt "
    "fieldset figcaption figure footer form header hgroup hr legend li listing main menu nav "
    "noscript ol p plaintext pre search section summary table tbody td tfoot th thead tr ul xmp "
    "button select textarea".split()
).union(HEADINGS)
# A browser shows none of their text, or only when it cannot show the element itself.
_TEXTLESS_TAGS = frozenset(
    "head svg audio video canvas noembed noframes select datalist annotation annotation-xml".split()
)
_CONTROLS = frozenset({"button", "select"})
_LIST_TAGS = frozenset({"ul", "ol", "nav", "dl", "menu", "select"})
_CODE_TAGS = frozenset({"pre", "xmp", "listing"})
_MEANT_TO_BE_EMPTY = frozenset({"br", "img", "td", "th"})
_SPECIAL_TAGS = _BLOCK_TAGS | _TEXTLESS_TAGS | {"a", "br", "img", "option"}
# In these "3 days before" is data, as in a list of cancellation fees.
_DATA_TAGS = frozenset({"tr", "td", "th", "dt", "dd"}).union(_CODE_TAGS)

# Lengths are in characters.
_LONGEST_NAMES = 200
_LONGEST_HIDDEN_LABEL = 300
_LONGEST_LINK_LABEL = 30
_MOST_MENU_LINKS = 1000
_ADDRESSES = ("http://", "https://")  # Menus never show them, and posts often do.
_CELL_BREAK = "\ud800"  # No decoded page holds half a surrogate pair.


def read_layout(root: Element, hiding_classes: set[str]) -> Layout:
    return _Reader(root, hiding_classes).read()


def plain_layout(text: str) -> Layout:
    """Return the layout of plain text, which is one block."""
    box = Box("html", end=1 if text else 0)
    return Layout([Block(text, box, size_of(text))] if text else [], [box])


_Closer = Callable[[], None] | None
_Opened = _Closer | Literal[False]


class _Reader:
    """One walk over a tree. It has its own stack, since a tree may be deeper than Python's."""

    def __init__(self, root: Element, hiding_classes: set[str]) -> None:
        self._root = root
        self._hiding_classes = hiding_classes
        self._hidden, self._keeping_lines, self._set_apart = styled_elements(root)
        self._replacements = replacements(root)
        self._gaps: dict[Element, int] = {}
        self._box = Box("html")
        self._boxes = [self._box]
        self._blocks: list[Block] = []
        self._pieces: list[str] = []
        self._names = ""
        self._images = self._links = self._linked_length = 0
        self._open_links: list[int] = []
        self._link_ended_at = -1
        self._wide_links: list[range] = []
        self._in_data_table = self._in_cell = False

    def read(self) -> Layout:
        pieces, open_links = self._pieces, self._open_links
        stack: list[tuple[Iterator[Node], _Closer]] = []
        nodes = iter(self._root)
        while True:
            for node in nodes:
                if type(node) is Text:
                    text = node.data
                    if not text.isspace():
                        pieces.append(text)
                        if open_links and not text.startswith(_ADDRESSES):
                            self._linked_length += len(text.strip())
                    elif self._box.keeps_lines:
                        pieces.append(text)
                    elif pieces:  # Between two elements, a line break is a space in any script.
                        pieces.append(text.replace("\n", " "))
                elif type(node) is Element and (close := self._open(node)) is not False:
                    stack.append((nodes, close))
                    nodes = iter(node)
                    break
            else:
                if not stack:
                    return self._finish()
                nodes, close = stack.pop()
                if close:
                    close()

    def _open(self, element: Element) -> _Opened:
        """Return what to do at the element's end, or False to skip what it holds."""
        tag = element.tag
        if tag not in _MEANT_TO_BE_EMPTY and not len(element):
            if self._pieces and tag in _BLOCK_TAGS and not self._in_cell and tag not in _CONTROLS:
                self._end_block()
            return False
        if self._replacements and element in self._replacements:
            if replacement := self._replacements[element]:
                self._pieces.append(replacement)
            return False
        classes = element.attr("class") or ""
        hidden = element in self._hidden
        if classes and not hidden:
            hidden = is_hiding_class(classes) or bool(
                self._hiding_classes and self._hiding_classes.intersection(classes.split())
            )
        may_be_in_line = tag in _CONTROLS or self._box.tag == "pre"
        if tag in _BLOCK_TAGS and not (self._in_cell or (may_be_in_line and self._is_in_line(tag))):
            return self._open_box(element, tag, classes, hidden)
        if hidden and len(element.text) <= _LONGEST_HIDDEN_LABEL and not element.find("math"):
            return False
        if tag in _SPECIAL_TAGS:
            return self._open_special(element, tag, classes)
        if classes and not self._pieces:
            self._names = classes
        if self._set_apart and self._pieces and element in self._set_apart:
            self._pieces.append(" ")
        if element in self._keeping_lines:
            self._pieces.append(element.text.replace("\n", LINE_BREAK))
            return False
        return None

    def _open_special(self, element: Element, tag: str, classes: str) -> _Opened:
        pieces = self._pieces
        if tag == "a":
            href = element.attr("href")
            # A heading that links to its own place is still a heading.
            if href is None or (self._box.tag in HEADINGS and href.startswith("#")):
                return None
            if not pieces:
                self._names = classes or self._names
            elif self._link_ended_at == len(pieces):
                pieces.append("\n")  # Links side by side are separate words.
            self._links += 1
            self._open_links.append(len(self._blocks))
            return self._close_link
        if tag == "img":
            self._images += 1
            if is_letter(alt := element.attr("alt") or "", classes):
                pieces.append(alt)
        elif tag in _TEXTLESS_TAGS:
            return False
        elif self._in_cell:
            pieces.append(" ")
            return lambda: pieces.append(" ")
        elif tag == "br" and LINE_BREAK in pieces[-2:] and "".join(pieces[-1:]).isspace():
            self._end_block()  # An empty line separates two paragraphs.
        elif tag != "button" and pieces:
            pieces.append(LINE_BREAK)
        return None

    def _is_in_line(self, tag: str) -> bool:
        """Whether an element is a control in a sentence, or one line of some code."""
        if tag in _CONTROLS:
            return bool(self._pieces) and self._box.tag == "p"
        return tag == "div" and self._box.tag == "pre"

    def _close_link(self) -> None:
        first = self._open_links.pop()
        self._link_ended_at = len(self._pieces)
        if first < len(self._blocks):
            self._wide_links.append(range(first, len(self._blocks)))

    def _open_box(self, element: Element, tag: str, classes: str, hidden: bool) -> _Opened:
        if self._in_data_table and tag in ("td", "th"):
            self._in_cell = True
            self._pieces += _CELL_BREAK * self._gaps.get(element, 0)
            return self._close_cell
        if self._pieces:
            self._end_block()
        parent = self._box
        attribute = element.attr
        names = f"{classes} {attribute('id', '')} {attribute('role', '')}"[:_LONGEST_NAMES]
        box = Box(tag, names, parent, len(self._blocks), 0, hidden, parent.kind, parent.keeps_lines)
        if tag in _CODE_TAGS:
            box.kind, box.keeps_lines = TextKind.CODE, True
        elif tag == "blockquote":
            box.kind = TextKind.QUOTATION
        elif tag == "table":
            self._in_data_table = box.holds_data = holds_data(element)
            self._gaps = gaps_before_cells(element) if box.holds_data else {}
        elif element in self._keeping_lines or (
            "pre" in classes and LINE_KEEPING_CLASSES.search(classes)
        ):
            box.keeps_lines = True
        self._boxes.append(box)
        if tag in _LIST_TAGS and (menu := _menu(element, box)):
            self._blocks.append(menu)
            box.end = len(self._blocks)
            return False
        self._box = box
        return self._close_box

    def _close_cell(self) -> None:
        self._in_cell = False
        self._pieces.append(_CELL_BREAK)

    def _close_box(self) -> None:
        if self._pieces:
            self._end_block()
        box = self._box
        box.end = len(self._blocks)
        if box.end == box.start:
            self._boxes.pop()
        if box.tag == "table":
            self._in_data_table = False
        self._box = box.parent or box

    def _end_block(self) -> None:
        raw = "".join(self._pieces)
        if may_have_ages(raw) and self._may_be_a_byline():
            raw = without_ages(self._pieces)
        if self._in_data_table and raw.rstrip().endswith(_CELL_BREAK):
            text = "\t".join(map(flow, raw.split(_CELL_BREAK)[:-1]))
        else:
            text = keep_lines(raw) if self._box.keeps_lines else flow(raw)
        if text and not text.isspace():
            linked = self._linked_length and min(1.0, self._linked_length / len(text))
            self._blocks.append(
                Block(
                    text, self._box, size_of(text), linked, self._links, self._names, self._images
                )
            )
            self._images = 0
        self._pieces.clear()
        self._names, self._link_ended_at = "", -1
        self._links = self._linked_length = 0

    def _may_be_a_byline(self) -> bool:
        tag = self._box.tag
        return len(self._pieces) > 1 if tag in HEADINGS else tag not in _DATA_TAGS

    def _finish(self) -> Layout:
        self._end_block()
        blocks = self._blocks
        self._boxes[0].end = len(blocks)
        # A link around most of the page was left open by mistake.
        half = sum(block.size for block in blocks) / 2
        for wide in self._wide_links:
            inside = blocks[wide.start : wide.stop]
            if sum(block.size for block in inside) > half:
                inside[0].links = max(0, inside[0].links - 1)
                for block in inside:
                    block.linked = block.linked if block.links else 0.0
        return Layout(blocks, self._boxes)


def _menu(element: Element, box: Box) -> Block | None:
    """Return a list of only short links or options as one block, to be read and scored once."""
    items = element.iter_elements("option" if box.tag == "select" else "a")
    labels = [item.text for item in islice(items, _MOST_MENU_LINKS)]
    if len(labels) < 2 or "".join(element.text.split()) != "".join("".join(labels).split()):
        return None
    text = flow(LINE_BREAK.join(labels))
    size, count = size_of(text), text.count("\n") + 1
    if count < 2 or size > _LONGEST_LINK_LABEL * count or element.find("h1"):
        return None
    return Block(text, box, size, 1.0, count)
