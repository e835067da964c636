"""The Scrapy add-on: ``ADDONS = {"langfilter.Addon": 500}``."""

from typing import Self

from scrapy.crawler import Crawler
from scrapy.settings import Settings

from langfilter.addon.checks import (
    ask_for_wanted_languages,
    mark_as_failed,
    refuse_ignored_start_requests,
)
from langfilter.addon.corpus import CorpusMiddleware, folder_of, open_folder
from langfilter.addon.items import verdict_of
from langfilter.addon.middlewares import (
    LanguageDownloaderMiddleware,
    LanguageSpiderMiddleware,
    OffLanguageResponse,
)
from langfilter.addon.pipelines import FeedTagPipeline, LanguageFilter, LanguagePipeline
from langfilter.addon.repair import CutTagMiddleware, RepairMiddleware
from langfilter.addon.responses import page_of
from langfilter.addon.settings import Config
from langfilter.addon.steering import SteeringMiddleware, choose_queue
from langfilter.errors import LangfilterError

__all__ = [
    "Addon",
    "CorpusMiddleware",
    "CutTagMiddleware",
    "FeedTagPipeline",
    "LanguageDownloaderMiddleware",
    "LanguageFilter",
    "LanguagePipeline",
    "LanguageSpiderMiddleware",
    "OffLanguageResponse",
    "RepairMiddleware",
    "SteeringMiddleware",
    "page_of",
    "verdict_of",
]


class Addon:
    def __init__(self, crawler: Crawler | None = None) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def update_settings(self, settings: Settings) -> None:
        # Scrapy 2.13 hides an error behind another if it is raised while the engine is built.
        try:
            config = Config.from_settings(settings)
            if not config.enabled:
                return
            self._check_the_job(settings, config)
        except LangfilterError:
            if self._crawler:
                mark_as_failed(self._crawler)
            raise
        if config.drops:
            ask_for_wanted_languages(settings, config.policy.languages)

        add = settings.setdefault_in_component_priority_dict
        # Between decompression and MetaRefreshMiddleware, which is the first to read the text.
        add("DOWNLOADER_MIDDLEWARES", CutTagMiddleware, 585)
        # Below redirects, retries and decompression, and above scrapy-poet's 543.
        add("DOWNLOADER_MIDDLEWARES", RepairMiddleware, 547)
        # Below the project's own middlewares too, so it sees only final responses.
        add("DOWNLOADER_MIDDLEWARES", LanguageDownloaderMiddleware, 40)
        # These two are neighbours, so nothing between them can replace an item with a copy.
        add("SPIDER_MIDDLEWARES", LanguageSpiderMiddleware, 10)
        add("ITEM_PIPELINES", LanguagePipeline, -1)
        add("ITEM_PIPELINES", FeedTagPipeline, 1_000_000)
        if config.corpus:
            # Above the judging middleware, so the folder also counts the responses that it drops.
            add("DOWNLOADER_MIDDLEWARES", CorpusMiddleware, 45)
        if config.steer:
            # Next to the spider, so it sees priorities before DEPTH_PRIORITY changes them.
            add("SPIDER_MIDDLEWARES", SteeringMiddleware, 950)
            choose_queue(settings)

    def _check_the_job(self, settings: Settings, config: Config) -> None:
        if not (self._crawler and self._crawler.spider):
            return
        refuse_ignored_start_requests(self._crawler)
        if config.corpus:
            folder = folder_of(config.corpus, self._crawler.spider)
            open_folder(folder, config.policy.languages).close()
            # So that a time in its name stays the same.
            settings.set(
                "LANGFILTER_CORPUS", folder, settings.getpriority("LANGFILTER_CORPUS") or 0
            )
