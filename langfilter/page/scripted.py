"""Signs that a page's scripts add its content. Most scripts only count visits or open menus."""

import re

from turbohtml import Element

from langfilter.page.content.names import is_named_as_boilerplate
from langfilter.page.parsing.document import Document

_ADDS_CONTENT = re.compile(
    r"document\.write(?:ln)?\((?![^)]{0,40}scr)|\bfetch\(|XMLHttpRequest|\.(?:ajax|getJSON)\("
    r"|\.attachShadow\("
)
_CONTAINERS = "div, section, ul, ol, dl, table, tbody, p"
_CONTENT_NAMES = re.compile("content|article|list|app|main|news|post|entry", re.I)
_WIDGET_NAMES = re.compile("fb-root|plusone|top|map|mask|backdrop|load|progress|clear|spacer", re.I)
_PICTURES = "img, svg, video, canvas, input, button"
_MOST_LOOKED_AT = 2000  # Elements.


def is_filled_by_script(document: Document) -> bool:
    if not document.has_scripts:
        return False
    if not document.layout.blocks or any(map(_ADDS_CONTENT.search, document.scripts)):
        return True
    elements = document.root.select("body *")[:_MOST_LOOKED_AT]
    return any(_is_a_slot(element) and _is_empty(element) for element in elements)


def _is_a_slot(element: Element) -> bool:
    """Whether a script could find an element, and would put content in it."""
    if element.tag in ("main", "article") or "-" in element.tag:  # Custom elements have a hyphen.
        return True
    identifier, classes = element.attr("id") or "", element.attr("class") or ""
    names = f"{identifier} {classes}"
    return (
        bool(identifier or _CONTENT_NAMES.search(classes))
        and element.matches(_CONTAINERS)
        and not (_WIDGET_NAMES.search(names) or is_named_as_boilerplate(names))
        and not element.closest("nav, header, footer, aside, a")
    )


def _is_empty(element: Element) -> bool:
    return next(iter(element.stripped_strings), None) is None and not element.select_one(_PICTURES)
