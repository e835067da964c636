"""What a response means for the corpus, and how the frontier takes in what became of a fetch."""

from langfilter import robots
from langfilter.frontier import placeholders
from langfilter.frontier.entries import (
    Entry,
    Event,
    Failure,
    Hint,
    Kind,
    Outcome,
    Stage,
    Visit,
    key_of,
)
from langfilter.frontier.health import Health
from langfilter.frontier.hosts import Again, Hold, Host, LaneKey
from langfilter.frontier.politeness import PATIENCE, Politeness, retry_after
from langfilter.frontier.queue import MOST_HOPS, Queue
from langfilter.frontier.steering import traps
from langfilter.frontier.steering.novelty import Novelty
from langfilter.frontier.store.base import Store, TextStatus, Transaction

TO_BE_CONFIRMED = "to be fetched again before its record is changed"
AFTER_THE_PROBE = "to be fetched again after a probe for soft 404s"
BEING_STORED = "another worker is storing the same text"

_NO_PAGE = (Outcome.MISSING, Outcome.SKIPPED, Outcome.LISTING)
_ENDS_A_RECORD = (Outcome.OTHER_LANGUAGE, Outcome.NOINDEX, Outcome.DUPLICATE)


LONG_WAIT = "host asks for a long wait"

_WAIT_FOR_OTHER_WORKER = 1.0
_WRITTEN = (Outcome.KEPT, Outcome.CHANGED)
_NOT_HOW_THE_HOST_IS = (Outcome.MISSING, Outcome.SKIPPED)


def fingerprint_of(entry: Entry, visit: Visit) -> int:
    """Return 0 for a response that cannot stand in for a page."""
    is_not_modified = visit.outcome == Outcome.UNCHANGED and not visit.digest
    if visit.outcome in _NO_PAGE or is_not_modified or visit.needs_javascript:
        return 0
    return placeholders.fingerprint(entry.url, visit.text)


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
            return _as(visit, Outcome.POSTPONED, placeholders.NOTICE)
        if visit.digest and visit.digest.hex() == entry.digest:
            visit = _as(visit, Outcome.UNCHANGED)
        elif shown and shown == host.missing_page and not placeholders.is_home(entry):
            return _as(visit, Outcome.SOFT_404)
        elif entry.has_record or visit.has_record:
            visit = self._of_recorded(entry, visit)
        elif visit.outcome == Outcome.KEPT:
            if placeholders.may_be_missing_page(host, entry, visit.text):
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

        if placeholders.says_maintenance(visit.text):
            return _as(visit, Outcome.POSTPONED, placeholders.NOTICE)
        is_doubtful = outcome != Outcome.KEPT or placeholders.is_doubtful(entry, visit)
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


