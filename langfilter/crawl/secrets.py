"""Keeping passwords out of what a crawl prints, logs and stores."""

import logging
import re
from collections.abc import Iterable, Iterator
from pprint import pformat

from langfilter.urls import without_credentials

_HIDDEN = "***"
_SECRET_SETTING = re.compile(r"PASS|SECRET|TOKEN|_KEY|_PARAMS|_HEADERS")
_SETTING = re.compile(r"((?:--set=|-s)?\w+=)(.*)", re.S)
_USER = re.compile(r"[^:/@]*:")
_IN_A_QUERY = re.compile(r"(?<=[?&]password=)[^&]*")


def command_words(words: Iterable[str], seeds: Iterable[str]) -> Iterator[str]:
    """A seed's credentials are never used, so they go. Others are shown as a gap to fill.

    >>> [*command_words(["http://TOKEN@a.mn", "redis://:x@h", "A_PASS=x"], ["http://TOKEN@a.mn"])]
    ['http://a.mn', 'redis://:***@h', 'A_PASS=***']
    """
    named = set(seeds)
    for word in words:
        setting = _SETTING.fullmatch(word)
        if word in named:
            yield without_credentials(word)
        elif setting and _SECRET_SETTING.search(setting[1]):
            yield setting[1] + _HIDDEN
        else:
            yield _with_gaps(word)


def hide_in_log(overridden: dict[str, object]) -> None:
    """Scrapy logs the settings that were changed, with their values."""

    def hide(record: logging.LogRecord) -> bool:
        if isinstance(record.args, dict) and "settings" in record.args:
            shown = {
                name: _HIDDEN if _SECRET_SETTING.search(name) else value
                for name, value in overridden.items()
            }
            record.args = {"settings": "\n".join(map(_with_gaps, pformat(shown).split("\n")))}
        return True

    logging.getLogger("scrapy.crawler").addFilter(hide)


def _with_gaps(text: str) -> str:
    start, mark, rest = _IN_A_QUERY.sub(_HIDDEN, text).partition("://")
    credentials, has_them, place = rest.rpartition("@")
    if not has_them:
        return start + mark + rest
    user = _USER.match(credentials)
    return f"{start}{mark}{user[0] if user else ''}{_HIDDEN}@{place}"
