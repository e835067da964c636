"""What a crawl has left, why, and which option fetches it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from langfilter.frontier.entries import Entry, Failure, Hint, Stage, key_of
from langfilter.frontier.hosts import Hold, Host, Lane
from langfilter.frontier.notices import NOTICE
from langfilter.frontier.options import FrontierOptions
from langfilter.frontier.politeness import PATIENCE
from langfilter.frontier.queueing import MOST_HOPS
from langfilter.frontier.scheduling import DISALLOWED
from langfilter.frontier.scope import twin_name, twins_of
from langfilter.frontier.settling import LONG_WAIT
from langfilter.frontier.store import Store
from langfilter.frontier.traps import is_trap
from langfilter.urls import host_of, is_within, site_of

_EXAMPLES = 3


class Why(NamedTuple):
    reason: str
    option: str | None
    """The limit to lift or the option to add. Empty for the same command, ``None`` for none."""


class Left(NamedTuple):
    host: str
    reason: str
    count: int  # type: ignore[assignment]
    examples: list[str]
    option: str | None


WAITING = Why("not reached yet", "")
LIMITS = ("--max-depth", "--max-pages-per-host", "--include", "--exclude")
"""The options that hold URLs back when they are given. The others fetch more."""
HOLDS = {
    Hold.TOO_DEEP: Why("deeper than --max-depth", "--max-depth"),
    Hold.EXCLUDED: Why("matches --exclude", "--exclude"),
    Hold.NOT_INCLUDED: Why("does not match --include", "--include"),
    Hold.OUT_OF_SCOPE: Why("outside the seeds' sites", "--discover"),
    Hold.REPEATING_PATH: Why("trap: the path repeats itself", "--follow-traps"),
    Hold.FAILED: Why("failed three times in this run", ""),
    Hold.FORBIDDEN: Why("refused with HTTP 403", ""),
    Hold.NOTICE: Why(f"maintenance notice, or {NOTICE}", ""),
    Hold.GIVEN_UP: Why("given up after repeated failures", "--refresh=30d"),
    Hold.DISALLOWED: Why(DISALLOWED, None),
    Hold.NEEDS_JAVASCRIPT: Why("needs JavaScript", "--render"),
    Hold.PDF: Why("PDF", None),
}
_TRAP = Why("trap: many pages with no new text", "--follow-traps")
_SILENT = Why("host has not answered yet", "")
_FULL = Why("over --max-pages-per-host", "--max-pages-per-host")
_TROUBLES = {
    Failure.BAD_CERTIFICATE: Why("bad certificate", "--insecure"),
    Failure.PRIVATE_ADDRESS: Why("private address", "--allow-private"),
}


def why_left(store: Store, options: FrontierOptions, host: Host, lane: Lane) -> Why:
    purpose = lane.key.purpose
    if isinstance(purpose, Hold):
        return HOLDS[purpose]
    if not options.follow_traps and is_trap(host, lane):
        return _TRAP
    most = options.max_pages_per_host
    twins = map(store.read_host, twins_of(host))
    if most is not None and isinstance(purpose, Hint) and sum(x.pages for x in twins) >= most:
        return _FULL
    if host.ready_at > store.now() + PATIENCE + options.delay:
        return Why(LONG_WAIT, "")
    if host.trouble:
        return _TROUBLES.get(host.trouble, Why(f"host is failing: {host.cause}", ""))
    return _SILENT if host.served_at and not host.answered_at else WAITING


def left(store: Store, options: FrontierOptions) -> list[Left]:
    rows: dict[tuple[str, Why], Left] = {}
    for host in store.all_hosts():
        for lane in _lanes_with_urls(host):
            why = why_left(store, options, host, lane)
            row = rows.get((host.name, why)) or Left(host.name, why.reason, 0, [], why.option)
            if wanted := _EXAMPLES - len(row.examples):
                row.examples.extend(x.url for x in store.first_entries(host, lane, wanted))
            rows[host.name, why] = row._replace(count=row.count + lane.queued)
    return list(rows.values())


def strays(store: Store, options: FrontierOptions, seeds: Iterable[str]) -> list[str]:
    """Return the hosts with queued URLs that none of these seeds would bring in."""
    names = {twin_name(host_of(url)) for seed in seeds for url, _ in _redirects(store, seed)}
    sites = set(map(site_of, names))

    def is_stray(host: Host) -> bool:
        if twin_name(host.name) in names:
            return False
        if host.is_seed and site_of(host.name) in sites:
            return True  # The same name with another port.
        return (host.is_seed or not options.discover) and not is_within(host.name, sites)

    return sorted(
        {
            host.name
            for host in store.all_hosts()
            if any(lane.counts_as_queued and lane.queued for lane in host.lanes.values())
            and is_stray(host)
            and (host.is_seed or host.pages or not host.answered_at)
        }
    )


def empty_seeds(store: Store, options: FrontierOptions, seeds: Iterable[str]) -> dict[str, str]:
    """Return the seeds whose hosts and their subdomains gave no record, each with the cause."""
    giving = set()
    for host in store.all_hosts():
        name = host.name if host.has_records else ""
        while name:
            giving.add(name)
            name = name.partition(".")[2]

    empty = {}
    for seed in seeds:
        steps = list(_redirects(store, seed))
        if not any(twin_name(host_of(url)) in giving for url, _ in steps):
            url, entry = steps[-1]
            moved = f"redirects to {url}: " if url != seed else ""
            empty[seed] = moved + (_fate(store, options, entry) if entry else "not followed")
    return empty


def _fate(store: Store, options: FrontierOptions, entry: Entry) -> str:
    if entry.stage == Stage.DONE:
        return entry.reason or entry.outcome or "fetched by langfilter 0.1.0"
    host = store.read_host(entry.origin)
    why = why_left(store, options, host, host.lane_at(entry.lane)).reason
    return f"{why} ({entry.reason})" if entry.reason and entry.reason not in why else why


def _lanes_with_urls(host: Host) -> Iterator[Lane]:
    return (x for x in host.lanes.values() if x.queued and x.key.purpose != Hint.GUESS)


def _redirects(store: Store, url: str) -> Iterator[tuple[str, Entry | None]]:
    """Yield a URL, and those that it has redirected to."""
    for _ in range(MOST_HOPS + 1):
        [entry] = store.read_entries([key_of(url)])
        yield url, entry
        if not (entry and entry.moved_to):
            return
        url = entry.moved_to
