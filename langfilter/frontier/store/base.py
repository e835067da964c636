"""What the frontier asks of its storage, be that SQLite or Redis."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import islice
from typing import Literal, NamedTuple, Protocol, TypeVar

from langfilter.frontier.entries import Entry, Event, Origin, Stage, UrlKey
from langfilter.frontier.hosts import Host
from langfilter.frontier.hosts.queues import Hold, Lane, LaneKey
from langfilter.frontier.hosts.timing import RateLimit

T = TypeVar("T")
Table = Literal["origins", "gates"]
"""The stored names of the tables of hosts and of rate limits."""

VERSION = 3
LEASE = 30.0
"""The seconds after which a URL returns to the queue, unless its worker renews the lease."""
BATCH = 500


def batches(items: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, BATCH)):
        yield batch


class Turn(NamedTuple):
    """When a host may next be asked, or 0 for now. Of those due, the lowest priority goes first."""

    due: float
    priority: float


class Slot(NamedTuple):
    """A URL's position in a lane."""

    origin: Origin
    lane: int
    order: float
    key: UrlKey


class Version1(Protocol):
    """What langfilter 0.1.0 stored. Only ``upgrade`` uses it."""

    def read_hosts(self) -> Iterator[str]: ...

    def read_lane(self, host: str, lane: str) -> Iterator[str]: ...

    def read_marks(self, keys: list[UrlKey]) -> list[int | None]: ...

    def remove_host(self, host: str, lanes: Collection[str]) -> None: ...

    def all_marks(self) -> Iterator[tuple[UrlKey, int]]: ...

    def remove(self) -> None:
        """Delete all that is left of it."""


class Transaction:
    """Changes that a store applies together or not at all."""

    def __init__(self, store: "Store") -> None:
        self.store = store
        self.now = store.now()
        self.hosts: dict[Origin, Host] = {}
        self.rate_limits: dict[str, RateLimit] = {}
        self.turns: dict[Origin, Turn | None] = {}
        self.entries: dict[UrlKey, Entry] = {}
        self.added: dict[UrlKey, Slot] = {}
        self.removed: list[Slot] = []
        self.growth = 0
        """By how much the number of queued URLs changes."""
        self.robots: dict[str, str] = {}
        self.sites: set[str] = set()
        self.notes: dict[str, str] = {}
        self.lacks_urls = False
        """A lane is shorter than its host says. Unless the host has changed, data is lost."""
        # These are for the scheduler's listener.
        self.events: list[Event] = []
        self.withdrawn: list[tuple[Entry, Hold]] = []
        self.notices: list[tuple[str, int]] = []

    def load(self, origins: Iterable[Origin]) -> None:
        if missing := list({origin for origin in origins if origin not in self.hosts}):
            for origin, stored in zip(missing, self.store.read("origins", missing), strict=True):
                self.hosts[origin] = Host.from_json(stored) if stored else Host(origin)

    def host(self, origin: Origin) -> Host:
        if origin not in self.hosts:
            self.load([origin])
        return self.hosts[origin]

    def rate_limit(self, name: str) -> RateLimit:
        if name not in self.rate_limits:
            [stored] = self.store.read("gates", [name])
            self.rate_limits[name] = RateLimit.from_json(stored) if stored else RateLimit()
        return self.rate_limits[name]

    def read(self, keys: list[UrlKey]) -> list[Entry | None]:
        """Return the entries as this transaction leaves them. Load their hosts first."""
        stored = self.store.read_entries(keys)
        return [self.entries.get(key, entry) for key, entry in zip(keys, stored, strict=True)]

    def save(self, entry: Entry) -> None:
        self.entries[entry.key] = entry

    def enqueue(self, entry: Entry, key: LaneKey, order: float | None = None) -> Lane:
        """Move an entry to a lane, by default to its end."""
        entry = self.dequeue(entry)
        host = self.host(entry.origin)
        lane = host.queues.push(key)
        order = host.queues.pushed if order is None else order
        if lane.counts_as_queued:
            self.growth += 1
        self.added[entry.key] = Slot(host.origin, lane.number, order, entry.key)
        self.save(entry._replace(stage=Stage.QUEUED, lane=lane.number, order=order))
        return lane

    def hold(self, entry: Entry, hold: Hold) -> Lane:
        """A page that no run may fetch any more is no part of the site's documents."""
        if hold in (Hold.ACTION, Hold.DISALLOWED) and (entry.fetched_at or hold == Hold.DISALLOWED):
            self.withdrawn.append((entry, hold))
            entry = entry.without_text().without_validators()
        return self.enqueue(entry, LaneKey(hold))

    def dequeue(self, entry: Entry) -> Entry:
        """Take an entry out of its lane, if it is in one. The caller saves it."""
        if entry.stage != Stage.QUEUED:
            return entry
        if self.host(entry.origin).queues.pop(entry.lane).counts_as_queued:
            self.growth -= 1
        if not self.added.pop(entry.key, None):
            self.removed.append(Slot(entry.origin, entry.lane, entry.order, entry.key))
        return entry._replace(stage=Stage.DONE, order=0)


