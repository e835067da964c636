"""The frontier as a Scrapy scheduler."""

import time
from collections import deque
from typing import Any, Self

from scrapy import Request, signals
from scrapy.core.downloader import Downloader
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from twisted.internet.task import LoopingCall

from langfilter.caches import LruCache
from langfilter.crawl.leases import ATTEMPT_KEY, REISSUED, Attempt, Leases
from langfilter.crawl.links.sitemaps import SITEMAP_SIZE, may_be_a_sitemap
from langfilter.crawl.options import CrawlOptions
from langfilter.crawl.run import Run
from langfilter.crawl.sockets import Sockets
from langfilter.frontier.entries import Failure, Found
from langfilter.pdf import PDF_SIZE_LIMIT
from langfilter.urls import normalize

progress = object()
"""A signal, sent every second with ``progress``."""

# Seconds until the engine is woken to ask the frontier again.
_SHORTEST_NAP = 0.02
_LONGEST_NAP = 0.25
_LONGEST_SHARED_NAP = 0.03  # Other workers free hosts without telling this one.
_SITEMAP_TIMEOUT_FACTOR = 4
_PDF_TIMEOUT_FACTOR = 10
_MOST_REISSUES = 20
_MOST_TEMPLATES = 10_000
# On a broad crawl, idle connections would use up all sockets. Only so many hosts keep theirs.
_MOST_KEPT_ALIVE = 48
_IDLE_CONNECTION_LIFE = 240.0  # Seconds, in Twisted.


class LeaseKeepingDownloader(Downloader):
    """Ties a request that a middleware returns to the lease of the one that it replaces."""

    def fetch(self, request: Request, spider: Any = None) -> Any:
        def tie(result: Any) -> Any:
            if isinstance(result, Request) and ATTEMPT_KEY in request.meta:
                result.meta[ATTEMPT_KEY] = request.meta[ATTEMPT_KEY]
            return result

        arguments = [spider] if spider else []  # Only Scrapy 2.13 passes it.
        return super().fetch(request, *arguments).addCallback(tie)


