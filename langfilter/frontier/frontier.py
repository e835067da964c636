"""Handing out addresses politely and in the best order, and taking back what became of them.

Each step is one transaction. An address that is being fetched is leased, and returns to the
queue if its lease ends, so a kill at any moment loses nothing.
"""

from collections.abc import Callable, Collection
from functools import lru_cache
from typing import NamedTuple

from langfilter.crawl.options import CrawlOptions
from langfilter.crawl.seeds import is_within, site_of
from langfilter.frontier import robots
from langfilter.frontier.entries import Claim, Entry, Hint, Host, Kind
from langfilter.frontier.politeness import NEVER, PATIENCE, Politeness, give_up
from langfilter.frontier.queueing import Queueing
from langfilter.frontier.steering import PROMISING, worth
from langfilter.frontier.store import Place, Store, T, Transaction
from langfilter.urls import host_of

LEASE = 30.0

_TRIES_IN_A_RUN = 3
_MOST_TRIES = 9
_MOST_SKIPS = 200  # In one call, so that the event loop gets its turn.


class Gain(NamedTuple):
    """A text that is now safely in some worker's corpus."""

    digest: bytes
    is_new: bool
    shape: int | None = None
    """``None`` if the page should draw no more requests to its lane."""


class _Disallowed(NamedTuple):
    url: str


