"""The spider behind ``langfilter crawl`` and ``scrapy crawl corpus``."""

from collections.abc import AsyncIterator, Callable
from typing import Any, Self
from urllib.parse import quote

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers, Response
from scrapy.settings import default_settings

from langfilter import __version__
from langfilter.addon.settings import config_of
from langfilter.corpus.records import Record
from langfilter.corpus.warc import RawResponse
from langfilter.crawl.options import CrawlOptions
from langfilter.crawl.run import Run
from langfilter.crawl.scheduler import CLAIM_KEY
from langfilter.crawl.visit import Visits
from langfilter.frontier.entries import Claim, Kind
from langfilter.page.directives import AGENT

_RAW_KEY = "langfilter_raw"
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


class CorpusSpider(Spider):
    name = "corpus"
    options: CrawlOptions
    run: Run
    _visits: Visits

    @classmethod
    def from_crawler(
        cls, crawler: Crawler, *args: Any, options: CrawlOptions | None = None, **arguments: Any
    ) -> Self:
        spider = super().from_crawler(crawler)
        spider.options = options or CrawlOptions.from_spider_arguments(arguments)
        crawler.settings.setdict(settings_for(spider.options), priority="spider")
        config_of(crawler)  # A wrong setting must stop us before the folder is touched.
        spider.run = Run(spider.options, crawler.settings)
        crawler.settings.set("DOWNLOAD_DELAY", 0, priority="cmdline")  # The frontier keeps it now.
        spider._visits = Visits(spider.run)
        crawler.signals.connect(spider._stop_at_headers, signals.headers_received)
        if spider.options.warc:
            crawler.signals.connect(spider._keep_raw, signals.response_downloaded)
        return spider

    async def start(self) -> AsyncIterator[Any]:
        """The seeds are in the frontier already."""
        return
        yield

    def parse(self, response: Response, **kwargs: Any) -> Record | None:
        claim, raw = response.meta[CLAIM_KEY], response.meta.pop(_RAW_KEY, None)
        return self._handle(claim, lambda: self._visits.answered(claim, response, raw))

    def handle_failure(self, failure: Any) -> None:
        claim = failure.request.meta[CLAIM_KEY]
        self._handle(claim, lambda: self._visits.unanswered(claim, failure.value))

    def closed(self, reason: str) -> None:
        self.run.close(reason)
        if self.run.failure:
            self.logger.warning("%s", self.run.failure)

    def _handle(self, claim: Claim, visit: Callable[[], Record | None]) -> Record | None:
        if self.run.failure:
            return None
        try:
            with self.run.storing():
                return visit()
        except Exception as error:
            with self.run.storing():
                self._visits.crashed(claim, error)
            raise
        return None

    def _stop_at_headers(self, headers: Headers, request: Request) -> None:
        content_type = (headers.get("Content-Type") or b"").lower()
        claim = request.meta.get(CLAIM_KEY)
        if claim and claim.entry.kind == Kind.PAGE and content_type.startswith(_NOT_TEXT_TYPES):
            raise StopDownload(fail=False)

    def _keep_raw(self, response: Response, request: Request) -> None:
        """Take a copy before decompression changes the body and the headers."""
        headers = [
            (name.decode("latin-1"), value.decode("latin-1"))
            for name, values in response.headers.items()
            for value in values
        ]
        request.meta[_RAW_KEY] = RawResponse(response.status, headers, response.body)


def settings_for(options: CrawlOptions) -> dict[str, Any]:
    contact = quote(options.contact, safe=" @:/?=&+#%,;<>")
    tags = sorted({*options.languages, *(language[:2] for language in options.languages)})
    settings: dict[str, Any] = {
        "LANGFILTER_LANGUAGES": sorted(options.languages),
        "USER_AGENT": f"{AGENT}/{__version__} ({f'+{contact}' if contact else 'corpus crawler'})",
        "DEFAULT_REQUEST_HEADERS": {
            "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.5",
            "Accept-Language": ", ".join([*tags, "*;q=0.1"]),
        },
    }
    if hasattr(default_settings, "DOWNLOAD_VERIFY_CERTIFICATES"):
        settings["DOWNLOAD_VERIFY_CERTIFICATES"] = options.verify
    elif options.verify:
        factory = "scrapy.core.downloader.contextfactory.BrowserLikeContextFactory"
        settings["DOWNLOADER_CLIENTCONTEXTFACTORY"] = factory
    if options.redis:
        settings |= {
            "SCHEDULER": "langfilter.crawl.shared.SharedScheduler",
            "SCHEDULER_QUEUE_CLASS": "langfilter.crawl.shared.FrontierQueue",
            "DUPEFILTER_CLASS": "langfilter.crawl.shared.FrontierDupeFilter",
            "SCHEDULER_PERSIST": True,
            "REDIS_URL": options.redis,
        }
    return settings
