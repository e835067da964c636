"""Running a spider of this project to its end, in this process."""

import gc
import logging
from collections.abc import Callable, Mapping
from typing import Any

from scrapy import Spider
from scrapy.crawler import CrawlerProcess
from scrapy.settings import Settings

from langfilter.crawl import settings as project_settings
from langfilter.errors import LangfilterError

# More than a usual page has. Those are freed with the page, so to scan them would gain nothing.
_OBJECTS_BETWEEN_COLLECTIONS = 10_000


def run_spider(
    spider_class: type[Spider],
    overrides: Mapping[str, Any],
    listeners: Mapping[object, Callable[..., Any]],
    **arguments: Any,
) -> Any:
    """Return the closed spider. ``listeners`` are by Scrapy signal."""
    settings = Settings()
    settings.setmodule(project_settings, priority="project")
    settings.set("LOG_LEVEL", "INFO" if "LOG_FILE" in overrides else "ERROR", priority="project")
    settings.setdict(dict(overrides), priority="cmdline")
    failures: list[Any] = []
    try:
        process = CrawlerProcess(settings)
        # Scrapy would make debug records for every page, only for its handler to drop them.
        logging.getLogger("scrapy").setLevel(settings["LOG_LEVEL"])
        crawler = process.create_crawler(spider_class)
        for signal, listener in listeners.items():
            crawler.signals.connect(listener, signal)
        process.crawl(crawler, **arguments).addErrback(failures.append)
        if not failures:
            # Scanning the modules and tables again and again took a tenth of a crawl's time.
            gc.freeze()
            gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
            process.start()
        if failures:
            failures[0].raiseException()
    except (ValueError, TypeError, ImportError, NameError) as error:
        if isinstance(error, LangfilterError) or not overrides:
            raise
        raise LangfilterError(f"Scrapy cannot start ({error}): check each -s setting") from None
    return crawler.spider
