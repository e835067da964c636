"""The frontier as a Scrapy scheduler."""

import time
from collections import OrderedDict
from typing import Any, Self

from scrapy import Request, Spider, signals
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from twisted.internet.task import LoopingCall

from langfilter.crawl.links import SITEMAP_SIZE
from langfilter.crawl.run import Run
from langfilter.frontier.entries import Claim, Entry, Kind
from langfilter.urls import normalize

progress = object()
"""A signal, sent every second with ``progress``."""

CLAIM_KEY = "langfilter_claim"

_SHORTEST_NAP = 0.02
_LONGEST_NAP = 0.25
_LONGEST_SHARED_NAP = 0.03  # Other workers free hosts without telling this one.
_SITEMAP_PATIENCE = 4
# Twisted keeps idle connections for four minutes, so on a broad crawl they would use up all
# file descriptors. Only so many hosts may keep theirs.
_MOST_KEPT_ALIVE = 48
_IDLE_CONNECTION_LIFE = 240.0


class Dispatcher:
    """Turns the frontier's claims into requests, until the run has a reason to stop."""

    def __init__(self, spider: Any) -> None:
        self._spider = spider
        self._crawler: Crawler = spider.crawler
        self._run: Run = spider.run
        self._timeout = self._crawler.settings.getfloat("DOWNLOAD_TIMEOUT")
        self._kept_alive: OrderedDict[str, float] = OrderedDict()
        self._wake_up = Request("data:,wake-up", dont_filter=True)
        self._alarm: Any = None
        self._ticker: Any = LoopingCall(self._tick)
        self._crawler.signals.connect(self._opened, signals.spider_opened)
        self._crawler.signals.connect(self._idle, signals.spider_idle)
        self._crawler.signals.connect(self._closed, signals.spider_closed)

    def push(self, request: Request) -> bool:
        """Queue the address of a request that some other component made."""
        if request is self._wake_up:
            return True
        if url := normalize(request.url):
            with self._run.storing():
                self._run.frontier.add([Entry(url, depth=request.meta.get("depth", 1))])
        return url is not None

    def pop(self) -> Request | None:
        if self._run.reason_to_stop():
            return None
        try:
            with self._run.storing():
                if claim := self._run.frontier.claim():
                    self._run.requested += claim.entry.kind != Kind.ROBOTS
                    return self._request_for(claim)
                self._set_alarm()
        except Exception as error:  # The engine would log it and ask again, for ever.
            self._run.failure = f"the frontier failed ({error!r}): please report this"
            raise
        return None

    def has_work(self) -> bool:
        with self._run.storing():
            if not self._run.reason_to_stop():
                return self._run.frontier.seconds_to_wait() is not None
        return False

    def _request_for(self, claim: Claim) -> Request:
        meta: dict[str, Any] = {CLAIM_KEY: claim, "download_slot": claim.host}
        # Even if a user turns those middlewares on: their new request would orphan the claim.
        meta["dont_retry"] = meta["dont_redirect"] = True
        timeout = self._timeout
        if claim.entry.kind == Kind.SITEMAP:
            meta["download_maxsize"] = SITEMAP_SIZE
            timeout *= _SITEMAP_PATIENCE
        meta["download_timeout"] = min(timeout, self._run.seconds_left + 1)
        return Request(
            claim.entry.url,
            self._spider.parse,
            errback=self._spider.handle_failure,
            headers=None if self._may_keep_alive(claim.host) else {"Connection": "close"},
            meta=meta,
            dont_filter=True,
        )

    def _may_keep_alive(self, host: str) -> bool:
        hosts, now = self._kept_alive, time.monotonic()
        while hosts and next(iter(hosts.values())) < now - _IDLE_CONNECTION_LIFE:
            hosts.popitem(last=False)
        if host not in hosts and len(hosts) >= _MOST_KEPT_ALIVE:
            return False
        hosts[host] = now
        hosts.move_to_end(host)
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


class FrontierScheduler(BaseScheduler):
    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls()

    def open(self, spider: Spider) -> None:
        self._dispatcher = Dispatcher(spider)

    def enqueue_request(self, request: Request) -> bool:
        return self._dispatcher.push(request)

    def next_request(self) -> Request | None:
        return self._dispatcher.pop()

    def has_pending_requests(self) -> bool:
        return self._dispatcher.has_work()
