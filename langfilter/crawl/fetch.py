"""Fetching one page with a crawl's headers, limits and address guard."""

from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any, Self

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response

from langfilter.crawl.installation import install_network
from langfilter.crawl.network.failures import diagnose
from langfilter.crawl.options import CrawlOptions
from langfilter.crawl.process import run_spider
from langfilter.errors import LangfilterError


class _OnePageSpider(Spider):
    name = "one-page"
    options: CrawlOptions
    outcome: Response | BaseException = KeyboardInterrupt()

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        install_network(crawler.settings, spider.options)
        return spider

    async def start(self) -> AsyncIterator[Request]:
        yield Request(self.options.seeds[0], errback=self._failed, dont_filter=True)

    def admit(self, request: Request, address: str) -> None:
        """One request needs no limit on its server."""

    def parse(self, response: Response, **kwargs: Any) -> None:
        self.outcome = response

    def _failed(self, failure: Any) -> None:
        self.outcome = failure.value


def fetch(url: str, languages: frozenset[str], *, allow_private: bool, verify: bool) -> Response:
    options = CrawlOptions([url], languages, Path(), allow_private=allow_private, verify=verify)
    overrides = {"REDIRECT_ENABLED": True, "HTTPERROR_ALLOW_ALL": True, "LOG_ENABLED": False}
    outcome = run_spider(_OnePageSpider, overrides, {}, options=options).outcome
    if isinstance(outcome, Response):
        return outcome
    if isinstance(outcome, KeyboardInterrupt):
        raise outcome
    _, cause, detail = diagnose(outcome)
    raise LangfilterError(
        f"cannot fetch {url} ({cause}: {detail}): check it, or save the page to a file"
    )
