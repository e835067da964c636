"""The leases that this process holds, and the ways in which each can end.

Whatever the end, the folder hears of it before the frontier does, so a kill loses nothing.
"""

import itertools
import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum

from scrapy import Request

from langfilter.corpus.logs import Absence
from langfilter.corpus.recording import Dropped
from langfilter.corpus.stats import DUPLICATE, UNCHANGED
from langfilter.corpus.warc import RawResponse
from langfilter.crawl.run import Run
from langfilter.errors import is_fault
from langfilter.frontier.entries import Failure, Found, Kind, Lease, Outcome, Visit
from langfilter.frontier.failures import PERMANENT_FAILURES
from langfilter.frontier.outcomes import Action, Decision
from langfilter.units import parse_moment, timestamp
from langfilter.url_kinds import names_a_pdf
from langfilter.urls import url_id
from langfilter.verdict import Reason

logger = logging.getLogger(__name__)

ATTEMPT_KEY = "langfilter_attempt"

REISSUED = "re-issued by a middleware"

_NO_TARGET = "it leads to no http or https URL"
_OUTDATED = "outdated"  # No answer has this version.


class Refusal(StrEnum):
    """Why a record that the spider made is in no shard."""

    COPY = DUPLICATE
    REPEAT = UNCHANGED
    NOT_NEEDED = "left for the next run"
    EMPTIED = "emptied by a pipeline"
    BY_A_PIPELINE = "dropped by a pipeline"
    BY_A_MIDDLEWARE = "dropped by a middleware"


_IN_THE_COPY_LOG = {Refusal.COPY: Outcome.DUPLICATE, Refusal.REPEAT: Outcome.UNCHANGED}


@dataclass(slots=True, eq=False)
class Attempt:
    """One lease, from its request until its record has left the pipelines."""

    number: int
    lease: Lease
    is_admitted: bool = False
    reissues: int = 0
    status: int = 0
    may_be_pdf: bool = False
    """By its name, its earlier answer or its headers."""
    raw: RawResponse | None = None
    visit: Visit | None = None
    decision: Decision | None = None
    dropped: Dropped | None = None
    """What the folder is told of an answer that made no record."""
    read_links: Callable[[], Iterable[Found]] = tuple
    awaited: int = 1
    """The spider's output, and each item that is still in the pipelines."""
    refusal: Refusal | None = Refusal.BY_A_MIDDLEWARE
    """``None`` once its record is written."""


