"""The crawl's steering for a spider that has its own queue. It lives in memory."""

from functools import lru_cache
from typing import NamedTuple

from langfilter.frontier.entries import Hint, Suspicion, origin_of
from langfilter.frontier.hints import Hinter, repeats_itself
from langfilter.frontier.hosts import Host, Lane
from langfilter.frontier.novelty import Novelty
from langfilter.frontier.steering import lane_key, scores_of
from langfilter.frontier.traps import is_barren

_MOST_HOSTS = 10_000


class Trail(NamedTuple):
    """What was known about a link when it was found. The default is a start request's."""

    hint: int = Hint.SEED.value
    misses: int = 0
    is_suspect: bool = False


class Source(NamedTuple):
    """A fetched page, as its links see it."""

    url: str
    misses: int
    is_barren: bool


class Scorer:
    def __init__(self, languages: frozenset[str]) -> None:
        self._hinter = Hinter(languages)
        self._novelty = Novelty()
        self._host = lru_cache(_MOST_HOSTS)(Host)

    def learn(self, url: str, trail: Trail, text: str, is_wanted: bool) -> Source:
        """Count a page towards its section's yield. Errors and redirects are no evidence."""
        host, lane = self._lane(url, trail)
        lane.fetched += 1
        if not is_wanted:
            return Source(url, trail.misses + 1, is_barren=False)
        new_text = self._novelty.of(host.name, text, is_wanted=True)
        barren = is_barren(url, new_text)
        lane.gained += 0 if barren else new_text
        return Source(url, 0, barren)

    def follow(self, source: Source, url: str, text: str = "", hreflang: str = "") -> Trail:
        hint = self._hinter.hint(url, text, hreflang, source.url, source.misses)
        misses = source.misses if origin_of(url) == origin_of(source.url) else 0
        return Trail(hint.value, misses, source.is_barren)

    def priority(self, url: str, trail: Trail) -> float:
        """Return the new text that a link should give, from 0 to 1."""
        if repeats_itself(url):
            return 0.0
        host, lane = self._lane(url, trail)
        return scores_of(host, [lane])[0]

    def _lane(self, url: str, trail: Trail) -> tuple[Host, Lane]:
        host = self._host(origin_of(url))
        suspicion = Suspicion.BARREN_SOURCE if trail.is_suspect else Suspicion.NONE
        return host, host.lane(lane_key(host, url, Hint(trail.hint), suspicion))
