"""A record's way from the spider, through the user's components, to the folder."""

from collections.abc import AsyncIterator
from typing import Any, Self

from itemadapter import ItemAdapter, is_item
from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem
from scrapy.http import Response

from langfilter.corpus.records import completed
from langfilter.corpus.stats import DUPLICATE
from langfilter.crawl.leases import NOT_NEEDED, REISSUED, UNCHANGED, Attempt, Leases
from langfilter.crawl.run import Run
from langfilter.frontier.entries import Failure
from langfilter.urls import url_id


class NotWritten(DropItem):
    def __init__(self, reason: str) -> None:
        super().__init__(reason, log_level="DEBUG")


class CorpusWriter:
    """The last item pipeline."""

    def __init__(self, run: Run, attempts: Leases) -> None:
        self._run = run
        self._attempts = attempts
        self._folder = run.folder

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        spider: Any = crawler.spider
        return cls(spider.run, spider.attempts)

    def process_item(self, item: Any, spider: Spider | None = None) -> Any:
        if not is_item(item):
            raise TypeError(f"a pipeline returned {item!r} in place of the record")
        record = completed(item if isinstance(item, dict) else ItemAdapter(item).asdict())
        if not record["text"]:
            raise NotWritten("emptied by a pipeline")
        digest = self._attempts.digest_of(record["text"])
        record["id"] = record["id"] or (url_id(record["url"]) if record["url"] else digest.hex())
        if not self._run.failure and not self._run.has_enough_text:
            with self._run.storing():
                # The spider has asked too, but pipelines take time, and may change the text.
                if holder := self._folder.holder_of(digest):
                    raise NotWritten(UNCHANGED if holder == record["id"] else DUPLICATE)
                self._folder.append(record, digest, sync=True)
                return item
        raise NotWritten(NOT_NEEDED)


class OutputWatcher:
    """The outermost spider middleware. It ends a lease when nothing of its page is under way."""

    def __init__(self, attempts: Leases) -> None:
        self._attempts = attempts

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        spider: Any = crawler.spider
        watcher = cls(spider.attempts)
        crawler.signals.connect(watcher._written, signals.item_scraped)
        crawler.signals.connect(watcher._dropped, signals.item_dropped)
        crawler.signals.connect(watcher._failed, signals.item_error)
        crawler.signals.connect(watcher._failed, signals.spider_error)
        return watcher

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any], spider: Spider | None = None
    ) -> AsyncIterator[Any]:
        async for output in result:
            attempt = self._attempt_of(response)
            if attempt and output is not None and not isinstance(output, Request):
                attempt.awaited += 1
            elif attempt and output and output.dont_filter and output.url == attempt.lease.url:
                with self._attempts.handling(attempt):
                    self._attempts.release(attempt, REISSUED)
            yield output
        if attempt := self._attempt_of(response):
            self._attempts.settle(attempt)

    def _written(self, response: Response | None) -> None:
        if attempt := self._attempt_of(response):
            attempt.is_written = True
            self._attempts.settle(attempt)

    def _dropped(self, response: Response | None, exception: DropItem) -> None:
        if attempt := self._attempt_of(response):
            is_ours = isinstance(exception, NotWritten)
            attempt.refusal = str(exception) if is_ours else "dropped by a pipeline"
            self._attempts.settle(attempt)

    def _failed(self, response: Response | None, failure: Any) -> None:
        if attempt := self._attempt_of(response):
            with self._attempts.handling(attempt):
                cause = "error in a pipeline or middleware"
                self._attempts.fail(attempt, Failure.BROKEN, cause, repr(failure.value))

    def _attempt_of(self, response: Response | None) -> Attempt | None:
        # For a failed download, Scrapy passes the failure as the response.
        return self._attempts.of(getattr(response, "request", None))
