"""The frontier in scrapy-redis's scheduler, through its queue and dupefilter settings.

Its own queue pickles requests, forgets one as soon as it is popped, and knows nothing of hosts.
"""

import json
from typing import Any, Self

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.dupefilters import BaseDupeFilter
from scrapy_redis.queue import Base
from scrapy_redis.scheduler import Scheduler

from langfilter.crawl.scheduler import Dispatcher


class FrontierQueue(Base):  # type: ignore[misc]
    def __init__(self, server: Any, spider: Spider, key: str, serializer: Any = None) -> None:
        super().__init__(server, spider, key, serializer=json)
        self._dispatcher = Dispatcher(spider)

    def __len__(self) -> int:
        """Not zero while any worker may still add work, which keeps this one waiting."""
        return max(1, self.spider.run.queued) if self._dispatcher.has_work() else 0

    def push(self, request: Request) -> None:
        self._dispatcher.push(request)

    def pop(self, timeout: float = 0) -> Request | None:
        return self._dispatcher.pop()


class FrontierDupeFilter(BaseDupeFilter):
    """Passes everything: the frontier marks an address in the transaction that queues it."""

    @classmethod
    def from_spider(cls, spider: Spider) -> Self:
        return cls()


class SharedScheduler(Scheduler):  # type: ignore[misc]
    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        # Its stats calls pass an argument that Scrapy has deprecated, so it is given no stats.
        scheduler: Self = cls.from_settings(crawler.settings)
        return scheduler
