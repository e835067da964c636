"""Telling a notice, which a busy or closed site shows in place of its pages, from a real page.

The crawl uses the rule while it fetches, so that it tries such pages again. The export uses it on
all that was logged, so that no notice takes a page's place in whatever order the answers came.
"""

import re
from typing import NamedTuple
from urllib.parse import unquote
from zlib import crc32

from langfilter.languages import any_phrase
from langfilter.text import size_of
from langfilter.urls import target_of

MANY_URLS = 10

# In the letters of ``size_of``: 1,000 and 300 characters of Japanese. The limit is lower where no
# text would be replaced, since a short article may have many URLs too.
_LONGEST, _LONGEST_IF_NEW = 2500, 750
_MUCH_LONGER = 2  # Times.

_SAYS_SO = re.compile(
    any_phrase("maintenance") + "|[维維][护護]中|正在[维維][护護]"
    "|(?:under|for|scheduled|undergoing) maintenance|maintenance (?:mode|in progress)"
    "|temporarily unavailable|(?:server|site) is (?:too )?busy"
)
_URL_SAYS_SO = re.compile("maint[ea]|sorry|unavailable", re.I)
_SAYS_REMOVED = re.compile(
    f"{any_phrase('not_found')}|{any_phrase('removed')}"
    "|not found|has moved|been (?:removed|deleted)|no longer (?:exists|available)"
)
_NUMBER = re.compile(r"\d+")


class Sketch(NamedTuple):
    """What the rule needs to know of an answer. The default stands for no page at all."""

    fingerprint: int = 0
    """Short texts get the same one if they differ only in digits and in quoting their own URLs."""
    size: int = 0
    may_be_notice: bool = False
    says_so: bool = False


def sketch_of(url: str, text: str) -> Sketch:
    """
    >>> sketch_of("http://a.jp/x", "/x is busy (7)") == sketch_of("http://a.jp/y", "/y is busy (8)")
    True
    """
    size, target = size_of(text), target_of(url)
    for echo in (url, target, target.partition("?")[0]):
        if len(echo) > 1:
            text = text.replace(echo, "").replace(unquote(echo), "")
    if size > _LONGEST:
        return Sketch(_fingerprint(text), size)
    lowered = text.lower()
    says_so = _SAYS_SO.search(lowered) is not None
    may_be_notice = says_so or not _SAYS_REMOVED.search(lowered)
    return Sketch(_fingerprint(_NUMBER.sub("", text)), size, may_be_notice, says_so)


def sketch_of_redirect(target: str) -> Sketch:
    """For a temporary redirect, which may lead to a notice. Deleted pages lead to the home page."""
    page = target.partition("?")[0]
    path = target_of(page)
    return Sketch(_fingerprint(page), 0, path != "/", _URL_SAYS_SO.search(path) is not None)


def is_notice(answer: Sketch, earlier: Sketch | None, urls: int) -> bool:
    """:param earlier: The text that the answer would replace or withdraw.
    :param urls: How many of the host's URLs give this answer.
    """
    if not answer.may_be_notice:
        return False
    if earlier is None:
        return urls >= MANY_URLS and answer.size <= _LONGEST_IF_NEW
    if answer.fingerprint == earlier.fingerprint:
        return False
    return urls >= MANY_URLS or (answer.says_so and is_much_shorter(answer, earlier))


def is_much_shorter(answer: Sketch, earlier: Sketch) -> bool:
    return _MUCH_LONGER * answer.size < earlier.size


def _fingerprint(text: str) -> int:
    return crc32(text.encode("utf-8", "replace")) or 1
