"""The counts behind the summary and the report. They stay small however long a run is."""

import time
from collections import Counter
from dataclasses import dataclass, field, fields
from typing import Any, Self

from langfilter.corpus.records import Record
from langfilter.detection.scripts import Script
from langfilter.urls import host_of
from langfilter.verdict import Verdict

KEPT = "kept"
DUPLICATE = "duplicate"

_MOST_HOSTS = 1000
_MOST_POINTS = 240
_MOST_SAMPLES = 12
_SAMPLES_PER_HOST = 4
_EXCERPT_LENGTH = 160


@dataclass
class Stats:
    fetched: int = 0
    kept: int = 0
    text_bytes: int = 0
    dropped: Counter[str] = field(default_factory=Counter)
    """Fetches that gave no record, by reason."""
    errors: Counter[str] = field(default_factory=Counter)
    """Failed fetches, and addresses that were never fetched, by cause."""
    seen: Counter[str] = field(default_factory=Counter)
    """The languages of the dropped pages."""
    languages: Counter[str] = field(default_factory=Counter)
    encodings: Counter[str] = field(default_factory=Counter)
    forms: Counter[str] = field(default_factory=Counter)
    confidence: Counter[str] = field(default_factory=Counter)
    hosts_fetched: Counter[str] = field(default_factory=Counter)
    hosts_kept: Counter[str] = field(default_factory=Counter)
    timeline: list[tuple[float, int, int]] = field(default_factory=list)
    """Unix time, with the pages fetched and kept until then."""
    samples: dict[str, list[dict[str, str]]] = field(default_factory=dict)

    def count_kept(self, record: Record) -> None:
        self._count_fetch(record["url"])
        self.kept += 1
        self.text_bytes += len(record["text"].encode())
        self.hosts_kept[host_of(record["url"])] += 1
        self.languages[record["lang"]] += 1
        self.confidence[f"{min(9, int(record['lang_confidence'] * 10)) / 10}"] += 1
        if record["encoding"]:
            self.encodings[record["encoding"]] += 1
        if record["form"]:
            self.forms[record["form"]] += 1
        self._sample(
            " ".join([KEPT, record["lang"], record["form"]]).strip(),
            record["url"],
            f"confidence {record['lang_confidence']}",
            record["text_unicode"] or record["text"],
        )

    def count_dropped(self, url: str, reason: str, verdict: Verdict | None, text: str) -> None:
        self._count_fetch(url)
        self.dropped[reason] += 1
        if verdict and verdict.script:
            self.seen[verdict.language or _other(verdict.script)] += 1
        why = (verdict.language or verdict.rule) if verdict else ""
        self._sample(reason, url, why, text)

    def count_error(self, url: str, cause: str, detail: str, *, fetched: bool) -> None:
        if fetched:
            self._count_fetch(url)
        self.errors[cause] += 1
        self._sample(cause, url, detail[:_EXCERPT_LENGTH], "")

    def mark_time(self) -> None:
        """Add a point to the timeline, or move the last one if it is close to its neighbour."""
        points, now = self.timeline, round(time.time(), 2)
        if len(points) > 2 and (now - points[-2][0]) * _MOST_POINTS < now - points[0][0]:
            points.pop()
        points.append((now, self.fetched, self.kept))
        if len(points) > 2 * _MOST_POINTS:
            del points[1:-1:2]

    def to_dict(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        tally = cls()
        for name, empty in tally.to_dict().items():
            setattr(tally, name, type(empty)(data[name]))
        return tally

    def absorb(self, other: Self) -> None:
        """Add another folder's counts to these."""
        self.timeline = _added_timelines(self.timeline, other.timeline)
        for name, value in other.to_dict().items():
            if isinstance(value, int | Counter):
                setattr(self, name, getattr(self, name) + value)
        for group, samples in other.samples.items():
            self.samples[group] = [*self.samples.get(group, []), *samples][:_MOST_SAMPLES]

    def _count_fetch(self, url: str) -> None:
        self.fetched += 1
        self.hosts_fetched[host_of(url)] += 1
        if len(self.hosts_fetched) > 2 * _MOST_HOSTS:
            kept, fetched = self.hosts_kept, self.hosts_fetched
            for host in sorted(fetched, key=lambda host: (kept[host], fetched[host]))[:_MOST_HOSTS]:
                del kept[host], fetched[host]

    def _sample(self, group: str, url: str, why: str, text: str) -> None:
        samples = self.samples.setdefault(group, [])
        if len(samples) < _MOST_SAMPLES:
            host = host_of(url)
            if sum(host_of(sample["url"]) == host for sample in samples) < _SAMPLES_PER_HOST:
                samples.append({"url": url, "why": why, "text": text[:_EXCERPT_LENGTH]})


def _other(script: str) -> str:
    return "other scripts" if script == Script.OTHER else f"other in {script} script"


def _added_timelines(*timelines: list[tuple[float, int, int]]) -> list[tuple[float, int, int]]:
    latest = [(0, 0)] * len(timelines)
    added = []
    events = [(*point, number) for number, points in enumerate(timelines) for point in points]
    for moment, fetched, kept, number in sorted(events):
        latest[number] = fetched, kept
        added.append((moment, sum(f for f, _ in latest), sum(k for _, k in latest)))
    return added
