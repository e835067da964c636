"""A record's way from the spider, through the user's components, to the folder."""

from collections.abc import AsyncIterator
from typing import Any, Self

from itemadapter import ItemAdapter, is_item
from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem
from scrapy.http import Response

from langfilter.corpus.records import completed, text_digest
from langfilter.corpus.stats import KEPT
from langfilter.crawl.leases import REISSUED, Attempt, Leases, Refusal
from langfilter.crawl.run import Run
from langfilter.frontier.entries import Failure
from langfilter.urls import url_id


class NotWritten(DropItem):
    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal.value, log_level="DEBUG")
        self.refusal = refusal


class CorpusWriter:
    """The last item pipeline."""

    def __init__(self, run: Run, leases: Leases) -> None:
        self._run = run
        self._leases = leases
        self._folder = run.folder

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        spider: Any = crawler.spider
        return cls(spider.run, spider.leases)

    def process_item(self, item: Any, spider: Spider | None = None) -> Any:
        if not is_item(item):
            raise TypeError(f"a pipeline returned {item!r} in place of the record")
        record = completed(item if isinstance(item, dict) else ItemAdapter(item).asdict())
        url, text = record["url"], record["text"]
        if not text:
            raise NotWritten(Refusal.EMPTIED)
        record["id"] = record["id"] or (url_id(url) if url else text_digest(text).hex())
        if not self._run.failure and not self._run.has_enough_text:
            with self._run.storing():
                outcome = self._folder.log_text(
                    record, in_other_folder=self._leases.is_in_other_folder(url)
                )
                if outcome != KEPT:
                    raise NotWritten(Refusal(outcome))
                return item
        raise NotWritten(Refusal.NOT_NEEDED)


class OutputWatcher:
    """The outermost spider middleware. It ends a lease when nothing of its page is under way."""

    def __init__(self, leases: Leases) -> None:
        self._leases = leases

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        spider: Any = crawler.spider
        watcher = cls(spider.leases)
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
                with self._leases.handling(attempt):
                    self._leases.release(attempt, REISSUED)
            yield output
        if attempt := self._attempt_of(response):
            self._leases.settle(attempt)

    def _written(self, response: Response | None) -> None:
        if attempt := self._attempt_of(response):
            attempt.refusal = None
            self._leases.settle(attempt)

    def _dropped(self, response: Response | None, exception: DropItem) -> None:
        if attempt := self._attempt_of(response):
            if attempt.refusal:  # A middleware may have made several items of one page.
                attempt.refusal = getattr(exception, "refusal", Refusal.BY_A_PIPELINE)

            self._leases.settle(attempt)

    def _failed(self, response: Response | None, failure: Any) -> None:
        if attempt := self._attempt_of(response):
            with self._leases.handling(attempt):
                cause = "error in a pipeline or middleware"
                self._leases.fail(attempt, Failure.BROKEN, cause, repr(failure.value))

    def _attempt_of(self, response: Response | None) -> Attempt | None:
        # For a failed download, Scrapy passes the failure as the response.
        return self._leases.of(getattr(response, "request", None))
