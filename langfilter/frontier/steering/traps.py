"""Telling the URLs that are not worth their requests from a site that is merely dull.

A URL is suspect if only pages without new text link to it, if only its query differs from an
earlier one's, or if its pattern gives nothing. Only a lane of suspect URLs can be a trap. What a
sitemap lists is never suspect.
"""

import re
from zlib import crc32

from langfilter.caches import LruCache
from langfilter.frontier.entries import Entry, Hint, Kind, Listing, Outcome, Suspicion
from langfilter.frontier.hosts import Host
from langfilter.frontier.hosts.queues import Lane, LaneKey, Yield
from langfilter.frontier.steering.novelty import FRESH
from langfilter.frontier.store.base import Transaction
from langfilter.url_patterns import pattern_of
from langfilter.urls import origin_of

# Pages in a row without new text: in one lane, in all lanes of a host, and the least of any trap.
_MOST_WITHOUT_NEW_TEXT = 80
_MOST_OF_A_HOST = 90
_LEAST_WITHOUT_NEW_TEXT = 8
_LEAST_LINKING_PAGES = 5  # With fewer, the lane is a finite list and not a trap.
# Pages in other languages are often the way to wanted ones, so each counts only a tenth.
_UNWANTED_WEIGHT = 0.1

# Empty answers in a row after which a pattern's URLs are set aside. With this, the comment feeds
# of a WordPress blog with 100 posts cost about 25 requests and not 110.
_SET_ASIDE_AFTER = 12
# The first URLs may be untypical: DokuWiki marks its newest pages noindex. So a few of those that
# wait are drawn at random, once the host has nothing else to fetch.
_LEFT_AFTER = _SET_ASIDE_AFTER + 5
_TRIES_IN_A_REFRESH = 3
# The pages of an album have one caption and different links, so they get 40 answers.
_SAME_PAGE_WEIGHT = 0.3
_EMPTY_OUTCOMES = (Outcome.MISSING, Outcome.SOFT_404, Outcome.NOINDEX, Outcome.FORM)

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


def note_answer(host: Host, before: Entry, done: Entry, outcome: Outcome, *, is_copy: bool) -> None:
    """Count an answer towards its pattern. One in another language says nothing about it."""
    pattern, fingerprint = pattern_of(done.url), done.fingerprint
    pattern_yield = host.queues.patterns.get(pattern, Yield())
    is_feed_of_comments = outcome is Outcome.LISTING and not done.is_listing
    is_redirect = outcome is Outcome.REDIRECT
    is_sample = host.queues.lane_at(before.lane).key.suspicion == Suspicion.EMPTY_PATTERN

    def grown(weight: float) -> float:
        if pattern_yield.empty_answers >= _SET_ASIDE_AFTER:
            return pattern_yield.empty_answers + 1 if is_sample else pattern_yield.empty_answers
        return min(_SET_ASIDE_AFTER, pattern_yield.empty_answers + weight)

    is_still_nothing = is_sample and outcome is Outcome.UNCHANGED and not done.has_text
    if outcome in _EMPTY_OUTCOMES or is_feed_of_comments or is_still_nothing:
        has_text = pattern_yield.has_text or before.has_text
        pattern_yield = pattern_yield._replace(
            empty_answers=0 if has_text else grown(1), has_text=has_text
        )
    elif (is_copy or is_redirect) and 0 != fingerprint == pattern_yield.last_page:
        pattern_yield = pattern_yield._replace(empty_answers=grown(_SAME_PAGE_WEIGHT))
    elif done.has_text:
        pattern_yield = Yield(0, True, fingerprint)
        if not before.has_text and origin_of(done.referrer) == host.origin:
            _note_led_to_text(host, pattern_of(done.referrer))
    elif is_redirect and fingerprint:
        pattern_yield = pattern_yield._replace(last_page=fingerprint)
    else:
        return
    host.queues.note_yield(pattern, pattern_yield)


def _note_led_to_text(host: Host, pattern: str) -> None:
    if pattern_yield := host.queues.patterns.get(pattern):
        host.queues.note_yield(pattern, pattern_yield._replace(empty_answers=0))


def try_patterns_again(host: Host) -> None:
    host.queues.lower_empty_answers(_LEFT_AFTER - _TRIES_IN_A_REFRESH)


def set_aside(changes: Transaction, host: Host, entry: Entry) -> bool:
    """Move a URL whose pattern gives nothing to that pattern's lane, and return whether it was."""
    had_text = entry.has_text or entry.outcome in (Outcome.GONE, Outcome.DUPLICATE)
    needs_another_try = (
        entry.tries or entry.failed_runs or entry.needs_confirming or entry.is_listing
    )
    is_listed = entry.listing == Listing.SITEMAP or entry.is_home
    if had_text or needs_another_try or is_listed or entry.kind != Kind.PAGE:
        return False
    key = LaneKey(Hint.COLD, pattern_of(entry.url), Suspicion.EMPTY_PATTERN)
    if _empty_answers(host, key) < _SET_ASIDE_AFTER or host.queues.lane_at(entry.lane).key == key:
        return False
    changes.enqueue(entry, key, order=crc32(f"{entry.key} {entry.fetched_at}".encode()))
    return True


def is_sampled(host: Host, lane: Lane) -> bool:
    """Whether a lane holds URLs that were set aside, of which only a random few are fetched."""
    return _empty_answers(host, lane.key) >= _SET_ASIDE_AFTER


def _empty_answers(host: Host, key: LaneKey) -> float:
    is_set_aside = key.suspicion == Suspicion.EMPTY_PATTERN
    return host.queues.patterns.get(key.section, Yield()).empty_answers if is_set_aside else 0


def is_trap(host: Host, lane: Lane) -> bool:
    if _empty_answers(host, lane.key) >= _LEFT_AFTER:
        return True
    if lane.without_new_text < _LEAST_WITHOUT_NEW_TEXT or lane.linking_pages < _LEAST_LINKING_PAGES:
        return False
    if lane.without_new_text >= _MOST_WITHOUT_NEW_TEXT:
        return True
    # One trap may fill several lanes.
    without_new_text = sum(each.without_new_text for each in host.queues.lanes.values())
    return lane.gained < lane.without_new_text and without_new_text >= _MOST_OF_A_HOST
