"""The spider behind ``langfilter crawl`` and ``scrapy crawl corpus``."""

import logging
from collections.abc import AsyncIterator
from typing import Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, StopDownload
from scrapy.http import Headers, Response

from langfilter.addon.responses import headers_of
from langfilter.addon.settings import config_of
from langfilter.corpus.records import Record
from langfilter.corpus.warc import RawResponse
from langfilter.crawl.components import ignored_settings, install_crawl
from langfilter.crawl.leases import Leases
from langfilter.crawl.links.sitemaps import may_be_a_sitemap
from langfilter.crawl.options import CrawlOptions
from langfilter.crawl.render.downloads import Rendering
from langfilter.crawl.responses import ResponseReader
from langfilter.crawl.run import Run
from langfilter.pdf import PDF_SIZE_LIMIT
from langfilter.pdf.reader import check_reader

logger = logging.getLogger(__name__)

_NOT_TEXT_TYPES = (
    b"image/",
    b"audio/",
    b"video/",
    b"font/",
    *(
        b"application/" + name
        for name in b"pdf ogg zip gzip zstd java-archive vnd.rar vnd.android x-zip x-gzip x-tar "
        b"x-gtar x-bzip x-xz x-7z x-rar x-lzh x-compress x-iso".split()
    ),
)


class ServerBusy(IgnoreRequest):
    """The request's IP address has had its share for the moment."""


class CorpusSpider(Spider):
    name = "corpus"
    options: CrawlOptions
    run: Run
    leases: Leases
    _rendering: Rendering | None
    _reader: ResponseReader

    @classmethod
    def from_crawler(
        cls, crawler: Crawler, *args: Any, options: CrawlOptions | None = None, **arguments: Any
    ) -> Self:
        spider = super().from_crawler(crawler)
        options = options or CrawlOptions.from_spider_arguments(arguments)
        # Whatever is wrong with the settings must stop us before the folder is touched.
        spider.options = options = options.with_settings(crawler.settings)
        warnings = ignored_settings(crawler.settings)
        if options.concurrency < (asked := crawler.settings.getint("CONCURRENT_REQUESTS")):
            warnings.append(
                f"This system has too few sockets for CONCURRENT_REQUESTS = {asked}, so the crawl "
                f"uses {options.concurrency}. For more, run several crawls with --part."
            )
        install_crawl(crawler.settings, options)
        config = config_of(crawler)
        for warning in warnings:
            logger.warning("%s", warning)
        if options.pdf:
            check_reader()
        spider._rendering = Rendering(crawler, options) if options.render else None
        spider.run = Run(options, crawler.settings)
        spider.leases = Leases(spider.run)
        spider._reader = ResponseReader(spider.run, spider.leases, config, spider._rendering)
        crawler.signals.connect(spider._stop_at_headers, signals.headers_received)
        crawler.signals.connect(spider._note_download, signals.response_downloaded)
        return spider

    async def start(self) -> AsyncIterator[Any]:
        """The seeds are in the frontier already."""
        return
        yield

    def admit(self, request: Request, ip_address: str) -> None:
        """Keep to the limit for one IP address. The guard calls it just before connecting."""
        if (attempt := self.leases.of(request)) and not attempt.is_admitted:
            with self.run.storing():
                attempt.is_admitted = self.run.frontier.admit(attempt.lease, ip_address)
            if not attempt.is_admitted:
                self.leases.withdraw(attempt)
                raise ServerBusy

    async def parse(self, response: Response, **kwargs: Any) -> AsyncIterator[Record]:
        record = None
        if (attempt := self.leases.of(response.request)) and not self.run.failure:
            with self.leases.handling(attempt):
                record = await self._reader.answered(attempt, response)
        if record:
            yield record

    def handle_failure(self, failure: Any) -> None:
        if (attempt := self.leases.of(failure.request)) and not self.run.failure:
            with self.leases.handling(attempt):
                self._reader.unanswered(attempt, failure.value, failure.getTraceback)

    async def closed(self, reason: str) -> None:
        self.run.close(reason)
        if self.run.failure:
            self.logger.warning("%s", self.run.failure)
        if self._rendering:
            await self._rendering.close()

    def _stop_at_headers(self, headers: Headers, request: Request) -> None:
        content_type = (headers.get("Content-Type") or b"").lower()
        attempt = self.leases.of(request)
        if not attempt or attempt.lease.is_for_rules or may_be_a_sitemap(attempt.lease):
            return
        file_name = (headers.get("Content-Disposition") or b"").lower()
        if self.options.pdf and (b"pdf" in content_type or b".pdf" in file_name):
            attempt.may_be_pdf = True
            request.meta.setdefault("download_maxsize", PDF_SIZE_LIMIT)
        elif content_type.startswith(_NOT_TEXT_TYPES):
            raise StopDownload(fail=False)

    def _note_download(self, response: Response, request: Request) -> None:
        if attempt := self.leases.of(request):
            attempt.status = response.status
            if self.options.warc:  # Before decompression changes the body and the headers.
                attempt.raw = RawResponse(response.status, headers_of(response), response.body)
