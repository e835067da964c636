"""``LANGFILTER_CORPUS``: writing each wanted page to an output folder, as the crawl does."""

import logging
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, NotConfigured
from scrapy.http import Response
from scrapy.utils.defer import deferred_from_coro

from langfilter.addon.checks import mark_as_failed
from langfilter.addon.responses import capture_of, is_media, page_of, robots_url_of
from langfilter.addon.settings import enabled_config_of
from langfilter.addon.stats import count
from langfilter.corpus.folder import OutputFolder
from langfilter.corpus.recording import MOVED, Capture, Dropped, dropped_by_status, record_or_drop
from langfilter.corpus.stats import DUPLICATE, KEPT
from langfilter.errors import LangfilterError
from langfilter.pdf import Unread
from langfilter.pdf.reader import PdfPage, is_pdf
from langfilter.robots import SiteOptOuts
from langfilter.urls import url_id

logger = logging.getLogger(__name__)

CANNOT_WRITE = "langfilter_cannot_write"

_PLACEHOLDER = re.compile(r"%\((\w+)\)s")


def folder_of(template: Path, spider: Spider | None) -> Path:
    """Fill in ``%(time)s`` and the spider's attributes, as Scrapy does in a feed's URI."""

    def value(placeholder: re.Match[str]) -> str:
        name = placeholder[1]
        if name in ("time", "batch_time"):
            precision = "seconds" if name == "time" else "microseconds"
            return datetime.now(UTC).isoformat(timespec=precision).replace(":", "-")
        if not hasattr(spider, name):
            raise LangfilterError(
                f"LANGFILTER_CORPUS has {placeholder[0]}, but the spider has no {name}"
            )
        return str(getattr(spider, name))

    return Path(_PLACEHOLDER.sub(value, str(template)))


def open_folder(path: Path, languages: frozenset[str]) -> OutputFolder:
    try:
        return OutputFolder(path, languages, tell=logger.warning)
    except LangfilterError as error:
        raise LangfilterError(_in_settings(error)) from None


class CorpusMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._config = config = enabled_config_of(crawler)
        if not config.corpus:
            raise NotConfigured
        folder = folder_of(config.corpus, crawler.spider)
        try:
            self._folder = open_folder(folder, config.policy.languages)
        except LangfilterError:  # Another job has taken it since the add-on looked.
            mark_as_failed(crawler)
            raise
        agent = crawler.settings["ROBOTSTXT_USER_AGENT"] or crawler.settings["USER_AGENT"]
        self._opt_outs = SiteOptOuts(agent or "")
        self._has_failed = False
        crawler.signals.connect(self._spider_closed, signals.spider_closed)
        crawler.signals.connect(self._engine_stopped, signals.engine_stopped)
        # Scrapy's own middlewares follow redirects before this one could see them.
        crawler.signals.connect(self._note_redirect, signals.response_downloaded)
        crawler.signals.connect(self._note_meta_refresh, signals.request_scheduled)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_response(
        self, request: Request, response: Response, spider: Spider | None = None
    ) -> Response:
        robots_url = robots_url_of(request)
        if not robots_url and is_media(request):
            return response
        if response.status == 200:
            self._opt_outs.note(robots_url or response.url, response.body)
        if not robots_url:
            with self._writing():
                self._record(request, response)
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

    def _note_redirect(self, response: Response, request: Request) -> None:
        if 300 <= response.status < 400 and not is_media(request):
            with self._writing():
                self._log_absence(request, dropped_by_status(capture_of(response)))

    def _note_meta_refresh(self, request: Request) -> None:
        if request.meta.get("redirect_reasons", [""])[-1] != "meta refresh":
            return
        source = Capture(request.meta["redirect_urls"][-1], datetime.now(UTC))
        if url_id(source.url) != url_id(request.url):
            with self._writing():
                self._folder.log_absence(source.absence(MOVED, moved_to=request.url))

    def _log_absence(self, request: Request, dropped: Dropped | None) -> None:
        """Only a GET shows what a URL holds: a form may redirect, and HEAD has no body."""
        if dropped and dropped.absence and request.method == "GET":
            self._folder.log_absence(dropped.absence)

    def _record(self, request: Request, response: Response) -> None:
        page = PdfPage(unread=Unread.NOT_ASKED) if is_pdf(response.body) else page_of(response)
        result = record_or_drop(
            page,
            self._config.detector.judge(page),
            capture_of(response, self._opt_outs.signal_for(response.url)),
            self._config.policy.languages,
        )
        if isinstance(result, Dropped):
            self._log_absence(request, result)
            self._folder.count_dropped(result.url, result.reason, result.verdict, result.text)
            count(self._crawler, f"corpus/dropped/{result.reason}")
        # A spider fetches its pages anew in each run, so a line for each would fill the folder.
        elif self._folder.log_text(result, logs_unchanged=False) == KEPT:
            count(self._crawler, "corpus/written")
        else:
            self._folder.count_dropped(result["url"], DUPLICATE, text=result["text"])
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

    def _engine_stopped(self) -> None:
        if self._has_failed:
            mark_as_failed(self._crawler)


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
