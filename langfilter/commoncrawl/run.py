"""One run: for each row group of the index, fetch its matches, judge them and store them."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice

import pyarrow

from langfilter.archives.access import OutOfTime
from langfilter.archives.filter import ArchiveFilter
from langfilter.archives.remote import DownloadFailed
from langfilter.archives.run import store_batch
from langfilter.archives.sources import DAMAGED, Damage, Item
from langfilter.commoncrawl.bucket import Bucket, IndexFiles, Place
from langfilter.commoncrawl.index import IndexRow, PageIndex, Selection
from langfilter.commoncrawl.ledger import Ledger
from langfilter.commoncrawl.robots import RobotsIndex
from langfilter.corpus.folder import OutputFolder
from langfilter.corpus.stats import Stats
from langfilter.errors import LangfilterError
from langfilter.pdf import Unread
from langfilter.robots import SiteOptOuts, may_opt_out

NO_ROBOTS_INDEX = "no index of robots.txt"

_AT_ONCE = 4  # Enough for ten requests a second. A kill loses no more fetches than these.
_MOST_FAILURES_IN_A_ROW = 20


@dataclass
class Progress:
    """The index is read as the run goes, so until its end the total is an estimate."""

    files: int
    files_read: float = 0.0
    matched: int = 0
    done: int = 0
    """In this run and in earlier ones."""
    fetched: int = 0

    @property
    def left(self) -> int:
        return round(self.matched * self.files / (self.files_read or 1)) - self.done


class Stopped(Exception):
    """A limit was reached. The message names it."""


class _Unreadable(Exception):
    pass


@dataclass
class Harvest:
    folder: OutputFolder
    ledger: Ledger
    bucket: Bucket
    selection: Selection
    archive_filter: ArchiveFilter
    progress: Progress
    on_progress: Callable[[], None]
    on_damage: Callable[[Damage], None]
    max_pages: int | None = None
    failures: int = 0

    def __post_init__(self) -> None:
        self._failures_in_a_row = 0
        self._judging = self.archive_filter.signature
        self._selecting = self._judging, sorted(self.selection.hosts), self.archive_filter.reads_pdf

    def read(self, files: IndexFiles) -> None:
        """Raises ``Stopped`` at a limit."""
        if not files.robots:
            message = f"{files.crawl} has {NO_ROBOTS_INDEX}, so no opt-out in one can apply"
            self._note(Damage(message, NO_ROBOTS_INDEX))
        robots = RobotsIndex(self.bucket, files.robots)
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            try:
                for path in files.pages:
                    self._read_file(files.crawl, path, robots, pool)
            except OutOfTime:
                raise Stopped("--max-time") from None
            except BaseException:
                self.bucket.access.deadline = 0  # So that no thread sits out a pause.
                raise

    def _read_file(
        self, crawl: str, path: str, robots: RobotsIndex, pool: ThreadPoolExecutor
    ) -> None:
        progress, failures = self.progress, self.failures
        files_read, matched = progress.files_read, progress.matched
        if not self._is_counted(self._selecting, path):
            try:
                self._check_limits()
                with self._reading(path):
                    index = PageIndex(self.bucket, crawl, path)
                for group in range(index.groups):
                    progress.files_read = files_read + (group + 1) / index.groups
                    self._read_group(crawl, path, index, group, robots, pool)
            except _Unreadable as error:
                self._fail(str(error))
            if self.failures == failures:
                self.ledger.finish(progress.matched - matched, self._selecting, path)
        progress.files_read = files_read + 1
        self.on_progress()

    def _read_group(
        self,
        crawl: str,
        path: str,
        index: PageIndex,
        group: int,
        robots: RobotsIndex,
        pool: ThreadPoolExecutor,
    ) -> None:
        if self._is_counted(self._selecting, path, group):
            return
        self._check_limits()
        with self._reading(path):
            matches = index.matches(group, self.selection)
        left = [x for x in matches if self.ledger.finished(self._judging, x.place) is None]
        if not self.archive_filter.reads_pdf:
            pdfs, left = {x for x in left if x.is_pdf}, [x for x in left if not x.is_pdf]
            matches = [x for x in matches if x not in pdfs]
            self.folder.absorb(Stats(dropped=Counter(Unread.NOT_ASKED.value for _ in pdfs)))
        self.progress.matched += len(matches)
        self.progress.done += len(matches) - len(left)
        self.on_progress()

        # It is looked up before any page is fetched, so that its failure wastes none.
        unknown = {x.host for x in left if self.ledger.robots(crawl, x.host) is None}
        with self._reading(f"the robots.txt index of {crawl}"):
            places = robots.find(unknown)
        failures = self.failures
        for match, fetch in self._fetch(left, pool):
            try:
                self._store(item := fetch.result(), crawl, match.host, places.get(match.host))
            except DownloadFailed as error:
                place = match.place
                self._fail(f"the record at {place.offset} of {place.filename} is lost ({error})")
            else:
                if self.archive_filter.reads_pdf or not item.is_pdf:
                    self.ledger.finish(1, self._judging, match.place)
                self._failures_in_a_row = 0
            self.progress.done += 1
            self.on_progress()
        if self.failures == failures:
            self.ledger.finish(len(matches), self._selecting, path, group)

    def _fetch(
        self, matches: list[IndexRow], pool: ThreadPoolExecutor
    ) -> Iterator[tuple[IndexRow, Future[Item]]]:
        """Yield the fetches as they end. At a limit, those under way are finished first."""
        waiting, left = iter(matches), len(matches)
        under_way: dict[Future[Item], IndexRow] = {}
        while left:
            room = _AT_ONCE - len(under_way)
            for match in islice(waiting, min(room, self._allowance())):
                under_way[pool.submit(self.bucket.record, match.place)] = match
                self.progress.fetched += 1
            if not under_way:
                self._check_limits()
            for fetch in wait(under_way, return_when=FIRST_COMPLETED).done:
                left -= 1
                yield under_way.pop(fetch), fetch

    def _store(self, item: Item, crawl: str, host: str, robots: Place | None) -> None:
        batch = self.archive_filter.batch_of(item)
        for record in batch.records:
            opt_outs = SiteOptOuts()
            opt_outs.note_rules(record["url"], self._rules(crawl, host, robots))
            record["opt_out"] = record["opt_out"] or opt_outs.signal_for(record["url"])
        store_batch(self.folder, batch)
        self.folder.checkpoint_if_due()

    def _rules(self, crawl: str, host: str, place: Place | None) -> bytes:
        if (body := self.ledger.robots(crawl, host)) is None:
            try:
                content = self.bucket.record(place).content if place else b""
            except DownloadFailed as error:
                raise DownloadFailed(ValueError(f"its robots.txt: {error}")) from None
            body = content if isinstance(content, bytes) and may_opt_out(content) else b""
            self.ledger.store_robots(crawl, host, body)
        return body

    def _is_counted(self, *name: object) -> bool:
        """Add a part of the index to the progress, if an earlier run has finished it."""
        if (count := self.ledger.finished(*name)) is None:
            return False
        self.progress.matched += count
        self.progress.done += count
        return True

    def _allowance(self) -> int:
        if time.time() >= self.bucket.access.deadline:
            return 0
        return _AT_ONCE if self.max_pages is None else self.max_pages - self.progress.fetched

    def _check_limits(self) -> None:
        if not self._allowance():
            raise Stopped(
                "--max-pages" if self.progress.fetched == self.max_pages else "--max-time"
            )

    @contextmanager
    def _reading(self, name: str) -> Iterator[None]:
        try:
            yield
        except LangfilterError:
            raise
        except (DownloadFailed, pyarrow.ArrowException, OSError, ValueError, KeyError) as error:
            raise _Unreadable(f"{name} cannot be read ({error})") from None

    def _fail(self, message: str) -> None:
        self._note(Damage(message, DAMAGED))
        self.failures += 1
        self._failures_in_a_row += 1
        if self._failures_in_a_row >= _MOST_FAILURES_IN_A_ROW:
            raise LangfilterError(
                f"{_MOST_FAILURES_IN_A_ROW} reads in a row have failed: check the network and "
                "--base-url, then run the same command to resume"
            )

    def _note(self, damage: Damage) -> None:
        self.folder.count_error("", damage.cause, damage.message, fetched=False)
        self.on_damage(damage)
