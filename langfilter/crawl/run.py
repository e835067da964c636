"""One run of a crawl: its folder, its frontier, its limits, and why it stopped."""

import logging
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from typing import NamedTuple

from scrapy.settings import BaseSettings

from langfilter.corpus.folder import OutputFolder
from langfilter.corpus.logs import Absence, Notice
from langfilter.corpus.warc import WarcArchive
from langfilter.crawl.options import CrawlOptions, command_with
from langfilter.errors import LangfilterError, missing_extra
from langfilter.frontier.entries import Entry, Event
from langfilter.frontier.frontier import Frontier
from langfilter.frontier.refresh import StoredPage
from langfilter.frontier.scheduler import Listener
from langfilter.frontier.store.base import Store
from langfilter.frontier.store.sqlite import SqliteStore
from langfilter.units import parse_moment, timestamp
from langfilter.urls import with_route, without_noise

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


class _FolderListener(Listener):
    def __init__(self, folder: OutputFolder, store: Store) -> None:
        self._folder = folder
        self._store = store

    def event(self, event: Event) -> None:
        logger.info("%s: %s %s", event.url, event.cause, event.detail)
        self._folder.count_error(event.url, event.cause, event.detail, fetched=False)

    def withdrawn(self, entry: Entry, reason: str) -> None:
        absence = Absence(entry.url, timestamp(_now(self._store)), reason)
        self._folder.log_absence(absence, in_other_folder=self._store.is_shared and entry.has_text)

    def notice(self, url: str, fingerprint: int) -> None:
        now = timestamp(_now(self._store))
        self._folder.log_notice(Notice(url=url, time=now, fingerprint=fingerprint))


class Run:
    def __init__(self, options: CrawlOptions, settings: BaseSettings) -> None:
        self.options = options
        self.failure: str | None = None
        self.stop_reason: str | None = None
        self.requested = 0
        self.queued = 0
        self.others_have_records = False
        self._outage: str | None = None

        self.folder = OutputFolder(options.out, options.languages, options.shard_size, sync=True)
        with self.folder.writing():
            self.warc = WarcArchive(options.out / "warc") if options.warc else None
            store = _open_store(options, settings)
            self.frontier = Frontier(store, options, _FolderListener(self.folder, store))
            self.frontier.start(options.seeds, _stored_pages(self.folder))
            self.had_work = bool(store.size() or self.frontier.seconds_to_wait() is not None)
            self.folder.checkpoint(stopped=None)
            self._warn_of_strays()
        self._started_at = time.monotonic()  # Upgrading an old folder uses none of --max-time.

    def now(self) -> datetime:
        return _now(self.frontier.store)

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
            store = self.frontier.store
            store.check_whole()
            self.queued = store.size()
            hosts = store.all_hosts() if store.is_shared else ()
            self.others_have_records = any(host.answers.has_texts for host in hosts)
            self.folder.backlog = self.frontier.backlog(
                partial(command_with, self.options.arguments)
            )
        with self.storing():
            if self.warc:
                self.warc.close()
            self.folder.checkpoint(stopped=reason, queued=self.queued)
        self.frontier.store.close()
        self.folder.close()

    def _warn_of_strays(self) -> None:
        if hosts := self.frontier.strays():
            named = ", ".join(hosts[:_MOST_NAMED]) + (", ..." if len(hosts) > _MOST_NAMED else "")
            logger.warning(
                "The queue holds hosts that are no longer among the seeds (%s). "
                "They are still crawled: give --exclude to leave them.",
                named,
            )


def _now(store: Store) -> datetime:
    """All workers use the frontier's clock, since the export orders their answers by time."""
    return datetime.fromtimestamp(store.now(), UTC)


def _stored_pages(folder: OutputFolder) -> Iterator[StoredPage]:
    for given_url, fetched_at in folder.urls_with_text():
        if url := with_route(given_url):
            moment = parse_moment(fetched_at)
            yield StoredPage(without_noise(url), moment.timestamp() if moment else 0.0)


def _open_store(options: CrawlOptions, settings: BaseSettings) -> Store:
    if not options.redis:
        return SqliteStore(options.out / "frontier.sqlite")
    with missing_extra("redis"):
        from langfilter.frontier.store.redis import RedisStore
    parameters = settings.getdict("REDIS_PARAMS")
    return RedisStore.connect(options.redis, options.shared_name, options.languages, parameters)
