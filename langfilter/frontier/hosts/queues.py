"""The lanes in which a host's URLs wait, and what each lane has given."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple, Self

from langfilter.frontier.entries import Entry, Hint, Stage, Suspicion, set_fields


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
    ACTION = 52
    NOFOLLOW = 53
    OFFICE_FILE = 54


Purpose = Hint | Again | Hold
_PURPOSES: dict[int, Purpose] = {each.value: each for each in (*Hint, *Again, *Hold)}
_NOT_QUEUED = (
    *(Hint.GUESS, Hold.GIVEN_UP, Hold.DISALLOWED, Hold.NEEDS_JAVASCRIPT, Hold.PDF),
    *(Hold.ACTION, Hold.NOFOLLOW, Hold.OFFICE_FILE),
)
_MOST_PATTERNS = 48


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

    def count_page(self, gained: float) -> None:
        self.fetched += 1
        self.gained += gained

    def forget_yield(self) -> None:
        self.fetched = self.gained = 0

    def count_linking_page(self) -> None:
        self.linking_pages += 1

    def note_no_new_text(self, weight: float) -> None:
        self.without_new_text += weight

    def note_new_text(self) -> None:
        self.without_new_text = self.linking_pages = 0


class Yield(NamedTuple):
    """What the URLs of one pattern have given."""

    empty_answers: float = 0
    """The answers since the last one that gave a text, or led to one."""
    has_text: bool = False
    last_page: int = 0
    """The fingerprint of the latest page."""


@dataclass(slots=True)
class Queues:
    lanes: dict[LaneKey, Lane] = field(default_factory=dict)
    patterns: dict[str, Yield] = field(default_factory=dict)
    pushed: int = 0
    """How often a URL has joined a lane. It gives each its place."""
    pages: int = 0
    """The different pages that were fetched."""
    is_seed: bool = False

    @property
    def gained(self) -> float:
        return sum(lane.gained for lane in self.lanes.values())

    def lane(self, key: LaneKey) -> Lane:
        if key not in self.lanes:
            self.lanes[key] = Lane(key, len(self.lanes))
        return self.lanes[key]

    def lane_at(self, number: int) -> Lane:
        return list(self.lanes.values())[number]

    def purpose_of(self, entry: Entry) -> Purpose | None:
        """Return what a URL waits for, or ``None`` if it is in no lane."""
        return self.lane_at(entry.lane).key.purpose if entry.stage == Stage.QUEUED else None

    def push(self, key: LaneKey) -> Lane:
        lane = self.lane(key)
        lane.queued += 1
        self.pushed += 1
        return lane

    def pop(self, number: int) -> Lane:
        lane = self.lane_at(number)
        lane.queued -= 1
        return lane

    def count_page(self) -> None:
        self.pages += 1

    def note_yield(self, pattern: str, given: Yield) -> None:
        """When the table is full, only a pattern that has shown next to nothing makes room."""
        if pattern not in self.patterns and len(self.patterns) >= _MOST_PATTERNS:
            spare = [
                name for name, x in self.patterns.items() if not x.has_text and x.empty_answers <= 1
            ]
            if not spare:
                return
            del self.patterns[spare[0]]
        self.patterns[pattern] = given

    def lower_empty_answers(self, most: float) -> None:
        for pattern, given in self.patterns.items():
            self.patterns[pattern] = given._replace(empty_answers=min(given.empty_answers, most))

    def make_seed(self) -> None:
        self.is_seed = True

    def to_data(self) -> dict[str, Any]:
        lanes = [
            (*key, x.queued, x.fetched, x.gained, x.without_new_text, x.linking_pages)
            for key, x in self.lanes.items()
        ]
        return set_fields(self) | {"lanes": lanes}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        lanes = {}
        for number, (purpose, section, suspicion, *counts) in enumerate(data["lanes"]):
            key = LaneKey(_PURPOSES[purpose], section, Suspicion(suspicion))
            lanes[key] = Lane(key, number, *counts)
        patterns = {name: Yield(*row) for name, row in data.get("patterns", {}).items()}
        data = data | {"lanes": lanes, "patterns": patterns}
        return cls(**data)
