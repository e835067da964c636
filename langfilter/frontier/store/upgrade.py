"""Taking over a frontier that an older release stored. Nothing else knows the older formats.

It is done in small transactions, each of which can be done twice. So after a kill, the next run
starts again and loses nothing.
"""

import json
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import Any

from langfilter.errors import LangfilterError
from langfilter.frontier.entries import (
    Entry,
    Failure,
    ForeignData,
    Hint,
    Kind,
    Listing,
    Origin,
    UrlKey,
    key_of,
)
from langfilter.frontier.hosts import Host
from langfilter.frontier.hosts.answers import Answers
from langfilter.frontier.hosts.health import Condition, Health
from langfilter.frontier.hosts.queues import Queues
from langfilter.frontier.hosts.timing import Timing
from langfilter.frontier.queue import Queue
from langfilter.frontier.refresh import LONG_AGO
from langfilter.frontier.scope import Scope
from langfilter.frontier.store.base import VERSION, Store, Transaction, Version1, batches

_VERSION_NOTE = "version"

_ENTRY_FIELDS_2 = (
    "url key kind hint stage lane order depth referrer referrer_lane misses suspicion hops "
    "was_sent tries fetched_at outcome reason led_to has_text digest size etag last_modified "
    "lastmod is_listing is_refresh may_replace unchanged moved_to doubted"
).split()
_PDF_KIND_2 = 4
_TRIES_IN_A_RUN_2 = 3

_HINTS_1 = (
    *(Hint.SEED, Hint.STRONG, Hint.WARM, Hint.COLD, Hint.FAR),
    Hint.COLD,  # A URL with a date in it.
    *(Hint.SITEMAP, Hint.GUESS),
)
# A mark is a URL's depth times four, plus 2 once the URL was taken from the queue.
_MARKS_PER_DEPTH = 4
_TAKEN = 2


def is_upgraded(store: Store) -> bool:
    return store.read_note(_VERSION_NOTE) == str(VERSION)


def upgrade(store: Store, scope: Scope, queue: Queue) -> None:
    if is_upgraded(store):
        return

    def transact(work: Callable[[Transaction], object]) -> None:
        def alone(changes: Transaction) -> None:
            # Every step rewrites this row, so a step of another worker makes this one run again.
            changes.rate_limit("upgrade")
            work(changes)

        store.transact(alone)

    try:
        for origins in batches(store.all_origins()):
            transact(partial(_hosts_of_version_2, origins=origins))
        for keys in batches(key for key, row in store.all_rows() if _is_version_2(row)):
            transact(partial(_entries_of_version_2, keys=keys))
        if old := store.version_1():
            for state in map(json.loads, old.read_hosts()):
                transact(partial(_host_of_version_1, state=state, scope=scope))
            for state in map(json.loads, old.read_hosts()):
                for waiting in batches(_waiting_in_version_1(old, state)):
                    transact(partial(_queue_of_version_1, old=old, entries=waiting, queue=queue))
                old.remove_host(state["name"], state.get("lanes", ()))
            for marks in batches(old.all_marks()):
                transact(partial(_hashes_of_version_1, marks=marks))
            old.remove()
    except LangfilterError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError):
        raise ForeignData from None
    transact(lambda changes: changes.notes.update({_VERSION_NOTE: str(VERSION)}))


def _hosts_of_version_2(changes: Transaction, origins: list[Origin]) -> None:
    for origin, stored in zip(origins, changes.store.read("origins", origins), strict=True):
        if stored and stored.startswith("{"):
            changes.hosts[origin] = _host_of_version_2(json.loads(stored))


def _host_of_version_2(old: dict[str, Any]) -> Host:
    def same(*names: str) -> dict[str, Any]:
        return {name: old[name] for name in names if name in old}

    timing = same("leases", "served_at", "answered_at", "is_prompt", "ready_at", "has_turn")
    timing |= same("crawl_delay", "robots_expire_at", "robots_redirect")
    health = Health()
    if "trouble" in old:
        cause = old.get("cause", "")
        health = Health(
            Condition.BACKING_OFF,
            failure=Failure[old["trouble"]],
            cause=cause,
            is_robots_failing=cause.startswith("robots.txt"),
        )
    # Fingerprints are made in another way now, so a host with a soft 404 is probed again.
    pages = [key for key, fingerprint in old.get("answers", []) if fingerprint != old.get("notice")]
    answers = Answers(
        has_texts=old.get("has_records", False),
        controls=[(key, 0) for key in pages[:1]],
        is_probed=old.get("missing_page") == 0,
        is_worth_a_probe=old.get("is_worth_a_probe", False),
    )
    return Host(
        old["origin"],
        Queues.from_data(same("lanes", "pushed", "pages", "is_seed")),
        Timing.from_data(timing | {"ip_address": old.get("address", "")}),
        health,
        answers,
    )


