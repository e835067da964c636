"""Reading sitemaps: https://www.sitemaps.org/protocol.html"""

import html
import re
import zlib
from collections.abc import Iterator
from datetime import timedelta

from langfilter.crawl.network.bodies import GZIP_START
from langfilter.frontier.entries import Found, Kind, Lease
from langfilter.units import parse_moment
from langfilter.urls import resolve

SITEMAP_SIZE = 50 * 1024 * 1024  # The sitemap protocol's limit.

_SNIFFED = 4096
_NAME = re.compile(r"site_?-?map[^?]*\.(?:xml|txt|gz)(?:\?|$)|\.xml\.gz$", re.I)
_ROOT = re.compile(r"<(?:\w+:)?(urlset|sitemapindex)\b")
_ROOT_FIRST = re.compile(rf"(?:<!--.*?-->\s*|<[?!][^<>]*>\s*)*+{_ROOT.pattern}", re.S)
# Patterns, since real sitemaps have bare ampersands and cut ends that a parser would stop at.
_ENTRY_START = re.compile(r"(?=<(?:\w+:)?(?:url|sitemap)[\s>])")
_FIELD = r"<(?:\w+:)?(?<!image:)(?<!video:){}>\s*+(?:<!\[CDATA\[)?([^<>]++)"
_LOCATION = re.compile(_FIELD.format("loc"))
_LAST_MODIFIED = re.compile(_FIELD.format("lastmod"))
_TRANSLATION = re.compile(r"<\w+:link\s[^<>]*+>")
_ATTRIBUTE = re.compile(r"""\s(href|hreflang)=["']([^"']*)""")
_REFERENCE = re.compile(r"&(?:#\d{1,7}|#x[0-9a-fA-F]{1,6}|amp|lt|gt|quot|apos);")


def is_named_like_a_sitemap(url: str) -> bool:
    return bool(_NAME.search(url, url.find("/", len("https://"))))


def may_be_a_sitemap(lease: Lease) -> bool:
    """A seed or the target of a redirect may be one too."""
    return lease.kind == Kind.SITEMAP or is_named_like_a_sitemap(lease.url)


def read_sitemap(url: str, body: bytes, *, is_expected: bool) -> list[Found] | None:
    """Return what a sitemap lists, or ``None`` if the body is something else.

    :param is_expected: Whether to accept a list of URLs in plain text, or junk before the XML.
    """
    if body.startswith(GZIP_START):
        try:
            body = zlib.decompressobj(wbits=31).decompress(body, SITEMAP_SIZE)
        except zlib.error:
            return None
    start = _decoded(body[:_SNIFFED]).lstrip()
    # A server may print a warning before the sitemap.
    if root := _ROOT.search(start) if is_expected else _ROOT_FIRST.match(start):
        return list(_entries(url, _decoded(body), is_index=root[1] == "sitemapindex"))
    if is_expected and start.startswith(("http://", "https://")):
        lines = (line for line in _decoded(body).splitlines() if line.lstrip().startswith("http"))
        return [_found(target) for line in lines if (target := resolve(url, line))]
    return None


def _entries(base: str, text: str, *, is_index: bool) -> Iterator[Found]:
    for entry in _ENTRY_START.split(text):
        date = _LAST_MODIFIED.search(entry)
        lastmod = _moment(date[1].removesuffix("]]").strip()) if date else 0.0
        for location in _LOCATION.findall(entry):
            if url := resolve(base, _unescaped(location.removesuffix("]]"))):
                yield _found(url, is_sitemap=is_index)._replace(lastmod=lastmod)
        for tag in _TRANSLATION.findall(entry):
            given = dict(_ATTRIBUTE.findall(tag))
            if len(given) == 2 and (url := resolve(base, _unescaped(given["href"]))):
                yield Found(url, hreflang=given["hreflang"])


def _found(url: str, *, is_sitemap: bool = False) -> Found:
    return Found(
        url, kind=Kind.SITEMAP if is_sitemap or is_named_like_a_sitemap(url) else Kind.PAGE
    )


def _decoded(body: bytes) -> str:
    is_wide = body.startswith((b"\xff\xfe", b"\xfe\xff"))
    return body.decode("utf-16" if is_wide else "utf-8-sig", "replace")


def _unescaped(text: str) -> str:
    """HTML's rules would also turn ``&copy=1`` into a sign."""
    return _REFERENCE.sub(lambda match: html.unescape(match[0]), text)


def _moment(text: str) -> float:
    """A bare date means the end of that day, since the change may have come at any hour."""
    moment = parse_moment(text)
    if moment is None:
        return 0.0
    return moment.timestamp() + (0 if ":" in text else timedelta(days=1).total_seconds())
