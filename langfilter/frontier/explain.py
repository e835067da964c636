"""What a crawl has left and why, and what became of one URL. It only reads, so a crawl may run."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from langfilter.corpus.backlog import Backlog, Left
from langfilter.errors import LangfilterError
from langfilter.frontier.entries import Entry, Failure, Hint, Outcome, Stage, Suspicion, key_of
from langfilter.frontier.hosts import Host
from langfilter.frontier.hosts.queues import Hold, Lane
from langfilter.frontier.options import FrontierOptions
from langfilter.frontier.outcomes import NOTICE
from langfilter.frontier.politeness import PATIENCE
from langfilter.frontier.queue import MOST_HOPS, Queue
from langfilter.frontier.scheduler import ACTION, DISALLOWED
from langfilter.frontier.scope import Scope, twins_of
from langfilter.frontier.steering.traps import is_trap
from langfilter.frontier.store.base import VERSION, Store
from langfilter.frontier.store.sqlite import SqliteStore
from langfilter.frontier.store.upgrade import is_upgraded, upgrade
from langfilter.urls import host_of, is_within, site_of, with_route, without_noise, without_www

LIMITING_FLAGS = ("--max-depth", "--max-pages-per-host", "--include", "--exclude")
"""The options that hold URLs back when they are given. The others fetch more."""
LONG_WAIT = "host asks for a long wait"
OPTIONS_NOTE = "options"
SAYS_NOFOLLOW = "it says nofollow"

_EXAMPLES = 3
_NAMED_HOSTS = 200  # For each reason.


Facts = list[tuple[str, str]]

_FETCHED_EARLIER = "fetched by langfilter 0.1.0 or read from an archive, with no note in the queue"
_NEVER_FOUND = "never fetched: no page, sitemap or feed that was fetched links to it"


class Why(NamedTuple):
    reason: str
    option: str | None
    """The limit to lift or the option to add. Empty for the same command, ``None`` for none."""


WAITING = Why("not reached yet", "")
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
    Hold.PDF: Why("PDF", "--pdf"),
    Hold.OFFICE_FILE: Why("office file, which langfilter does not read", None),
    Hold.ACTION: Why(f"{ACTION} (give it as a seed to fetch it)", None),
    Hold.NOFOLLOW: Why("only nofollow links lead to it", "--follow-nofollow"),
}
_TRAP = Why("trap: many pages with no new text", "--follow-traps")
_EMPTY_PATTERN = Why("trap: URLs of its pattern give nothing", "--follow-traps")
_NOT_RENDERED = Why("the browser failed on it", "")
_SILENT = Why("host has not answered yet", "")
_FULL = Why("over --max-pages-per-host", "--max-pages-per-host")
_TROUBLES = {
    Failure.BAD_CERTIFICATE: Why("bad certificate", "--insecure"),
    Failure.PRIVATE_ADDRESS: Why("private address", "--allow-private"),
}


def why_left(store: Store, options: FrontierOptions, host: Host, lane: Lane) -> Why:
    purpose = lane.key.purpose
    if purpose == Hold.NEEDS_JAVASCRIPT and options.render:
        return _NOT_RENDERED
    if isinstance(purpose, Hold):
        return HOLDS[purpose]
    if not options.follow_traps and is_trap(host, lane):
        return _EMPTY_PATTERN if lane.key.suspicion == Suspicion.EMPTY_PATTERN else _TRAP
    most = options.max_pages_per_host
    pages = (store.read_host(twin).queues.pages for twin in twins_of(host))
    if most is not None and isinstance(purpose, Hint) and sum(pages) >= most:
        return _FULL
    if host.timing.ready_at > store.now() + PATIENCE + options.delay_seconds:
        return Why(LONG_WAIT, "")
    if host.health.failure:
        return _TROUBLES.get(host.health.failure, Why(f"host is failing: {host.health.cause}", ""))
    return _SILENT if host.timing.served_at and not host.timing.answered_at else WAITING


def backlog(
    store: Store, options: FrontierOptions, seeds: Iterable[str], command_with: Callable[[str], str]
) -> Backlog:
    """Return all that is not fetched. ``command_with`` turns a ``Why.option`` into a command."""
    counts: dict[Why, Counter[str]] = defaultdict(Counter)
    examples: dict[tuple[Why, str], list[str]] = defaultdict(list)
    for host in store.all_hosts():
        for lane in _lanes_with_urls(host):
            why = why_left(store, options, host, lane)
            counts[why][host.name] += lane.queued
            found = examples[why, host.name]
            if len(found) < _EXAMPLES:
                found += [x.url for x in store.first_entries(host, lane, _EXAMPLES - len(found))]

    left: list[Left] = []
    queued: Counter[str] = Counter()
    for why, hosts in counts.items():
        command = "" if why.option is None else command_with(why.option)
        named = hosts.most_common(_NAMED_HOSTS)
        left += [Left(name, why.reason, n, examples[why, name], command) for name, n in named]
        if others := hosts.total() - sum(n for _, n in named):
            left.append(Left("", why.reason, others, [], command))
        if why.option not in (None, HOLDS[Hold.PDF].option):
            queued += hosts
    most_queued = Counter(dict(queued.most_common(_NAMED_HOSTS)))
    return Backlog(left, most_queued, _empty_seeds(store, options, seeds))


def strays(store: Store, options: FrontierOptions, seeds: Iterable[str]) -> list[str]:
    """Return the hosts with queued URLs that none of these seeds would bring in."""
    names = {without_www(host_of(url)) for seed in seeds for url, _ in _redirects(store, seed)}
    sites = set(map(site_of, names))

    def is_stray(host: Host) -> bool:
        if without_www(host.name) in names:
            return False
        if host.queues.is_seed and site_of(host.name) in sites:
            return True  # The same name with another port.
        return (host.queues.is_seed or not options.discover) and not is_within(host.name, sites)

    return sorted(
        {
            host.name
            for host in store.all_hosts()
            if any(lane.counts_as_queued and lane.queued for lane in host.queues.lanes.values())
            and is_stray(host)
            and (host.queues.is_seed or host.queues.pages or not host.timing.answered_at)
        }
    )


def _empty_seeds(store: Store, options: FrontierOptions, seeds: Iterable[str]) -> dict[str, str]:
    """Return the seeds whose hosts and their subdomains gave no record, each with the cause."""
    giving = set()
    for host in store.all_hosts():
        name = host.name if host.answers.has_texts else ""
        while name:
            giving.add(name)
            name = name.partition(".")[2]

    empty = {}
    for seed in seeds:
        steps = list(_redirects(store, seed))
        if not any(without_www(host_of(url)) in giving for url, _ in steps):
            url, entry = steps[-1]
            moved = f"redirects to {url}: " if url != seed else ""
            empty[seed] = moved + (
                _what_became_of(store, options, entry) if entry else "not followed"
            )
    return empty


def _what_became_of(store: Store, options: FrontierOptions, entry: Entry) -> str:
    if entry.stage == Stage.DONE:
        outcome = entry.reason or entry.outcome or "fetched by langfilter 0.1.0"
        return f"{outcome}, and {SAYS_NOFOLLOW}" if entry.says_nofollow else outcome
    host = store.read_host(entry.origin)
    why = why_left(store, options, host, host.queues.lane_at(entry.lane)).reason
    return f"{why} ({entry.reason})" if entry.reason and entry.reason not in why else why


def _lanes_with_urls(host: Host) -> Iterator[Lane]:
    return (x for x in host.queues.lanes.values() if x.queued and x.key.purpose != Hint.GUESS)


def _redirects(store: Store, url: str) -> Iterator[tuple[str, Entry | None]]:
    """Yield a URL, and those that it has redirected to."""
    for _ in range(MOST_HOPS + 1):
        [entry] = store.read_entries([key_of(url)])
        yield url, entry
        if not (entry and entry.moved_to):
            return
        url = entry.moved_to


def explain_url(path: Path, url: str) -> Facts | None:
    """Return labelled sentences about a URL, or ``None`` if there is no frontier at ``path``."""
    if not path.is_file():
        return None
    url = without_noise(with_route(url) or url)
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            [version] = database.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise LangfilterError(f"{path} is from a newer langfilter: upgrade this one")
            if version == VERSION and is_upgraded(store := SqliteStore(database)):
                return facts_about(store, url)
            return _facts_from_older_file(database, url) if version else None
    except sqlite3.Error as error:
        raise LangfilterError(f"cannot read {path} ({error})") from None


def facts_about(store: Store, url: str) -> Facts:
    options = _options_of(store)
    scope, unknown = Scope(store, options), Entry(url, key_of(url))
    [entry] = store.read_entries([unknown.key])
    if entry is None:
        host = store.read_host(unknown.origin)
        if scope.hold_for(unknown) == Hold.OUT_OF_SCOPE:
            return [("State", f"never fetched: {HOLDS[Hold.OUT_OF_SCOPE].reason}")]
        if host.timing.robots_expire_at and not scope.allows(host, url):
            return [("State", f"{_NEVER_FOUND}, and robots.txt disallows it")]
        return [("State", _NEVER_FOUND)]

    facts = []
    if entry.stage == Stage.LEASED:
        facts.append(("State", "being fetched, or was when the crawl was stopped"))
    elif entry.stage == Stage.DONE:
        facts.append(("State", "fetched" if entry.outcome else _FETCHED_EARLIER))
    else:
        host = store.read_host(entry.origin)
        why = why_left(store, options, host, host.queues.lane_at(entry.lane))
        if why == WAITING and (hold := scope.hold_for(entry)):
            why = HOLDS[hold]
        state = "to be fetched again" if entry.fetched_at else "not fetched"
        facts += [("State", f"{state}: {why.reason}"), *_advice(why)]
    is_told_by_reason = entry.outcome == Outcome.OTHER_LANGUAGE and entry.reason
    outcome = ": ".join(filter(None, ("" if is_told_by_reason else entry.outcome, entry.reason)))
    fetched_at = datetime.fromtimestamp(entry.fetched_at, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    facts += [
        ("Fetched at", fetched_at if entry.outcome and entry.fetched_at else ""),
        ("Outcome" if entry.outcome else "Last failure", outcome),
        ("Moved to", entry.moved_to),
        ("Linked from", entry.referrer),
    ]
    return [(label, text) for label, text in facts if text]


def _advice(why: Why) -> Facts:
    if why.option is None:
        return []
    advice = "run the crawl again"
    if why.option:
        advice += f" {'without' if why.option in LIMITING_FLAGS else 'with'} {why.option}"
    return [("To fetch it", advice)]


def _options_of(store: Store) -> FrontierOptions:
    noted = json.loads(store.read_note(OPTIONS_NOTE) or "{}")
    return FrontierOptions(languages=frozenset(), **noted | {"refresh": None})


def _facts_from_older_file(database: sqlite3.Connection, url: str) -> Facts:
    """Only a crawl may change the file, so a copy of it is upgraded."""
    with TemporaryDirectory() as scratch:
        with closing(sqlite3.connect(Path(scratch, "copy"))) as copy:
            database.backup(copy)
        with closing(SqliteStore(Path(scratch, "copy"))) as store:
            options = _options_of(store)
            scope = Scope(store, options)
            upgrade(store, scope, Queue(scope, options))
            return facts_about(store, url)