class Settler:
    def __init__(self, queue: Queue, politeness: Politeness, health: Health) -> None:
        self._queue = queue
        self._politeness = politeness
        self._health = health

    def visited(
        self,
        changes: Transaction,
        host: Host,
        entry: Entry,
        visit: Visit,
        links: list[Entry],
        moved_to: str,
    ) -> None:
        if entry.kind == Kind.PROBE:
            self._probed(changes, host, entry, visit.fingerprint)
            return
        if visit.outcome == Outcome.POSTPONED:
            self._postponed(changes, host, entry, visit, links)
            return
        self._health.answered(host, changes.now)
        self._health.recovered(host)
        changes.save(_done(changes, entry, visit)._replace(moved_to=moved_to))
        new_links = self._queue.add(changes, links)
        done = changes.entries[entry.key]._replace(led_to=entry.led_to // 2 + new_links)
        if entry.is_refresh:
            is_same = visit.outcome not in (*_WRITTEN, Outcome.GONE) and not new_links
            done = done._replace(unchanged=entry.unchanged + 1 if is_same else 0)
        changes.save(done)
        if visit.needs_javascript:
            changes.enqueue(done, LaneKey(Hold.NEEDS_JAVASCRIPT))

        host.has_records |= done.has_record
        if visit.outcome == Outcome.MISSING and entry.kind == Kind.PAGE and not host.missing_page:
            host.missing_page = 0
        _learn(host, entry, visit, new_links)
        if entry.kind == Kind.PAGE and visit.outcome not in _NOT_HOW_THE_HOST_IS:
            placeholders.note_answer(
                changes, self._health, done, visit, visit.fingerprint, new_links
            )

    def redirected(self, changes: Transaction, host: Host, entry: Entry, target: str) -> None:
        # A site may send every URL to its notice.
        shown = placeholders.fingerprint("", target.partition("?")[0])
        if entry.kind == Kind.PROBE:
            self._probed(changes, host, entry, shown if entry.key else 0)
            return
        if shown == host.notice:
            self.failed(changes, host, entry, Failure.NOTICE, placeholders.NOTICE)
            return
        self._health.answered(host, changes.now)
        self._health.recovered(host)
        visit = Visit(Outcome.REDIRECT, "redirect")
        done = _done(changes, entry, visit)._replace(moved_to=target)
        if entry.hops >= MOST_HOPS:
            changes.enqueue(done._replace(reason="too many redirects"), LaneKey(Hold.GIVEN_UP))
            return
        if target and key_of(target) == entry.key:
            # The server insists on a cookie, or on a spelling that counts as the same URL.
            self._queue.place(changes, entry._replace(url=target, hops=entry.hops + 1))
            return
        changes.save(done)
        for moved in self._queue.moved(entry, target, entry.hint) if target else []:
            self._queue.add(changes, [moved])
            [known] = changes.read([moved.key])
            if known and _has_redirected(known) and known.hops < entry.hops:
                # It leads back to an earlier step, which may have been waiting for a cookie.
                self._queue.place(changes, known._replace(hops=moved.hops))
        if entry.kind == Kind.PAGE and not entry.hops:
            placeholders.note_answer(changes, self._health, done, visit, shown, new_links=0)

    def robots_stored(
        self, changes: Transaction, host: Host, text: str, delay: float, sitemaps: list[Entry]
    ) -> None:
        changes.robots[host.origin] = text
        host.robots_expire_at, host.robots_redirect = changes.now + robots.MAX_AGE, None
        host.crawl_delay = delay
        self._health.answered(host, changes.now)
        if host.cause.startswith("robots.txt"):
            self._health.recovered(host)
        self._wait(changes, host, "Crawl-delay", delay)
        self._queue.add(changes, sitemaps)

    def failed(
        self,
        changes: Transaction,
        host: Host,
        entry: Entry,
        failure: Failure,
        cause: str,
        header: str = "",
        *,
        is_last: bool = False,
    ) -> None:
        self._wait(changes, host, "Retry-After", retry_after(header, changes.now))
        host.is_prompt &= failure != Failure.NO_ANSWER
        if entry.kind == Kind.ROBOTS:
            host.robots_redirect = None
            self._health.of_host(changes, host, failure, f"robots.txt: {cause}")
        elif failure == Failure.NOT_RENDERED:  # The host did its part.
            changes.enqueue(entry._replace(reason=cause), LaneKey(Hold.NEEDS_JAVASCRIPT))
        elif entry.kind != Kind.PROBE:
            self._health.of_url(changes, entry, failure, cause, is_last=is_last)
        elif entry.key:
            self._health.of_host(changes, host, failure, cause)
        else:
            host.missing_page = 0

    def _wait(self, changes: Transaction, host: Host, source: str, seconds: float) -> None:
        self._politeness.rest(host, changes.now, seconds)
        if seconds > PATIENCE:
            changes.events.append(
                Event(f"{host.origin}/", LONG_WAIT, f"{source} asks for {seconds:,.0f} s")
            )

    def _probed(self, changes: Transaction, host: Host, entry: Entry, shown: int) -> None:
        is_notice = bool(shown) and shown in (host.notice, host.repeated)
        if not entry.key:
            host.missing_page = 0 if is_notice else shown
        elif is_notice:
            placeholders.declare(changes, self._health, host, shown)
            self._health.of_host(changes, host, Failure.NOTICE, placeholders.NOTICE)
        else:
            self._health.answered(host, changes.now)
            placeholders.clear(changes, host)
            self._health.passed_check(host)

    def _postponed(
        self, changes: Transaction, host: Host, entry: Entry, visit: Visit, links: list[Entry]
    ) -> None:
        if visit.reason == BEING_STORED:
            self._politeness.rest(host, changes.now, _WAIT_FOR_OTHER_WORKER)
            self._queue.place(changes, entry)
        elif visit.reason == AFTER_THE_PROBE:
            host.is_worth_a_probe = True
            changes.enqueue(entry, host.lane_at(entry.lane).key, order=0)
        elif visit.reason == TO_BE_CONFIRMED:
            changes.enqueue(entry._replace(doubted=visit.fingerprint), LaneKey(Again.CONFIRM))
            new_links = self._queue.add(changes, links)
            doubted = changes.entries[entry.key]
            placeholders.note_answer(
                changes, self._health, doubted, visit, visit.fingerprint, new_links
            )
        else:
            host.notice = visit.fingerprint
            self.failed(changes, host, entry, Failure.NOTICE, placeholders.NOTICE)


def _done(changes: Transaction, entry: Entry, visit: Visit) -> Entry:
    """Return an entry as a visit leaves it."""
    outcome = visit.outcome
    done = entry._replace(
        stage=Stage.DONE,
        fetched_at=changes.now,
        outcome=outcome,
        reason="" if visit.reason == outcome else visit.reason,
        is_listing=outcome == Outcome.LISTING or visit.is_feed or entry.is_listing,
        tries=0,
        is_refresh=False,
        may_replace=False,
        moved_to="",
        doubted=0,
    )
    if visit.needs_javascript:  # Its validators say nothing about what its scripts would show.
        done = done._replace(etag="", last_modified="")
    elif outcome != Outcome.UNCHANGED or visit.digest:
        done = done._replace(etag=visit.etag, last_modified=visit.last_modified)
    if entry.digest and outcome in (Outcome.CHANGED, Outcome.GONE):
        changes.texts[bytes.fromhex(entry.digest)] = False
    if outcome == Outcome.GONE:
        return done._replace(has_record=False, digest="", size=0)
    if visit.digest and outcome in (*_WRITTEN, Outcome.UNCHANGED):
        changes.texts[visit.digest] = True
        return done._replace(has_record=True, digest=visit.digest.hex(), size=len(visit.text))
    return done


def _has_redirected(entry: Entry) -> bool:
    return entry.stage == Stage.DONE and entry.outcome == Outcome.REDIRECT


def _learn(host: Host, entry: Entry, visit: Visit, new_links: int) -> None:
    """Count a page towards the yield of its lane."""
    lane = host.lane_at(entry.lane)
    if lane.key.purpose == Again.HUB:
        lane.fetched += 1
        lane.gained += bool(new_links)
    if visit.new_text is None or not isinstance(lane.key.purpose, Hint):
        return
    lane.fetched += 1
    if traps.lacks_new_text(entry.url, visit.new_text):
        traps.note_no_new_text(lane, entry.url, is_wanted=visit.is_wanted)
        return
    if visit.outcome in _WRITTEN:
        lane.gained += visit.new_text
    traps.note_new_text(lane)
    if entry.referrer_lane is not None:  # A list of articles is no trap.
        traps.note_new_text(host.lane_at(entry.referrer_lane))
