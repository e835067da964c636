"""The downloader middleware, which judges each final response."""

import logging
from typing import Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import HtmlResponse, Response, TextResponse, XmlResponse
from scrapy.http.request import NO_CALLBACK
from scrapy.utils.httpobj import urlparse_cached
from w3lib.encoding import resolve_encoding

from langfilter.addon.responses import VERDICT_KEY, response_verdict, share_page
from langfilter.addon.responses import page_of as page_of
from langfilter.addon.settings import config_of
from langfilter.addon.stats import count, warn_if_nothing_was_kept
from langfilter.page import Page
from langfilter.page.formats import Format
from langfilter.verdict import UNDETERMINED, Verdict

logger = logging.getLogger(__name__)

DONT_DROP_KEY = "langfilter_dont_drop"

_RESPONSE_CLASSES = {Format.HTML: HtmlResponse, Format.FEED: XmlResponse}


class OffLanguageResponse(IgnoreRequest):
    """What an errback gets for a response that ``LANGFILTER_DROP_RESPONSES`` dropped."""

    def __init__(self, response: Response, verdict: Verdict, reason: str) -> None:
        super().__init__(reason)
        self.response = response
        self.verdict = verdict


verdict_of = response_verdict


class LanguageDownloaderMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._config = config_of(crawler)
        crawler.signals.connect(self._spider_opened, signals.spider_opened)
        crawler.signals.connect(self._spider_closed, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request, spider: Spider | None = None) -> None:
        # Spiders pass meta=response.meta, which carries another page's verdict.
        request.meta.pop(VERDICT_KEY, None)

    def process_response(
        self, request: Request, response: Response, spider: Spider | None = None
    ) -> Response:
        page = page_of(response)
        verdict = self._config.detector.judge(page)
        request.meta[VERDICT_KEY] = verdict.to_dict()
        count(self._crawler, f"responses/language/{verdict.language or UNDETERMINED}")
        if verdict.reason:
            count(self._crawler, f"responses/reason/{verdict.reason}")

        if self._config.policy.wants(verdict):
            return self._repaired(response, page)
        reason = self._config.drop_responses and self._config.policy.reason_to_drop(verdict)
        if reason and _may_drop(request, response, page):
            count(self._crawler, f"responses/dropped/{reason}")
            raise OffLanguageResponse(response, verdict, reason)
        return response

    def _repaired(self, response: Response, page: Page) -> Response:
        """Name the true encoding. The bytes stay, since links encode their queries by them."""
        if isinstance(response, TextResponse):
            if _decodes_alike(response.encoding, page):
                return response
            cls = type(response)
        else:
            cls = _RESPONSE_CLASSES.get(page.format, TextResponse)
        count(self._crawler, "responses/repaired")
        if page.encoding and page.encoding.startswith("utf-32"):  # Scrapy cannot decode it.
            repaired = response.replace(cls=cls, body=page.source, encoding="utf-8")
        else:
            repaired = response.replace(cls=cls, encoding=page.encoding)
        share_page(response, repaired)
        return repaired

    def _spider_opened(self) -> None:
        if not self._crawler.settings.getpriority("DEFAULT_REQUEST_HEADERS"):
            logger.warning(
                "Scrapy's default 'Accept-Language: en' makes some Japanese and Mongolian sites "
                "answer in English. Set DEFAULT_REQUEST_HEADERS = {'Accept-Language': 'ja, mn'}."
            )

    def _spider_closed(self) -> None:
        warn_if_nothing_was_kept(self._crawler, self._config.policy.languages)


def _decodes_alike(encoding: str, page: Page) -> bool:
    resolved = resolve_encoding(encoding) or encoding
    if page.encoding == "ascii":
        return not resolved.startswith(("utf-16", "replacement"))
    return page.encoding == ("gb18030" if resolved == "gbk" else resolved)


def _may_drop(request: Request, response: Response, page: Page) -> bool:
    path = urlparse_cached(request).path
    is_start_request = not request.meta.get("depth")
    is_sitemap = (
        getattr(request.callback, "__name__", "") == "_parse_sitemap"
        or ("sitemap" in path and path.endswith((".xml", ".gz", ".txt")))
        or any(root in page.source[:2048] for root in ("<urlset", "<sitemapindex"))
    )
    return not (
        request.meta.get(DONT_DROP_KEY)
        or is_start_request
        or is_sitemap
        or request.callback is NO_CALLBACK  # Media downloads, and Scrapy's own robots.txt.
        or path == "/robots.txt"
        or not 200 <= response.status < 300
    )
