"""Which elements a page hides from its readers, and how its styles lay out the others."""

import re
from collections.abc import Iterable
from functools import lru_cache

from turbohtml import Element, Node

_HIDING_STYLE = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|clip\s*:\s*rect\(\s*[01]"
    r"|(?:left|text-indent)\s*:\s*-\d{4}|font-size\s*:\s*0(?:px)?\s*(?:;|$)",
    re.I,
)
_LINE_KEEPING_STYLE = re.compile(r"white-space\s*:\s*(?:pre|break-spaces)", re.I)
_GAP_STYLE = re.compile(r"(?:^|[;\s])(?:column-)?gap\s*:\s*[0.]*[1-9]", re.I)
LINE_KEEPING_CLASSES = re.compile(r"pre-?(?:wrap|line)|whitespace-pre")

_HIDING_CLASSES = frozenset(
    # The common CSS frameworks' names.
    "hidden hide d-none is-hidden invisible sr-only visually-hidden visuallyhidden "
    "screen-reader-text screen-reader-only element-invisible show-for-sr "
    # Not hidden, but no part of the text: edit and skip links, the address on a printed page, a
    # masked e-mail address, the second copy of a formula, and icons drawn from their names.
    "mw-editsection editsection printfooter mw-jump-link headerlink __cf_email__ katex-html "
    "material-icons material-symbols-outlined "
    # DokuWiki's name and last edit of a page. They stayed in 54 of 100 exported articles.
    "pageId docInfo".split()
)
_SHOWN_ON_WIDE_SCREENS = re.compile(r"\bd-(?:sm|md|lg|xl)-(?!none)|\b(?:sm|md|lg|xl):(?!hidden)")
# A long style sheet is a framework's, and its rules depend on the state of the page.
_LONGEST_STYLE_SHEET = 3000
_CLASS_SELECTOR = re.compile(r"\s*\.([\w-]+)\s*")


def styled_elements(root: Element) -> tuple[set[Element], set[Element], set[Node]]:
    """Return what attributes hide, what keeps its line breaks, and what has a gap before it."""
    hidden, keeping_lines, set_apart = set(), set(), set[Node]()
    for element in root.select("[style], [hidden]"):
        style = element.attr("style") or ""
        if element.attr("hidden") is not None or _HIDING_STYLE.search(style):
            hidden.add(element)
        if _LINE_KEEPING_STYLE.search(style):
            keeping_lines.add(element)
        if "gap" in style and _GAP_STYLE.search(style):
            set_apart.update(element)
    return hidden, keeping_lines, set_apart


def classes_hidden_by(style_sheets: Iterable[str]) -> set[str]:
    """Return the classes that a page's short and unconditional style sheets hide."""
    classes = set()
    for sheet in style_sheets:
        if len(sheet) <= _LONGEST_STYLE_SHEET and "@" not in sheet:
            for rule in sheet.split("}"):
                selectors, _, style = rule.partition("{")
                if _HIDING_STYLE.search(style):
                    matches = map(_CLASS_SELECTOR.fullmatch, selectors.split(","))
                    classes |= {match[1] for match in matches if match}
    return classes


@lru_cache(maxsize=8192)
def is_hiding_class(classes: str) -> bool:
    """
    >>> is_hiding_class("alert d-none"), is_hiding_class("d-none d-md-block")
    (True, False)
    """
    hides = not _HIDING_CLASSES.isdisjoint(classes.split())
    return hides and not _SHOWN_ON_WIDE_SCREENS.search(classes)
