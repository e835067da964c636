"""Telling a bad URL from a host in trouble, and what to do about each.

A failure is first held against its URL. After several in a row, the host gets a check: a page
that it served before is asked for again. If that fails too, the host is in trouble. Its URLs are
then cleared, and it is tried at growing intervals with nothing held against them.
"""

from langfilter.frontier.entries import Entry, Event, Failure, Hint, Outcome, Stage
from langfilter.frontier.hosts import Host
from langfilter.frontier.hosts.queues import Again, Hold, LaneKey
from langfilter.frontier.options import FrontierOptions
from langfilter.frontier.queue import Queue
from langfilter.frontier.store.base import Transaction

GIVEN_UP = "host given up"
PERMANENT_FAILURES = (Failure.BAD_CERTIFICATE, Failure.PRIVATE_ADDRESS, Failure.PROXY_REFUSED)

_TRIES_IN_A_RUN = 3
_MOST_FAILED_RUNS = 3
_FAILURES_BEFORE_A_CHECK = 5
_MOST_HOST_FAILURES = 5
# A busy host that has given this many pages is worth a minute's wait for its rate limit to pass.
_PAGES_OF_A_GOOD_HOST = 20
_MOST_HOST_FAILURES_IF_BUSY = 8

# In seconds.
_PAUSE_AFTER_A_FAILURE = 0.5
_PAUSE_AFTER_429 = 1.0
_LONGEST_PAUSE = 20.0  # With the default timeout of 30 s, that is a try each minute.
_OUTAGE_PATIENCE = 15 * 60.0
_SECOND_CHANCE_AFTER = 3600.0
_NEVER = 1e12
_ANSWERS_UNDER_WAY = 60.0  # Answers that still arrive so long into an outage do not disprove it.
_SILENCE_REMEMBERED = 120.0  # Another worker may have seen the host come back.

_TRIED_ONCE_A_RUN = {Failure.FORBIDDEN: Hold.FORBIDDEN, Failure.NOTICE: Hold.NOTICE}


