"""The Scrapy add-on: ``ADDONS = {"langfilter.Addon": 500}``."""

from scrapy.settings import Settings

from langfilter.addon.corpus import CorpusMiddleware, open_folder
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

__all__ = [
    "Addon",
    "CorpusMiddleware",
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
    def update_settings(self, settings: Settings) -> None:
        # Scrapy 2.13 hides an error behind another if it is raised while the engine is built.
        config = Config.from_settings(settings)
        if config.corpus:
            open_folder(config.corpus, config.policy.languages).close()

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
