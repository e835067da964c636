"""RSS, Atom and other XML, read by lxml.

- RSS: https://www.rssboard.org/rss-specification
- Atom: https://www.rfc-editor.org/rfc/rfc4287
"""

import re
from collections.abc import Iterator
from itertools import takewhile

from lxml import etree

_TEXT_FIELDS = [
    *(f"{{*}}{name}" for name in "title subtitle tagline description summary content".split()),
    *("{*}encoded", "{*}full-text"),
]
# A strict parser stops at these, and one that recovers loses the references after them.
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_CDATA_OR_HTML_REFERENCE = re.compile(
    r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:lt|gt|amp|quot|apos);)", re.S
)
_PREFIX = re.compile(r"(</?)(?:content|dc|atom):")  # Often used without being declared.
_VOID_TAG = re.compile(r"<((?:br|hr|img)\b[^<>]*+)(?<!/)>", re.I)
_DECLARATION = re.compile(r"<\?xml[^<>]*>")


def parse_xml(source: str) -> etree._Element | None:
    """Return the root of as much as can be read. No entity is expanded and nothing is fetched."""
    source = _DECLARATION.sub("", source[max(0, source.find("<")) :], count=1)
    try:
        return _parse(source, recover=False)
    except etree.XMLSyntaxError:
        source = _CONTROLS.sub("", source)
    source = _CDATA_OR_HTML_REFERENCE.sub(lambda match: match[1] or "&amp;", source)
    source = _VOID_TAG.sub(r"<\1/>", source)
    source = _PREFIX.sub(r"\1", source)
    if source.rfind("<![CDATA[") > source.rfind("]]>"):
        source += "]]>"
    try:
        return _parse(source, recover=True)
    except etree.XMLSyntaxError:
        return None


def _parse(source: str, *, recover: bool) -> etree._Element | None:
    parser = etree.XMLParser(
        encoding="utf-8", recover=recover, resolve_entities=False, huge_tree=True,
        remove_comments=True, remove_pis=True,
    )  # fmt: skip
    return etree.fromstring(source.encode("utf-8", "ignore"), parser)


def feed_fields(feed: etree._Element) -> Iterator[str]:
    """Yield the HTML of each title, summary and body."""
    for element in feed.iter(*_TEXT_FIELDS):
        # Atom allows XHTML in place of escaped HTML. A field inside it means a missing end tag.
        children = takewhile(_has_no_field, element)
        yield (element.text or "") + "".join([_markup(child) for child in children])


def _has_no_field(element: etree._Element) -> bool:
    return next(element.iter(*_TEXT_FIELDS, "{*}link"), None) is None


def _markup(element: etree._Element) -> str:
    return etree.tostring(element, encoding="unicode", with_tail=False) + (element.tail or "")


def feed_links(feed: etree._Element) -> Iterator[tuple[str, str]]:
    """Yield the URL and title of the feed's site, of its next page and of each item."""
    for element in feed.iter("{*}link", "{*}guid"):
        if str(element.tag).endswith("guid"):
            is_page = element.get("isPermaLink") != "false" and "://" in (element.text or "")
        else:
            is_page = element.get("rel", "alternate") in ("alternate", "next")
        if is_page and (href := (element.get("href") or element.text or "").strip()):
            parent = element.getparent()
            title = None if parent is None else next(parent.iterchildren("{*}title"), None)
            yield href, "" if title is None else title.text or ""
