"""The counts behind the summary and the report. They stay small however long a run is."""

import hashlib
import time
from bisect import bisect
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from functools import lru_cache
from typing import Any, Self

from langfilter.corpus.records import Record
from langfilter.languages import Script
from langfilter.url_patterns import with_origin
from langfilter.urls import host_of, without_credentials
from langfilter.verdict import Reason, Verdict

KEPT = "kept"
DUPLICATE = "duplicate"
UNCHANGED = "unchanged"
LENGTH_BANDS = (0, 100, 200, 500, 1000, 2000, 5000, 10_000)

_MOST_HOSTS = 1000
_MOST_PATTERNS = 300
_MOST_POINTS = 240
_MOST_SAMPLES = 12
_EXCERPT_LENGTH = 160


@dataclass
class Stats:
    fetched: int = 0
    kept: int = 0
    text_bytes: int = 0
    dropped: Counter[str] = field(default_factory=Counter)
    """Fetches that gave no record, by reason."""
    errors: Counter[str] = field(default_factory=Counter)
    """Failed fetches, and URLs that were never fetched, by cause."""
    seen: Counter[str] = field(default_factory=Counter)
    """The languages of the dropped pages."""
    languages: Counter[str] = field(default_factory=Counter)
    encodings: Counter[str] = field(default_factory=Counter)
    forms: Counter[str] = field(default_factory=Counter)
    confidence: Counter[str] = field(default_factory=Counter)
    lengths: Counter[str] = field(default_factory=Counter)
    """Records by the band of their length in characters."""
    opt_outs: Counter[str] = field(default_factory=Counter)
    gone: Counter[str] = field(default_factory=Counter)
    """Pages that were withdrawn, by reason."""
    hosts_fetched: Counter[str] = field(default_factory=Counter)
    hosts_kept: Counter[str] = field(default_factory=Counter)
    hosts_text: Counter[str] = field(default_factory=Counter)
    """Bytes of text."""
    patterns_fetched: Counter[str] = field(default_factory=Counter)
    """A crawl's requests, by the pattern of their URLs."""
    patterns_kept: Counter[str] = field(default_factory=Counter)
    timeline: list[tuple[float, int, int]] = field(default_factory=list)
    """Unix time, with the pages fetched and kept until then."""
    samples: dict[str, list[dict[str, str]]] = field(default_factory=dict)

    @property
    def really_dropped(self) -> Counter[str]:
        """An unchanged page gives no record, but it has one."""
        return Counter({reason: n for reason, n in self.dropped.items() if reason != UNCHANGED})

    def count_kept(self, record: Record) -> None:
        self.kept += 1
        self.text_bytes += self._count_size(record)
        self.hosts_kept[host_of(record["url"])] += 1
        self._count_fetch(record["url"])
        self.languages[record["lang"]] += 1
        self.confidence[f"{min(9, int(record['lang_confidence'] * 10)) / 10}"] += 1
        for counts, value in (
            (self.encodings, record["encoding"]),
            (self.forms, record["form"]),
            (self.opt_outs, record["opt_out"]),
        ):
            if value:
                counts[value] += 1
        self._sample(
            " ".join([KEPT, record["lang"], record["form"]]).strip(),
            record["url"],
            f"confidence {record['lang_confidence']}",
            record["text_unicode"] or record["text"],
            record["title"],
        )

    def count_sizes(self, records: Iterable[Record]) -> None:
        """Count lengths and text by host afresh, for a folder whose format had neither."""
        self.lengths.clear()
        self.hosts_text.clear()
        for record in records:
            self._count_size(record)
        self.hosts_text = Counter({host: self.hosts_text[host] for host in self.hosts_kept})

    def count_dropped(self, url: str, reason: str, verdict: Verdict | None, text: str) -> None:
        url = without_credentials(url)
        self._count_fetch(url)
        self.dropped[reason] += 1
        if verdict and (verdict.script or verdict.reason is Reason.ANOTHER_LANGUAGE):
            self.seen[verdict.language or _other(verdict.script)] += 1
        why = (verdict.language or verdict.rule) if verdict else ""
        self._sample(reason, url, why, text)

    def count_error(self, url: str, cause: str, detail: str, *, fetched: bool) -> None:
        url = without_credentials(url)
        if fetched:
            self._count_fetch(url)
        self.errors[cause] += 1
        self._sample(cause, url, detail[:_EXCERPT_LENGTH], "")

    def count_pattern(self, url: str, *, is_kept: bool) -> None:
        fetched, pattern = self.patterns_fetched, with_origin(url)
        fetched[pattern] += 1
        if is_kept:
            self.patterns_kept[pattern] += 1
        if len(fetched) > 2 * _MOST_PATTERNS:
            for rare, _ in fetched.most_common()[_MOST_PATTERNS:]:
                del fetched[rare], self.patterns_kept[rare]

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
        stats = cls()
        for name, empty in stats.to_dict().items():
            setattr(stats, name, type(empty)(data.get(name, empty)))
        return stats

    def absorb(self, other: Self) -> None:
        """Add another folder's or process's counts to these."""
        if other.timeline:
            self.timeline = _added_timelines(self.timeline, other.timeline)
        for name, value in other.to_dict().items():
            if isinstance(value, Counter):
                getattr(self, name).update(value)
            elif isinstance(value, int):
                setattr(self, name, getattr(self, name) + value)
        for group, samples in other.samples.items():
            self._keep_samples(group, samples)
        self._forget_small_hosts()

    def wants_sample(self, group: str, url: str) -> bool:
        """Whether this page would be kept as a sample, so that its text is worth extracting."""
        return not url or self._has_room(group, url)

    def _has_room(self, group: str, key: str) -> bool:
        samples = self.samples.get(group, [])
        return len(samples) < _MOST_SAMPLES or _rank(key) < _rank_of(samples[-1])

    def _count_size(self, record: Record) -> int:
        size = len(record["text"].encode("utf-8", "replace"))
        self.lengths[str(LENGTH_BANDS[bisect(LENGTH_BANDS, len(record["text"])) - 1])] += 1
        self.hosts_text[host_of(record["url"])] += size
        return size

    def _count_fetch(self, url: str) -> None:
        self.fetched += 1
        self.hosts_fetched[host_of(url)] += 1
        self._forget_small_hosts()

    def _forget_small_hosts(self) -> None:
        kept, fetched = self.hosts_kept, self.hosts_fetched
        if len(fetched) > 2 * _MOST_HOSTS:
            for host in sorted(fetched, key=lambda x: (kept[x], fetched[x]))[:-_MOST_HOSTS]:
                del kept[host], fetched[host], self.hosts_text[host]

    def _sample(self, group: str, url: str, why: str, text: str, title: str = "") -> None:
        text, title = text[:_EXCERPT_LENGTH], title[:_EXCERPT_LENGTH]
        if self._has_room(group, url or text or why):
            self._keep_samples(group, [{"url": url, "why": why, "title": title, "text": text}])

    def _keep_samples(self, group: str, more: list[dict[str, str]]) -> None:
        """Keep the lowest hashes. That is a random sample, and the same in any order of pages."""
        ranked = {_rank_of(sample): sample for sample in (*self.samples.get(group, []), *more)}
        self.samples[group] = [ranked[rank] for rank in sorted(ranked)[:_MOST_SAMPLES]]


@lru_cache(maxsize=256)
def _rank(key: str) -> bytes:
    return hashlib.blake2s(key.encode("utf-8", "replace")).digest()


def _rank_of(sample: dict[str, str]) -> bytes:
    return _rank(sample["url"] or sample["text"] or sample["why"])


def _other(script: str | None) -> str:
    if script is None:
        return "other, refused unread"
    return "other scripts" if script == Script.OTHER else f"other in {script} script"


def _added_timelines(*timelines: list[tuple[float, int, int]]) -> list[tuple[float, int, int]]:
    latest = [(0, 0)] * len(timelines)
    added = []
    events = [(*point, number) for number, points in enumerate(timelines) for point in points]
    for moment, fetched, kept, number in sorted(events):
        latest[number] = fetched, kept
        added.append((moment, sum(f for f, _ in latest), sum(k for _, k in latest)))
    return added
