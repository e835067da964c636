"""The crawl's steering for a spider that has its own queue. It lives in memory."""

from functools import lru_cache
from typing import NamedTuple

from langfilter.frontier.entries import Hint, Suspicion, origin_of
from langfilter.frontier.hosts import Host
from langfilter.frontier.hosts.queues import Lane
from langfilter.frontier.steering.hints import Hinter, repeats_itself
from langfilter.frontier.steering.novelty import Novelty
from langfilter.frontier.steering.scores import lane_key, scores_of
from langfilter.frontier.steering.traps import lacks_new_text

_MOST_HOSTS = 10_000


class Trail(NamedTuple):
    """What was known about a link when it was found. The default is a start request's."""

    hint: int = Hint.SEED.value
    misses: int = 0
    is_suspect: bool = False


class LinkingPage(NamedTuple):
    """A fetched page, as its links see it."""

    url: str
    misses: int
    lacks_new_text: bool


class Scorer:
    def __init__(self, languages: frozenset[str]) -> None:
        self._hinter = Hinter(languages)
        self._novelty = Novelty()
        self._host = lru_cache(_MOST_HOSTS)(Host)

    def learn(self, url: str, trail: Trail, text: str, is_wanted: bool) -> LinkingPage:
        """Count a page towards its section's yield. Errors and redirects are no evidence."""
        host, lane = self._lane(url, trail)
        if not is_wanted:
            lane.count_page(0)
            return LinkingPage(url, trail.misses + 1, lacks_new_text=False)
        new_text = self._novelty.of(host.name, text, is_wanted=True)
        is_repetitive = lacks_new_text(url, new_text)
        lane.count_page(0 if is_repetitive else new_text)
        return LinkingPage(url, 0, lacks_new_text=is_repetitive)

    def follow(self, source: LinkingPage, url: str, text: str = "", hreflang: str = "") -> Trail:
        hint = self._hinter.hint(url, text, hreflang, source.url, source.misses)
        misses = source.misses if origin_of(url) == origin_of(source.url) else 0
        return Trail(hint.value, misses, source.lacks_new_text)

    def priority(self, url: str, trail: Trail) -> float:
        """Return the new text that a link should give, from 0 to 1."""
        if repeats_itself(url):
            return 0.0
        host, lane = self._lane(url, trail)
        return scores_of(host, [lane])[0]

    def _lane(self, url: str, trail: Trail) -> tuple[Host, Lane]:
        host = self._host(origin_of(url))
        suspicion = Suspicion.NO_NEW_TEXT if trail.is_suspect else Suspicion.NONE
        return host, host.queues.lane(lane_key(host, url, Hint(trail.hint), suspicion))
