"""Warnings about a project that will not get what it wants."""

import logging
import re

from scrapy import Request
from scrapy.crawler import Crawler

from langfilter.addon.stats import counts_of

logger = logging.getLogger(__name__)

_CHOICE = re.compile(r"([a-z]+|\*)[\w-]*\s*(?:;\s*q\s*=\s*(\d(?:\.\d*)?))?")


def warn_of_accept_language(request: Request, languages: frozenset[str]) -> bool:
    """Warn if a request prefers neither Japanese nor Mongolian, and return whether it does."""
    header = (request.headers.get("Accept-Language") or b"").decode("latin-1")
    choices = _CHOICE.findall(header.lower()) or [("*", "")]
    preferred, _ = max(choices, key=lambda choice: float(choice[1] or 1))
    if preferred in ("*", "ja", "mn"):
        return False
    advised = {
        "Accept": (request.headers.get("Accept") or b"*/*").decode("latin-1"),
        "Accept-Language": ", ".join(sorted({language[:2] for language in languages})),
    }
    logger.warning(
        "Requests are sent with 'Accept-Language: %s', so some Japanese and Mongolian sites will "
        "answer in another language. Put both of these headers in DEFAULT_REQUEST_HEADERS: %s",
        header,
        advised,
    )
    return True


def warn_if_nothing_was_kept(crawler: Crawler, languages: frozenset[str]) -> None:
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
