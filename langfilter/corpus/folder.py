"""Logging what each URL shows, with each text stored once, across kills and resumes.

The shards and the logs are the truth. The index only saves reading them again: it notes how far it
has read, and catches up from there when the folder is opened. Captures may come in any order.
Which URL a text belongs to is not decided here, but by the export.
"""

import sqlite3
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout

from langfilter.caches import LruCache
from langfilter.corpus.backlog import Backlog
from langfilter.corpus.copies import copy_line
from langfilter.corpus.files import (
    append_whole,
    cut_half_line,
    sync_file,
    to_json,
    to_line,
    write_json,
)
from langfilter.corpus.index import Index, LineKind, LoggedCapture, version_of_absence
from langfilter.corpus.logs import (
    COPY_LOG,
    FETCH_LOG,
    GONE_LOG,
    LOGS,
    NOTICE_LOG,
    Absence,
    Fetch,
    Notice,
    read_gone,
    read_log,
)
from langfilter.corpus.manifest import SHARDS, SUMMARY, VERSION, claim_folder
from langfilter.corpus.records import Record, completed, version_of
from langfilter.corpus.shards import (
    is_compressed,
    number_of,
    read_records,
    read_shard,
    shard_path,
    shards_of,
)
from langfilter.corpus.stats import DUPLICATE, KEPT, UNCHANGED, Stats
from langfilter.corpus.upgrade import old_shards, upgrade_shard
from langfilter.errors import LangfilterError
from langfilter.units import timestamp
from langfilter.urls import host_of, url_id
from langfilter.verdict import Verdict

DEFAULT_SHARD_SIZE = 100_000_000

_CHECKPOINT_EVERY = 5.0  # Seconds.
# Nearly all of an archive's hosts never show a wanted text, so only their last answers are kept.
_ABSENCES_OF_OTHER_HOSTS = 20_000


