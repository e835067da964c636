"""Counting under ``langfilter/`` in Scrapy's stats."""

from scrapy.crawler import Crawler

_PREFIX = "langfilter/"


def count(crawler: Crawler, key: str) -> None:
    assert crawler.stats
    crawler.stats.inc_value(_PREFIX + key.replace(" ", "_"))


def counts_of(crawler: Crawler) -> dict[str, int]:
    assert crawler.stats
    return {
        key.removeprefix(_PREFIX): value
        for key, value in sorted(crawler.stats.get_stats().items())
        if key.startswith(_PREFIX)
    }
