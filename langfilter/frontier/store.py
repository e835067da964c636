"""What the frontier asks of its storage, be that SQLite or Redis."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from enum import Enum
from typing import NamedTuple, TypeVar

from langfilter.frontier.entries import Entry, Host, Lane

T = TypeVar("T")


class Place(NamedTuple):
    """A host's place in line: when it may next be asked, and how much it promises."""

    due: float
    score: float


class TextStatus(Enum):
    NEW = "new"
    STORED = "stored"
    BEING_STORED = "being stored"


class Transaction:
    """Changes that a store applies together or not at all. Reads do not see them."""

    def __init__(self, store: "Store") -> None:
        self._store = store
        self.now = store.now()
        self.hosts: dict[str, Host] = {}
        self.places: dict[str, Place | None] = {}
        self.marks: dict[int, int] = {}
        self.pushes: list[tuple[str, str, str]] = []
        self.pops: list[tuple[str, str]] = []
        self.robots: dict[str, str] = {}
        self.sites: set[str] = set()
        self.texts: list[bytes] = []

    def load(self, names: Collection[str]) -> None:
        if missing := [name for name in names if name not in self.hosts]:
            for name, stored in zip(missing, self._store.read_hosts(missing), strict=True):
                self.hosts[name] = Host.from_json(stored) if stored else Host(name)

    def host(self, name: str) -> Host:
        self.load([name])
        return self.hosts[name]

    def push(self, host: Host, lane: str, entry: Entry) -> None:
        host.lanes.setdefault(lane, Lane()).queued += 1
        self.pushes.append((host.name, lane, json.dumps(entry)))

    def head(self, host: Host, lane: str) -> Entry:
        return Entry.from_json(self._store.read_head(host.name, lane))

    def pop(self, host: Host, lane: str) -> None:
        host.lanes[lane].queued -= 1
        self.pops.append((host.name, lane))


class Store(ABC):
    is_shared: bool

    @abstractmethod
    def now(self) -> float:
        """Return the time on a clock that all workers share."""

    @abstractmethod
    def transact(self, work: Callable[[Transaction], T]) -> T:
        """Run ``work`` and apply its changes. It runs again if a host that it read has changed."""

    @abstractmethod
    def read_hosts(self, names: list[str]) -> list[str | None]: ...

    @abstractmethod
    def read_marks(self, keys: list[int]) -> list[int | None]:
        """Return what is noted about each address, or ``None`` if it has not been seen."""

    @abstractmethod
    def read_head(self, host: str, lane: str) -> str: ...

    @abstractmethod
    def read_robots(self, origin: str) -> str: ...

    @abstractmethod
    def read_sites(self) -> set[str]: ...

    @abstractmethod
    def best_host(self, now: float) -> tuple[str, float] | None:
        """Return the best of the hosts that are due, with its score."""

    @abstractmethod
    def is_any_waiting(self, until: float, least_score: float) -> bool: ...

    @abstractmethod
    def next_due(self) -> float | None:
        """Return when the first host is due, or ``None`` if no host has work."""

    @abstractmethod
    def wake_hosts(self) -> None:
        """Make every waiting host due, so that a new run looks at it afresh."""

    @abstractmethod
    def size(self) -> int:
        """Return the number of queued addresses."""

    @abstractmethod
    def close(self) -> None: ...

    def reserve_text(self, digest: bytes, record_id: str) -> TextStatus:
        """Ask whether another worker has a text. On one machine the corpus itself knows."""
        return TextStatus.NEW

    def has_texts(self) -> bool:
        """Whether any worker of a shared crawl has stored a record."""
        return False
