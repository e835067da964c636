"""``LANGFILTER_CORPUS``: writing each wanted page to an output folder, as the crawl does."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, NotConfigured
from scrapy.http import Response
from scrapy.utils.defer import deferred_from_coro

from langfilter.addon.responses import capture_of, is_media, page_of, robots_url_of
from langfilter.addon.settings import config_of
from langfilter.addon.stats import count
from langfilter.corpus.folder import OutputFolder
from langfilter.corpus.recording import Dropped, record_or_drop
from langfilter.corpus.stats import DUPLICATE
from langfilter.errors import LangfilterError
from langfilter.robots import SiteOptOuts

logger = logging.getLogger(__name__)

CANNOT_WRITE = "langfilter_cannot_write"


def open_folder(path: Path, languages: frozenset[str]) -> OutputFolder:
    try:
        return OutputFolder(path, languages, show_progress=logger.info)
    except LangfilterError as error:
        raise LangfilterError(_in_settings(error)) from None


class CorpusMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._config = config = config_of(crawler)
        if not config.corpus:
            raise NotConfigured
        self._folder = open_folder(config.corpus, config.policy.languages)
        agent = crawler.settings["ROBOTSTXT_USER_AGENT"] or crawler.settings["USER_AGENT"]
        self._opt_outs = SiteOptOuts(agent or "")
        self._has_failed = False
        crawler.signals.connect(self._spider_closed, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_response(
        self, request: Request, response: Response, spider: Spider | None = None
    ) -> Response:
        if robots_url := robots_url_of(request):
            if response.status == 200:
                self._opt_outs.note(robots_url, response.body)
        elif not is_media(request):
            with self._writing():
                self._record(response)
                self._folder.checkpoint_if_due()
        return response

    def process_exception(
        self, request: Request, exception: Exception, spider: Spider | None = None
    ) -> None:
        if not (
            isinstance(exception, IgnoreRequest) or is_media(request) or robots_url_of(request)
        ):
            cause = type(exception).__name__
            self._folder.count_error(request.url, cause, str(exception), fetched=True)

    def _record(self, response: Response) -> None:
        page = page_of(response)
        result = record_or_drop(
            page,
            self._config.detector.judge(page),
            capture_of(response, self._opt_outs.signal_for(response.url)),
            self._config.policy.languages,
        )
        if isinstance(result, Dropped):
            self._folder.count_dropped(*result)
            count(self._crawler, f"corpus/dropped/{result.reason}")
        elif self._folder.add(result, sync=False):
            count(self._crawler, "corpus/written")
        else:
            count(self._crawler, f"corpus/dropped/{DUPLICATE}")

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """Stop the crawl if the folder fails, or it would fetch pages only to lose them."""
        try:
            with self._folder.writing():
                yield
        except LangfilterError as error:
            count(self._crawler, "corpus/write_errors")
            if not self._has_failed:
                self._has_failed = True
                logger.error("%s", _in_settings(error))
                _close_spider(self._crawler)

    def _spider_closed(self, reason: str) -> None:
        with closing(self._folder), self._writing():
            self._folder.checkpoint(stopped=reason)


def _in_settings(error: LangfilterError) -> str:
    """Word the folder's advice for those who have settings in place of options."""
    advice = str(error).replace("--out", "LANGFILTER_CORPUS")
    return advice.replace("--lang", "LANGFILTER_LANGUAGES")


def _close_spider(crawler: Crawler) -> None:
    assert crawler.engine and crawler.spider
    if hasattr(crawler.engine, "close_spider_async"):  # Since Scrapy 2.14.
        deferred_from_coro(crawler.engine.close_spider_async(reason=CANNOT_WRITE))
    else:
        crawler.engine.close_spider(crawler.spider, CANNOT_WRITE)
