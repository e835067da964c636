"""One run of a crawl: its folder, its frontier, its limits, and why it stopped."""

import logging
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from scrapy.settings import BaseSettings

from langfilter.corpus.folder import OutputFolder
from langfilter.corpus.shards import read_records
from langfilter.corpus.warc import WarcArchive
from langfilter.crawl.options import CrawlOptions, command_with
from langfilter.errors import LangfilterError, missing_extra
from langfilter.frontier.entries import Event
from langfilter.frontier.frontier import Frontier
from langfilter.frontier.options import FrontierOptions
from langfilter.frontier.store.base import Store
from langfilter.frontier.store.sqlite import SqliteStore
from langfilter.units import parse_moment
from langfilter.urls import normalize

logger = logging.getLogger(__name__)

_MOST_NAMED = 5


class CrawlProgress(NamedTuple):
    fetched: int
    kept: int
    text_bytes: int
    errors: dict[str, int]
    queued: int
    seconds: float
    best_hosts: list[tuple[str, int, int]]
    """Each with its pages kept and fetched."""
    outage: str | None


class Run:
    def __init__(
        self, options: CrawlOptions, frontier_options: FrontierOptions, settings: BaseSettings
    ) -> None:
        self.options = options
        self.frontier_options = frontier_options
        self.failure: str | None = None
        self.stop_reason: str | None = None
        self.requested = 0
        self.queued = 0
        self.others_have_records = False
        self._outage: str | None = None

        self.folder = OutputFolder(options.out, options.languages, options.shard_size)
        with self.folder.writing():
            self.warc = WarcArchive(options.out / "warc") if options.warc else None
            store = _open_store(options, settings)
            self.frontier = Frontier(store, frontier_options, on_event=self._note)
            self.frontier.start(options.seeds, _fetch_times(options.out))
            self.had_work = bool(store.size() or self.frontier.seconds_to_wait() is not None)
            self.folder.checkpoint(stopped=None)
            self._warn_of_strays()
        self._started_at = time.monotonic()  # Upgrading an old folder uses none of --max-time.

    @property
    def seconds_left(self) -> float:
        return (self.options.max_time or math.inf) - (time.monotonic() - self._started_at)

    @property
    def has_enough_text(self) -> bool:
        return self.folder.run.text_bytes >= (self.options.max_text or math.inf)

    def reason_to_stop(self) -> str | None:
        if self.failure:
            return "error"
        if self.requested >= (self.options.max_pages or math.inf):
            return "max-pages"
        if self.seconds_left <= 0:
            return "max-time"
        return "max-text" if self.has_enough_text else None

    @contextmanager
    def storing(self) -> Iterator[None]:
        """Stop the run if storage fails. What was under way stays leased, so nothing is lost."""
        try:
            with self.folder.writing():
                yield
        except LangfilterError as error:
            self.failure = self.failure or str(error)

    def tick(self) -> CrawlProgress:
        """Do the housekeeping. Call it about once a second."""
        if not self.failure:
            with self.storing():
                self.frontier.renew_leases()
                self.queued = self.frontier.store.size()
                self.folder.checkpoint_if_due(queued=self.queued)
        if (outage := self.frontier.outage) and not self._outage:
            logger.warning("%s", outage)
        elif self._outage and not outage:
            logger.warning("The outage is over.")
        self._outage = outage
        run = self.folder.run
        best = [(h, kept, run.hosts_fetched[h]) for h, kept in run.hosts_kept.most_common(5)]
        seconds = time.monotonic() - self._started_at
        return CrawlProgress(
            run.fetched,
            run.kept,
            run.text_bytes,
            dict(run.errors),
            self.queued,
            seconds,
            best,
            outage,
        )

    def close(self, reason: str) -> None:
        if self.stop_reason:
            return
        self.stop_reason = reason
        with self.storing():
            self.queued = self.frontier.store.size()
            self.others_have_records = self.frontier.store.has_texts()
            self.folder.backlog = self.frontier.backlog(
                partial(command_with, self.options.arguments)
            )
        with self.storing():
            if self.warc:
                self.warc.close()
            self.folder.checkpoint(stopped=reason, queued=self.queued)
        self.frontier.store.close()
        self.folder.close()

    def _note(self, event: Event) -> None:
        logger.info("%s: %s %s", event.url, event.cause, event.detail)
        self.folder.count_error(event.url, event.cause, event.detail, fetched=False)

    def _warn_of_strays(self) -> None:
        if hosts := self.frontier.strays():
            named = ", ".join(hosts[:_MOST_NAMED]) + (", ..." if len(hosts) > _MOST_NAMED else "")
            logger.warning(
                "The queue holds hosts that are no longer among the seeds (%s). "
                "They are still crawled: give --exclude to leave them.",
                named,
            )


def _fetch_times(folder: Path) -> Iterator[tuple[str, float]]:
    """Yield each record's URL, with the time of its fetch."""
    for record in read_records(folder):
        if url := normalize(record["url"]):
            moment = parse_moment(record["fetched_at"])
            yield url, moment.timestamp() if moment else 0.0


def _open_store(options: CrawlOptions, settings: BaseSettings) -> Store:
    if not options.redis:
        return SqliteStore(options.out / "frontier.sqlite")
    with missing_extra("redis"):
        from langfilter.frontier.store.redis import RedisStore
    parameters = settings.getdict("REDIS_PARAMS")
    return RedisStore.connect(options.redis, options.shared_name, options.languages, parameters)
