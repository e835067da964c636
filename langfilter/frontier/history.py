"""What became of one URL, or why it was never fetched. It only reads, so a crawl may run."""

import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from langfilter.errors import LangfilterError
from langfilter.frontier.backlog import HOLDS, LIMITS, WAITING, Why, why_left
from langfilter.frontier.entries import Entry, Outcome, Stage, key_of
from langfilter.frontier.hosts import Hold
from langfilter.frontier.migration import fetched_by_version_1
from langfilter.frontier.options import FrontierOptions
from langfilter.frontier.scope import Scope
from langfilter.frontier.sqlite import SqliteStore, Version1Tables
from langfilter.frontier.starting import OPTIONS_NOTE
from langfilter.frontier.store import VERSION, Store
from langfilter.urls import normalize, without_noise

Facts = list[tuple[str, str]]

_BY_VERSION_1 = "langfilter 0.1.0 took it from the queue, and kept no note of what became of it"
_NEVER_FOUND = "never fetched: no page, sitemap or feed that was fetched links to it"


def explain_url(path: Path, url: str) -> Facts | None:
    """Return labelled sentences about a URL, or ``None`` if there is no frontier at ``path``."""
    if not path.is_file():
        return None
    url = without_noise(normalize(url) or url)
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            [version] = database.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise LangfilterError(f"{path} is from a newer langfilter: upgrade this one")
            if version == VERSION:
                return facts_about(SqliteStore(database), url)
            return _from_version_1(Version1Tables(database), url) if version else None
    except sqlite3.Error as error:
        raise LangfilterError(f"cannot read {path} ({error})") from None


def facts_about(store: Store, url: str) -> Facts:
    options = FrontierOptions(frozenset(), **json.loads(store.read_note(OPTIONS_NOTE) or "{}"))
    scope, unknown = Scope(store, options), Entry(url, key_of(url))
    [entry] = store.read_entries([unknown.key])
    if entry is None:
        if fetched_by_version_1(store.version_1, [unknown]):
            return [("State", _BY_VERSION_1)]
        host = store.read_host(unknown.origin)
        if scope.hold_for(unknown) == Hold.OUT_OF_SCOPE:
            return [("State", f"never fetched: {HOLDS[Hold.OUT_OF_SCOPE].reason}")]
        if host.robots_expire_at and not scope.allows(host, url):
            return [("State", f"{_NEVER_FOUND}, and robots.txt disallows it")]
        return [("State", _NEVER_FOUND)]

    facts = []
    if entry.stage == Stage.LEASED:
        facts.append(("State", "being fetched, or was when the crawl was stopped"))
    elif entry.stage == Stage.DONE:
        facts.append(("State", "fetched" if entry.outcome else _BY_VERSION_1))
    else:
        host = store.read_host(entry.origin)
        why = why_left(store, options, host, host.lane_at(entry.lane))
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
    change = "without" if why.option in LIMITS else "with"
    return [("To fetch it", "run the crawl again" + bool(why.option) * f" {change} {why.option}")]


def _from_version_1(old: Version1Tables, url: str) -> Facts:
    key = key_of(url)
    if fetched_by_version_1(old, [Entry(url, key)]):
        return [("State", _BY_VERSION_1)]
    if old.read_marks([key]) == [None]:
        return [("State", f"{_NEVER_FOUND}, or it is outside the seeds' sites")]
    return [("State", f"not fetched: {WAITING.reason}"), *_advice(WAITING)]
