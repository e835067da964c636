"""What a response means for the corpus, given what its URL and its host showed before."""

from langfilter.frontier import notices
from langfilter.frontier.entries import Entry, Kind, Outcome, Visit
from langfilter.frontier.hosts import Host
from langfilter.frontier.novelty import Novelty
from langfilter.frontier.store import Store, TextStatus

TO_BE_CONFIRMED = "to be fetched again before its record is changed"
AFTER_THE_PROBE = "to be fetched again after a probe for soft 404s"
BEING_STORED = "another worker is storing the same text"

_NO_PAGE = (Outcome.MISSING, Outcome.SKIPPED, Outcome.LISTING)
_ENDS_A_RECORD = (Outcome.OTHER_LANGUAGE, Outcome.NOINDEX, Outcome.DUPLICATE)


def fingerprint_of(entry: Entry, visit: Visit) -> int:
    """Return 0 for a response that cannot stand in for a page."""
    is_not_modified = visit.outcome == Outcome.UNCHANGED and not visit.digest
    if visit.outcome in _NO_PAGE or is_not_modified or visit.needs_javascript:
        return 0
    return notices.fingerprint(entry.url, visit.text)


class Reviewer:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._novelty = Novelty()

    def review(self, host: Host, entry: Entry, visit: Visit) -> Visit:
        shown = fingerprint_of(entry, visit)
        visit = visit._replace(fingerprint=shown)
        if entry.kind == Kind.PROBE:
            return _as(visit, Outcome.PROBED, "probe")
        if shown and shown == host.notice:
            return _as(visit, Outcome.POSTPONED, notices.NOTICE)
        if visit.digest and visit.digest.hex() == entry.digest:
            visit = _as(visit, Outcome.UNCHANGED)
        elif shown and shown == host.missing_page and not notices.is_home(entry):
            return _as(visit, Outcome.SOFT_404)
        elif entry.has_record or visit.has_record:
            visit = self._of_recorded(entry, visit)
        elif visit.outcome == Outcome.KEPT:
            if notices.may_be_missing_page(host, entry, visit.text):
                return _as(visit, Outcome.POSTPONED, AFTER_THE_PROBE)
            visit = self._unless_stored_elsewhere(entry, visit)

        is_page = visit.outcome not in (*_NO_PAGE, Outcome.POSTPONED)
        if is_page and not entry.is_refresh:
            new_text = self._novelty.of(host.name, visit.text, is_wanted=visit.is_wanted)
            is_copy = visit.outcome == Outcome.DUPLICATE
            visit = visit._replace(new_text=0.0 if is_copy else new_text)
        return visit._replace(reason=visit.reason or visit.outcome.value)

    def _of_recorded(self, entry: Entry, visit: Visit) -> Visit:
        """Decide about a URL that has a record, and now shows something else."""
        outcome = visit.outcome
        if outcome == Outcome.UNCHANGED:
            # This worker's folder may be behind: another has stored a later version.
            is_behind = visit.digest and entry.digest and self._store.is_shared
            return _as(visit, Outcome.CHANGED) if is_behind else visit
        if not entry.may_replace or (visit.needs_javascript and entry.digest):
            return _as(visit, Outcome.DUPLICATE) if outcome == Outcome.KEPT else visit
        if outcome == Outcome.MISSING:
            return _as(visit, Outcome.GONE, visit.reason)
        if outcome != Outcome.KEPT and outcome not in _ENDS_A_RECORD:
            return visit

        if notices.says_maintenance(visit.text):
            return _as(visit, Outcome.POSTPONED, notices.NOTICE)
        is_doubtful = outcome != Outcome.KEPT or notices.is_doubtful(entry, visit)
        if is_doubtful and entry.is_refresh and not entry.doubted:
            return _as(visit, Outcome.POSTPONED, TO_BE_CONFIRMED)
        if outcome == Outcome.KEPT:
            return _as(visit, Outcome.CHANGED)
        return _as(visit, Outcome.GONE, visit.reason or outcome.value)

    def _unless_stored_elsewhere(self, entry: Entry, visit: Visit) -> Visit:
        status = self._store.reserve_text(visit.digest, entry.key)
        if status == TextStatus.BEING_STORED:
            return _as(visit, Outcome.POSTPONED, BEING_STORED)
        return _as(visit, Outcome.DUPLICATE) if status == TextStatus.STORED else visit


def _as(visit: Visit, outcome: Outcome, reason: str = "") -> Visit:
    return visit._replace(outcome=outcome, reason=reason or outcome.value)
