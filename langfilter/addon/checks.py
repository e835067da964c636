"""What in a project would make the add-on, or the Scrapy that it needs, fail in silence."""

import logging
import re

import scrapy
from pydispatch import dispatcher
from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.settings import SETTINGS_PRIORITIES, Settings

from langfilter.addon.settings import Config
from langfilter.errors import LangfilterError
from langfilter.languages import ALL, base_tags

logger = logging.getLogger(__name__)

_HEADERS = "DEFAULT_REQUEST_HEADERS"
_ACCEPT_LANGUAGE = "Accept-Language"
# https://www.rfc-editor.org/rfc/rfc9110#section-12.5.4
_ACCEPTED_LANGUAGE = re.compile(r"([a-z]+|\*)[\w-]*\s*(?:;\s*q\s*=\s*(\d(?:\.\d*)?))?")


def refuse_ignored_start_requests(crawler: Crawler) -> None:
    """Since 2.16 Scrapy never calls ``start_requests()``, and such a crawl ends as a success."""
    spider = crawler.spider
    if not spider or hasattr(Spider, "start_requests") or not hasattr(spider, "start_requests"):
        return
    start = getattr(spider.start, "__func__", spider.start)
    has_own_start = not getattr(start, "__module__", "").startswith("scrapy.spiders")
    has_urls = getattr(spider, "start_urls", None) or getattr(spider, "sitemap_urls", None)
    if not (has_own_start or has_urls or _schedules_by_signal(spider, crawler)):
        raise LangfilterError(
            f"spider {spider.name!r} would make no request, since Scrapy {scrapy.__version__} "
            'ignores start_requests(). Add this method to it, or install "scrapy<2.16":\n'
            "    async def start(self):\n"
            "        for request in self.start_requests():\n"
            "            yield request"
        )


def _schedules_by_signal(spider: Spider, crawler: Crawler) -> bool:
    """scrapy-redis's spiders get their requests when they are idle."""
    return any(
        getattr(receiver, "__self__", None) is spider
        for signal in (signals.spider_idle, signals.spider_opened)
        for receiver in dispatcher.liveReceivers(
            dispatcher.getAllReceivers(crawler.signals.sender, signal)
        )
    )


def mark_as_failed(crawler: Crawler) -> None:
    """Make Scrapy's commands exit with 1. In every release, they do so if there is no spider."""
    crawler.spider = None


def ask_for_wanted_languages(settings: Settings, languages: frozenset[str]) -> None:
    """Replace Scrapy's ``Accept-Language: en``, unless the project has set that header."""
    headers, priority = settings.getdict(_HEADERS), settings.getpriority(_HEADERS) or 0
    if priority and _ACCEPT_LANGUAGE.lower() in map(str.lower, map(str, headers)):
        return
    headers[_ACCEPT_LANGUAGE] = ", ".join([*base_tags(languages), "*;q=0.1"])
    settings.set(_HEADERS, headers, max(priority, SETTINGS_PRIORITIES["addon"]))


def warn_of_accept_language(request: Request, languages: frozenset[str]) -> bool:
    """Warn if a request prefers none of our languages, and return whether it was warned of."""
    header = (request.headers.get(_ACCEPT_LANGUAGE) or b"").decode("latin-1")
    choices = _ACCEPTED_LANGUAGE.findall(header.lower()) or [("*", "")]
    preferred, _ = max(choices, key=lambda choice: float(choice[1] or 1))
    if preferred in ("*", *base_tags(ALL)):
        return False
    advised = {
        "Accept": (request.headers.get("Accept") or b"*/*").decode("latin-1"),
        _ACCEPT_LANGUAGE: ", ".join(base_tags(languages)),
    }
    logger.warning(
        "Requests are sent with 'Accept-Language: %s', so some Japanese and Mongolian sites will "
        "answer in another language. Put both of these headers in DEFAULT_REQUEST_HEADERS: %s",
        header,
        advised,
    )
    return True


def warn_of_feeds_without_our_fields(settings: Settings, config: Config) -> None:
    ours = [config.lang_field] if config.tag else []
    if config.text_field:
        ours.append(config.text_field)
    usual = settings.getdictorlist("FEED_EXPORT_FIELDS")
    for feed in settings.getdict("FEEDS").values():
        fields = feed.get("fields") or usual
        if fields and (missing := [name for name in ours if name not in fields]):
            logger.warning(
                "A feed names its fields, so it will lack %s. Add that to %s.",
                " and ".join(missing),
                'its "fields" option' if feed.get("fields") else "FEED_EXPORT_FIELDS",
            )
            return
