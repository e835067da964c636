"""HTML to a tree that holds what a browser shows once the page has loaded.

turbohtml follows the HTML standard, and builds a tree in a third of the time that lxml takes.
"""

import re
from collections.abc import Iterator

import turbohtml
from turbohtml import Element, Text

# Three rules of https://html.spec.whatwg.org/#parsing lose the text of old pages.
# First, all that follows one of these is raw text, until its end tag.
_SELF_CLOSED = re.compile(r"<(script|style|iframe|title|textarea)\b([^<>]*)/>", re.I)
_RAW_TEXT_TAGS = frozenset({"script", "iframe", "title", "textarea"})
_SWALLOWED_MARKUP = re.compile(r"<(?:p|div|body|br|h1|table)[\s>]", re.I)
_OPEN_TITLE = re.compile(r"<title\b[^<>]*>[^<]*", re.I)
_TITLE_END = re.compile("</title", re.I)
# Second, a body that follows a frameset is thrown away.
_FRAMESET = re.compile(r"<(/?)frameset\b", re.I)
_FRAME = re.compile(r"<frame\b([^<>]*)>", re.I)
_NOFRAMES = re.compile(r"<(/?)noframes\b", re.I)
# Third, parsers give no children to an element 512 levels deep, which unclosed tags soon reach.
_TOO_DEEP = 500
_STYLING = re.compile(r"</?(?:font|span|b|i|u|center|small|big|strong|em)(?:\s[^<>]*)?>", re.I)
_SCRIPT = re.compile(r"<(script|style)\b.*?(?:</\1\s*>|\Z)", re.I | re.S)

# The parser searches all open elements for each stray end tag. Past this bound a page is parsed in
# pieces, so that the time stays linear.
MOST_TAGS = 60_000
MOST_TAGS_WITH_STRUCTURE = 300_000
"""Past this only the text is kept, since the tree would take a gigabyte. An element costs as much
without its end tag, so it counts as two tags either way."""
_PIECE_LENGTH = 20_000  # Characters.
_BLOCK_START = re.compile(r"<(?:p|div|li|tr|br)[\s>]")

_MOST_STREAMED_PARTS = 1000


def parse_html(markup: str) -> Element:
    """Return the root element. Only a page that the standard would cut short is parsed again."""
    if len(markup) > MOST_TAGS and markup.count("<") > MOST_TAGS:
        return _parse_in_pieces(markup)
    root = _parse(markup)
    repaired = _repair(markup, root)
    if repaired != markup:
        root = _parse(repaired)
    _place_streamed_parts(root)
    return root


def _parse(markup: str) -> Element:
    document = turbohtml.parse(markup, positions=False, allow_declarative_shadow_roots=False)
    return document.root or Element("html")


def _parse_in_pieces(markup: str) -> Element:
    markup = _SCRIPT.sub("", markup)
    tags = markup.count("<")
    if max(tags, 2 * (tags - markup.count("</"))) > MOST_TAGS_WITH_STRUCTURE:
        pieces = _pieces(markup, _PIECE_LENGTH // 4)  # With no structure to lose, short is faster.
        lines = ["\n".join(piece.stripped_strings) for piece in pieces]
        return Element("html", None, [lines_element("\n".join(lines))])
    pieces = _pieces(markup, _PIECE_LENGTH)
    return Element("html", None, [child for piece in pieces for child in piece.children])


def lines_element(text: str) -> Element:
    """Return an element that shows a text with its own line breaks."""
    return Element("div", {"class": "pre-wrap"}, [Text(text)])


def _pieces(markup: str, length: int) -> Iterator[Element]:
    start = 0
    while start < len(markup):
        cut = _BLOCK_START.search(markup, start + length, start + 2 * length)
        end = cut.start() if cut else markup.find("<", start + length)
        end = len(markup) if end < 0 else end
        piece = markup[start:end]
        yield _parse(f"<table>{piece}" if piece.startswith("<tr") else piece)
        start = end


def _repair(markup: str, root: Element) -> str:
    if any(map(_has_swallowed_markup, root.iter_elements(_RAW_TEXT_TAGS))):
        markup = _SELF_CLOSED.sub(r"<\1\2></\1>", markup)
        if not _TITLE_END.search(markup):
            markup = _OPEN_TITLE.sub(r"\g<0></title>", markup, count=1)
    if any(isinstance(child, Element) and child.tag == "frameset" for child in root):
        markup = _FRAME.sub(r"<iframe\1></iframe>", _FRAMESET.sub(r"<\1div", markup))
        markup = _NOFRAMES.sub(r"<\1noscript", markup)
    if len(markup) > _TOO_DEEP * len("<b>") and _ends_too_deep(root):
        markup = _STYLING.sub("", _SCRIPT.sub("", markup))
    return markup


def _has_swallowed_markup(element: Element) -> bool:
    if element.tag == "script" and element.attr("src") is None:
        return False
    return bool(_SWALLOWED_MARKUP.search(element.text))


def _ends_too_deep(root: Element) -> bool:
    element: Element | None = root
    for _ in range(_TOO_DEEP):
        if element is None or not len(element):
            return False
        last = element[-1]
        node = last if isinstance(last, Element) else last.previous_sibling
        element = node if isinstance(node, Element) else None
    return True


def _place_streamed_parts(root: Element) -> None:
    """As React's scripts do, move each hidden ``S:n`` to its placeholder, ``B:n`` or ``P:n``."""
    slots = {slot.attr("id") or "": slot for slot in root.iter_elements("template")}
    if not any(name.startswith(("B:", "P:")) for name in slots):
        return
    for part in root.select('[hidden][id^="S:"]')[:_MOST_STREAMED_PARTS]:
        number = (part.attr("id") or "")[2:]
        slot = slots.pop(f"B:{number}", None) or slots.pop(f"P:{number}", None)
        if slot is not None and slot.parent is not None and part not in slot.ancestors:
            if slot.attr("id") == f"B:{number}":
                _remove_fallback(slot)
            slot.replace_with(*part.children)


def _remove_fallback(slot: Element) -> None:
    """Remove the "Loading" notice, which runs from the placeholder to a ``/$`` comment."""
    fallback: list[turbohtml.Node] = []
    for node in slot.next_siblings:
        if isinstance(node, turbohtml.Comment) and node.data == "/$":
            for each in fallback:
                each.extract()
            return
        fallback.append(node)
