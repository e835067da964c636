"""Which fetched URLs are due again, and in which order."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from langfilter.frontier.entries import Entry, Hint, Kind, Outcome, Stage, key_of
from langfilter.frontier.hosts.queues import Again, Hold, LaneKey
from langfilter.frontier.scope import Scope
from langfilter.frontier.store.base import Store, Transaction, batches
from langfilter.urls import host_of

LONG_AGO = 1.0
"""For a fetch whose time is not known."""

_GROWTH = 1.5
_MOST_GROWTHS = 8  # About 25 times the age.
_TRUST_IN_LASTMOD = 30 * 86400.0


class StoredPage(NamedTuple):
    """A URL that has a text in the folder."""

    url: str
    fetched_at: float


def unknown_pages(store: Store, scope: Scope, pages: Iterable[StoredPage]) -> Iterator[Entry]:
    """Yield the pages in scope that came from an archive, or that the frontier has no name for."""
    entries = (
        Entry(url, key_of(url), depth=2, fetched_at=max(fetched_at, LONG_AGO), has_text=True)
        for url, fetched_at in pages
        if scope.covers(host_of(url))
    )
    for batch in batches(entries):
        for entry, known in zip(batch, store.read_entries([x.key for x in batch]), strict=True):
            if not (known and known.url):
                yield entry


def due_entries(store: Store, age: float) -> Iterator[Entry]:
    now = store.now()
    return (x for x in store.all_entries() if x.url and x.fetched_at and is_due(x, age, now))


def queue_due(changes: Transaction, entries: list[Entry]) -> None:
    changes.load(entry.origin for entry in entries)
    for seen, entry in zip(entries, changes.read([x.key for x in entries]), strict=True):
        if not entry or entry.fetched_at != seen.fetched_at or entry.stage == Stage.LEASED:
            continue  # Another worker was first.
        host = changes.host(entry.origin)
        if host.queues.purpose_of(entry) not in (None, Hold.NEEDS_JAVASCRIPT):
            continue
        queue(changes, entry)
        if hubs := host.queues.lanes.get(LaneKey(Again.HUB)):
            hubs.forget_yield()
        host.answers.forget_probe()  # The site may answer for missing pages in another way now.


def is_source(entry: Entry) -> bool:
    return entry.hint == Hint.SEED or entry.is_listing


def is_due(entry: Entry, age: float, now: float) -> bool:
    """A page waits longer each time that it is found unchanged. Seeds and listings do not."""
    growths = 0 if is_source(entry) else min(entry.unchanged, _MOST_GROWTHS)
    return now - entry.fetched_at >= age * _GROWTH**growths


def queue(changes: Transaction, entry: Entry, *, has_changed: bool = False) -> None:
    """Queue a fetched URL again."""
    entry = entry._replace(is_refresh=True, tries=0, hops=0)
    # Of otherwise equal pages, the one that was fetched first goes first.
    age_order = entry.fetched_at / 1e13
    if is_source(entry) or has_changed:
        changes.enqueue(entry, LaneKey(Again.SOURCE))
    elif entry.led_to or (entry.depth <= 1 and entry.hint <= Hint.WARM):
        order = (1 + entry.depth) ** 2 / (1 + entry.led_to)
        changes.enqueue(entry, LaneKey(Again.HUB), order + age_order)
    else:
        is_wanted = entry.has_text or entry.outcome in (None, Outcome.DUPLICATE)
        purpose = Again.AGED if is_wanted else Again.AGED_UNWANTED
        changes.enqueue(entry, LaneKey(purpose), entry.fetched_at)


def has_changed(entry: Entry, lastmod: float) -> bool:
    """Whether a sitemap or a feed says that a fetched page has changed."""
    return lastmod > entry.fetched_at or 0 < entry.lastmod < lastmod


def is_vouched_for(entry: Entry, lastmod: float, now: float) -> bool:
    """Whether to take a sitemap's word that a page is unchanged.

    A page with validators is asked itself, since that costs no body and sitemaps can be stale.
    """
    return (
        entry.kind == Kind.PAGE
        and bool(entry.version)
        and not (entry.etag or entry.last_modified or entry.needs_confirming or is_source(entry))
        and not entry.led_to  # A list of articles often keeps its date when it gains one.
        and 0 < lastmod <= entry.fetched_at
        and now - entry.fetched_at < _TRUST_IN_LASTMOD
    )
