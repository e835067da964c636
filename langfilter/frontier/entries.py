"""What the frontier holds: addresses, and what is known about each host.

Both are stored as JSON, so their fields are part of the frontier's format.
"""

import json
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple, Self

from langfilter.errors import LangfilterError


class ForeignData(LangfilterError):
    def __init__(self) -> None:
        super().__init__(
            "the frontier holds data that is not langfilter's: choose another --name or --out"
        )


class Kind(IntEnum):
    PAGE = 0
    SITEMAP = 1
    ROBOTS = 2


class Hint(IntEnum):
    """What was known about an address when it was found."""

    SEED = 0
    STRONG = 1
    """Its anchor text, hreflang or address names a wanted language."""
    WARM = 2
    """A page in a wanted language links to it."""
    COLD = 3
    FAR = 4
    """It names another language, or lies several pages from any wanted one."""
    DATED = 5
    """It may belong to an endless calendar."""
    SITEMAP = 6
    GUESS = 7
    """A sitemap that nobody listed."""


class Entry(NamedTuple):
    url: str
    kind: int = Kind.PAGE
    hint: int = Hint.COLD
    depth: int = 0
    misses: int = 0
    """The off-language pages crossed in a row to get here."""
    hops: int = 0
    """The redirects followed in a row to get here."""
    tries: int = 0
    was_taken: bool = False

    @classmethod
    def from_json(cls, text: str) -> Self:
        try:
            return cls(*json.loads(text))
        except (ValueError, TypeError):
            raise ForeignData from None


class Claim(NamedTuple):
    """An entry that a worker is fetching."""

    host: str
    lane: str
    entry: Entry


@dataclass(slots=True)
class Lane:
    """A host's first-in, first-out queue for one hint and section, with its record so far."""

    queued: int = 0
    fetched: int = 0
    kept: float = 0


@dataclass(slots=True)
class Host:
    name: str
    lanes: dict[str, Lane] = field(default_factory=dict)
    leases: dict[str, tuple[float, str, Entry]] = field(default_factory=dict)
    """For each address being fetched: when its lease ends, its lane and its entry."""
    is_seed: bool = False
    ready_at: float = 0
    """No request may start before this time, in any run."""
    crawl_delay: float = 0
    strikes: float = 0
    given_up_at: float = 0
    given_up_until: float = 0
    robots_expire_at: dict[str, float] = field(default_factory=dict)
    """By scheme."""
    robots_redirects: dict[str, tuple[str, int]] = field(default_factory=dict)
    """By scheme: where robots.txt has been redirected to so far, in how many hops."""
    recent_shapes: list[int] = field(default_factory=list)

    @property
    def kept(self) -> float:
        return sum(lane.kept for lane in self.lanes.values())

    def to_json(self) -> str:
        data = {name: getattr(self, name) for name in self.__slots__}
        data["lanes"] = {name: (x.queued, x.fetched, x.kept) for name, x in self.lanes.items()}
        return json.dumps({name: value for name, value in data.items() if value})

    @classmethod
    def from_json(cls, text: str) -> Self:
        try:
            data = json.loads(text)
            lanes = {name: Lane(*counts) for name, counts in data.pop("lanes", {}).items()}
            leases = {
                url: (ends_at, lane, Entry(*entry))
                for url, (ends_at, lane, entry) in data.pop("leases", {}).items()
            }
            return cls(lanes=lanes, leases=leases, **data)
        except (ValueError, TypeError, AttributeError):
            raise ForeignData from None
