"""Telling Scrapy, and the code around it, the true encoding of a wanted page."""

from typing import Self
from weakref import WeakSet

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response, TextResponse, XmlResponse
from w3lib.encoding import http_content_type_encoding, read_bom, resolve_encoding

from langfilter.addon.responses import (
    content_type_of,
    is_media,
    judge,
    page_of,
    robots_url_of,
    share_reading,
)
from langfilter.addon.settings import config_of, enabled_config_of
from langfilter.addon.stats import count
from langfilter.page import Page
from langfilter.page.decoding.encoding import encoding_declared_in, is_cut_after_meta
from langfilter.page.parsing.formats import Format

_KINDS: dict[Format, tuple[type[TextResponse], str]] = {
    Format.HTML: (HtmlResponse, "text/html"),
    Format.FEED: (XmlResponse, "application/xml"),
    Format.JSON: (TextResponse, "application/json"),
}
# Python's own names for these are unknown to lxml, which XMLFeedSpider hands them to.
_LABELS = {
    "euc_jp": "euc-jp",
    "iso2022_jp": "iso-2022-jp",
    "utf-16-le": "utf-16le",
    "utf-16-be": "utf-16be",
}

_seen: WeakSet[Response] = WeakSet()


class RepairMiddleware:
    """Repairs a response before other middlewares, such as scrapy-poet's, read its text."""

    def __init__(self, crawler: Crawler) -> None:
        enabled_config_of(crawler)
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_response(
        self, request: Request, response: Response, spider: Spider | None = None
    ) -> Response:
        return repaired(self._crawler, request, response)


class CutTagMiddleware:
    """Adds a space to a page that ends with ``<meta``, at which Scrapy would panic and hang."""

    def process_response(
        self, request: Request, response: Response, spider: Spider | None = None
    ) -> Response:
        if not (isinstance(response, TextResponse) and is_cut_after_meta(response.body)):
            return response
        # Even replace() asks for the encoding.
        parts = {name: getattr(response, name) for name in Response.attributes}
        return type(response)(**parts | {"body": response.body + b" "})


def repaired(crawler: Crawler, request: Request, response: Response) -> Response:
    """Return the response, or a copy that names the true encoding if it would be garbled."""
    config = config_of(crawler)
    if not config.repair or response in _seen or is_media(request) or robots_url_of(request):
        return response
    _seen.add(response)
    page = page_of(response)
    if not config.policy.wants(judge(response, config)) or _is_read_right(response, page):
        return response

    assert page.encoding
    cls, media_type = _KINDS.get(page.format, (TextResponse, "text/plain"))
    # The bytes stay if Scrapy can decode them, since links encode their queries in the same way.
    body, label = response.body, _LABELS.get(page.encoding, page.encoding)
    if not _can_be_decoded(page):
        body, label = page.source.encode(), "utf-8"
    copy = response.replace(
        cls=type(response) if isinstance(response, TextResponse) else cls, body=body, encoding=label
    )
    media_type = content_type_of(response).partition(";")[0].strip() or media_type
    copy.headers["Content-Type"] = f"{media_type}; charset={label}".encode("latin-1")
    share_reading(response, copy)
    _seen.add(copy)
    count(crawler, "responses/repaired")
    return copy


def _is_read_right(response: Response, page: Page) -> bool:
    if not isinstance(response, TextResponse) or not _can_be_decoded(page):
        return False
    if isinstance(response, XmlResponse) and page.encoding in _LABELS:
        return False
    # scrapy-poet ignores Scrapy's encoding. It reads the labels itself, or else assumes UTF-8.
    declared = (
        read_bom(response.body)[0]
        or http_content_type_encoding(content_type_of(response))
        or encoding_declared_in(response.body)
        or "utf-8"
    )
    return _decodes_alike(declared, page) and _decodes_alike(response.encoding, page)


def _can_be_decoded(page: Page) -> bool:
    """Whether the name of its encoding is all that Scrapy needs to read a page."""
    marked, _ = read_bom(page.body)  # Scrapy believes a byte order mark before any name.
    if page.decoded.is_arial_mon and page.encoding != "cp1251":  # As Latin-1 letters or entities.
        return False
    is_utf_32 = str(page.encoding).startswith("utf-32")
    return not is_utf_32 and (not marked or _decodes_alike(marked, page))


def _decodes_alike(encoding: str, page: Page) -> bool:
    resolved = resolve_encoding(encoding) or encoding
    if page.encoding == "ascii":
        return not resolved.startswith(("utf-16", "replacement"))
    return page.encoding == ("gb18030" if resolved == "gbk" else resolved)
