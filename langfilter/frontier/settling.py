"""Taking in what became of a fetch. Each method is one transaction's work."""

from langfilter.frontier import notices, robots, traps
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
from langfilter.frontier.failures import Failures
from langfilter.frontier.hosts import Again, Hold, Host, LaneKey
from langfilter.frontier.politeness import PATIENCE, Politeness, retry_after
from langfilter.frontier.queueing import MOST_HOPS, Queueing
from langfilter.frontier.review import AFTER_THE_PROBE, BEING_STORED, TO_BE_CONFIRMED
from langfilter.frontier.store import Transaction

LONG_WAIT = "host asks for a long wait"

_WAIT_FOR_OTHER_WORKER = 1.0
_WRITTEN = (Outcome.KEPT, Outcome.CHANGED)
_NOT_HOW_THE_HOST_IS = (Outcome.MISSING, Outcome.SKIPPED)


class Settler:
    def __init__(self, queueing: Queueing, politeness: Politeness, failures: Failures) -> None:
        self._queueing = queueing
        self._politeness = politeness
        self._failures = failures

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
        self._failures.answered(host, changes.now)
        self._failures.recovered(host)
        changes.save(_done(changes, entry, visit)._replace(moved_to=moved_to))
        new_links = self._queueing.add(changes, links)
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
            notices.witness(changes, self._failures, done, visit, visit.fingerprint, new_links)

    def redirected(self, changes: Transaction, host: Host, entry: Entry, target: str) -> None:
        # A site may send every URL to its notice.
        shown = notices.fingerprint("", target.partition("?")[0])
        if entry.kind == Kind.PROBE:
            self._probed(changes, host, entry, shown if entry.key else 0)
            return
        if shown == host.notice:
            self.failed(changes, host, entry, Failure.NOTICE, notices.NOTICE)
            return
        self._failures.answered(host, changes.now)
        self._failures.recovered(host)
        visit = Visit(Outcome.REDIRECT, "redirect")
        done = _done(changes, entry, visit)._replace(moved_to=target)
        if entry.hops >= MOST_HOPS:
            changes.enqueue(done._replace(reason="too many redirects"), LaneKey(Hold.GIVEN_UP))
            return
        if target and key_of(target) == entry.key:
            # The server insists on a cookie, or on a spelling that counts as the same URL.
            self._queueing.place(changes, entry._replace(url=target, hops=entry.hops + 1))
            return
        changes.save(done)
        for moved in self._queueing.moved(entry, target, entry.hint) if target else []:
            self._queueing.add(changes, [moved])
            [known] = changes.read([moved.key])
            if known and _has_redirected(known) and known.hops < entry.hops:
                # It leads back to an earlier step, which may have been waiting for a cookie.
                self._queueing.place(changes, known._replace(hops=moved.hops))
        if entry.kind == Kind.PAGE and not entry.hops:
            notices.witness(changes, self._failures, done, visit, shown, new_links=0)

    def robots_stored(
        self, changes: Transaction, host: Host, text: str, delay: float, sitemaps: list[Entry]
    ) -> None:
        changes.robots[host.origin] = text
        host.robots_expire_at, host.robots_redirect = changes.now + robots.MAX_AGE, None
        host.crawl_delay = delay
        self._failures.answered(host, changes.now)
        if host.cause.startswith("robots.txt"):
            self._failures.recovered(host)
        self._wait(changes, host, "Crawl-delay", delay)
        self._queueing.add(changes, sitemaps)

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
            self._failures.of_host(changes, host, failure, f"robots.txt: {cause}")
        elif failure == Failure.NOT_RENDERED:  # The host did its part.
            changes.enqueue(entry._replace(reason=cause), LaneKey(Hold.NEEDS_JAVASCRIPT))
        elif entry.kind != Kind.PROBE:
            self._failures.of_url(changes, entry, failure, cause, is_last=is_last)
        elif entry.key:
            self._failures.of_host(changes, host, failure, cause)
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
            notices.declare(changes, self._failures, host, shown)
            self._failures.of_host(changes, host, Failure.NOTICE, notices.NOTICE)
        else:
            self._failures.answered(host, changes.now)
            notices.clear(changes, host)
            self._failures.passed_check(host)

    def _postponed(
        self, changes: Transaction, host: Host, entry: Entry, visit: Visit, links: list[Entry]
    ) -> None:
        if visit.reason == BEING_STORED:
            self._politeness.rest(host, changes.now, _WAIT_FOR_OTHER_WORKER)
            self._queueing.place(changes, entry)
        elif visit.reason == AFTER_THE_PROBE:
            host.is_worth_a_probe = True
            changes.enqueue(entry, host.lane_at(entry.lane).key, order=0)
        elif visit.reason == TO_BE_CONFIRMED:
            changes.enqueue(entry._replace(doubted=visit.fingerprint), LaneKey(Again.CONFIRM))
            new_links = self._queueing.add(changes, links)
            doubted = changes.entries[entry.key]
            notices.witness(changes, self._failures, doubted, visit, visit.fingerprint, new_links)
        else:
            host.notice = visit.fingerprint
            self.failed(changes, host, entry, Failure.NOTICE, notices.NOTICE)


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
    if traps.is_barren(entry.url, visit.new_text):
        traps.note_barren(lane, entry.url, is_wanted=visit.is_wanted)
        return
    if visit.outcome in _WRITTEN:
        lane.gained += visit.new_text
    traps.note_new_text(lane)
    if entry.referrer_lane is not None:  # A list of articles is no trap.
        traps.note_new_text(host.lane_at(entry.referrer_lane))
