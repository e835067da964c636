"""One run of a crawl: its folder, its frontier, its limits, and why it stopped."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from scrapy.settings import BaseSettings

from langfilter.corpus.folder import OutputFolder
from langfilter.corpus.warc import WarcArchive
from langfilter.crawl.options import CrawlOptions
from langfilter.errors import LangfilterError, missing_extra
from langfilter.frontier.entries import Entry, Hint
from langfilter.frontier.frontier import Frontier
from langfilter.frontier.sqlite import SqliteStore
from langfilter.frontier.store import Store

DISALLOWED = "disallowed by robots.txt"


class Progress(NamedTuple):
    fetched: int
    kept: int
    text_bytes: int
    errors: dict[str, int]
    queued: int
    seconds: float
    best_hosts: list[tuple[str, int, int]]
    """Each with its pages kept and fetched."""


class Run:
    def __init__(self, options: CrawlOptions, settings: BaseSettings) -> None:
        self.options = options
        self.failure: str | None = None
        self.stop_reason: str | None = None
        self.requested = 0
        self.queued = 0
        self.others_have_records = False
        self._started_at = time.monotonic()

        delay = settings.getfloat("DOWNLOAD_DELAY") if options.delay is None else options.delay
        if not 0 <= delay < math.inf:
            raise LangfilterError(f"a delay is 0 or more seconds, not {delay}")
        self.folder = OutputFolder(options.out, options.languages, options.shard_size)
        with self.folder.writing():
            self.warc = WarcArchive(options.out / "warc") if options.warc else None
            self.frontier = Frontier(
                _open_store(options, settings),
                options,
                delay=delay,
                most_parallel=settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"),
                obey_robots=settings.getbool("ROBOTSTXT_OBEY"),
                on_disallowed=lambda url: self.folder.count_error(url, DISALLOWED, fetched=False),
            )
            self.frontier.add([Entry(seed, hint=Hint.SEED) for seed in options.seeds])
            self.had_work = bool(self.frontier.store.size() or self.frontier.seconds_to_wait())
            self.folder.checkpoint(stopped=None)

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

    def tick(self) -> Progress:
        """Do the housekeeping. Call it about once a second."""
        if not self.failure:
            with self.storing():
                self.frontier.renew_leases()
                self.queued = self.frontier.store.size()
                self.folder.checkpoint_if_due(queued=self.queued)
        run = self.folder.run
        best = [(h, kept, run.hosts_fetched[h]) for h, kept in run.hosts_kept.most_common(5)]
        seconds = time.monotonic() - self._started_at
        return Progress(
            run.fetched, run.kept, run.text_bytes, dict(run.errors), self.queued, seconds, best
        )

    def close(self, reason: str) -> None:
        if self.stop_reason:
            return
        self.stop_reason = reason
        with self.storing():
            self.queued = self.frontier.store.size()
            self.others_have_records = self.frontier.store.has_texts()
        with self.storing():
            if self.warc:
                self.warc.close()
            self.folder.checkpoint(stopped=reason, queued=self.queued)
        self.frontier.store.close()
        self.folder.close()


def _open_store(options: CrawlOptions, settings: BaseSettings) -> Store:
    if not options.redis:
        return SqliteStore(options.out / "frontier.sqlite")
    with missing_extra("redis"):
        from langfilter.frontier.redis import RedisStore
    return RedisStore.connect(options, settings)
