"""The item pipeline, which tags and drops."""

import logging
from typing import Any, Self

from itemadapter import ItemAdapter, is_item
from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from langfilter.addon.settings import config_of
from langfilter.addon.spider import item_verdicts_of
from langfilter.addon.stats import count
from langfilter.addon.tagging import with_fields
from langfilter.verdict import UNDETERMINED, Verdict

logger = logging.getLogger(__name__)


class LanguagePipeline:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._config = config_of(crawler)
        self._verdicts = item_verdicts_of(crawler)
        self._warned_about: set[type] = set()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_item(self, item: Any, spider: Spider | None = None) -> Any:
        verdict = self._verdicts.take(item)
        if self._config.item_fields and is_item(item):
            verdict = self._config.detector.detect_text(self._own_text(item))
        if self._config.drop_items and (reason := self._config.policy.reason_to_drop(verdict)):
            count(self._crawler, f"items/dropped/{reason}")
            raise DropItem(reason, log_level="DEBUG")
        count(self._crawler, "items/kept")
        return self._tagged(item, verdict or Verdict()) if is_item(item) else item

    def _own_text(self, item: Any) -> str:
        adapter = ItemAdapter(item)
        values = [adapter.get(name) for name in self._config.item_fields]
        parts = [part for v in values for part in (v if isinstance(v, list | tuple) else [v])]
        return "\n".join(part for part in parts if isinstance(part, str))

    def _tagged(self, item: Any, verdict: Verdict) -> Any:
        values = {
            self._config.lang_field: verdict.language or UNDETERMINED,
            self._config.confidence_field: verdict.confidence,
        }
        item, refused = with_fields(item, values)
        if refused:
            count(self._crawler, "items/untagged")
            if type(item) not in self._warned_about:
                self._warned_about.add(type(item))
                logger.warning(
                    "%s items are filtered but cannot be tagged. Declare these fields on it: %s.",
                    type(item).__qualname__,
                    ", ".join(f"{name} ({type(values[name]).__name__})" for name in refused),
                )
        return item
