"""What a crawl has not got, for the closing message, the summary and the report."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from langfilter.urls import host_of


@dataclass(frozen=True)
class Left:
    """The URLs of one host that were left for one reason."""

    host: str
    """Empty for a row that stands for all the hosts that have no row of their own."""
    reason: str
    count: int
    examples: list[str] = field(default_factory=list)
    command: str = ""
    """The shell command that fetches them, if there is one."""


@dataclass
class Backlog:
    left: list[Left] = field(default_factory=list)
    hosts_queued: Counter[str] = field(default_factory=Counter)
    empty_seeds: dict[str, str] = field(default_factory=dict)
    """The seeds that gave no record, each with what became of it."""

    def by_reason(self) -> dict[str, list[Left]]:
        """Group the rows, with the largest group and its largest row first."""
        groups: dict[str, list[Left]] = {}
        for row in sorted(self.left, key=lambda row: (not row.host, -row.count)):
            groups.setdefault(row.reason, []).append(row)
        return dict(sorted(groups.items(), key=lambda group: -sum(x.count for x in group[1])))

    def update(self, later: Self, hosts_seen: Iterable[str]) -> None:
        """Take in a later folder's backlog. It wins for each host, since workers share a queue."""
        hosts = {*hosts_seen, *later.hosts_queued, *(row.host for row in later.left)}
        self.left = [row for row in self.left if row.host not in hosts] + later.left
        queued = {host: count for host, count in self.hosts_queued.items() if host not in hosts}
        self.hosts_queued = Counter(queued) + later.hosts_queued
        seeds = {url: why for url, why in self.empty_seeds.items() if host_of(url) not in hosts}
        self.empty_seeds = seeds | later.empty_seeds

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"left": [asdict(row) for row in self.left]}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        return cls(
            [Left(**row) for row in data.get("left", [])],
            Counter(data.get("hosts_queued")),
            data.get("empty_seeds", {}),
        )
