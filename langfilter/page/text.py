"""Tidying extracted text without touching what a language needs.

``str.split()``, ``\\s`` and NFKC would all damage Mongolian, whose suffixes hang on U+202F.
"""

import re

from lxml import etree

LINE_BREAK = "\u2028"
"""Stands for a break that the author asked for, until white space has been collapsed."""

_UNSPACED = "\u3001-\u30ff\u3400-\u9fff\uff01-\uff9f"
_JUNK = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffd-\uffff]+")
_SPACES = re.compile("[ \t\n\r\x0b\x0c\xa0]{2,}|[\t\n\r\x0b\x0c\xa0]")
# A source line that ends between two Japanese characters is wrapped, not spaced.
_WRAP = re.compile(f"(?<=[{_UNSPACED}])[ \t\r]*+\n[ \t\r\n]*+(?=[{_UNSPACED}])")
_PARSER = etree.HTMLParser(encoding="utf-8", huge_tree=True)


def flow(text: str) -> str:
    """Lay out text as a browser does: white space collapses, and only asked-for breaks stay."""
    text = text.strip()
    if text.isprintable() and "  " not in text and "\ufffd" not in text:
        return text
    text = _JUNK.sub("", text).strip()
    if "\n" in text and not text.isascii():
        text = _WRAP.sub("", text)
    text = _SPACES.sub(" ", text)
    return _without_blank_lines(text.split(LINE_BREAK)) if LINE_BREAK in text else text


def keep_lines(text: str) -> str:
    """Keep text's own lines and indentation."""
    lines = _JUNK.sub("", text).splitlines()
    return "\n".join([line.rstrip() for line in lines if line and not line.isspace()])


def unescape(text: str) -> str:
    if "&" not in text:
        return text
    # lxml resolves references ten times faster than html.unescape.
    markup = "<p>" + text.replace("<", "&lt;")
    return etree.HTML(markup.encode("utf-8", "ignore"), _PARSER).findtext("body/p") or ""


def _without_blank_lines(lines: list[str]) -> str:
    return "\n".join(filter(None, map(str.strip, lines)))