def _is_version_2(row: str) -> bool:
    return row.startswith('["')


def _entries_of_version_2(changes: Transaction, keys: list[UrlKey]) -> None:
    for row in changes.store.read_rows(keys):
        if row and _is_version_2(row):
            changes.save(_entry_of_version_2(json.loads(row)))


def _entry_of_version_2(row: list[Any]) -> Entry:
    """It gets no version and no validators, so that its next fetch logs all that it shows."""
    old = dict(zip(_ENTRY_FIELDS_2, row, strict=False))
    entry = Entry(**{name: value for name, value in old.items() if name in Entry._fields})
    if entry.kind == _PDF_KIND_2:
        entry = entry._replace(kind=Kind.PAGE)
    failed_runs, tries = divmod(entry.tries, _TRIES_IN_A_RUN_2)
    return (
        entry.with_enums()
        .without_validators()
        ._replace(
            tries=tries,
            listing=Listing.SITEMAP if entry.hint == Hint.SITEMAP else Listing.NONE,
            # Each post's feed of comments was taken for a source of new pages.
            is_listing=entry.is_listing and bool(entry.kind or entry.depth <= 1 or entry.led_to),
            failed_runs=failed_runs,
            # Only the lack of validators shows that a browser may have made its record.
            was_rendered=entry.has_text and not (entry.etag or entry.last_modified),
        )
    )


def _host_of_version_1(changes: Transaction, state: dict[str, Any], scope: Scope) -> None:
    name, expiries = state["name"], state.get("robots_expire_at", {})
    lanes = state.get("lanes", {}).values()
    for scheme in ("http", "https"):
        origin = Origin(f"{scheme}://{name}")
        if not changes.store.read("origins", [origin])[0]:
            is_counted_here = scheme == next(iter(expiries), "http")
            changes.hosts[origin] = Host(
                origin,
                Queues(pages=sum(fetched for _, fetched, _ in lanes) if is_counted_here else 0),
                Timing(
                    ready_at=state.get("ready_at", 0),
                    crawl_delay=state.get("crawl_delay", 0),
                    robots_expire_at=expiries.get(scheme, 0),
                ),
                answers=Answers(has_texts=any(kept for _, _, kept in lanes)),
            )
        if state.get("is_seed"):
            scope.add_seed(changes, changes.host(origin))


def _waiting_in_version_1(old: Version1, state: dict[str, Any]) -> Iterator[tuple[Entry, bool]]:
    """Yield a host's leased and queued URLs, each with whether it was put back after a try."""
    leased: Iterator[Any] = ([*row[:-1], True] for _, _, row in state.get("leases", {}).values())
    lanes = (old.read_lane(state["name"], lane) for lane in state.get("lanes", ()))
    queued = map(json.loads, chain.from_iterable(lanes))
    for url, kind, hint, depth, misses, hops, _, was_taken in chain(leased, queued):
        if kind != Kind.ROBOTS:
            entry = Entry(url, key_of(url), Kind(kind), _HINTS_1[hint], depth=depth)
            yield entry._replace(misses=misses, hops=hops), was_taken


def _queue_of_version_1(
    changes: Transaction, old: Version1, entries: list[tuple[Entry, bool]], queue: Queue
) -> None:
    changes.load(entry.origin for entry, _ in entries)
    keys = [entry.key for entry, _ in entries]
    rows = zip(entries, changes.read(keys), old.read_marks(keys), strict=True)
    for (entry, was_put_back), stored, mark in rows:
        known = changes.entries.get(entry.key, stored)
        if not known:
            # A promoted URL left a copy in its first lane, which outlived the fetch.
            if was_put_back or not _is_taken(mark):
                queue.place(changes, entry)
        elif not known.fetched_at and (entry.hint < known.hint or entry.depth < known.depth):
            hint, depth = min(known.hint, entry.hint), min(known.depth, entry.depth)
            queue.place(changes, known._replace(hint=hint, depth=depth))


def _hashes_of_version_1(changes: Transaction, marks: list[tuple[UrlKey, int]]) -> None:
    """Version 1 knew a fetched URL only by its hash. The row gets its URL from the next link."""
    for (key, mark), known in zip(marks, changes.read([key for key, _ in marks]), strict=True):
        if _is_taken(mark) and not known:
            changes.save(Entry("", key, depth=mark // _MARKS_PER_DEPTH, fetched_at=LONG_AGO))


def _is_taken(mark: int | None) -> bool:
    return mark is not None and mark % _MARKS_PER_DEPTH == _TAKEN