class Frontier:
    def __init__(
        self,
        store: Store,
        options: CrawlOptions,
        *,
        delay: float,
        most_parallel: int = 8,
        obey_robots: bool = True,
        on_disallowed: Callable[[str], None] = lambda url: None,
    ) -> None:
        self.store = store
        self._discover = options.discover
        self._obey_robots = obey_robots
        self._on_disallowed = on_disallowed
        self._started_at = store.now()
        self._queueing = Queueing(store, options.focus, options.max_depth, self._started_at)
        self._politeness = Politeness(delay, most_parallel)
        self._sites = store.read_sites()
        self._held: dict[Claim, float] = {}
        self._rules = lru_cache(maxsize=2000)(
            lambda origin, _expiry: robots.Rules(store.read_robots(origin))
        )
        store.wake_hosts()

    def covers(self, host: str) -> bool:
        return self._discover or is_within(host, self._sites)

    def add(self, entries: Collection[Entry]) -> None:
        self._transact(lambda changes: self._add(changes, entries))

    def claim(self) -> Claim | None:
        """Lease the best address that may be fetched now."""
        for _ in range(_MOST_SKIPS):
            now = self.store.now()
            best = self.store.best_host(now)
            if best is None or (
                best[1] < PROMISING and self.store.is_any_waiting(now + LEASE, PROMISING)
            ):
                return None
            found = self._claim_from(best[0])
            if isinstance(found, Claim):
                self._held[found] = now
                return found
            if found:
                self._on_disallowed(found.url)
        return None

    def seconds_to_wait(self) -> float | None:
        """Return how soon there may be work, or ``None`` if this run can end."""
        due = self.store.next_due()
        wait = None if due is None else max(0.0, due - self.store.now())
        return wait if wait is not None and wait <= PATIENCE + self._politeness.delay else None

    def renew_leases(self) -> None:
        now = self.store.now()
        for claim, since in list(self._held.items()):
            if now - since > LEASE / 3:
                self._renew(claim)
                self._held[claim] = now

    def finish(self, claim: Claim, links: Collection[Entry] = (), gain: Gain | None = None) -> None:
        """Mark an address as done, and queue what it led to."""

        def work(changes: Transaction, host: Host) -> None:
            host.strikes = 0
            if gain:
                changes.texts.append(gain.digest)
                if gain.shape is not None:
                    host.lanes[claim.lane].kept += worth(host, gain.shape)
            self._add(changes, links)

        self._settle(claim, work)

    def fail(self, claim: Claim, strikes: float, retry_after: float = 0) -> bool:
        """Back off from a host and try the address later. Return whether the host is given up."""
        entry = claim.entry._replace(tries=claim.entry.tries + 1)

        def work(changes: Transaction, host: Host) -> bool:
            self._politeness.rest(host, changes.now, retry_after)
            if entry.kind != Kind.ROBOTS and entry.hint != Hint.GUESS and entry.tries < _MOST_TRIES:
                is_last = entry.tries % _TRIES_IN_A_RUN == 0
                self._queueing.put_back(changes, entry, for_next_run=is_last)
            return self._politeness.back_off(host, changes.now, strikes)

        return self._settle(claim, work)

    def release(self, claim: Claim, *, wait: float = 0, set_host_aside: bool = False) -> None:
        """Return an address to the queue with nothing held against it."""

        def work(changes: Transaction, host: Host) -> None:
            self._politeness.rest(host, changes.now, wait)
            if claim.entry.kind != Kind.ROBOTS:
                self._queueing.put_back(changes, claim.entry)
            if set_host_aside:
                give_up(host, changes.now)

        self._settle(claim, work)

    def repeat(self, claim: Claim, entry: Entry) -> None:
        """Follow a redirect to another spelling of the same address."""
        self._settle(claim, lambda changes, _: self._queueing.put_back(changes, entry))

    def redirect_robots(self, claim: Claim, url: str) -> None:
        def work(_: Transaction, host: Host) -> None:
            host.robots_redirects[claim.lane] = url, claim.entry.hops + 1

        self._settle(claim, work)

    def store_robots(self, claim: Claim, text: str, delay: float, sitemaps: list[Entry]) -> None:
        def work(changes: Transaction, host: Host) -> None:
            changes.robots[f"{claim.lane}://{host.name}"] = text
            host.robots_expire_at[claim.lane] = changes.now + robots.MAX_AGE
            host.strikes, host.crawl_delay = 0, delay
            self._politeness.rest(host, changes.now)
            self._add(changes, sitemaps)

        self._settle(claim, work)

    def _add(self, changes: Transaction, entries: Collection[Entry]) -> None:
        for entry in entries:
            if entry.hint == Hint.SEED:
                host = changes.host(host_of(entry.url))
                host.is_seed = True
                changes.sites.add(site_of(host.name))
        self._sites |= changes.sites
        self._queueing.add(changes, [each for each in entries if self.covers(host_of(each.url))])

    def _claim_from(self, name: str) -> Claim | _Disallowed | None:
        if not self.covers(name):
            self._sites = self.store.read_sites()  # Another worker may have followed a seed.
        return self._transact(lambda changes: self._next_of(changes, changes.host(name)))

    def _next_of(self, changes: Transaction, host: Host) -> Claim | _Disallowed | None:
        if self._recover_leases(changes, host):
            return None
        if not self.covers(host.name):
            give_up(host, changes.now)
        scores = self._queueing.scores(host)
        place = self._place(host, scores, changes.now)
        if place is None or place.due:
            return None

        lane = max((name for name in scores if host.lanes[name].queued), key=scores.__getitem__)
        entry = changes.head(host, lane)
        scheme = entry.url.partition(":")[0]
        expiry = host.robots_expire_at.get(scheme, 0)
        if self._obey_robots and expiry <= changes.now:
            return self._lease_robots(changes, host, scheme)
        changes.pop(host, lane)
        if self._queueing.is_too_deep(entry.depth):
            self._queueing.push(changes, entry)
            return None
        if not self._queueing.take(changes, entry):
            return None
        if self._obey_robots and not self._rules(f"{scheme}://{host.name}", expiry).allows(
            entry.url
        ):
            return None if entry.hint == Hint.GUESS else _Disallowed(entry.url)
        host.lanes[lane].fetched += 1
        return self._lease(changes, Claim(host.name, lane, entry))

    def _lease_robots(self, changes: Transaction, host: Host, scheme: str) -> Claim | None:
        url, hops = host.robots_redirects.get(scheme, (f"{scheme}://{host.name}/robots.txt", 0))
        # A redirect counts against the host that it goes to, so it waits for that host's turn.
        target = changes.host(host_of(url))
        if target.ready_at > changes.now:
            host.ready_at = target.ready_at
            return None
        host.robots_redirects.pop(scheme, None)
        return self._lease(changes, Claim(host.name, scheme, Entry(url, Kind.ROBOTS, hops=hops)))

    def _lease(self, changes: Transaction, claim: Claim) -> Claim:
        changes.host(claim.host).leases[claim.entry.url] = changes.now + LEASE, *claim[1:]
        self._politeness.rest(changes.host(host_of(claim.entry.url)), changes.now)
        return claim

    def _renew(self, claim: Claim) -> None:
        def work(changes: Transaction) -> None:
            if claim.entry.url in changes.host(claim.host).leases:
                self._lease(changes, claim)

        self._transact(work)

    def _recover_leases(self, changes: Transaction, host: Host) -> bool:
        """Queue again what a dead worker was fetching."""
        recovered = False
        for url, (ends_at, lane, entry) in list(host.leases.items()):
            if self._lease_end(ends_at) > changes.now:
                continue
            if (claim := Claim(host.name, lane, entry)) in self._held:
                self._lease(changes, claim)  # This worker is slow, not dead.
                continue
            del host.leases[url]
            self._politeness.rest(host, changes.now)
            if entry.kind != Kind.ROBOTS:
                self._queueing.put_back(changes, entry)
            recovered = True
        return recovered

    def _lease_end(self, ends_at: float) -> float:
        """On one machine, a lease from before this run has no holder to wait for."""
        is_orphan = not self.store.is_shared and ends_at < self._started_at + LEASE
        return 0.0 if is_orphan else ends_at

    def _settle(self, claim: Claim, work: Callable[[Transaction, Host], T]) -> T:
        def settle(changes: Transaction) -> T:
            host = changes.host(claim.host)
            host.leases.pop(claim.entry.url, None)
            self._politeness.rest(changes.host(host_of(claim.entry.url)), changes.now)
            return work(changes, host)

        result = self._transact(settle)
        self._held.pop(claim, None)
        return result

    def _transact(self, work: Callable[[Transaction], T]) -> T:
        def work_and_place(changes: Transaction) -> T:
            result = work(changes)
            for name, host in changes.hosts.items():
                changes.places[name] = self._place(host, self._queueing.scores(host), changes.now)
            return result

        return self.store.transact(work_and_place)

    def _place(self, host: Host, scores: dict[str, float], now: float) -> Place | None:
        waiting = [score for name, score in scores.items() if host.lanes[name].queued]
        under_way = [scores.get(lane, 0.0) for _, lane, _ in host.leases.values()]
        if not (waiting or under_way):
            return Place(NEVER, 0.0) if any(x.queued for x in host.lanes.values()) else None
        due = host.ready_at
        if host.given_up_at >= self._started_at:
            due = max(due, host.given_up_until)
        if host.leases and (not waiting or self._politeness.is_busy(host) or due > now):
            due = min(self._lease_end(ends_at) for ends_at, _, _ in host.leases.values())
        return Place(due if due > now else 0.0, max(waiting or under_way))
