"""The item pipelines. The first drops, converts and tags. The last tags what had to wait."""

import logging
from typing import Any, Self

from itemadapter import ItemAdapter, is_item
from scrapy import Item, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from langfilter.addon.advice import warn_if_nothing_was_kept
from langfilter.addon.fields import widened, with_fields, with_strings
from langfilter.addon.items import forget_unused, item_judge_of, last_judgement, remember
from langfilter.addon.settings import config_of
from langfilter.addon.stats import count
from langfilter.conversion import to_unicode

logger = logging.getLogger(__name__)


class _Pipeline:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._config = config_of(crawler)
        self._judge = item_judge_of(crawler)
        self._warned_about: set[type] = set()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def _count_untagged(self, item: Any, refused: dict[str, Any]) -> None:
        count(self._crawler, "items/untagged")
        if type(item) not in self._warned_about:
            self._warned_about.add(type(item))
            logger.warning(
                "%s items are filtered but cannot be tagged. Declare these fields on it: %s.",
                type(item).__qualname__,
                ", ".join(f"{name} ({type(value).__name__})" for name, value in refused.items()),
            )


class LanguagePipeline(_Pipeline):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._saw_an_item = self._saw_item_fields = False
        crawler.signals.connect(self._spider_closed, signals.spider_closed)

    def process_item(self, item: Any, spider: Spider | None = None) -> Any:
        item, judgement = self._judge.judge(item)
        self._look_for_item_fields(item)
        reason = self._config.policy.reason_to_drop(
            judgement.verdict if judgement.is_known else None
        )
        if reason and self._config.drop_items:
            count(self._crawler, f"items/dropped/{reason}")
            raise DropItem(reason, log_level="DEBUG")
        count(self._crawler, "items/kept")
        if not is_item(item):
            return item

        if self._config.convert:
            item = with_strings(item, to_unicode)
        item, refused = with_fields(item, self._judge.due_fields(item, judgement))
        # The project's pipelines know an Item by the fields that its class declares.
        can_wait = isinstance(item, Item) and self._judge.has_last_pipeline
        judgement.fields = refused if can_wait else {}
        if refused and not can_wait:
            self._count_untagged(item, refused)
        remember(item, judgement)
        return item

    def _look_for_item_fields(self, item: Any) -> None:
        if self._config.item_fields and not self._saw_item_fields and is_item(item):
            self._saw_an_item = True
            self._saw_item_fields = (
                not ItemAdapter(item).keys().isdisjoint(self._config.item_fields)
            )

    def _spider_closed(self) -> None:
        forget_unused()
        warn_if_nothing_was_kept(self._crawler, self._config.policy.languages)
        if self._saw_an_item and not self._saw_item_fields:
            logger.warning(
                "No item had any of the fields in LANGFILTER_ITEM_FIELDS (%s), so there was no "
                "text to judge. Check their names.",
                ", ".join(self._config.item_fields),
            )


class FeedTagPipeline(_Pipeline):
    """Tags an ``Item`` that does not declare the fields, once the project's pipelines are done."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._judge.has_last_pipeline = True

    def process_item(self, item: Any, spider: Spider | None = None) -> Any:
        if not is_item(item) or (judgement := last_judgement(item)) is None:
            return item
        if values := self._judge.due_fields(item, judgement):
            if isinstance(item, Item):
                item = widened(item, values)
            item, refused = with_fields(item, values)
            if refused:
                self._count_untagged(item, refused)
        remember(item, judgement)
        return item
