"""What a response means for the corpus, given what its URL and its host have shown before."""

from enum import Enum, auto
from typing import NamedTuple

from langfilter.corpus.notices import MANY_URLS, Sketch, is_much_shorter, is_notice
from langfilter.frontier.entries import NO_TEXT, Entry, Kind, Outcome, Stage, Visit
from langfilter.frontier.hosts import Host

NOTICE = "the same page for many URLs"


class Action(Enum):
    # These end the URL's turn.
    LOG_TEXT = auto()
    LOG_ABSENCE = auto()
    LOG_NOTHING = auto()
    # These leave it as it was.
    PROBE = auto()
    NOTICE = auto()
    """It counts as a failure."""
    CONFIRM = auto()
    """Fetch it again after the host's other URLs, which will show whether it is a notice."""
    PROBE_FIRST = auto()
    FETCH_BODY = auto()
    """Fetch it again without validators."""


class Decision(NamedTuple):
    action: Action
    outcome: Outcome
    reason: str
    """For the fetch log and the summary."""
    new_text: float | None = None
    """From 0 to 1, or ``None`` if the response is no evidence about its section."""


def decide(host: Host, entry: Entry, visit: Visit, *, lacks_rules: bool) -> Decision:
    """This is the only place where a response's outcome is decided."""

    def later(action: Action, reason: str) -> Decision:
        return Decision(action, Outcome.POSTPONED, reason)

    def as_read(action: Action) -> Decision:
        return Decision(action, visit.outcome, visit.reason or visit.outcome.value)

    if entry.kind == Kind.PROBE:
        return Decision(Action.PROBE, Outcome.PROBED, "probe")
    if visit.outcome is Outcome.UNCHANGED and visit.signals != entry.signals:
        return later(
            Action.FETCH_BODY, "to be fetched again, since its robots signals have changed"
        )
    if not visit.version or (visit.needs_javascript and entry.was_rendered):
        return as_read(Action.LOG_NOTHING)

    sketch, earlier, answers = visit.sketch, earlier_text(entry, visit), host.answers
    urls = answers.urls_showing(sketch.fingerprint, entry.key)
    # An app gives the same empty shell for every URL, whether it exists or not.
    may_be_missing = entry.kind == Kind.PAGE and not (entry.is_home or visit.needs_javascript)
    is_missing = may_be_missing and 0 != sketch.fingerprint == answers.missing_page
    if sketch.may_be_notice and sketch.fingerprint == answers.notice:
        return later(Action.NOTICE, NOTICE)
    if earlier and not (is_missing and answers.missing_page == answers.trusted_missing_page):
        stands_in = is_notice(sketch, earlier, urls)
        if stands_in and (entry.needs_confirming or not is_missing):
            return later(Action.NOTICE, NOTICE)
        if not entry.needs_confirming and (
            is_missing or _may_become_a_notice(entry, visit, earlier, urls)
        ):
            return later(Action.CONFIRM, "to be fetched again before its record is changed")
    elif sketch.says_so and is_notice(sketch, earlier, urls):
        return later(Action.NOTICE, NOTICE)

    if is_missing and visit.outcome is not Outcome.REDIRECT:
        return Decision(Action.LOG_ABSENCE, Outcome.SOFT_404, Outcome.SOFT_404.value)
    if visit.version == NO_TEXT:
        return as_read(Action.LOG_ABSENCE)
    if visit.version == entry.version:
        return Decision(Action.LOG_NOTHING, Outcome.UNCHANGED, Outcome.UNCHANGED.value)
    if lacks_rules or (host.is_due_for_a_probe and may_be_missing and sketch.may_be_notice):
        return later(Action.PROBE_FIRST, "to be fetched again after the host's other checks")
    outcome = Outcome.CHANGED if earlier else Outcome.KEPT
    return Decision(Action.LOG_TEXT, outcome, outcome.value)


def earlier_text(entry: Entry, visit: Visit) -> Sketch | None:
    """Return the text that a URL has in the corpus, which may be in another worker's folder."""
    if not entry.version and visit.logged:
        return visit.logged
    return Sketch(entry.fingerprint, entry.size) if entry.has_text else None


def entry_when_done(entry: Entry, visit: Visit, decision: Decision, now: float) -> Entry:
    action, outcome = decision.action, decision.outcome
    is_withdrawn = action is Action.LOG_ABSENCE and earlier_text(entry, visit)
    entry = entry._replace(
        stage=Stage.DONE,
        is_refresh=False,
        fetched_at=now,
        outcome=Outcome.GONE if is_withdrawn and outcome is not Outcome.REDIRECT else outcome,
        reason="" if decision.reason == outcome else decision.reason,
        needs_confirming=False,
        tries=0,
        failed_runs=0,
    )
    if visit.outcome is Outcome.UNCHANGED:
        return entry
    entry = entry._replace(
        moved_to="" if visit.has_record else visit.target,
        etag=visit.etag,
        last_modified=visit.last_modified,
        signals=visit.signals,
        says_nofollow=visit.says_nofollow,
        is_pdf=visit.is_pdf,
    )
    if action is Action.LOG_NOTHING:
        return entry
    if action is Action.LOG_ABSENCE:
        return entry.without_text()._replace(fingerprint=visit.sketch.fingerprint)
    return entry._replace(
        has_text=True,
        version=visit.version,
        fingerprint=visit.sketch.fingerprint,
        size=visit.sketch.size,
        was_rendered=visit.is_rendered,
    )


def _may_become_a_notice(entry: Entry, visit: Visit, earlier: Sketch, urls: int) -> bool:
    """Whether a short answer may be a notice that too few URLs have shown so far."""
    if not visit.sketch.may_be_notice or visit.sketch.fingerprint == earlier.fingerprint:
        return False
    had_validators = entry.etag or entry.last_modified
    return (
        visit.version == NO_TEXT
        or 1 < urls < MANY_URLS
        or is_much_shorter(visit.sketch, earlier)
        or bool(had_validators and not (visit.etag or visit.last_modified))
    )
