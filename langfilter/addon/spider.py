"""The spider middleware, which notes which page each item came from."""

from collections.abc import Callable
from contextvars import copy_context
from functools import partial
from typing import Any, cast

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.spidermiddlewares.base import BaseSpiderMiddleware

from langfilter.addon.advice import warn_of_accept_language
from langfilter.addon.items import find_origin, in_pipelines, item_judge_of
from langfilter.addon.origins import note_source, origin_of
from langfilter.addon.settings import config_of


class LanguageSpiderMiddleware(BaseSpiderMiddleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._config = config_of(crawler)
        self._judge = item_judge_of(crawler)
        self._has_warned = False

    def process_spider_input(self, response: Response, spider: Spider | None = None) -> None:
        in_pipelines.set(None)  # A task inherits it from whichever task led to its request.
        if not (request := response.request):
            return
        if not self._has_warned:
            self._has_warned = warn_of_accept_language(request, self._config.policy.languages)
        if request.callback and "_callback" in request.meta and "_depth" in request.meta:
            # `scrapy parse` hands items to the pipelines from inside its own callback.
            context = copy_context()
            context.run(find_origin.set, partial(origin_of, response=response, config=self._config))
            request.callback = partial(cast("Callable[..., Any]", context.run), request.callback)

    def get_processed_request(self, request: Request, response: Response | None) -> Request:
        if response:
            note_source(request, response, self._config)
        return request

    def get_processed_item(self, item: Any, response: Response | None) -> Any:
        if item is not None and response and (origin := origin_of(item, response, self._config)):
            self._judge.expect(item, origin, response)
        return item
