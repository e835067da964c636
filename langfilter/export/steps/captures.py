"""The first step: what each URL shows now, from all that the folders have logged of it."""

from collections.abc import Iterable
from itertools import groupby

import numpy as np

from langfilter.corpus.index import LineKind
from langfilter.corpus.logs import Absence, Gone, Notice
from langfilter.corpus.notices import MANY_URLS, Sketch, is_notice
from langfilter.export.arrays import (
    UNKNOWN_TIME,
    Array,
    count_in_group,
    first_of_group,
    milliseconds,
    stable_hash,
    starts_group,
)
from langfilter.export.options import DropReason
from langfilter.urls import host_without_www

NO_TWIN = -1

CAPTURE = [
    ("id", "u8"),
    ("site", "u8"),  # 0 for a record with no URL.
    ("fetched", "i8"),
    ("kind", "u1"),
    ("version", "u4"),
    *zip(Sketch._fields, ("u4", "u4", "?", "?"), strict=True),
]

# URLs show a notice together. Those that show one page at times this far apart are counted apart.
_LONGEST_GAP = 24 * 3600 * 1000
_NO_URL = 0


def site_key(url: str) -> int:
    site = host_without_www(url)
    return stable_hash(site) if site else 0


class History:
    """What the folders have logged other than texts: absences and notices."""

    def __init__(self, gone: Iterable[Gone], notices: Iterable[Notice]) -> None:
        reasons: dict[str, int] = {}

        def of_absence(line: Gone) -> tuple[int, ...]:
            reason = reasons.setdefault(line["reason"], len(reasons))
            when = stable_hash(line["id"]), site_key(line["url"]), milliseconds(line["gone_at"])
            return *when, LineKind.GONE, reason, *Absence.of_line(line).sketch

        def of_notice(line: Notice) -> tuple[int, ...]:
            sketch = Sketch(line["fingerprint"], may_be_notice=True)
            return _NO_URL, site_key(line["url"]), milliseconds(line["time"]), 0, 0, *sketch

        self.absences = np.fromiter(map(of_absence, gone), CAPTURE)
        self.notices = np.fromiter(map(of_notice, notices), CAPTURE)
        self.reasons = list(reasons)
        """The ``version`` of an absence is a place in this list."""


class Captures:
    """Each record's reason and twin after this step, now or as they were ``before`` some time."""

    def __init__(
        self, facts: Array, history: History, *, keep_old: bool, before: int | None = None
    ) -> None:
        count = len(facts)
        self.reasons = np.full(count, DropReason.LATER, np.uint8)
        self.twins = np.full(count, NO_TWIN, np.int64)
        self.latest = np.arange(count)
        """For each record, the last line that has shown it again."""
        self.withdrawals = np.zeros(count, np.uint32)
        """For a record that is gone, the ``version`` of the absence."""

        names = [name for name, _ in CAPTURE]
        lines = np.concatenate([facts[names], history.absences], dtype=CAPTURE)
        times, notices = lines["fetched"], history.notices
        # Of two lines with the same time and kind, the one stored later is the newer.
        order = np.lexsort((lines["kind"], times, lines["id"]))
        if before is not None:
            order = order[(times[order] < before) & (times[order] != UNKNOWN_TIME)]
            notices = notices[notices["fetched"] < before]

        is_passed_over = _notices_among(lines, order, notices)
        self.reasons[order[is_passed_over & (order < count)]] = DropReason.NOTICE
        order = self._without_repeats(lines, order[~is_passed_over])
        self._choose(lines, order[::-1], keep_old=keep_old)
        self.reasons[(self.reasons == DropReason.KEPT) & facts["lacks_text"]] = DropReason.NO_TEXT

    def _without_repeats(self, lines: Array, order: Array) -> Array:
        """A copy that repeats a URL's record leaves that record as it is, with its time."""
        kinds = lines["kind"][order]
        is_new = starts_group(lines["id"][order], kinds == LineKind.GONE, lines["version"][order])
        is_new |= kinds != LineKind.COPY
        repeats, firsts = order[~is_new], order[first_of_group(is_new)][~is_new]
        self.reasons[repeats], self.twins[repeats] = DropReason.REPEAT, firsts
        self.latest[firsts] = repeats
        return order[is_new]

    def _choose(self, lines: Array, order: Array, *, keep_old: bool) -> None:
        """:param order: Each URL's lines together, from the newest to the oldest."""
        is_text, is_newest = order < len(self.reasons), starts_group(lines["id"][order])
        newest, next_absence = first_of_group(is_newest), first_of_group(~is_text | is_newest)
        is_gone = is_text & ~is_text[next_absence]
        self.reasons[order[is_text]] = DropReason.KEPT
        if not keep_old:
            is_older = is_text & ~is_newest & ~is_gone
            self.reasons[order[is_older]] = DropReason.OLDER_CAPTURE
            self.twins[order[is_older]] = order[newest[is_older]]
        self.reasons[order[is_gone]] = DropReason.GONE
        last_word = np.where(is_text[newest], next_absence, newest)
        self.withdrawals[order[is_gone]] = lines["version"][order[last_word[is_gone]]]


def _notices_among(lines: Array, order: Array, declared: Array) -> Array:
    """Mark the lines that stand in for a page, given each URL's lines from the oldest on."""
    urls = _urls_showing(lines, order, declared)
    is_suspect = (urls >= MANY_URLS) | lines["says_so"][order]
    marks = np.zeros(len(order), bool)
    ids = lines["id"][order]
    for _, places in groupby(np.flatnonzero(np.isin(ids, ids[is_suspect])), ids.__getitem__):
        earlier: Sketch | None = None
        first_sights: dict[int, int] = {}
        for place in places:
            _, _, _, kind, version, *fields = lines[order[place]].tolist()
            sketch = Sketch(*fields)
            # Pages that differ only in their figures look like a notice, until those change.
            is_alive = (
                not earlier and first_sights.setdefault(sketch.fingerprint, version) != version
            )
            if is_notice(sketch, earlier, urls[place]) and (sketch.says_so or not is_alive):
                marks[place] = True
            else:
                earlier = None if kind == LineKind.GONE else sketch
    return marks


def _urls_showing(lines: Array, order: Array, declared: Array) -> Array:
    """Count for each line the URLs of its site that showed the same short page at that time."""
    places = np.flatnonzero(lines["may_be_notice"][order] & (lines["site"][order] != 0))
    short = np.concatenate([lines[order[places]], declared])
    by_time = np.lexsort((short["fetched"], short["fingerprint"], short["site"]))
    short = short[by_time]
    starts = starts_group(short["site"], short["fingerprint"])
    starts[1:] |= np.diff(short["fetched"]) > _LONGEST_GAP
    by_url = np.lexsort((short["id"], np.cumsum(starts)))
    ids = short["id"][by_url]
    weights = (starts | starts_group(ids)) * np.where(ids == _NO_URL, MANY_URLS, 1)
    counts = np.zeros(len(short), np.int64)
    counts[by_time] = count_in_group(starts, weights)
    urls = np.zeros(len(order), np.int64)
    urls[places] = counts[: len(places)]
    return urls
