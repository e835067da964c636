"""Running a spider of this project in this process: a whole crawl, or the fetch of one page."""

import gc
import logging
from collections.abc import AsyncIterator, Callable, Mapping
from pathlib import Path
from typing import Any, Self

from scrapy import Request, Spider
from scrapy.crawler import Crawler, CrawlerProcess
from scrapy.http import Response
from scrapy.settings import Settings

from langfilter.crawl import settings as project_settings
from langfilter.crawl.components import install_network
from langfilter.crawl.network.failures import diagnose
from langfilter.crawl.options import CrawlOptions
from langfilter.errors import LangfilterError
from langfilter.pdf import PDF_SIZE_LIMIT
from langfilter.url_kinds import names_a_pdf

# A usual page makes fewer objects than this, and frees them itself. So collections become rare.
_OBJECTS_BETWEEN_COLLECTIONS = 10_000


def run_spider(
    spider_class: type[Spider],
    overrides: Mapping[str, Any],
    listeners: Mapping[object, Callable[..., Any]],
    **arguments: Any,
) -> Any:
    """Return the closed spider. ``listeners`` are by Scrapy signal."""
    settings = Settings()
    settings.setmodule(project_settings, priority="project")
    settings.set("LOG_LEVEL", "INFO" if "LOG_FILE" in overrides else "ERROR", priority="project")
    settings.setdict(dict(overrides), priority="cmdline")
    failures: list[Any] = []
    try:
        process = CrawlerProcess(settings)
        # Scrapy would make debug records for every page, only for its handler to drop them.
        logging.getLogger("scrapy").setLevel(settings["LOG_LEVEL"])
        crawler = process.create_crawler(spider_class)
        for signal, listener in listeners.items():
            crawler.signals.connect(listener, signal)
        process.crawl(crawler, **arguments).addErrback(failures.append)
        if not failures:
            # Scanning the modules and tables again and again took a tenth of a crawl's time.
            gc.freeze()
            gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
            process.start()
        if failures:
            failures[0].raiseException()
    except (ValueError, TypeError, ImportError, NameError) as error:
        if isinstance(error, LangfilterError) or not overrides:
            raise
        raise LangfilterError(f"Scrapy cannot start ({error}): check each -s setting") from None
    return crawler.spider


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

    def admit(self, request: Request, ip_address: str) -> None:
        """One request needs no limit on its server."""

    def parse(self, response: Response, **kwargs: Any) -> None:
        self.outcome = response

    def _failed(self, failure: Any) -> None:
        self.outcome = failure.value


def fetch(url: str, languages: frozenset[str], *, allow_private: bool, verify: bool) -> Response:
    options = CrawlOptions(
        seeds=[url], languages=languages, out=Path(), allow_private=allow_private, verify=verify
    )

    overrides: dict[str, Any] = {
        "REDIRECT_ENABLED": True,
        "HTTPERROR_ALLOW_ALL": True,
        "LOG_ENABLED": False,
    }
    if names_a_pdf(url):
        overrides["DOWNLOAD_MAXSIZE"] = PDF_SIZE_LIMIT
    outcome = run_spider(_OnePageSpider, overrides, {}, options=options).outcome
    if isinstance(outcome, Response):
        return outcome
    if isinstance(outcome, KeyboardInterrupt):
        raise outcome
    _, cause, detail = diagnose(outcome)
    raise LangfilterError(
        f"cannot fetch {url} ({cause}: {detail}): check it, or save the page to a file"
    )
