"""Telling a bad URL from a host in trouble, and what to do about each.

A failure is first held against its URL. After several in a row, the host gets a check: a page
that it served before is asked for again. If that fails too, the host is in trouble. Its URLs are
then cleared, and it is tried at growing intervals with nothing held against them.
"""

from collections import Counter

from langfilter.frontier.entries import Entry, Event, Failure, Hint, Outcome, Stage, UrlKey
from langfilter.frontier.hosts import Again, Hold, Host, LaneKey
from langfilter.frontier.options import FrontierOptions
from langfilter.frontier.queue import Queue
from langfilter.frontier.store.base import Transaction

NEVER = 1e12
GIVEN_UP = "host given up"

_TRIES_IN_A_RUN = 3
_MOST_TRIES = 9
_FAILURES_BEFORE_A_CHECK = 5
_MOST_SETBACKS = 5
# A host that has given this many pages is worth a minute's wait for its rate limit to pass.
_PROVEN = 20
_MOST_SETBACKS_IF_BUSY = 8
_SHORT_PAUSE = 0.5
_LONGEST_PAUSE = 20.0  # With the default timeout of 30 s, that is a try each minute.
_OUTAGE_PATIENCE = 15 * 60.0
_SECOND_CHANCE_AFTER = 3600.0
_ANSWERS_UNDER_WAY = 60.0  # Answers that still arrive so long into an outage do not disprove it.

_TRIED_ONCE_A_RUN = {Failure.FORBIDDEN: Hold.FORBIDDEN, Failure.NOTICE: Hold.NOTICE}
_WILL_NOT_PASS = (Failure.BAD_CERTIFICATE, Failure.PRIVATE_ADDRESS)


