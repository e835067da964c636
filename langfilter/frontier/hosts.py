"""What the frontier knows about each host. It is stored as JSON, so it is part of the format."""

import json
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple, Self

from langfilter.frontier.entries import (
    Failure,
    ForeignData,
    Hint,
    Origin,
    Suspicion,
    UrlKey,
    to_json,
)
from langfilter.urls import host_of


class Again(IntEnum):
    """Why a URL is to be fetched once more."""

    SOURCE = 20
    """A seed, a sitemap or a feed, or a page that is known to have changed."""
    HUB = 21
    AGED = 22
    AGED_UNWANTED = 23
    CONFIRM = 24
    RETRY = 25


class Hold(IntEnum):
    """Why a URL is not fetched in this run. Each new run looks at it again."""

    TOO_DEEP = 40
    EXCLUDED = 41
    NOT_INCLUDED = 42
    OUT_OF_SCOPE = 43
    REPEATING_PATH = 44
    FAILED = 45
    FORBIDDEN = 46
    NOTICE = 47
    GIVEN_UP = 48
    DISALLOWED = 49
    NEEDS_JAVASCRIPT = 50
    PDF = 51


Purpose = Hint | Again | Hold
_PURPOSES: dict[int, Purpose] = {each.value: each for each in (*Hint, *Again, *Hold)}
_NOT_QUEUED = (Hint.GUESS, Hold.GIVEN_UP, Hold.DISALLOWED, Hold.NEEDS_JAVASCRIPT, Hold.PDF)


class LaneKey(NamedTuple):
    purpose: Purpose
    section: str = ""
    suspicion: Suspicion = Suspicion.NONE


@dataclass(slots=True)
class Lane:
    """One of a host's queues, with what its pages have given so far."""

    key: LaneKey
    number: int
    queued: int = 0
    fetched: int = 0
    gained: float = 0
    without_new_text: float = 0
    """Its pages without new text since the last one that had some, or led to some."""
    linking_pages: int = 0
    """The pages that have added to it since then."""

    @property
    def counts_as_queued(self) -> bool:
        return self.key.purpose not in _NOT_QUEUED


class StoredLease(NamedTuple):
    """A lease, as all workers see it."""

    ends_at: float
    key: UrlKey
    """0 for robots.txt and probes, which have no entry."""
    address: str
    score: float
    is_listing: bool


@dataclass(slots=True)
class Host:
    """One scheme, name and port."""

    origin: Origin
    lanes: dict[LaneKey, Lane] = field(default_factory=dict)
    leases: dict[str, StoredLease] = field(default_factory=dict)
    pushed: int = 0
    pages: int = 0
    """The different pages that were fetched."""
    is_seed: bool = False
    has_records: bool = False
    upgraded_at: float = 0
    """When version 1 last asked it."""

    address: str = ""
    served_at: float = 0
    answered_at: float = 0
    is_prompt: bool = False
    ready_at: float = 0
    """No request may start before this time, in any run."""
    has_turn: bool = False
    crawl_delay: float = 0
    robots_expire_at: float = 0
    robots_redirect: tuple[str, int] | None = None
    """Where robots.txt has been redirected to so far, and in how many hops."""

    paused_at: float = 0
    paused_until: float = 0
    """A later run does not wait for this."""
    suspects: list[UrlKey] = field(default_factory=list)
    """The URLs that have failed since the last good answer, once for each try."""
    needs_check: bool = False
    trouble: Failure | None = None
    """What is wrong with the whole host."""
    trouble_since: float = 0
    cause: str = ""
    setbacks: int = 0

    answers: list[tuple[UrlKey, int]] = field(default_factory=list)
    """The latest pages, each with its fingerprint. The numbers below are fingerprints too."""
    missing_page: int | None = None
    """Its answer to any URL: 0 if it has none, and ``None`` if that is not known yet."""
    is_worth_a_probe: bool = False
    notice: int = 0
    repeated: int = 0
    """An answer that came often enough for a check."""
    harmless: int = 0

    @property
    def name(self) -> str:
        return host_of(self.origin)

    @property
    def gained(self) -> float:
        return sum(lane.gained for lane in self.lanes.values())

    def lane(self, key: LaneKey) -> Lane:
        if key not in self.lanes:
            self.lanes[key] = Lane(key, len(self.lanes))
        return self.lanes[key]

    def lane_at(self, number: int) -> Lane:
        return list(self.lanes.values())[number]

    def to_json(self) -> str:
        data = {name: value for name in self.__slots__ if (value := getattr(self, name))}
        data["lanes"] = [
            (
                *key,
                lane.queued,
                lane.fetched,
                lane.gained,
                lane.without_new_text,
                lane.linking_pages,
            )
            for key, lane in self.lanes.items()
        ]
        data["missing_page"] = self.missing_page
        if self.trouble:
            data["trouble"] = self.trouble.name
        return to_json(data)

    @classmethod
    def from_json(cls, text: str) -> Self:
        try:
            data = json.loads(text)
            lanes = data.pop("lanes")
            data.pop("checks_passed", None)  # Only 0.2.0 wrote it.
            host = cls(**data)
            for number, (purpose, section, suspicion, *counts) in enumerate(lanes):
                key = LaneKey(_PURPOSES[purpose], section, Suspicion(suspicion))
                host.lanes[key] = Lane(key, number, *counts)
            host.leases = {url: StoredLease(*stored) for url, stored in host.leases.items()}
            host.trouble = Failure[data["trouble"]] if host.trouble else None
        except (ValueError, TypeError, KeyError, AttributeError):
            raise ForeignData from None
        return host


@dataclass(slots=True)
class RateLimit:
    """The recent requests to something that several hosts share: a name, or an IP address."""

    under_way: dict[str, float] = field(default_factory=dict)
    """For each URL, when it stops counting if its worker has died."""
    resting: list[float] = field(default_factory=list)
    """When each finished request stops counting."""

    def to_json(self) -> str:
        return to_json([self.under_way, self.resting])

    @classmethod
    def from_json(cls, text: str) -> Self:
        try:
            return cls(*json.loads(text))
        except (ValueError, TypeError):
            raise ForeignData from None