class Store(ABC):
    is_shared: bool

    @abstractmethod
    def now(self) -> float:
        """Return the time on a clock that all workers share."""

    @abstractmethod
    def transact(self, work: Callable[[Transaction], T]) -> T:
        """Run ``work`` and apply its changes. It runs again if what it read has changed."""

    @abstractmethod
    def read(self, table: Table, names: Collection[str]) -> list[str | None]: ...

    @abstractmethod
    def read_rows(self, keys: list[UrlKey]) -> list[str | None]: ...

    @abstractmethod
    def read_lane(self, origin: Origin, lane: int, count: int) -> list[UrlKey]:
        """Return the first keys of a lane."""

    @abstractmethod
    def read_robots(self, name: str) -> str:
        """Return a file of rules. That of an origin is its robots.txt."""

    @abstractmethod
    def read_sites(self) -> set[str]:
        """Return the sites of all the seeds that the crawl has had."""

    @abstractmethod
    def read_note(self, name: str) -> str: ...

    @abstractmethod
    def all_origins(self) -> Iterator[Origin]: ...

    @abstractmethod
    def all_rows(self) -> Iterator[tuple[UrlKey, str]]: ...

    @abstractmethod
    def version_1(self) -> Version1 | None: ...

    @abstractmethod
    def first_due(self, now: float, low: float, high: float) -> list[tuple[Origin, float]]:
        """Return the first due host with a priority in a range, or several if workers share it."""

    @abstractmethod
    def is_any_waiting(self, until: float, high: float) -> bool:
        """Whether a host with a priority below ``high`` falls due by then."""

    @abstractmethod
    def next_due(self) -> float | None:
        """Return when the first host is due, or ``None`` if no host has work."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def check_whole(self) -> None:
        """Raise an error if any part of the frontier has been lost."""

    def size(self) -> int:
        """Return the number of queued URLs."""
        return int(self.read_note("size") or 0)

    def read_entries(self, keys: list[UrlKey]) -> list[Entry | None]:
        return [Entry.from_json(row) if row else None for row in self.read_rows(keys)]

    def all_entries(self) -> Iterator[Entry]:
        return (Entry.from_json(row) for _, row in self.all_rows())

    def all_hosts(self) -> Iterator[Host]:
        for origins in batches(self.all_origins()):
            yield from map(Host.from_json, filter(None, self.read("origins", origins)))

    def read_host(self, origin: Origin) -> Host:
        [stored] = self.read("origins", [origin])
        return Host.from_json(stored) if stored else Host(origin)

    def first_entries(self, host: Host, lane: Lane, count: int) -> list[Entry]:
        keys = self.read_lane(host.origin, lane.number, count)
        return [entry for entry in self.read_entries(keys) if entry]