class Health:
    def __init__(self, queue: Queue, options: FrontierOptions, started_at: float) -> None:
        self._queue = queue
        self._max_time = options.max_time
        self._started_at = started_at
        self._last_answer_at = 0.0
        self._silent: dict[str, float] = {}
        """The hosts that were answering and have stopped, each with its last failure."""

    def outage(self, now: float) -> str | None:
        if not (silent := self._silent_hosts(now)):
            return None
        who = f"{len(silent):,} hosts have" if len(silent) > 1 else f"{silent[0]} has"
        return f"{who} stopped answering: waiting, and trying again at least once a minute"

    def answered(self, host: Host, now: float) -> None:
        """Note a response of any kind."""
        host.answered_at = self._last_answer_at = now

    def recovered(self, host: Host) -> None:
        """Note a response that shows the host to be well."""
        host.suspects, host.trouble, host.cause, host.setbacks = [], None, "", 0
        host.needs_check = bool(host.repeated)
        self._silent.pop(host.origin, None)

    def passed_check(self, host: Host) -> None:
        host.repeated = 0
        self.recovered(host)

    def of_url(
        self, changes: Transaction, entry: Entry, failure: Failure, cause: str, *, is_last: bool
    ) -> None:
        """Handle a URL's failure. ``is_last`` says that its host has no other work."""
        host = changes.host(entry.origin)
        if host.trouble or failure in _WILL_NOT_PASS:
            self._queue.place(changes, entry)
            self.of_host(changes, host, failure, cause)
            return
        if entry.hint == Hint.GUESS:
            changes.save(entry._replace(stage=Stage.DONE, outcome=Outcome.FAILED, reason=cause))
            return
        has_tries_left = self.charge(changes, entry, failure, cause)
        if failure not in _TRIED_ONCE_A_RUN:
            self._pause(host, changes.now, _SHORT_PAUSE * (1 + (failure == Failure.OVERLOADED)))
        has_too_many = len(host.suspects) >= _FAILURES_BEFORE_A_CHECK
        # With its last URL used up, a silent host would be taken for a finished one.
        may_be_outage = is_last and not has_tries_left and self._is_silence(failure)
        if not has_too_many and not may_be_outage:
            return
        if self.control_of(host):
            host.needs_check = True
        elif has_too_many:
            self.of_host(changes, host, failure, cause)

    def charge(self, changes: Transaction, entry: Entry, failure: Failure, cause: str) -> bool:
        """Hold a failure against a URL. Return whether this run will try it again."""
        hold = _TRIED_ONCE_A_RUN.get(failure)
        step = _TRIES_IN_A_RUN - entry.tries % _TRIES_IN_A_RUN if hold else 1
        entry = entry._replace(tries=entry.tries + step, reason=cause)
        changes.host(entry.origin).suspects.append(entry.key)
        if entry.tries % _TRIES_IN_A_RUN:
            changes.enqueue(entry, LaneKey(Again.RETRY))
            return True
        is_given_up = entry.tries >= _MOST_TRIES
        changes.enqueue(entry, LaneKey(Hold.GIVEN_UP if is_given_up else hold or Hold.FAILED))
        return False

    def of_host(self, changes: Transaction, host: Host, failure: Failure, cause: str) -> None:
        """Back off from a host that is in trouble, or give it up."""
        now = changes.now
        self._clear_suspects(changes, host)
        if not host.trouble or host.trouble_since < self._started_at:
            host.trouble_since, host.setbacks = now, 0
        elif host.leases:
            return  # Requests that failed together count once.
        host.trouble, host.cause = failure, cause
        host.setbacks += 1
        host.needs_check = False
        if failure not in _WILL_NOT_PASS and self._is_worth_waiting_for(host, failure, now):
            self._pause(host, now, min(_LONGEST_PAUSE, 2 ** min(host.setbacks - 1, 5)))
            return
        self._silent.pop(host.origin, None)
        may_return = failure not in _WILL_NOT_PASS and (host.has_records or host.is_seed)
        self._pause(host, now, _SECOND_CHANCE_AFTER if may_return else NEVER)
        if failure not in _WILL_NOT_PASS:
            changes.events.append(Event(f"{host.origin}/", GIVEN_UP, cause))

    def control_of(self, host: Host) -> UrlKey | None:
        """Return the page to ask for in a check: one from before the trouble, if there is any."""
        suspicious = {host.notice, host.repeated} - {0}
        return next((key for key, shown in host.answers if shown not in suspicious), None)

    def paused_until(self, host: Host) -> float:
        return host.paused_until if host.paused_at >= self._started_at else 0.0

    def _pause(self, host: Host, now: float, seconds: float) -> None:
        host.paused_at, host.paused_until = now, now + seconds

    def _is_silence(self, failure: Failure) -> bool:
        """A server that says that it is unavailable is waited for only within a time limit."""
        is_unavailable = failure == Failure.UNAVAILABLE and self._max_time is not None
        return failure == Failure.NO_ANSWER or is_unavailable

    def _is_worth_waiting_for(self, host: Host, failure: Failure, now: float) -> bool:
        was_answering = host.answered_at >= self._started_at
        if was_answering and self._is_silence(failure):
            self._silent[host.origin] = now
            # While other hosts answer, the network is well, and this one may be gone for good.
            is_alone = self._last_answer_at > host.trouble_since + _ANSWERS_UNDER_WAY
            patience = self._max_time if self._max_time and not is_alone else _OUTAGE_PATIENCE
            return now - host.trouble_since < patience
        is_busy = failure in (Failure.OVERLOADED, Failure.UNAVAILABLE) and host.gained >= _PROVEN
        if host.setbacks < (_MOST_SETBACKS_IF_BUSY if is_busy else _MOST_SETBACKS):
            return True
        # In an outage of the network, a host that was never reached is not to blame.
        is_all_silent = self._last_answer_at < host.trouble_since and self._silent_hosts(now)
        return failure == Failure.NO_ANSWER and bool(is_all_silent)

    def _silent_hosts(self, now: float) -> list[str]:
        # Another worker may have seen a host come back.
        self._silent = {host: at for host, at in self._silent.items() if now - at < 120}
        return list(self._silent)

    def _clear_suspects(self, changes: Transaction, host: Host) -> None:
        failures, host.suspects = Counter(host.suspects), []
        for entry in filter(None, changes.read(list(failures))):
            if entry.stage == Stage.QUEUED:
                earlier_runs = max(0, entry.tries - failures[entry.key]) // _TRIES_IN_A_RUN
                self._queue.place(changes, entry._replace(tries=earlier_runs * _TRIES_IN_A_RUN))