class Leases:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._frontier = run.frontier
        self._folder = run.folder
        self._open: dict[int, Attempt] = {}
        self._numbers = itertools.count(1)

    def open(self, lease: Lease) -> Attempt:
        attempt = Attempt(next(self._numbers), self._caught_up(lease))
        attempt.may_be_pdf = lease.entry.is_pdf or names_a_pdf(lease.url)
        self._open[attempt.number] = attempt
        if not lease.is_for_rules:
            self._run.requested += 1
        return attempt

    def of(self, request: Request | None) -> Attempt | None:
        """Return the open attempt that a request serves."""
        return self._open.get(request.meta.get(ATTEMPT_KEY, 0)) if request else None

    def is_in_other_folder(self, url: str) -> bool:
        """Whether another worker's folder may hold a later capture of a URL than ours does."""
        if not self._frontier.store.is_shared:
            return False
        return any(x.lease.entry.version and x.lease.url == url for x in self._open.values())

    @contextmanager
    def handling(self, attempt: Attempt) -> Iterator[None]:
        """Let go of a URL that this program cannot handle, or it would be held for ever."""
        try:
            with self._run.storing():
                yield
        except BaseException as error:
            if not is_fault(error):
                raise
            logger.exception("Cannot handle %s", attempt.lease.url)
            if attempt.number in self._open:
                with self._run.storing():
                    self.fail(attempt, Failure.BROKEN, Reason.FAULT.value, repr(error))

    def withdraw(self, attempt: Attempt) -> None:
        """Forget a request that was never sent, and whose lease the frontier has taken back."""
        if not attempt.lease.is_for_rules:
            self._run.requested -= 1
        del self._open[attempt.number]

    def release(self, attempt: Attempt, reason: str) -> None:
        self.log(attempt, reason)
        self._frontier.release(attempt.lease)
        del self._open[attempt.number]

    def fail(
        self,
        attempt: Attempt,
        failure: Failure,
        cause: str,
        detail: str = "",
        retry_after: str = "",
    ) -> None:
        lease = attempt.lease
        is_refused = failure in PERMANENT_FAILURES
        label = f"robots.txt: {cause}" if lease.kind == Kind.ROBOTS and not is_refused else cause
        is_fetched = not (lease.is_for_rules or is_refused)
        self._folder.count_error(lease.url, label, detail, fetched=is_fetched)
        self.log(attempt, cause, detail, logging.INFO)
        del self._open[attempt.number]
        is_pdf = attempt.may_be_pdf and self._run.options.pdf
        self._frontier.fail(lease, failure, cause, retry_after, is_pdf=is_pdf)

    def redirect_robots(self, attempt: Attempt, target: str | None) -> None:
        self.log(attempt, Outcome.REDIRECT, target or _NO_TARGET)
        self._frontier.redirect_robots(attempt.lease, target)
        del self._open[attempt.number]

    def store_robots(self, attempt: Attempt, text: str, delay: float, sitemaps: list[str]) -> None:
        self.log(attempt, "robots.txt")
        self._frontier.store_robots(attempt.lease, text, delay, sitemaps)
        del self._open[attempt.number]

    def store_reservations(self, attempt: Attempt, text: str | None) -> None:
        self.log(attempt, "tdmrep.json")
        self._frontier.store_reservations(attempt.lease, text)
        del self._open[attempt.number]

    def settle(self, attempt: Attempt) -> None:
        """Note that one awaited thing is over. After the last, the URL is done."""
        attempt.awaited -= 1
        if attempt.visit and attempt.decision and not (attempt.awaited or self._run.failure):
            with self.handling(attempt):
                self._finish(attempt, attempt.visit, attempt.decision)

    def log(
        self, attempt: Attempt, outcome: str, detail: str = "", level: int = logging.DEBUG
    ) -> None:
        lease = attempt.lease
        logger.log(level, "%s: %s %s", lease.url, outcome, detail)
        if not lease.is_for_rules and lease.kind != Kind.PROBE:
            self._folder.total.count_pattern(lease.url, is_kept=attempt.refusal is None)
        self._folder.log_fetch(lease.url, attempt.status, outcome, lease.entry.referrer, detail)

    def _caught_up(self, lease: Lease) -> Lease:
        """Forget what the frontier knows of a page, if a kill or ``filter`` has outdated that."""
        entry = lease.entry
        if not entry.version or lease.kind == Kind.PROBE:
            return lease
        latest = self._folder.latest(url_id(entry.url))
        moment = latest and parse_moment(latest.time)
        if not moment or moment.timestamp() <= entry.fetched_at:
            return lease
        return lease._replace(entry=entry.without_validators()._replace(version=_OUTDATED))

    def _finish(self, attempt: Attempt, visit: Visit, decision: Decision) -> None:
        lease, refusal = attempt.lease, attempt.refusal
        if decision.action is Action.LOG_ABSENCE:
            self._log_absence(attempt, decision)
        elif decision.action is Action.LOG_TEXT and refusal:
            if refusal is Refusal.NOT_NEEDED:
                self.release(attempt, refusal)
                return
            if outcome := _IN_THE_COPY_LOG.get(refusal):
                decision = decision._replace(outcome=outcome, reason=refusal.value)
            else:
                decision = Decision(Action.LOG_ABSENCE, Outcome.SKIPPED, refusal.value)
                visit = visit._replace(etag="", last_modified="")  # The pipelines may change.
                # A pipeline may have seen this text in an older release, and drop it for that.
                if lease.entry.version:
                    self._log_absence(attempt, decision)

        if attempt.status >= 400 and lease.kind == Kind.PAGE:
            self._folder.count_error(lease.url, f"HTTP {attempt.status}", fetched=True)
        elif refusal:
            dropped = attempt.dropped or Dropped(lease.url, decision.reason, text=visit.text)
            self._folder.count_dropped(lease.url, decision.reason, dropped.verdict, dropped.text)
        is_redirect = visit.outcome is Outcome.REDIRECT
        self.log(attempt, decision.reason, (visit.target or _NO_TARGET) if is_redirect else "")
        self._frontier.finish(lease, visit, decision, list(attempt.read_links()))
        del self._open[attempt.number]

    def _log_absence(self, attempt: Attempt, decision: Decision) -> None:
        lease, absence = attempt.lease, attempt.dropped and attempt.dropped.absence
        if not absence or decision.outcome is Outcome.SOFT_404:
            absence = Absence(lease.url, timestamp(self._run.now()), decision.reason)
        is_elsewhere = self._frontier.store.is_shared and lease.entry.has_text
        self._folder.log_absence(absence, in_other_folder=is_elsewhere)
