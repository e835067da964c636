"""Which host goes next, with which URL, and the leases that this worker holds.

Hosts are in four tiers. Promising ones go before the rest. New, slow and dead hosts have tiers
and requests of their own, so that they cannot use up those of the hosts that answer promptly.
"""

import random
from collections import deque
from collections.abc import Callable
from enum import IntEnum
from functools import partial
from math import inf

from langfilter import robots
from langfilter.frontier import placeholders
from langfilter.frontier.entries import (
    NO_KEY,
    Entry,
    Event,
    Hint,
    Kind,
    Lease,
    Origin,
    Stage,
    origin_of,
)
from langfilter.frontier.failures import Failures
from langfilter.frontier.hosts import Host
from langfilter.frontier.hosts.queues import Again, Hold, Lane
from langfilter.frontier.hosts.timing import StoredLease
from langfilter.frontier.options import FrontierOptions
from langfilter.frontier.politeness import Politeness
from langfilter.frontier.scope import Scope
from langfilter.frontier.steering.scores import PROMISING, scores_of, unfocused_scores_of
from langfilter.frontier.steering.traps import is_sampled, is_trap, set_aside, try_patterns_again
from langfilter.frontier.store.base import LEASE, Store, T, Transaction, Turn
from langfilter.urls import host_of

DISALLOWED = "disallowed by robots.txt"
ACTION = "names an action, such as edit or login"

_TIER_WIDTH = 1e10  # A priority is a tier's number times this, plus a time or a score.
_GOOD = 0.5  # Hosts with at least this score are treated alike.
_PROMPT = 2.0  # A host that takes longer than this many seconds to answer is slow.
_MOST_LAG = 4.0  # Seconds.
_LATENCIES = 32
_EXPLORE_EVERY = 40  # One lease in so many goes to a host that promises little.
_MOST_SKIPS = 200  # In one call, so that the event loop gets its turn.
# These lanes wait until a host has no request under way, since that may bring better links.
_LAST_LANES = (Hint.GUESS, Again.CONFIRM)
# These wait for its sitemaps and feeds, which may say what has changed.
_AGED = (Again.HUB, Again.AGED, Again.AGED_UNWANTED)


class _Tier(IntEnum):
    PROMISING = 0
    PROMISING_SLOW = 1
    OTHER = 2
    OTHER_SLOW = 3


class Listener:
    """Hears what the frontier finds out by itself, which no single response shows."""

    def event(self, event: Event) -> None:
        pass

    # These come before the frontier's own change, so that a kill loses none. They may repeat.
    def withdrawn(self, entry: Entry, reason: str) -> None:
        """The crawl must keep away from a URL, which may have a text."""

    def notice(self, url: str, fingerprint: int) -> None:
        """An answer of this URL's host has turned out to be a notice."""


