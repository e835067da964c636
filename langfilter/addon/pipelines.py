"""The item pipelines, and the filter that sorts items into feeds.

The first pipeline drops, converts and tags. The last one tags the items that had to wait.
"""

import logging
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy import Item, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem
from scrapy.extensions.feedexport import ItemFilter

from langfilter.addon import memory
from langfilter.addon.checks import warn_of_feeds_without_our_fields
from langfilter.addon.fields import is_item, widened, with_fields, with_strings
from langfilter.addon.items import item_judge_of, last_judgement, verdict_of
from langfilter.addon.settings import enabled_config_of, parse_list
from langfilter.addon.stats import count, counts_of
from langfilter.conversion import to_unicode
from langfilter.errors import LangfilterError
from langfilter.languages import UNDETERMINED, parse_languages

logger = logging.getLogger(__name__)


class _Pipeline:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._config = enabled_config_of(crawler)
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
        crawler.signals.connect(self._spider_opened, signals.spider_opened)
        crawler.signals.connect(self._spider_closed, signals.spider_closed)
        crawler.signals.connect(self._judge.finish, signals.item_dropped)
        crawler.signals.connect(self._judge.finish, signals.item_error)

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
        # The project's pipelines may expect only an Item's declared fields, so ours come later.
        can_wait = isinstance(item, Item) and self._judge.has_last_pipeline
        judgement.fields = refused if can_wait else {}
        if refused and not can_wait:
            self._count_untagged(item, refused)
        memory.follow(item, judgement)
        return item

    def _spider_opened(self) -> None:
        warn_of_feeds_without_our_fields(self._crawler.settings, self._config)
        if not self._judge.has_last_pipeline:  # A signal costs far more than a pipeline.
            self._crawler.signals.connect(self._judge.finish, signals.item_scraped)

    def _look_for_item_fields(self, item: Any) -> None:
        if self._config.item_fields and not self._saw_item_fields and is_item(item):
            self._saw_an_item = True
            self._saw_item_fields = (
                not ItemAdapter(item).keys().isdisjoint(self._config.item_fields)
            )

    def _spider_closed(self) -> None:
        _warn_if_nothing_was_kept(self._crawler, self._config.policy.languages)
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
        if (judgement := last_judgement(item)) is None:
            return item
        if is_item(item) and (values := self._judge.due_fields(item, judgement)):
            if isinstance(item, Item):
                item = widened(item, values)
            item, refused = with_fields(item, values)
            if refused:
                self._count_untagged(item, refused)
        memory.let_go(item, judgement)
        return item


class LanguageFilter(ItemFilter):
    """Accepts the items in a feed's ``languages`` option, where ``und`` stands for all the rest."""

    def __init__(self, feed_options: dict[str, Any] | None) -> None:
        super().__init__(feed_options)
        names = parse_list((feed_options or {}).get("languages") or [])
        if not names:
            raise LangfilterError(
                'a feed with LanguageFilter needs its languages: add "languages": ["ja"] to it'
            )
        self._languages: set[str] = set()
        for name in names:
            is_the_rest = str(name).lower() == UNDETERMINED
            self._languages |= {UNDETERMINED} if is_the_rest else parse_languages([name])

    def accepts(self, item: Any) -> bool:
        language = verdict_of(item).language or UNDETERMINED
        return language in self._languages and super().accepts(item)


def _warn_if_nothing_was_kept(crawler: Crawler, languages: frozenset[str]) -> None:
    counts = counts_of(crawler)
    found = any(f"responses/language/{language}" in counts for language in languages)
    dropped = any(key.startswith("items/dropped/") for key in counts)
    if "items/kept" not in counts and (dropped or not found):
        logger.warning(
            "langfilter kept nothing in %s. Counts: %s. Check LANGFILTER_LANGUAGES and the "
            "thresholds; `langfilter explain URL` shows why a page was refused.",
            ", ".join(sorted(languages)),
            counts or "no response arrived",
        )
