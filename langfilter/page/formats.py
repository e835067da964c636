"""Telling HTML, feeds, JSON and plain text apart, and reading the last three."""

import html
import json
import re
from enum import Enum

from langfilter.page.document import Block, Document, Link
from langfilter.page.markup import parse_html
from langfilter.page.skim import flatten
from langfilter.page.text import flow, keep_lines, unescape


class Format(Enum):
    HTML = "html"
    FEED = "feed"
    JSON = "json"
    TEXT = "text"


_SNIFFED = 4096
_ROOT = re.compile(r"<([a-zA-Z][\w:.-]*)")
_FEED_ROOTS = frozenset({"rss", "feed", "rdf:rdf", "rdf", "channel", "atom:feed"})
_TAG = re.compile(r"</[a-z][a-z0-9]*>|<(?:br|p|div|html|body|meta|title|a href)\b|&#\w+;", re.I)
_JSON_START = re.compile(r'\s*(?:\[\s*)*(?:\{\s*)?"')
# Strings are found by pattern, so that cut JSON, deep JSON and JSON Lines all read the same.
_JSON_STRING = re.compile(r'"([^"\\]*+(?:\\.[^"\\]*+|(?!))*+)"?(\s*+:)?', re.S)
_CUT_ESCAPE = re.compile(r"\\u?[0-9a-fA-F]{0,3}$")
_FEED_FIELD = re.compile(
    r"<((?:\w{1,20}:)?(?:title|subtitle|tagline|description|summary|content|encoded|full-text))"
    r"(?:\s[^<>]*+)?(?<!/)>([^<]*+(?:<(?!/\1>)[^<]*+|(?!))*+)"
)
_FEED_LINK = re.compile(r"""<link(?:>\s*+([^<\s]++)|\s[^<>]{0,200}?href=["']([^"'<>]++))""")
_CDATA = re.compile(r"<!\[CDATA\[([^\]]*+(?:\](?!\]>)[^\]]*+|(?!))*+)(?:\]\]>)?")
# Ampersands come last, so that nothing is unescaped twice.
_MARKUP_REFERENCES = [
    ("&lt;", "<"), ("&#60;", "<"), ("&#x3C;", "<"), ("&gt;", ">"), ("&#62;", ">"), ("&#x3E;", ">"),
    ("&quot;", '"'), ("&#38;", "&"), ("&amp;", "&"),
]  # fmt: skip
_NAMED_REFERENCES = [pair for pair in _MARKUP_REFERENCES if "#" not in pair[0]]
_MOST_PARSED_FIELDS = 5000


def sniff(text: str, content_type: str | None) -> Format:
    """Go by the content, since servers mislabel it. The header only breaks ties."""
    head = text[:_SNIFFED].lstrip()
    if _JSON_START.match(head) and head[0] != '"':
        return Format.JSON
    root = _ROOT.search(head)
    if root and root[1].lower() in _FEED_ROOTS:
        return Format.FEED
    media_type = (content_type or "").partition(";")[0].strip().lower()
    if media_type.endswith("json") and head[:1] in '"[{':
        return Format.JSON
    if media_type == "text/plain":
        return Format.HTML if head.startswith("<") and _TAG.search(head) else Format.TEXT
    if head.startswith("<") or _TAG.search(text) or (media_type.endswith("ml") and "&" in text):
        return Format.HTML
    return Format.TEXT


def as_markup(text: str, kind: Format) -> str:
    """Return HTML that shows the same text as a page of any format."""
    if kind is Format.TEXT:
        return html.escape(text, quote=False)
    if kind is Format.HTML:
        return _CDATA.sub(lambda match: match[1], text) if _is_other_xml(text) else text
    return "<p>".join(_feed_fields(text) if kind is Format.FEED else _json_strings(text))


def parse(text: str, kind: Format) -> Document:
    if kind is Format.HTML:
        return parse_html(as_markup(text, kind))
    if kind is Format.TEXT:
        return Document([Block(lines)] if (lines := keep_lines(text)) else [])
    document = _parse_fields(_feed_fields(text) if kind is Format.FEED else _json_strings(text))
    if kind is Format.FEED:
        document.title = document.blocks[0].text if document.blocks else ""
        links = _FEED_LINK.findall(text)
        document.links += [Link(unescape(element or href)) for element, href in links]
    return document


def _is_other_xml(text: str) -> bool:
    return text.startswith("<?xml") and "<html" not in text[:_SNIFFED]


def _parse_fields(fields: list[str]) -> Document:
    """Read each field alone, so that a summary cut inside a tag cannot swallow the next."""
    document = Document()
    for number, field in enumerate(fields):
        if "<" not in field:
            document.blocks.append(Block(keep_lines(unescape(field)).strip()))
        elif number < _MOST_PARSED_FIELDS:
            document.blocks += parse_html(field).blocks
        else:
            document.blocks.append(Block(flow(flatten(field))))
    document.blocks = [block for block in document.blocks if block.text]
    return document


def _feed_fields(feed: str) -> list[str]:
    return [_field_markup(content) for _, content in _FEED_FIELD.findall(feed)]


def _field_markup(content: str) -> str:
    if "<![CDATA[" not in content:
        return _unescape_xml(content)
    parts = _CDATA.split(content)
    parts[::2] = map(_unescape_xml, parts[::2])
    return "".join(parts)


def _unescape_xml(text: str) -> str:
    # Other references mean the same in HTML, and wait for the step that reads it.
    if "&" not in text:
        return text
    for reference, character in _MARKUP_REFERENCES if "&#" in text else _NAMED_REFERENCES:
        text = text.replace(reference, character)
    return text


def _json_strings(text: str) -> list[str]:
    return [_json_value(raw) for raw, is_key in _JSON_STRING.findall(text) if raw and not is_key]


def _json_value(raw: str) -> str:
    if "\\" not in raw:
        return raw
    for attempt in (raw, _CUT_ESCAPE.sub("", raw)):
        try:
            return str(json.loads(f'"{attempt}"', strict=False))
        except ValueError:
            continue
    return raw