def _print_to_stderr(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


class OutputFolder:
    """A locked folder. ``total`` counts all its runs, and ``run`` this one.

    :param sync: Each line survives a power cut at once, and not only after the next checkpoint.
    :param tell: Gets what the user should hear, such as how the upgrade of an older folder goes.
    """

    def __init__(
        self,
        path: Path,
        languages: frozenset[str],
        shard_size: int = DEFAULT_SHARD_SIZE,
        *,
        sync: bool = False,
        tell: Callable[[str], None] = _print_to_stderr,
    ) -> None:
        self.path = path
        self.run = Stats()
        self.backlog = Backlog()
        """A crawl sets it, and the next checkpoint writes it."""
        self._shard_size = shard_size
        self._sync = sync
        self._tell = tell
        self._checkpointed_at = time.monotonic()
        self._recent_absences: LruCache[str, Absence] = LruCache(_ABSENCES_OF_OTHER_HOSTS)
        with ExitStack() as opened:
            opened.callback(_claim(path, languages).release)
            with self.writing():
                shards = old_shards(path)
                if shards:
                    tell(f"Upgrading {path} to format version {VERSION}. It is safe to stop.")
                self._index = Index(path / "index.sqlite", self._fill_index)
                opened.callback(self._index.close)
                self._position, self.total = self._index.committed()
                self._catch_up()
                if shards:
                    self._upgrade(shards)
            self._opened = opened.pop_all()
        self.total.mark_time()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Turn a failure of the disk into advice."""
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            raise LangfilterError(
                f"cannot write to {self.path} ({getattr(error, 'strerror', None) or error}): "
                "free some space, then run the same command to resume"
            ) from None

    def latest(self, page_id: str) -> LoggedCapture | None:
        """Return the last line about a URL."""
        return self._index.latest(page_id)

    def has_text(self, text: str) -> bool:
        return self._index.has_text(text)

    def urls_with_text(self) -> Iterator[tuple[str, str]]:
        """Yield the URL and the time of each page that has a text now."""
        return self._index.urls_with_text()

    def has_finished(self, signature: str) -> bool:
        return self._index.has_finished(signature)

    def mark_finished(self, signature: str) -> None:
        with self._index.changing():
            self._index.mark_finished(signature)

    def log_text(
        self,
        fields: Mapping[str, Any],
        *,
        in_other_folder: bool = False,
        logs_unchanged: bool = True,
    ) -> str:
        """Log that a URL showed a text. Return ``KEPT``, ``DUPLICATE`` or ``UNCHANGED``.

        :param in_other_folder: Another folder may have a later capture of the URL than this one.
        :param logs_unchanged: Log an unchanged page too, in the copy log. Another folder may
            have a different capture of it from in between.
        """
        record = completed(fields)
        page_id, fetched_at, version = record["id"], record["fetched_at"], version_of(record)
        if self._index.has_capture(page_id, fetched_at, version):
            return UNCHANGED
        latest = self._index.latest(page_id)
        if latest and latest.version == version and not in_other_folder:
            if logs_unchanged and record["url"] and fetched_at > latest.time:
                self._append_copy(record)
            return UNCHANGED

        if self._needs_record(record, latest, in_other_folder):
            self._append_record(record)
            outcome = KEPT
        else:
            self._append_copy(record)
            outcome = DUPLICATE
        absences = (
            self._recent_absences.pop(record["url"]),
            self._index.absence_of(page_id, record["url"]),
        )
        for absence in absences:
            if absence and absence.fetched_at > fetched_at:
                self.log_absence(absence)
        return outcome

    def log_absence(self, absence: Absence, *, in_other_folder: bool = False) -> bool:
        """Log that a URL has no text, if it has had one. Return whether that was logged.

        :param in_other_folder: The URL has a text there.
        """
        if not (absence.url and absence.fetched_at):
            return False
        if not in_other_folder and not self._index.has_host(host_of(absence.url)):
            known = self._recent_absences.get(absence.url)
            self._recent_absences[absence.url] = max(absence, known or absence)
            return False
        page_id = url_id(absence.url)
        latest = self._index.latest(page_id)
        is_change = (
            latest
            and latest.time <= absence.fetched_at
            and latest.version != version_of_absence(absence)
        )
        if not (is_change or in_other_folder):
            with self._index.changing():
                self._index.note_absence(page_id, absence)
            return False
        gone = absence.to_line()
        size = append_whole(self.path / GONE_LOG, to_line(gone), sync=self._sync)
        with self._index.changing():
            self._position = self._position._replace(gone_size=size)
            self._index.add_gone(gone)
        for stats in (self.total, self.run):
            stats.gone[absence.reason] += 1
        return True

    def log_notice(self, notice: Notice) -> None:
        append_whole(self.path / NOTICE_LOG, to_line(notice), sync=True)

    def log_fetch(
        self, url: str, status: int, outcome: str, linked_from: str, detail: str = ""
    ) -> None:
        fetch = Fetch(
            url=url,
            time=timestamp(),
            status=status,
            outcome=outcome,
            detail=detail,
            linked_from=linked_from,
        )
        append_whole(self.path / FETCH_LOG, to_line(fetch), sync=False)

    def count_dropped(
        self, url: str, reason: str, verdict: Verdict | None = None, text: str = ""
    ) -> None:
        for stats in (self.total, self.run):
            stats.count_dropped(url, reason, verdict, text)

    def count_error(self, url: str, cause: str, detail: str = "", *, fetched: bool) -> None:
        for stats in (self.total, self.run):
            stats.count_error(url, cause, detail, fetched=fetched)

    def absorb(self, counted: Stats) -> None:
        """Add the drops and errors that another process has counted."""
        for stats in (self.total, self.run):
            stats.absorb(counted)

    def checkpoint_if_due(self, **about_run: Any) -> None:
        self.total.mark_time()
        if time.monotonic() - self._checkpointed_at >= _CHECKPOINT_EVERY:
            self.checkpoint(stopped=None, **about_run)

    def checkpoint(self, stopped: str | None = None, **about_run: Any) -> None:
        """Commit the index and rewrite the summary. ``stopped`` says why the run has ended."""
        self._checkpointed_at = time.monotonic()
        self.total.mark_time()
        if self._index.is_whole:
            if stopped:
                self._keep_recent_absences()
            self._commit()
        last_run = {"fetched": self.run.fetched, "kept": self.run.kept, "stopped": stopped}
        summary = {"version": VERSION, "last_run": last_run | about_run}
        summary |= self.total.to_dict() | self.backlog.to_dict()
        try:
            write_json(self.path / SUMMARY, summary)
        except PermissionError:  # Windows replaces no file that another program has open.
            if stopped:  # Otherwise the next checkpoint tries again.
                self._overwrite_summary(summary)

    def close(self) -> None:
        self._opened.close()

    def _overwrite_summary(self, summary: Mapping[str, Any]) -> None:
        try:
            (self.path / SUMMARY).write_bytes(to_json(summary))
        except PermissionError:
            self._tell(
                f"Another program has locked {self.path / SUMMARY}, so it and the report are out "
                "of date. No record is lost: close that program, and run the same command again."
            )

    def _needs_record(
        self, record: Record, latest: LoggedCapture | None, in_other_folder: bool
    ) -> bool:
        """Readers of the shards take a URL's latest record for its current text."""
        is_new_text = not self._index.has_text(record["text"])
        last_record = self._index.latest(record["id"], LineKind.RECORD)
        if not latest or record["fetched_at"] >= latest.time:
            return is_new_text or in_other_folder or last_record is not None
        # An older capture must not become the latest record of a URL that shows another text.
        has_later_record = last_record and record["fetched_at"] < last_record.time
        return is_new_text and bool(has_later_record or latest.kind is LineKind.GONE)

    def _append_record(self, record: Record) -> None:
        line = to_line(record)
        if self._position.size and self._position.size + len(line) > self._shard_size:
            self._start_new_shard()
        size = append_whole(self._shard_path(), line, sync=self._sync)
        with self._index.changing():
            self._position = self._position._replace(size=size)
            self._index.add_record(record)
            self.total.count_kept(record)
        self.run.count_kept(record)

    def _append_copy(self, record: Record) -> None:
        line = copy_line(record, is_text_stored=self._index.has_exact_text(record["text"]))
        size = append_whole(self.path / COPY_LOG, to_line(line), sync=self._sync)
        with self._index.changing():
            self._position = self._position._replace(copies_size=size)
            self._index.add_text(record, LineKind.COPY)

    def _keep_recent_absences(self) -> None:
        with self._index.changing():
            for absence in self._recent_absences.values():
                self._index.note_absence(url_id(absence.url), absence)

    def _commit(self) -> None:
        for path in (self._shard_path(), self.path / GONE_LOG, self.path / COPY_LOG):
            sync_file(path)
        with self._index.changing():
            self._index.commit(self._position, self.total)

    def _shard_path(self) -> Path:
        return shard_path(self.path, self._position.shard)

    def _start_new_shard(self) -> None:
        sync_file(self._shard_path())
        self._position = self._position._replace(shard=self._position.shard + 1, size=0)

    def _catch_up(self) -> None:
        for shard in shards_of(self.path):
            number = number_of(shard)
            if number is not None and number >= self._position.shard:
                self._catch_up_with(shard, number)
        if self._position.size and _size_of(self._shard_path()) != self._position.size:
            self._start_new_shard()  # The user has moved, compressed or edited it.

        for log in LOGS:
            cut_half_line(self.path / log)
        for _, line in read_log(self.path / COPY_LOG, self._position.copies_size):
            self._index.add_text(completed(line), LineKind.COPY)
        for gone in read_gone(self.path, self._position.gone_size):
            self._index.add_gone(gone)
            self.total.gone[gone["reason"]] += 1
        self._position = self._position._replace(
            gone_size=_size_of(self.path / GONE_LOG), copies_size=_size_of(self.path / COPY_LOG)
        )

    def _catch_up_with(self, shard: Path, number: int) -> None:
        if number > self._position.shard:
            self._position = self._position._replace(shard=number, size=0)
        if not is_compressed(shard) and shard.stat().st_size >= self._position.size:
            cut_half_line(shard)
        if shard.exists():
            for record, end in read_shard(shard, self._position.size):
                self._position = self._position._replace(size=end)
                self._index.add_record(record)
                self.total.count_kept(record)

    def _fill_index(self, index: Index) -> None:
        for record in read_records(self.path):
            index.add_record(record)
        for gone in read_gone(self.path):
            index.add_gone(gone)

    def _upgrade(self, shards: list[Path]) -> None:
        if self.total.lengths.total() < self.total.kept:
            self.total.count_sizes(read_records(self.path))
        # Rewriting moves every line, so the index must first point past the old shards.
        if self._position.size:
            self._start_new_shard()
        self._commit()
        for number, shard in enumerate(shards, 1):
            upgrade_shard(shard)
            self._tell(f"Upgraded shard {number:,} of {len(shards):,}.")


def _size_of(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _claim(path: Path, languages: frozenset[str]) -> BaseFileLock:
    """Lock a folder for these languages, and return the lock."""
    lock = FileLock(path / ".lock", blocking=False)
    try:
        (path / SHARDS).mkdir(parents=True, exist_ok=True)
        lock.acquire()
        claim_folder(path, languages)
    except Timeout:
        raise LangfilterError(
            f"{path} is in use by another langfilter: wait for it, or choose another --out"
        ) from None
    except OSError as error:
        raise LangfilterError(
            f"cannot write to {path} ({error.strerror}): choose another --out"
        ) from None
    return lock