class Failures:
    def __init__(self, queue: Queue, options: FrontierOptions, started_at: float) -> None:
        self._queue = queue
        self._max_time = options.max_time
        self._started_at = started_at
        self._last_answer_at = 0.0
        self._silent: dict[str, float] = {}
        """The hosts that were answering and have stopped, each with its last failure."""

    def outage(self, now: float) -> str | None:
        silent = self._silent_hosts(now)
        if not silent:
            return None
        who = f"{len(silent):,} hosts have" if len(silent) > 1 else f"{silent[0]} has"
        return f"{who} stopped answering: waiting, and trying again at least once a minute"

    def answered(self, host: Host, now: float, *, is_well: bool = True) -> None:
        self._last_answer_at = now
        host.timing.note_answer(now)
        if is_well:
            host.health.recover()
            self._silent.pop(host.origin, None)

    def of_url(
        self, changes: Transaction, entry: Entry, failure: Failure, cause: str, *, is_last: bool
    ) -> None:
        """Handle a URL's failure. ``is_last`` says that its host has no other work."""
        host = changes.host(entry.origin)
        if host.health.is_in_trouble or failure in PERMANENT_FAILURES:
            self._queue.place(changes, entry)
            self.of_host(changes, host, failure, cause)
            return
        if entry.hint == Hint.GUESS:
            changes.save(entry._replace(stage=Stage.DONE, outcome=Outcome.FAILED, reason=cause))
            return
        has_tries_left = hold_against(changes, entry, failure, cause)
        host.health.suspect(entry.key)
        if failure not in _TRIED_ONCE_A_RUN:
            is_429 = failure == Failure.OVERLOADED
            host.health.pause(changes.now, _PAUSE_AFTER_429 if is_429 else _PAUSE_AFTER_A_FAILURE)
        has_too_many = len(host.health.suspects) >= _FAILURES_BEFORE_A_CHECK
        # With its last URL used up, a silent host would be taken for a finished one.
        may_be_outage = is_last and not has_tries_left and self._is_silence(failure)
        if (has_too_many or may_be_outage) and host.answers.control():
            host.health.ask_for_check()
        elif has_too_many:
            self.of_host(changes, host, failure, cause)

    def of_host(
        self,
        changes: Transaction,
        host: Host,
        failure: Failure,
        cause: str,
        *,
        is_robots: bool = False,
    ) -> None:
        """Back off from a host that is in trouble, or give it up."""
        now, health = changes.now, host.health
        self._clear_suspects(changes, host)
        if not health.is_in_trouble or health.failing_since < self._started_at:
            health.begin_trouble(now)
        elif host.timing.leases:
            return  # Requests that failed together count once.
        health.back_off(failure, cause, is_robots=is_robots)
        is_temporary = failure not in PERMANENT_FAILURES
        if is_temporary and self._is_worth_waiting_for(host, failure, now):
            health.pause(now, min(_LONGEST_PAUSE, 2 ** (health.failure_count - 1)))
            return
        self._silent.pop(host.origin, None)
        health.give_up()
        health.pause(now, _SECOND_CHANCE_AFTER if is_temporary and host.is_valued else _NEVER)
        if is_temporary:
            changes.events.append(Event(f"{host.origin}/", GIVEN_UP, cause))

    def paused_until(self, host: Host) -> float:
        return host.health.paused_until if host.health.paused_at >= self._started_at else 0.0

    def _is_silence(self, failure: Failure) -> bool:
        """A server that says that it is unavailable is waited for only within a time limit."""
        is_unavailable = failure == Failure.UNAVAILABLE and self._max_time is not None
        return failure == Failure.NO_ANSWER or is_unavailable

    def _is_worth_waiting_for(self, host: Host, failure: Failure, now: float) -> bool:
        since = host.health.failing_since
        was_answering = host.timing.answered_at >= self._started_at
        if was_answering and self._is_silence(failure):
            self._silent[host.origin] = now
            # While other hosts answer, the network is well, and this one may be gone for good.
            is_alone = self._last_answer_at > since + _ANSWERS_UNDER_WAY
            patience = self._max_time if self._max_time and not is_alone else _OUTAGE_PATIENCE
            return now - since < patience
        is_busy = failure in (Failure.OVERLOADED, Failure.UNAVAILABLE)
        is_good = host.queues.gained >= _PAGES_OF_A_GOOD_HOST
        most = _MOST_HOST_FAILURES_IF_BUSY if is_busy and is_good else _MOST_HOST_FAILURES
        if host.health.failure_count < most:
            return True
        # In an outage of the network, a host that was never reached is not to blame.
        is_all_silent = self._last_answer_at < since and self._silent_hosts(now)
        return failure == Failure.NO_ANSWER and bool(is_all_silent)

    def _silent_hosts(self, now: float) -> list[str]:
        self._silent = {x: at for x, at in self._silent.items() if now - at < _SILENCE_REMEMBERED}
        return list(self._silent)

    def _clear_suspects(self, changes: Transaction, host: Host) -> None:
        for entry in filter(None, changes.read([*dict.fromkeys(host.health.take_suspects())])):
            if entry.stage == Stage.QUEUED:
                # With no try counted, it has used up this run, which is taken back.
                runs = entry.failed_runs if entry.tries else max(0, entry.failed_runs - 1)
                self._queue.place(changes, entry._replace(tries=0, failed_runs=runs))


def hold_against(changes: Transaction, entry: Entry, failure: Failure, cause: str) -> bool:
    """Count a failure of a URL. Return whether this run will try it again."""
    entry = entry._replace(tries=entry.tries + 1, reason=cause)
    if failure not in _TRIED_ONCE_A_RUN and entry.tries < _TRIES_IN_A_RUN:
        changes.enqueue(entry, LaneKey(Again.RETRY))
        return True
    entry = entry._replace(tries=0, failed_runs=entry.failed_runs + 1)
    is_given_up = entry.failed_runs >= _MOST_FAILED_RUNS
    hold = Hold.GIVEN_UP if is_given_up else _TRIED_ONCE_A_RUN.get(failure, Hold.FAILED)
    changes.enqueue(entry, LaneKey(hold))
    return False
