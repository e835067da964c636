"""Telling an endless run of pages that say nothing new from a site that is merely dull.

A URL is suspect if only pages without new text link to it, or if only its query differs from an
earlier one's. Only a lane of suspect URLs can be a trap. So the other links of a page with new
text, and those of a sitemap, are always fetched.
"""

import re

from langfilter.caches import LruCache
from langfilter.frontier.hosts import Host
from langfilter.frontier.hosts.queues import Lane
from langfilter.frontier.steering.novelty import FRESH

# Pages in a row without new text: in one lane, in all lanes of a host, and the least of any trap.
_MOST_WITHOUT_NEW_TEXT = 80
_MOST_OF_A_HOST = 90
_LEAST_WITHOUT_NEW_TEXT = 8
_LEAST_LINKING_PAGES = 5  # With fewer, the lane is a finite list and not a trap.
# Pages in other languages are often the way to wanted ones, so each counts only a tenth.
_UNWANTED_WEIGHT = 0.1

_CHOICES = re.compile(r"&|%|//[^/]+(?:/[^/?]*[^\d/?][^/?]*){3}")
_QUERY_OR_DATE = re.compile(r"\?|[/=-](?:19|2\d)\d\d[-/]?[01]?\d")

_MOST_PATHS = 100_000


class Variants:
    """The paths that were recently linked with a query."""

    def __init__(self) -> None:
        self._paths: LruCache[int, bool] = LruCache(_MOST_PATHS)

    def has_seen_path(self, url: str) -> bool:
        path, has_query, _ = url.partition("?")
        if not has_query:
            return False
        if self._paths.get(hash(path)):
            return True
        self._paths[hash(path)] = True
        return False


def lacks_new_text(url: str, new_text: float) -> bool:
    """A few new words are enough, unless they may only repeat the choices made in the URL.

    >>> [lacks_new_text(f"http://a.jp/shop?{query}", 0.3) for query in ("id=7", "size=7&sort=1")]
    [False, True]
    """
    return not new_text or (new_text < FRESH and bool(_CHOICES.search(url)))


def note_no_new_text(lane: Lane, url: str, *, is_wanted: bool) -> None:
    if lane.key.suspicion:
        lane.note_no_new_text(1 if is_wanted or _QUERY_OR_DATE.search(url) else _UNWANTED_WEIGHT)


def is_trap(host: Host, lane: Lane) -> bool:
    if lane.without_new_text < _LEAST_WITHOUT_NEW_TEXT or lane.linking_pages < _LEAST_LINKING_PAGES:
        return False
    if lane.without_new_text >= _MOST_WITHOUT_NEW_TEXT:
        return True
    # One trap may fill several lanes.
    without_new_text = sum(each.without_new_text for each in host.queues.lanes.values())
    return lane.gained < lane.without_new_text and without_new_text >= _MOST_OF_A_HOST
