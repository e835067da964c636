"""The spider middleware, which remembers which page each item came from.

Pipelines never see a response, and many items are under way at once, so the link is kept by
each item's identity.
"""

from typing import Any
from weakref import WeakKeyDictionary, finalize

from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.spidermiddlewares.base import BaseSpiderMiddleware

from langfilter.addon.downloader import verdict_of
from langfilter.verdict import Verdict


class ItemVerdicts:
    """The verdicts of the items between the spider and the pipeline."""

    def __init__(self) -> None:
        # Holding the item keeps its id from being reused. A spider may yield one item twice.
        self._waiting: dict[int, list[tuple[Any, Verdict, finalize[..., Response]]]] = {}

    def put(self, item: Any, verdict: Verdict, response: Response) -> None:
        # If an earlier pipeline drops or replaces the item, its entry goes with the response.
        cleanup = finalize(response, self.take, item)
        self._waiting.setdefault(id(item), []).append((item, verdict, cleanup))

    def take(self, item: Any) -> Verdict | None:
        if (queue := self._waiting.get(id(item))) is None:
            return None
        _, verdict, cleanup = queue.pop(0)
        cleanup.detach()
        if not queue:
            del self._waiting[id(item)]
        return verdict


_item_verdicts: WeakKeyDictionary[Crawler, ItemVerdicts] = WeakKeyDictionary()


def item_verdicts_of(crawler: Crawler) -> ItemVerdicts:
    return _item_verdicts.setdefault(crawler, ItemVerdicts())


class LanguageSpiderMiddleware(BaseSpiderMiddleware):
    def get_processed_item(self, item: Any, response: Response | None) -> Any:
        if item is not None and response and (verdict := verdict_of(response)):
            item_verdicts_of(self.crawler).put(item, verdict, response)
        return item
