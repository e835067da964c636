"""When a host may be asked again."""

from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from langfilter.frontier.entries import Host, Kind

NEVER = 1e12
PATIENCE = 600.0
"""A run does not stay alive for a host that must wait longer than this many seconds."""

_MOST_STRIKES = 5
_MOST_STRIKES_IF_PROVEN = 7
_PROVEN_PAGES = 20
_SECOND_CHANCE_AFTER = 3600.0
_LONGEST_WAIT = 7 * 86400.0


@dataclass(frozen=True)
class Politeness:
    delay: float
    most_parallel: int

    def gap(self, host: Host) -> float:
        return max(self.delay, host.crawl_delay)

    def is_busy(self, host: Host) -> bool:
        """With a delay, a host gets one request at a time, so the delay is a true minimum."""
        if self.gap(host) or host.strikes:
            return bool(host.leases)
        if any(entry.kind == Kind.ROBOTS for _, _, entry in host.leases.values()):
            return True
        earned = self.most_parallel if host.is_seed else 1 + host.kept
        return len(host.leases) >= min(self.most_parallel, earned)

    def rest(self, host: Host, now: float, at_least: float = 0) -> None:
        wait = min(_LONGEST_WAIT, max(self.gap(host), at_least))
        host.ready_at = max(host.ready_at, now + wait)

    def back_off(self, host: Host, now: float, strikes: float) -> bool:
        """Wait twice as long after each strike. Return whether the host is given up."""
        host.strikes += strikes
        is_proven = host.kept >= _PROVEN_PAGES
        if host.strikes < (_MOST_STRIKES_IF_PROVEN if is_proven else _MOST_STRIKES):
            self.rest(host, now, self.gap(host) + 2 ** (host.strikes - 1))
            return False
        give_up(host, now, _SECOND_CHANCE_AFTER if host.kept or host.is_seed else NEVER)
        return True


def give_up(host: Host, now: float, seconds: float = NEVER) -> None:
    """Set a host aside for the runs under way. Its addresses stay queued."""
    host.strikes, host.given_up_at, host.given_up_until = 0, now, now + seconds


def retry_after(header: str) -> float:
    """Return the seconds that a Retry-After header asks for.

    >>> retry_after("120"), retry_after("soon")
    (120.0, 0.0)
    """
    try:
        if header.strip().replace(".", "", 1).isdecimal():
            return float(header)
        moment = parsedate_to_datetime(header)
        return (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
    except (ValueError, OverflowError):
        return 0.0
