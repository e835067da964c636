"""When a host may be asked again.

A host has its own time to wait for. It also shares a rate limit with its twins (``www.`` or not,
http or https), and another with the hosts at its IP address.
"""

from typing import NamedTuple

from langfilter.caches import LruCache
from langfilter.frontier.hosts import Host
from langfilter.frontier.hosts.health import Condition
from langfilter.frontier.hosts.timing import StoredLease
from langfilter.frontier.options import FrontierOptions
from langfilter.frontier.store.base import Transaction
from langfilter.urls import host_of, without_www

PATIENCE = 600.0
"""A run does not stay alive for a host that must wait longer than this many seconds."""

_LONGEST_WAIT = 7 * 86400.0  # Seconds.
# Requests to one IP address: at the same time, and within one delay.
_AT_ONCE_TO_AN_ADDRESS = 4
_IN_A_DELAY_TO_AN_ADDRESS = 5
_MOST_LINES = 10_000


class _Allowance(NamedTuple):
    """A request counts from its start until one gap after its end."""

    rate_limit: str
    gap: float
    most_at_once: int
    most_counted: int


class Politeness:
    def __init__(self, options: FrontierOptions) -> None:
        self._options = options
        self._line_ends: LruCache[str, float] = LruCache(_MOST_LINES)

    def gap(self, host: Host) -> float:
        return min(_LONGEST_WAIT, max(self._options.delay_seconds, host.timing.crawl_delay))

    def is_busy(self, host: Host) -> bool:
        """With a delay, a host gets one request at a time, so the delay is a true minimum."""
        if not (requests := host.timing.requests):
            return False
        if self.gap(host) or host.health.suspects or host.health.condition is not Condition.WELL:
            return True
        if not all(stored.key for stored in requests):
            return True  # What follows depends on robots.txt, or on a probe.
        most = self._options.host_concurrency
        return len(requests) >= (most if host.queues.is_seed else min(most, 1 + host.queues.gained))

    def rest(self, host: Host, now: float, at_least: float = 0) -> None:
        host.timing.wait_until(now + max(self.gap(host), min(_LONGEST_WAIT, at_least)))

    def must_wait(self, changes: Transaction, host: Host, url: str, ip_address: str) -> bool:
        """Whether a rate limit is used up. If so, the host gets a place in the line for it.

        The line spreads out the hosts that wait, so they take turns and do not all wake at once.
        """
        now = changes.now
        for limit in self._limits(host, url, ip_address):
            opens_at = self._opens_at(changes, limit)
            line_end = self._line_ends.get(limit.rate_limit) or 0
            spacing = limit.gap / limit.most_counted
            # If each went to the end of the line, all names on a server would get their rules
            # before any gave a page.
            keeps_place = host.timing.is_preparing
            if opens_at <= now and (keeps_place or host.timing.has_turn or line_end <= now):
                continue
            if keeps_place or (host.timing.has_turn and opens_at < now + spacing):
                host.timing.wait_until(opens_at)
                return True
            host.timing.wait_until(max(opens_at, line_end))
            host.timing.set_turn(True)
            self._line_ends[limit.rate_limit] = host.timing.ready_at + spacing
            return True
        return False

    def enter(self, changes: Transaction, host: Host, url: str, stored: StoredLease) -> None:
        """Count a request as under way, or as still under way."""
        host.timing.hold_lease(url, stored)
        for limit in [] if stored.is_answered else self._limits(host, url, stored.ip_address):
            changes.rate_limit(limit.rate_limit).under_way[url] = stored.ends_at + limit.gap

    def note_answered(self, changes: Transaction, host: Host, url: str) -> None:
        if stored := host.timing.leases.get(url):
            self.leave(changes, host, url)
            host.timing.hold_lease(url, stored._replace(is_answered=True))

    def leave(self, changes: Transaction, host: Host, url: str, *, was_sent: bool = True) -> None:
        stored = host.timing.end_lease(url)
        if stored and stored.is_answered:
            return
        for limit in self._limits(host, url, stored.ip_address if stored else ""):
            rate_limit = changes.rate_limit(limit.rate_limit)
            rate_limit.under_way.pop(url, None)
            if was_sent:
                rate_limit.resting.append(changes.now + limit.gap)
        if was_sent:
            host.timing.note_sent(is_preparing=bool(stored and not stored.key))
            self.rest(host, changes.now)

    def take_turn(self, changes: Transaction, host: Host, url: str) -> float:
        """Count a request that has no lease, or return how long it must wait."""
        limits, now = self._limits(host, url, host.timing.ip_address), changes.now
        ready_at = host.timing.ready_at
        for limit in limits:
            resting = sorted(
                end for end in changes.rate_limit(limit.rate_limit).resting if end > now
            )
            changes.rate_limit(limit.rate_limit).resting = resting
            if len(resting) >= limit.most_at_once:
                ready_at = max(ready_at, resting[-limit.most_at_once])
        if ready_at > now:
            return ready_at - now
        for limit in limits:
            changes.rate_limit(limit.rate_limit).resting.append(now + limit.gap)
        self.rest(host, now)
        return 0.0

    def _limits(self, host: Host, url: str, ip_address: str) -> list[_Allowance]:
        limits = []
        if gap := self.gap(host):
            limits.append(_Allowance(f"name {without_www(host_of(url))}", gap, 1, 1))
        if ip_address and (delay := self._options.delay_seconds):
            most = _AT_ONCE_TO_AN_ADDRESS, _IN_A_DELAY_TO_AN_ADDRESS
            limits.append(_Allowance(f"address {ip_address}", delay, *most))
        return limits

    def _opens_at(self, changes: Transaction, limit: _Allowance) -> float:
        """Return when a rate limit lets one more request through, or when to ask again."""
        rate_limit, now = changes.rate_limit(limit.rate_limit), changes.now
        rate_limit.under_way = {
            each: end for each, end in rate_limit.under_way.items() if end > now
        }
        rate_limit.resting = sorted(end for end in rate_limit.resting if end > now)
        others = len(rate_limit.under_way)
        if others >= limit.most_at_once:
            return now + limit.gap / limit.most_counted
        room = limit.most_counted - others
        return rate_limit.resting[-room] if len(rate_limit.resting) >= room else now
