"""Counting under ``langfilter/``, and saying so when a crawl kept nothing."""

import logging

from scrapy.crawler import Crawler

logger = logging.getLogger(__name__)

_PREFIX = "langfilter/"


def count(crawler: Crawler, key: str) -> None:
    assert crawler.stats
    crawler.stats.inc_value(_PREFIX + key.replace(" ", "_"))


def warn_if_nothing_was_kept(crawler: Crawler, languages: frozenset[str]) -> None:
    assert crawler.stats
    counts = {
        key.removeprefix(_PREFIX): value
        for key, value in sorted(crawler.stats.get_stats().items())
        if key.startswith(_PREFIX)
    }
    found = any(f"responses/language/{language}" in counts for language in languages)
    dropped = any(key.startswith("items/dropped/") for key in counts)
    if "items/kept" not in counts and (dropped or not found):
        logger.warning(
            "langfilter kept nothing in %s. Counts: %s. Check LANGFILTER_LANGUAGES and the "
            "thresholds; `langfilter explain URL` shows why a page was refused.",
            ", ".join(sorted(languages)),
            counts or "no response arrived",
        )
