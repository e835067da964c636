"""The downloader middleware judges each response. The spider middleware ties items to it."""

from collections.abc import Callable
from contextvars import copy_context
from functools import partial
from typing import Any, Self, cast

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK
from scrapy.spidermiddlewares.base import BaseSpiderMiddleware
from scrapy.utils.httpobj import urlparse_cached

from langfilter.addon.checks import warn_of_accept_language
from langfilter.addon.items import find_provenance, in_pipelines, item_judge_of
from langfilter.addon.origins import Origins, completes_wanted_item
from langfilter.addon.repair import repaired
from langfilter.addon.responses import VERDICT_KEY, judge, page_of, robots_url_of
from langfilter.addon.settings import enabled_config_of
from langfilter.addon.stats import count
from langfilter.languages import UNDETERMINED
from langfilter.verdict import Verdict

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
        self._config = enabled_config_of(crawler)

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


class LanguageSpiderMiddleware(BaseSpiderMiddleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._config = config = enabled_config_of(crawler)
        self._judge = item_judge_of(crawler)
        self._origins = Origins(crawler)
        # Tags are true in whichever language a site answers.
        self._may_warn = config.drops or config.steer or bool(config.corpus)
        crawler.signals.connect(self._origins.note_inline, response_judged)

    def process_spider_input(self, response: Response, spider: Spider | None = None) -> None:
        # This task has inherited the item of the task that made its request.
        in_pipelines.set(None)
        request = response.request
        if not request:
            return
        if self._may_warn:
            self._may_warn = not warn_of_accept_language(request, self._config.policy.languages)
        if request.callback and "_callback" in request.meta and "_depth" in request.meta:
            # `scrapy parse` hands items to the pipelines from inside its own callback.
            context = copy_context()
            context.run(find_provenance.set, partial(self._origins.of, response=response))
            request.callback = partial(cast("Callable[..., Any]", context.run), request.callback)

    def get_processed_request(self, request: Request, response: Response | None) -> Request:
        if response:
            self._origins.note_source(request, response)
        return request

    def get_processed_item(self, item: Any, response: Response | None) -> Any:
        if item is not None and response and (provenance := self._origins.of(item, response)):
            self._judge.expect(item, provenance, response)
        return item