class FrontierScheduler(BaseScheduler):
    """Turns leases into requests, until the run has a reason to stop."""

    def __init__(self, crawler: Crawler) -> None:
        spider: Any = crawler.spider
        self._crawler = crawler
        self._spider = spider
        self._run: Run = spider.run
        self._leases: Leases = spider.leases
        self._timeout = crawler.settings.getfloat("DOWNLOAD_TIMEOUT")
        self._ready: deque[Request] = deque()
        """Requests that other components made, and that need no new lease."""
        self._templates: LruCache[str, Request] = LruCache(_MOST_TEMPLATES)
        """By URL, the requests of other components that wait in the frontier for a lease."""
        self._kept_alive: LruCache[str, float] = LruCache(_hosts_to_keep_alive(self._run.options))
        """When each host that keeps its connection was last asked."""
        self._wake_up = Request("data:,wake-up", dont_filter=True)
        self._alarm: Any = None
        self._ticker: Any = LoopingCall(self._tick)
        crawler.signals.connect(self._opened, signals.spider_opened)
        crawler.signals.connect(self._idle, signals.spider_idle)
        crawler.signals.connect(self._closed, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def enqueue_request(self, request: Request) -> bool:
        if request is self._wake_up:
            return True
        with self._run.storing():
            return self._take_over(request)
        return False

    def next_request(self) -> Request | None:
        if self._ready:
            return self._ready.popleft()
        if self._run.reason_to_stop():
            return None
        try:
            with self._run.storing():
                if lease := self._run.frontier.lease():
                    template = self._templates.pop(lease.url) or Request(lease.url)
                    return self._prepared(template, self._leases.open(lease))
                self._set_alarm()
        except Exception as error:  # The engine would log it and ask again, for ever.
            self._run.failure = f"the frontier failed ({error!r}): please report this"
            raise
        return None

    def has_pending_requests(self) -> bool:
        with self._run.storing():
            if not self._run.reason_to_stop():
                return bool(self._ready) or self._run.frontier.seconds_to_wait() is not None
        return False

    def _take_over(self, request: Request) -> bool:
        """Take a request that some other component made."""
        attempt = self._leases.of(request)
        is_for_the_spider = request.callback in (None, self._spider.parse)
        if attempt and not attempt.visit:
            if is_for_the_spider and attempt.reissues < _MOST_REISSUES:
                self._reissue(request, attempt)
                return True
            self._leases.fail(attempt, Failure.BROKEN, "replaced by a middleware")
        request.meta.pop(ATTEMPT_KEY, None)
        if not is_for_the_spider:
            self._ready.append(request)
        elif url := normalize(request.url):
            self._templates[url] = request
            self._run.frontier.add([Found(url)], depth=request.meta.get("depth", 1))
        else:
            return False
        return True

    def _reissue(self, request: Request, attempt: Attempt) -> None:
        attempt.reissues += 1
        request = self._prepared(request, attempt)
        wait = 0.0
        if attempt.is_admitted:  # The request before it was sent, so the delay applies.
            self._leases.log(attempt, REISSUED)
            wait = self._run.options.delay_seconds
        self._ticker.clock.callLater(wait, self._make_ready, request)

    def _make_ready(self, request: Request) -> None:
        self._ready.append(request)
        self._wake_engine()

    def _prepared(self, request: Request, attempt: Attempt) -> Request:
        lease, meta, headers = attempt.lease, request.meta, request.headers
        request.callback, request.errback = self._spider.parse, self._spider.handle_failure
        request.dont_filter = True
        meta |= {ATTEMPT_KEY: attempt.number, "depth": lease.depth, "dont_redirect": True}
        meta.setdefault("download_slot", lease.host)
        timeout = self._timeout
        if may_be_a_sitemap(lease):
            meta.setdefault("download_maxsize", SITEMAP_SIZE)
            timeout *= _SITEMAP_TIMEOUT_FACTOR
        elif attempt.may_be_pdf and self._run.options.pdf:
            meta.setdefault("download_maxsize", PDF_SIZE_LIMIT)
            timeout *= _PDF_TIMEOUT_FACTOR
        timeout = meta.get("download_timeout", timeout)
        meta["download_timeout"] = min(timeout, max(0.0, self._run.seconds_left) + 1)
        for name, value in lease.validators.items():
            headers.setdefault(name, value.encode("latin-1"))
        if not self._may_keep_alive(lease.host):
            headers.setdefault("Connection", "close")
        return request

    def _may_keep_alive(self, host: str) -> bool:
        now, longest_idle = time.monotonic(), self._kept_alive.next_to_go()
        has_room = longest_idle is None or longest_idle < now - _IDLE_CONNECTION_LIFE
        if host not in self._kept_alive and not has_room:
            return False
        self._kept_alive[host] = now
        return True

    def _set_alarm(self) -> None:
        """Left alone, the engine would ask again only every five seconds."""
        wait = self._run.frontier.seconds_to_wait() or 0.0
        longest = _LONGEST_SHARED_NAP if self._run.frontier.store.is_shared else _LONGEST_NAP
        nap, clock = min(longest, max(_SHORTEST_NAP, wait)), self._ticker.clock
        if not (self._alarm and self._alarm.active()):
            self._alarm = clock.callLater(nap, self._wake_engine)
        elif self._alarm.getTime() > clock.seconds() + nap:
            self._alarm.reset(nap)

    def _wake_engine(self) -> None:
        engine = self._crawler.engine
        if engine and engine.running and engine.spider:
            engine.crawl(self._wake_up)

    def _tick(self) -> None:
        self._crawler.signals.send_catch_log(progress, progress=self._run.tick())
        self._wake_engine()

    def _opened(self) -> None:
        self._ticker.start(1.0, now=False)

    def _idle(self) -> None:
        if reason := self._run.reason_to_stop():
            raise CloseSpider(reason)

    def _closed(self) -> None:
        if self._ticker.running:
            self._ticker.stop()
        if self._alarm and self._alarm.active():
            self._alarm.cancel()


def _hosts_to_keep_alive(options: CrawlOptions) -> int:
    sockets_of_a_host = 1 if options.delay_seconds else max(1, options.host_concurrency)
    return max(1, min(_MOST_KEPT_ALIVE, Sockets.available().kept_alive // sockets_of_a_host))