class Scheduler:
    def __init__(
        self,
        store: Store,
        options: FrontierOptions,
        scope: Scope,
        politeness: Politeness,
        failures: Failures,
        listener: Listener,
    ) -> None:
        self._store = store
        self._options = options
        self._scope = scope
        self._politeness = politeness
        self._failures = failures
        self._listener = listener
        self._scores_of = scores_of if options.focus else unfocused_scores_of
        self._held: dict[tuple[Origin, str], float] = {}
        """This worker's leases, each with when it began."""
        self._recent_leases: dict[tuple[Origin, str], _Tier] = {}
        self._latencies: deque[float] = deque(maxlen=_LATENCIES)
        self._renewed_at = store.now()
        self._since_exploring = 0

    def transact(self, work: Callable[[Transaction], T]) -> T:
        """Run ``work``, and give each host that it touched its next turn."""

        def work_and_line_up(changes: Transaction) -> tuple[T, Transaction]:
            result = work(changes)
            for host in list(changes.hosts.values()):
                changes.turns[host.origin] = self._turn(changes, host)
            for entry, hold in changes.withdrawn:
                self._listener.withdrawn(entry, ACTION if hold == Hold.ACTION else DISALLOWED)
            for url, fingerprint in changes.notices:
                self._listener.notice(url, fingerprint)
            return result, changes

        result, changes = self._store.transact(work_and_line_up)
        for event in changes.events:
            self._listener.event(event)
        return result

    def wake(self, changes: Transaction, origins: list[Origin]) -> None:
        """Give hosts a fresh start in a new run."""
        changes.load(origins)
        for host in map(changes.host, origins):
            # On one machine, a lease from an earlier run has no holder to wait for.
            self._recover_leases(changes, host, changes.now if self._store.is_shared else inf)
            if not host.timing.leases:
                host.health.take_suspects()
                host.health.drop_check()
            if self._options.refresh is not None:
                try_patterns_again(host)

    def lease(self) -> Lease | None:
        for _ in range(_MOST_SKIPS):
            now = self._store.now()
            if not (first := self._first_host(now)):
                return None
            origin, priority = first
            self._scope.catch_up(host_of(origin))
            if found := self.transact(partial(self._next_of, origin=origin)):
                tier = _Tier(int(priority // _TIER_WIDTH))
                self._held[origin, found.url], self._recent_leases[origin, found.url] = now, tier
                self._since_exploring = 0 if tier >= _Tier.OTHER else self._since_exploring + 1
                return found
        return None

    def admit(self, lease: Lease, ip_address: str) -> bool:
        def work(changes: Transaction) -> bool:
            host = changes.host(lease.origin)
            if origin_of(lease.url) == host.origin:
                host.timing.locate(ip_address)
            if not (stored := host.timing.leases.get(lease.url)):
                return False
            self._politeness.leave(changes, host, lease.url, was_sent=False)
            host.timing.set_turn(True)  # It has waited for its lease already.
            if self._politeness.must_wait(changes, host, lease.url, ip_address):
                put_back(changes, host, self._current(changes, lease))
                return False
            host.timing.set_turn(False)
            self._politeness.enter(changes, host, lease.url, stored._replace(ip_address=ip_address))
            return True

        if not self._options.delay_seconds:
            return True
        stored = self._store.read_host(lease.origin).timing.leases.get(lease.url)
        if (stored and stored.ip_address == ip_address) or self.transact(work):
            return True
        self._forget(lease)
        return False

    def settle(self, lease: Lease, work: Callable[[Transaction, Host, Entry], None]) -> None:
        """End a lease. ``work`` gets its entry as it is now, since links may have changed it."""

        def end_and_work(changes: Transaction) -> None:
            host = changes.host(lease.origin)
            self._politeness.leave(changes, host, lease.url)
            host.timing.note_speed(is_prompt=latency < self._prompt_limit())
            work(changes, host, self._current(changes, lease))

        latency = self._store.now() - self._held.get((lease.origin, lease.url), 0.0)
        self._latencies.append(latency)
        self.transact(end_and_work)
        self._forget(lease)

    def renew_leases(self) -> None:
        now = self._store.now()
        if now - self._renewed_at >= LEASE / 3:
            for (origin, url), began_at in list(self._held.items()):
                if began_at <= self._renewed_at:
                    self.transact(partial(self._renew, origin=origin, url=url))
            self._renewed_at = now

    def _recover_leases(self, changes: Transaction, host: Host, ended_by: float) -> bool:
        """Queue again what a dead worker was fetching."""
        lapsed = {
            url: stored for url, stored in host.timing.leases.items() if stored.ends_at <= ended_by
        }
        for url, stored in lapsed.items():
            if (host.origin, url) in self._held:  # This worker is slow, not dead.
                self._renew(changes, host.origin, url)
                continue
            self._politeness.leave(changes, host, url)
            if (entry := changes.read([stored.key])[0]) and entry.stage == Stage.LEASED:
                put_back(changes, host, entry)
        return bool(lapsed)

    def open_lanes(self, changes: Transaction, host: Host) -> list[Lane]:
        """Return the lanes that this run may fetch from."""
        is_full = self._scope.is_full(changes, host)
        return [
            lane
            for (purpose, _, suspicion), lane in host.queues.lanes.items()
            if lane.queued
            and not isinstance(purpose, Hold)
            and not (is_full and isinstance(purpose, Hint))
            and not (suspicion and not self._options.follow_traps and is_trap(host, lane))
        ]

    def _prompt_limit(self) -> float:
        """When every answer is late, this worker is slow, and more requests would not help."""
        return _PROMPT + 2 * min(_MOST_LAG, min(self._latencies, default=0.0))

    def _first_host(self, now: float) -> tuple[Origin, float] | None:
        limit = self._prompt_limit()
        for key in list(self._recent_leases):
            if now - self._held[key] < limit:
                break
            del self._recent_leases[key]
        tiers, options = list(self._recent_leases.values()), self._options
        prompt = tiers.count(_Tier.PROMISING) + tiers.count(_Tier.OTHER)
        has_prompt_room = prompt < options.concurrency and len(self._held) < options.most_leases
        has_slow_room = len(self._held) < options.most_leases - options.concurrency

        def first_in(tier: _Tier) -> tuple[Origin, float] | None:
            """Look in a tier and in the slow one after it, as far as each has room."""
            low = tier if has_prompt_room else tier + 1
            high = tier + 2 if has_slow_room else tier + 1
            if low >= high:
                return None
            due = self._store.first_due(now, low * _TIER_WIDTH, high * _TIER_WIDTH)
            # Workers that all took the very first host would undo each other's transactions.
            peers = [each for each in due if each[1] // _TIER_WIDTH == due[0][1] // _TIER_WIDTH]
            return random.choice(peers) if peers else None

        if self._since_exploring >= _EXPLORE_EVERY:
            if first := first_in(_Tier.OTHER):
                return first
            self._since_exploring = 0
        if first := first_in(_Tier.PROMISING):
            return first
        # The others also wait while a promising host that answers promptly keeps its delay.
        if min(tiers, default=_Tier.OTHER) < _Tier.OTHER or self._store.is_any_waiting(
            now + LEASE, _Tier.PROMISING_SLOW * _TIER_WIDTH
        ):
            return None
        return first_in(_Tier.OTHER)

    def _available_lanes(self, changes: Transaction, host: Host) -> list[Lane]:
        lanes = self.open_lanes(changes, host)
        sampled = [x for x in lanes if not self._options.follow_traps and is_sampled(host, x)]
        lanes = [lane for lane in lanes if lane not in sampled] if sampled else lanes
        if not host.timing.leases:
            return lanes or sampled
        waiting: tuple[Hint | Again, ...] = _LAST_LANES
        if any(stored.is_listing for stored in host.timing.leases.values()):
            waiting += _AGED
        return [lane for lane in lanes if lane.key.purpose not in waiting]

    def _turn(self, changes: Transaction, host: Host) -> Turn | None:
        lanes = self._available_lanes(changes, host)
        if not (lanes or host.timing.leases or host.health.needs_check):
            return None
        due = max(host.timing.ready_at, self._failures.paused_until(host))
        score = max([PROMISING if host.health.needs_check else 0.0, *self._scores_of(host, lanes)])
        if host.timing.requests or (host.timing.leases and not lanes):
            under_way = max(stored.score for stored in host.timing.leases.values())
            is_busy = self._politeness.is_busy(host) or self._needs_probe(host) or due > changes.now
            if is_busy or not lanes or score < PROMISING <= under_way:
                due = min(stored.ends_at for stored in host.timing.leases.values())
                score = max(score, under_way)
        if score >= PROMISING:
            tier = _Tier.PROMISING if host.timing.is_prompt else _Tier.PROMISING_SLOW
            # Good hosts take turns. One with a lower score waits some seconds more for its turn.
            place = host.timing.served_at + 1 / min(score, _GOOD)
        else:
            tier = _Tier.OTHER if host.timing.is_prompt else _Tier.OTHER_SLOW
            place = 1 - score
        return Turn(due if due > changes.now else 0.0, tier * _TIER_WIDTH + place)

    def _next_of(self, changes: Transaction, origin: Origin) -> Lease | None:
        host = changes.host(origin)
        if self._recover_leases(changes, host, changes.now):
            return None
        turn = self._turn(changes, host)
        if turn is None or turn.due:
            return None
        if host.health.needs_check:
            return self._check(changes, host)

        lanes = self._available_lanes(changes, host)
        scores = self._scores_of(host, lanes)
        score = max(scores)
        entries = self._store.first_entries(host, lanes[scores.index(score)], 1)
        if not entries:
            changes.lacks_urls = True
            return None
        [entry] = entries
        if hold := self._scope.hold_for(entry):
            changes.hold(entry, hold)
            return None
        if not self._options.follow_traps and set_aside(changes, host, entry):
            return None
        if self._scope.needs_robots(host, changes.now):
            url, hops = host.timing.robots_redirect or (f"{origin}/robots.txt", 0)
            return self._begin(changes, host, Entry(url, kind=Kind.ROBOTS, hops=hops), score)
        if not self._scope.allows(host, entry.url):
            if entry.hint == Hint.GUESS:
                changes.save(changes.dequeue(entry))
                return None
            changes.hold(entry, Hold.DISALLOWED)
            changes.events.append(Event(entry.url, DISALLOWED))
            return None
        if self._scope.needs_reservations(host) and self._is_worth_asking(host):
            url, hops = host.timing.robots_redirect or (origin + robots.TDMREP, 0)
            if self._scope.allows(host, origin + robots.TDMREP) and not self._scope.excludes(url):
                return self._begin(changes, host, Entry(url, kind=Kind.TDMREP, hops=hops), score)
            host.timing.note_reservations(changes.now)
        is_first_home = entry.is_home and not host.answers.controls
        if self._needs_probe(host) and entry.kind == Kind.PAGE and not is_first_home:
            if self._scope.allows(host, url := placeholders.made_up_url(host)):
                return self._begin(changes, host, Entry(url, kind=Kind.PROBE), score)
            host.answers.note_probe(None)
        return self._begin(changes, host, entry, score)

    def _is_worth_asking(self, host: Host) -> bool:
        """Most discovered hosts never show the language, so they get only robots.txt till then."""
        is_chosen = host.queues.is_seed or not self._options.discover
        may_have_pages = is_chosen and self._scope.covers(host.name)
        return may_have_pages or host.answers.has_texts or host.answers.is_worth_a_probe

    def _needs_probe(self, host: Host) -> bool:
        return host.is_due_for_a_probe and self._is_worth_asking(host)

    def _check(self, changes: Transaction, host: Host) -> Lease | None:
        key = host.answers.control()
        if not (key and (control := changes.read([key])[0])):
            host.health.drop_check()
            return None
        probe = control._replace(kind=Kind.PROBE, is_refresh=True, referrer="")
        return self._begin(changes, host, probe, PROMISING)

    def _begin(self, changes: Transaction, host: Host, entry: Entry, score: float) -> Lease | None:
        # A redirected robots.txt counts against the host that it goes to.
        target = changes.host(entry.origin)
        if target.timing.ready_at > changes.now:
            host.timing.wait_until(target.timing.ready_at)
            return None
        if self._politeness.must_wait(changes, host, entry.url, target.timing.ip_address):
            return None
        key = NO_KEY
        if entry.kind in (Kind.PAGE, Kind.SITEMAP):
            if entry.kind == Kind.PAGE and not (entry.fetched_at or entry.was_sent):
                host.queues.count_page()
            key = entry.key
            entry = changes.dequeue(entry)._replace(stage=Stage.LEASED, was_sent=True)
            changes.save(entry)
        host.timing.note_request(changes.now)
        stored = StoredLease(
            changes.now + LEASE, key, target.timing.ip_address, score, entry.is_listing
        )
        self._politeness.enter(changes, host, entry.url, stored)
        has_rules = entry.key and host.timing.robots_expire_at
        opt_out = self._scope.rules(host).opt_out(entry.url) if has_rules else ""
        return Lease(host.origin, entry, opt_out)

    def _renew(self, changes: Transaction, origin: Origin, url: str) -> None:
        host = changes.host(origin)
        if stored := host.timing.leases.get(url):
            self._politeness.enter(changes, host, url, stored._replace(ends_at=changes.now + LEASE))

    def _current(self, changes: Transaction, lease: Lease) -> Entry:
        if lease.is_for_rules or lease.kind == Kind.PROBE:
            return lease.entry
        # If the lease has lapsed, the URL is back in a lane.
        return changes.dequeue(changes.read([lease.entry.key])[0] or lease.entry)

    def _forget(self, lease: Lease) -> None:
        self._held.pop((lease.origin, lease.url), None)
        self._recent_leases.pop((lease.origin, lease.url), None)


def put_back(changes: Transaction, host: Host, entry: Entry) -> None:
    """Return a URL to the front of its lane."""
    if entry.kind in (Kind.PAGE, Kind.SITEMAP):
        changes.enqueue(entry, host.queues.lane_at(entry.lane).key, order=0)
