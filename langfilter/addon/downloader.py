"""The downloader middleware, which judges each final response."""

from typing import Self

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK
from scrapy.utils.httpobj import urlparse_cached

from langfilter.addon.origins import completes_wanted_item
from langfilter.addon.repair import repaired
from langfilter.addon.responses import VERDICT_KEY, judge, page_of, robots_url_of
from langfilter.addon.settings import config_of
from langfilter.addon.stats import count
from langfilter.verdict import UNDETERMINED, Verdict

DONT_DROP_KEY = "langfilter_dont_drop"

response_judged = object()
"""A signal with ``request``, ``response`` and ``verdict``, sent before a response is dropped."""


class OffLanguageResponse(IgnoreRequest):
    """What an errback gets for a response that ``LANGFILTER_DROP_RESPONSES`` dropped."""

    def __init__(self, response: Response, verdict: Verdict, reason: str) -> None:
        super().__init__(reason)
        self.response = response
        self.verdict = verdict


class LanguageDownloaderMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._config = config_of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request, spider: Spider | None = None) -> None:
        # Spiders pass meta=response.meta, which carries another page's verdict.
        request.meta.pop(VERDICT_KEY, None)

    def process_response(
        self, request: Request, response: Response, spider: Spider | None = None
    ) -> Response:
        verdict = judge(response, self._config)
        request.meta[VERDICT_KEY] = verdict.to_dict()
        count(self._crawler, f"responses/language/{verdict.language or UNDETERMINED}")
        if verdict.reason:
            count(self._crawler, f"responses/reason/{verdict.reason}")
        self._crawler.signals.send_catch_log(
            response_judged, request=request, response=response, verdict=verdict
        )

        reason = self._config.drop_responses and self._config.policy.reason_to_drop(verdict)
        if reason and self._may_drop(request, response):
            count(self._crawler, f"responses/dropped/{reason}")
            raise OffLanguageResponse(response, verdict, reason)
        # Another middleware may have replaced the response since RepairMiddleware saw it.
        return repaired(self._crawler, request, response)

    def _may_drop(self, request: Request, response: Response) -> bool:
        is_start_request = not request.meta.get("depth")
        return not (
            request.meta.get(DONT_DROP_KEY)
            or is_start_request
            or completes_wanted_item(request, response, self._config.policy)
            or _is_sitemap(request, response)
            or request.callback is NO_CALLBACK  # Media, and what other components ask for.
            or robots_url_of(request)
            or not 200 <= response.status < 300
        )


def _is_sitemap(request: Request, response: Response) -> bool:
    path = urlparse_cached(request).path
    return (
        getattr(request.callback, "__name__", "") == "_parse_sitemap"
        or ("sitemap" in path and path.endswith((".xml", ".gz", ".txt")))
        or any(root in page_of(response).source[:2048] for root in ("<urlset", "<sitemapindex"))
    )
