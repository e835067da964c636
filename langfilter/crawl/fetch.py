"""Fetching one page with a crawl's headers, limits and address guard."""

from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

from scrapy import Request, Spider
from scrapy.http import Response
from scrapy.settings import default_settings

from langfilter.crawl.options import CrawlOptions
from langfilter.crawl.process import run_spider
from langfilter.crawl.spider import settings_for
from langfilter.crawl.visit import certificate_problem
from langfilter.errors import LangfilterError


class _OnePageSpider(Spider):
    name = "one-page"
    options: CrawlOptions
    outcome: Response | BaseException = KeyboardInterrupt()

    async def start(self) -> AsyncIterator[Request]:
        yield Request(self.options.seeds[0], errback=self._failed)

    def parse(self, response: Response, **kwargs: Any) -> None:
        self.outcome = response

    def _failed(self, failure: Any) -> None:
        self.outcome = failure.value


def fetch(url: str, languages: frozenset[str], *, allow_private: bool, verify: bool) -> Response:
    options = CrawlOptions([url], languages, Path(), allow_private=allow_private, verify=verify)
    overrides = settings_for(options) | {
        "SCHEDULER": default_settings.SCHEDULER,
        "REDIRECT_ENABLED": True,
        "LOG_ENABLED": False,
    }
    outcome = run_spider(_OnePageSpider, overrides, {}, options=options).outcome
    if isinstance(outcome, Response):
        return outcome
    if isinstance(outcome, KeyboardInterrupt):
        raise outcome
    cause = certificate_problem(outcome) or str(outcome) or type(outcome).__name__
    raise LangfilterError(f"cannot fetch {url} ({cause}): check it, or save the page to a file")
