"""A host's requests that are under way, and when it may get the next."""

import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from langfilter import robots
from langfilter.frontier.entries import ForeignData, UrlKey, set_fields, to_json


class StoredLease(NamedTuple):
    """A lease, as all workers see it."""

    ends_at: float
    key: UrlKey
    """0 for robots.txt and probes, which have no entry."""
    ip_address: str
    score: float
    is_listing: bool
    is_answered: bool = False
    """Its answer is still being read, but it no longer counts as a request."""


@dataclass(slots=True)
class Timing:
    leases: dict[str, StoredLease] = field(default_factory=dict)
    ip_address: str = ""
    served_at: float = 0
    answered_at: float = 0
    is_prompt: bool = False
    ready_at: float = 0
    """No request may start before this time, in any run."""
    has_turn: bool = False
    """It has waited in the line of a rate limit, and need not go to its end again."""
    is_preparing: bool = False
    """Its last request was for rules or a probe, which give no page."""
    crawl_delay: float = 0
    robots_expire_at: float = 0
    robots_redirect: tuple[str, int] | None = None
    """Where a file of rules has been redirected to so far, and in how many hops."""
    reservations_read_at: float = 0

    @property
    def requests(self) -> list[StoredLease]:
        return [lease for lease in self.leases.values() if not lease.is_answered]

    def wait_until(self, time: float) -> None:
        self.ready_at = max(self.ready_at, time)

    def set_turn(self, has_turn: bool) -> None:
        self.has_turn = has_turn

    def locate(self, ip_address: str) -> None:
        self.ip_address = ip_address

    def note_request(self, now: float) -> None:
        self.served_at, self.has_turn = now, False

    def note_sent(self, *, is_preparing: bool) -> None:
        self.is_preparing = is_preparing

    def note_reservations(self, now: float) -> None:
        self.reservations_read_at, self.robots_redirect = now, None

    def note_speed(self, *, is_prompt: bool) -> None:
        self.is_prompt = is_prompt

    def note_answer(self, now: float) -> None:
        self.answered_at = now

    def hold_lease(self, url: str, lease: StoredLease) -> None:
        self.leases[url] = lease

    def end_lease(self, url: str) -> StoredLease | None:
        return self.leases.pop(url, None)

    def redirect_robots(self, redirect: tuple[str, int] | None) -> None:
        self.robots_redirect = redirect

    def note_robots(self, now: float, crawl_delay: float) -> None:
        self.robots_expire_at, self.crawl_delay = now + robots.MAX_AGE, crawl_delay
        self.robots_redirect = None

    def to_data(self) -> dict[str, Any]:
        return set_fields(self)

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        leases = {url: StoredLease(*lease) for url, lease in data.get("leases", {}).items()}
        data = data | {"leases": leases}
        return cls(**data)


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
