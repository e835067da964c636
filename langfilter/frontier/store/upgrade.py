"""Taking over a frontier of version 1, in either store.

Each host's queue is copied in small transactions, and then removed. Copying a URL twice changes
nothing, so after a kill the next run starts that host again. Version 1 knew a fetched URL only by
its hash. That set stays as it is, and is consulted for each URL that seems new.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any

from langfilter.frontier.entries import Entry, ForeignData, Hint, Kind, Origin, UrlKey, key_of
from langfilter.frontier.scope import Scope
from langfilter.frontier.store.base import Store, Transaction, Version1, batches

_HINTS = (
    *(Hint.SEED, Hint.STRONG, Hint.WARM, Hint.COLD, Hint.FAR),
    Hint.COLD,  # A URL with a date in it.
    *(Hint.SITEMAP, Hint.GUESS),
)
# A mark is a URL's depth times four, plus 2 once the URL was taken from the queue.
_MARKS_PER_DEPTH = 4
_TAKEN = 2

Place = Callable[[Transaction, Entry], object]


def migrate(store: Store, scope: Scope, place: Place) -> None:
    if not (old := store.version_1):
        return
    try:
        for state in map(json.loads, old.read_hosts()):
            store.transact(partial(_copy_host, state=state, scope=scope))
        for state in map(json.loads, old.read_hosts()):
            for batch in batches(_waiting(old, state)):
                store.transact(partial(_copy_entries, entries=batch, place=place))
            old.remove_host(state["name"], state.get("lanes", ()))
    except (ValueError, TypeError, LookupError, AttributeError):
        raise ForeignData from None
    old.tidy()


def fetched_by_version_1(old: Version1 | None, entries: Iterable[Entry]) -> dict[UrlKey, int]:
    """Return the depths of those URLs that version 1 has taken from its queue."""
    if not old:
        return {}
    keys = [entry.key for entry in entries]
    marks = zip(keys, old.read_marks(keys), strict=True)
    return {
        key: mark // _MARKS_PER_DEPTH
        for key, mark in marks
        if mark is not None and mark % _MARKS_PER_DEPTH == _TAKEN
    }


def _copy_host(changes: Transaction, state: dict[str, Any], scope: Scope) -> None:
    name, expiries = state["name"], state.get("robots_expire_at", {})
    for scheme in ("http", "https"):
        host = changes.host(Origin(f"{scheme}://{name}"))
        if state.get("is_seed"):
            scope.take_in(changes, host)
        if not host.upgraded_at:
            host.ready_at = state.get("ready_at", 0)
            host.upgraded_at = min(changes.now, host.ready_at or changes.now)
            host.crawl_delay = state.get("crawl_delay", 0)
            host.robots_expire_at = expiries.get(scheme, 0)
            lanes = state.get("lanes", {}).values()
            host.has_records = any(kept for _, _, kept in lanes)
            if scheme == next(iter(expiries), "http"):
                host.pages = sum(fetched for _, fetched, _ in lanes)


def _waiting(old: Version1, state: dict[str, Any]) -> Iterator[tuple[Entry, bool]]:
    """Yield a host's leased and queued URLs, each with whether it was put back after a try."""
    leased: Iterator[Any] = ([*row[:-1], True] for _, _, row in state.get("leases", {}).values())
    lanes = (old.read_lane(state["name"], lane) for lane in state.get("lanes", ()))
    queued = map(json.loads, chain.from_iterable(lanes))
    for url, kind, hint, depth, misses, hops, _, was_taken in chain(leased, queued):
        if kind != Kind.ROBOTS:
            entry = Entry(url, key_of(url), Kind(kind), _HINTS[hint], depth=depth)
            yield entry._replace(misses=misses, hops=hops), was_taken


def _copy_entries(changes: Transaction, entries: list[tuple[Entry, bool]], place: Place) -> None:
    changes.load(entry.origin for entry, _ in entries)
    stored = changes.read([entry.key for entry, _ in entries])
    # A promoted URL left a copy in its first lane, which outlived the fetch.
    taken = fetched_by_version_1(changes.store.version_1, (entry for entry, _ in entries))
    for (entry, was_put_back), known in zip(entries, stored, strict=True):
        if known := changes.entries.get(entry.key, known):
            if known.fetched_at or (known.hint <= entry.hint and known.depth <= entry.depth):
                continue
            hint, depth = min(known.hint, entry.hint), min(known.depth, entry.depth)
            place(changes, known._replace(hint=hint, depth=depth))
        elif was_put_back or entry.key not in taken:
            place(changes, entry)
