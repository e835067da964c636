"""The leases that this process holds, and the ways in which each can end.

Whatever the end, the folder hears of it before the frontier does, so a kill loses nothing.
"""

import itertools
import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from scrapy import Request

from langfilter.corpus.recording import Dropped
from langfilter.corpus.records import text_digest
from langfilter.corpus.stats import DUPLICATE
from langfilter.corpus.warc import RawResponse
from langfilter.crawl.run import Run
from langfilter.frontier.entries import Failure, Found, Kind, Lease, Outcome, Visit

logger = logging.getLogger(__name__)

ATTEMPT_KEY = "langfilter_attempt"

STORED = (Outcome.KEPT, Outcome.CHANGED)
NOT_NEEDED = "left for the next run"
UNCHANGED = "unchanged"
REISSUED = "re-issued by a middleware"

_REFUSALS = {DUPLICATE: Outcome.DUPLICATE, UNCHANGED: Outcome.UNCHANGED}


@dataclass(slots=True, eq=False)
class Attempt:
    """One lease, from its request until its record has left the pipelines."""

    number: int
    lease: Lease
    is_admitted: bool = False
    reissues: int = 0
    status: int = 0
    raw: RawResponse | None = None
    visit: Visit | None = None
    """As the frontier has reviewed it."""
    dropped: Dropped | None = None
    """What the report shows of a page that made no record."""
    read_links: Callable[[], Iterable[Found]] = tuple
    awaited: int = 1
    """The spider's output, and each item that is still in the pipelines."""
    is_written: bool = False
    refusal: str = "dropped by a middleware"
    """Why the record was not written, if it was not."""


class Leases:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._frontier = run.frontier
        self._folder = run.folder
        self._open: dict[int, Attempt] = {}
        self._numbers = itertools.count(1)

    def open(self, lease: Lease) -> Attempt:
        attempt = Attempt(next(self._numbers), lease)
        self._open[attempt.number] = attempt
        if lease.kind != Kind.ROBOTS:
            self._run.requested += 1
        return attempt

    def of(self, request: Request | None) -> Attempt | None:
        """Return the open attempt that a request serves."""
        return self._open.get(request.meta.get(ATTEMPT_KEY, 0)) if request else None

    def digest_of(self, text: str) -> bytes:
        """Return a record's digest, which its visit has already unless a pipeline changed it."""
        visits = (attempt.visit for attempt in self._open.values() if attempt.visit)
        return next((each.digest for each in visits if each.text is text), b"") or text_digest(text)

    @contextmanager
    def handling(self, attempt: Attempt) -> Iterator[None]:
        """Let go of a URL that this program cannot handle, or it would be held for ever."""
        try:
            with self._run.storing():
                yield
        except Exception as error:
            logger.exception("Cannot handle %s", attempt.lease.url)
            if attempt.number in self._open:
                with self._run.storing():
                    self.fail(attempt, Failure.BROKEN, "internal error", repr(error))

    def withdraw(self, attempt: Attempt) -> None:
        """Forget a request that was never sent, and whose lease the frontier has taken back."""
        if attempt.lease.kind != Kind.ROBOTS:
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
        is_refused = failure in (Failure.PRIVATE_ADDRESS, Failure.BAD_CERTIFICATE)
        label = f"robots.txt: {cause}" if lease.kind == Kind.ROBOTS and not is_refused else cause
        is_fetched = lease.kind != Kind.ROBOTS and not is_refused
        self._folder.count_error(lease.url, label, detail, fetched=is_fetched)
        self.log(attempt, cause, detail, logging.INFO)
        del self._open[attempt.number]
        self._frontier.fail(lease, failure, cause, retry_after)

    def redirect(self, attempt: Attempt, target: str | None) -> None:
        if attempt.lease.kind != Kind.ROBOTS:
            self._folder.count_dropped(attempt.lease.url, "redirect")
        self.log(attempt, "redirect", target or "it leads to no http or https URL")
        self._frontier.redirect(attempt.lease, target)
        del self._open[attempt.number]

    def store_robots(self, attempt: Attempt, text: str, delay: float, sitemaps: list[str]) -> None:
        self.log(attempt, "robots.txt")
        self._frontier.store_robots(attempt.lease, text, delay, sitemaps)
        del self._open[attempt.number]

    def settle(self, attempt: Attempt) -> None:
        """Note that one awaited thing is over. After the last, the URL is done."""
        attempt.awaited -= 1
        if attempt.visit and not attempt.awaited and not self._run.failure:
            with self.handling(attempt):
                self._finish(attempt, attempt.visit)

    def log(
        self, attempt: Attempt, outcome: str, detail: str = "", level: int = logging.DEBUG
    ) -> None:
        lease = attempt.lease
        logger.log(level, "%s: %s %s", lease.url, outcome, detail)
        self._folder.log_fetch(lease.url, attempt.status, outcome, lease.referrer, detail)

    def _finish(self, attempt: Attempt, visit: Visit) -> None:
        lease = attempt.lease
        if visit.outcome in STORED and not attempt.is_written:
            if attempt.refusal == NOT_NEEDED:
                self.release(attempt, NOT_NEEDED)
                return
            outcome = _REFUSALS.get(attempt.refusal, Outcome.SKIPPED)
            visit = visit._replace(outcome=outcome, reason=attempt.refusal)
        if visit.outcome is Outcome.GONE:
            self._folder.note_gone(lease.url, visit.reason)

        if attempt.status >= 400 and lease.kind == Kind.PAGE:
            self._folder.count_error(lease.url, f"HTTP {attempt.status}", fetched=True)
        elif not attempt.is_written:
            shown = attempt.dropped or Dropped(lease.url, visit.reason, text=visit.text)
            self._folder.count_dropped(lease.url, visit.reason, shown.verdict, shown.text)
        self.log(attempt, visit.outcome.name.lower() if attempt.is_written else visit.reason)
        self._frontier.finish(lease, visit, list(attempt.read_links()))
        del self._open[attempt.number]
