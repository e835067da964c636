"""Telling HTML, feeds, XML, JSON and plain text apart, and making a Document of each."""

import json
import re
from collections.abc import Iterable
from enum import Enum

from turbohtml import Element, Text

from langfilter.page.parsing.document import Document
from langfilter.page.parsing.feeds import feed_fields, parse_xml
from langfilter.page.parsing.tree import lines_element, parse_html
from langfilter.text import flow


class Format(Enum):
    HTML = "html"
    """Or XML that is no feed."""
    FEED = "feed"
    JSON = "json"
    TEXT = "text"
    PDF = "pdf"

    @property
    def is_plain(self) -> bool:
        """Whether its source has no markup."""
        return self is Format.TEXT or self is Format.PDF


_SNIFFED = 4096
_ROOT = re.compile(r"<([a-zA-Z][\w:.-]*)")
_FEED_ROOTS = frozenset({"rss", "feed", "rdf:rdf", "rdf", "channel", "atom:feed"})
_TAG = re.compile(r"</[a-z][a-z0-9]*>|<(?:br|p|div|html|body|meta|title|a href)\b|&#\w+;", re.I)
_HTML_TAG = re.compile(r"<(?:!doctype html|html|head|body|div|meta)\b", re.I)
_DOCUMENT_START = re.compile(r"<(?:!doctype html|html|head|body|\?xml|rss|feed)\b", re.I)
_JSON_START = re.compile(r'\s*(?:\[\s*)*(?:\{\s*)?"')
# Strings are found by pattern, so that cut JSON, deep JSON and JSON Lines all read the same.
_JSON_STRING = re.compile(r'"([^"\\]*+(?:\\.[^"\\]*+|(?!))*+)"?(\s*+:)?', re.S)
_CUT_ESCAPE = re.compile(r"\\u?[0-9a-fA-F]{0,3}$")


def sniff(text: str, content_type: str | None) -> Format:
    """Go by the content, since servers mislabel it. The header only breaks ties."""
    head = text[:_SNIFFED].lstrip()
    if _JSON_START.match(head) and head[0] != '"' and not _goes_on_as_prose(head):
        return Format.JSON
    media_type = (content_type or "").partition(";")[0].strip().lower()
    if media_type == "text/plain" and not _DOCUMENT_START.match(head):
        return Format.TEXT
    root = _ROOT.search(head)
    if root and root[1].lower() in _FEED_ROOTS:
        return Format.FEED
    if media_type.endswith("json") and head[:1] in '"[{':
        return Format.JSON
    if head.startswith("<") or _TAG.search(text) or (media_type.endswith("ml") and "&" in text):
        return Format.HTML
    return Format.TEXT


def parse(text: str, kind: Format) -> Document:
    if kind.is_plain:
        return Document.of_text(text)
    if kind is Format.JSON:
        return _of_fields(_json_strings(text))
    is_xml = kind is Format.FEED or _is_other_xml(text)
    if not is_xml or (root := parse_xml(text)) is None:
        return Document(parse_html(text))
    if kind is not Format.FEED:
        return _of_fields(map(str, root.itertext()))
    fields = list(feed_fields(root))
    document = _of_fields(fields)
    document.title = flow(parse_html(fields[0]).text) if fields else ""
    document.feed = root
    return document


def _goes_on_as_prose(head: str) -> bool:
    try:
        _, end = json.JSONDecoder().raw_decode(head)
    except (ValueError, RecursionError):
        return False
    return head[end:].lstrip()[:1] not in "[{,"


def _is_other_xml(text: str) -> bool:
    return text.startswith("<?xml") and not _HTML_TAG.search(text, 0, _SNIFFED)


def _of_fields(fields: Iterable[str]) -> Document:
    """Parse each field alone, so that a summary cut inside a tag cannot swallow the next."""
    root = Element("html")
    for field in fields:
        if "<" in field:
            root.extend([*parse_html(field).children, Text("\n")])
        elif field and not field.isspace():
            text = parse_html(field).text if "&" in field else field
            root.append(lines_element(f"{text.strip()}\n"))
    return Document(root, has_boilerplate=False)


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
