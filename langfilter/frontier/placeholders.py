"""Pages that stand in for others: a site's answer to any URL, and maintenance notices."""

import re
from urllib.parse import unquote
from zlib import crc32

from langfilter.frontier.entries import Entry, Failure, Hint, Kind, Outcome, Stage, UrlKey, Visit
from langfilter.frontier.health import Health
from langfilter.frontier.hosts import Again, Host, LaneKey
from langfilter.frontier.store.base import Transaction
from langfilter.languages import any_phrase
from langfilter.urls import target_of

NOTICE = "the same page for many URLs"

_WINDOW = 16
_SHORT = 1000  # In characters.
_REPEATS_BEFORE_A_CHECK = 5
_MOST_REPEATS = 10
# Fewer are enough when records are at stake.
_DOUBTS_BEFORE_A_CHECK = 2
_DOUBTS_OF_A_NOTICE = 5

_MAINTENANCE = re.compile(
    any_phrase("maintenance") + "|[维維][护護]中|正在[维維][护護]"
    "|(?:under|for|scheduled|undergoing) maintenance|maintenance (?:mode|in progress)",
    re.I,
)
_DIGITS = re.compile(r"\d+")


def says_maintenance(text: str) -> bool:
    return len(text) <= _SHORT and bool(_MAINTENANCE.search(text))


def fingerprint(url: str, text: str) -> int:
    """Give one number, never 0, to texts that differ only in quoting their own URLs.

    >>> fingerprint("http://a.jp/x", "No /x here") == fingerprint("http://a.jp/y", "No /y here")
    True
    """
    target = target_of(url)
    for echo in (url, target, target.partition("?")[0]):
        if len(echo) > 1:
            text = text.replace(echo, "").replace(unquote(echo), "")
    if says_maintenance(text):
        text = _DIGITS.sub("", text)  # It may tell the time.
    return crc32(text.encode("utf-8", "replace")) or 1


def made_up_url(host: Host) -> str:
    return f"{host.origin}/langfilter-checks-that-this-page-is-missing"


def is_home(entry: Entry) -> bool:
    """Many sites answer any URL with their home page."""
    return entry.hint == Hint.SEED or entry.url == f"{entry.origin}/"


def may_be_missing_page(host: Host, entry: Entry, text: str) -> bool:
    """Whether a text must wait for the probe, since it could be the host's answer to any URL."""
    is_unknown = host.missing_page is None and not host.trouble
    return is_unknown and entry.kind == Kind.PAGE and len(text) <= _SHORT and not is_home(entry)


def is_doubtful(entry: Entry, visit: Visit) -> bool:
    """Whether a recorded page's new text may be a notice, and not a new version."""
    lost_validators = (entry.etag or entry.last_modified) and not (
        visit.etag or visit.last_modified
    )
    has_shrunk = not entry.size or 2 * len(visit.text) < entry.size
    return len(visit.text) <= _SHORT and bool(lost_validators or has_shrunk)


def note_answer(
    changes: Transaction,
    health: Health,
    entry: Entry,
    visit: Visit,
    shown: int,
    new_links: int,
) -> None:
    """Remember what a URL showed, and act if too many others have shown the same."""
    host = changes.host(entry.origin)
    before = dict(host.answers).get(entry.key)
    earlier = [(key, each) for key, each in host.answers[1 - _WINDOW :] if key != entry.key]
    host.answers = [*earlier, (entry.key, shown)]
    if before and before != shown and len(_showing(host, before)) >= _REPEATS_BEFORE_A_CHECK - 1:
        _ask_again(changes, _showing(host, before))  # It was a notice, and is over.
        host.answers = [(key, each) for key, each in host.answers if each != before]
    if shown in (0, before):
        return
    repeats = len(_showing(host, shown))
    is_explicit = says_maintenance(visit.text) and visit.outcome != Outcome.UNCHANGED
    if repeats > 1 and new_links and not is_explicit:
        host.harmless = shown  # A notice has the same links each time.
    if shown == host.harmless:
        return

    is_doubted = entry.doubted == shown
    if is_explicit:
        is_notice = repeats > 1 or not (entry.depth or new_links)
    else:
        is_short = 0 < len(visit.text) <= _SHORT and visit.outcome != Outcome.SOFT_404
        is_notice = is_short and repeats >= (_DOUBTS_OF_A_NOTICE if is_doubted else _MOST_REPEATS)
    if is_notice:
        declare(changes, health, host, shown)
    elif repeats == (_DOUBTS_BEFORE_A_CHECK if is_doubted else _REPEATS_BEFORE_A_CHECK):
        host.repeated = shown
        host.needs_check = health.control_of(host) is not None
        host.repeated *= host.needs_check


def clear(changes: Transaction, host: Host) -> None:
    """The host is well. One of the URLs will show whether their answer was a passing notice."""
    if host.repeated:
        _ask_again(changes, _showing(host, host.repeated)[:1])


def declare(changes: Transaction, health: Health, host: Host, shown: int) -> None:
    """Take an answer for a notice, and keep for later the URLs that gave it."""
    keys = _showing(host, shown)
    host.answers = [(key, each) for key, each in host.answers if each != shown]
    host.notice, host.repeated = shown, 0
    if host.missing_page == shown:
        host.missing_page = None
    for entry in filter(None, changes.read(keys)):
        if entry.stage != Stage.LEASED:
            again = entry._replace(may_replace=True, outcome=Outcome.POSTPONED, doubted=0)
            if not entry.doubted:  # What it holds came from the notice.
                again = again._replace(etag="", last_modified="", size=1)
            health.charge(changes, again, Failure.NOTICE, NOTICE)


def _showing(host: Host, shown: int) -> list[UrlKey]:
    return [key for key, each in host.answers if each == shown]


def _ask_again(changes: Transaction, keys: list[UrlKey]) -> None:
    for entry in filter(None, changes.read(keys)):
        if entry.stage == Stage.DONE and entry.outcome != Outcome.SOFT_404:
            changes.enqueue(entry._replace(may_replace=True), LaneKey(Again.SOURCE))
