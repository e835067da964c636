"""Which fetched URLs are due again, and in which order."""

from langfilter.frontier.entries import Entry, Hint, Kind, Outcome
from langfilter.frontier.hosts import Again, LaneKey
from langfilter.frontier.store.base import Transaction

_GROWTH = 1.5
_MOST_GROWTHS = 8  # About 25 times the age.
_TRUST_IN_LASTMOD = 30 * 86400.0


def is_source(entry: Entry) -> bool:
    return entry.hint == Hint.SEED or entry.is_listing


def is_due(entry: Entry, age: float, now: float) -> bool:
    """A page waits longer each time that it is found unchanged. Seeds and listings do not."""
    growths = 0 if is_source(entry) else min(entry.unchanged, _MOST_GROWTHS)
    return now - entry.fetched_at >= age * _GROWTH**growths


def queue(changes: Transaction, entry: Entry, *, has_changed: bool = False) -> None:
    """Queue a fetched URL again."""
    entry = entry._replace(is_refresh=True, may_replace=True, tries=0, hops=0)
    # Of otherwise equal pages, the one that was fetched first goes first.
    age_order = entry.fetched_at / 1e13
    if is_source(entry) or has_changed:
        changes.enqueue(entry, LaneKey(Again.SOURCE))
    elif entry.led_to or (entry.depth <= 1 and entry.hint <= Hint.WARM):
        order = (1 + entry.depth) ** 2 / (1 + entry.led_to)
        changes.enqueue(entry, LaneKey(Again.HUB), order + age_order)
    else:
        is_wanted = entry.has_record or entry.outcome in (None, Outcome.DUPLICATE)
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
        and not (entry.etag or entry.last_modified or entry.doubted or is_source(entry))
        and not entry.led_to  # A list of articles often keeps its date when it gains one.
        and 0 < lastmod <= entry.fetched_at
        and now - entry.fetched_at < _TRUST_IN_LASTMOD
    )
