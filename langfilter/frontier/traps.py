"""Telling an endless run of pages that say nothing new from a site that is merely dull.

A page without new text is barren. A URL is suspect if only barren pages link to it, or if only
its query tells it from an earlier one. Only a lane of suspect URLs can be a trap, so the rest of
what a page with new text or a sitemap links to is always fetched.
"""

import re

from langfilter.frontier.hosts import Host, Lane
from langfilter.frontier.novelty import FRESH

_MOST_BARREN = 80
_MOST_BARREN_OF_A_HOST = 90
_LEAST_BARREN = 8
_LEAST_FEEDERS = 5  # With fewer, the lane is a finite list and not a trap.
# Pages in other languages are often the way to wanted ones, so they get ten times the patience.
_UNWANTED_WEIGHT = 0.1

_CHOICES = re.compile(r"&|%|//[^/]+(?:/[^/?]*[^\d/?][^/?]*){3}")
_QUERY_OR_DATE = re.compile(r"\?|[/=-](?:19|2\d)\d\d[-/]?[01]?\d")

_MOST_PATHS = 100_000


class Variants:
    """The paths that were recently linked with a query."""

    def __init__(self) -> None:
        self._paths: set[int] = set()

    def has_seen_path(self, url: str) -> bool:
        path, has_query, _ = url.partition("?")
        if not has_query:
            return False
        if hash(path) in self._paths:
            return True
        if len(self._paths) >= _MOST_PATHS:
            self._paths.clear()
        self._paths.add(hash(path))
        return False


def is_barren(url: str, new_text: float) -> bool:
    """A few new words are enough, unless they may only repeat the choices made in the URL.

    >>> is_barren("http://a.jp/shop?id=7", 0.3), is_barren("http://a.jp/shop?size=7&sort=1", 0.3)
    (False, True)
    """
    return not new_text or (new_text < FRESH and bool(_CHOICES.search(url)))


def note_barren(lane: Lane, url: str, *, is_wanted: bool) -> None:
    if lane.key.suspicion:
        lane.barren += 1 if is_wanted or _QUERY_OR_DATE.search(url) else _UNWANTED_WEIGHT


def note_new_text(lane: Lane) -> None:
    lane.barren = lane.feeders = 0


def is_trap(host: Host, lane: Lane) -> bool:
    if lane.barren < _LEAST_BARREN or lane.feeders < _LEAST_FEEDERS:
        return False
    if lane.barren >= _MOST_BARREN:
        return True
    # One trap may fill several lanes.
    barren = sum(each.barren for each in host.lanes.values())
    return lane.gained < lane.barren and barren >= _MOST_BARREN_OF_A_HOST
