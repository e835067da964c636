"""Appending records to an output folder, each text once, across kills and resumes.

The shards and the log of gone pages are the truth. The index only saves reading them again: it
notes how far it has read, and catches up from there when the folder is opened.
"""

import sqlite3
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout

from langfilter.corpus.backlog import Backlog
from langfilter.corpus.files import append_whole, cut_half_line, sync_file, to_line, write_json
from langfilter.corpus.index import Index, Position
from langfilter.corpus.logs import FETCH_LOG, GONE_LOG, Fetch, Gone, read_gone
from langfilter.corpus.manifest import SHARDS, SUMMARY, VERSION, claim_folder
from langfilter.corpus.records import Record, completed, text_digest
from langfilter.corpus.shards import (
    is_compressed,
    number_of,
    read_records,
    read_shard,
    shard_path,
    shards_of,
)
from langfilter.corpus.stats import DUPLICATE, Stats
from langfilter.corpus.upgrade import old_shards, upgrade_shard
from langfilter.errors import LangfilterError
from langfilter.units import timestamp
from langfilter.urls import url_id
from langfilter.verdict import Verdict

DEFAULT_SHARD_SIZE = 100_000_000

_CHECKPOINT_EVERY = 5.0  # Seconds.


def _print_to_stderr(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


class OutputFolder:
    """A locked folder. ``total`` counts all its runs, and ``run`` this one.

    :param show_progress: Is told how the upgrade of an older folder goes.
    """

    def __init__(
        self,
        path: Path,
        languages: frozenset[str],
        shard_size: int = DEFAULT_SHARD_SIZE,
        show_progress: Callable[[str], None] = _print_to_stderr,
    ) -> None:
        self.path = path
        self.run = Stats()
        self.backlog = Backlog()
        """A crawl sets it, and the next checkpoint writes it."""
        self._shard_size = shard_size
        self._checkpointed_at = time.monotonic()
        with ExitStack() as opened:
            opened.callback(_claim(path, languages).release)
            self._index = Index(path / "index.sqlite")
            opened.callback(self._index.close)
            with self.writing():
                (self._shard, self._size, self._gone_size), self.total = self._index.committed()
                self._catch_up()
                self._upgrade(show_progress)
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

    def has_text(self, digest: bytes) -> bool:
        """Whether a text was ever stored here."""
        return self._index.has_text(digest)

    def holder_of(self, digest: bytes) -> str | None:
        """Return the id of the page that has this text now: not one since changed or gone."""
        return self._index.holder_of(digest)

    def digest_of(self, record_id: str) -> bytes | None:
        """Return the digest of a page's newest text, unless the page is unknown or gone."""
        return self._index.digest_of(record_id)

    def has_finished(self, signature: str) -> bool:
        return self._index.has_finished(signature)

    def mark_finished(self, signature: str) -> None:
        with self._index.changing():
            self._index.mark_finished(signature)

    def add(self, record: Record, *, sync: bool) -> bool:
        """Write a record, or count it as a duplicate if its text was ever stored."""
        if self.has_text(digest := text_digest(record["text"])):
            self.count_dropped(record["url"], DUPLICATE, text=record["text"])
            return False
        self.append(record, digest, sync=sync)
        return True

    def append(self, record: Record, digest: bytes, *, sync: bool) -> None:
        """Write a record, given its ``text_digest``. With ``sync`` it survives a power cut."""
        record = completed(record)
        line = to_line(record)
        if self._size and self._size + len(line) > self._shard_size:
            self._start_new_shard()
        size = append_whole(shard_path(self.path, self._shard), line, sync=sync)
        with self._index.changing():
            self._size = size
            self._index_record(record, digest)
        self.run.count_kept(record)

    def note_gone(self, url: str, reason: str) -> None:
        """Withdraw a page's records so far, whichever folder they are in."""
        gone = Gone(id=url_id(url), url=url, gone_at=timestamp(), reason=reason)
        size = append_whole(self.path / GONE_LOG, to_line(gone), sync=True)
        with self._index.changing():
            self._gone_size = size
            self._index_gone(gone)
        self.run.gone[reason] += 1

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

    def checkpoint(self, **about_run: Any) -> None:
        """Commit the index and rewrite the summary."""
        self._checkpointed_at = time.monotonic()
        self.total.mark_time()
        if self._index.is_whole:
            self._commit()
        last_run = {"fetched": self.run.fetched, "kept": self.run.kept, **about_run}
        summary = {"version": VERSION, "last_run": last_run}
        write_json(self.path / SUMMARY, summary | self.total.to_dict() | self.backlog.to_dict())

    def close(self) -> None:
        self._opened.close()

    def _commit(self) -> None:
        sync_file(shard_path(self.path, self._shard))
        with self._index.changing():
            self._index.commit(Position(self._shard, self._size, self._gone_size), self.total)

    def _start_new_shard(self) -> None:
        sync_file(shard_path(self.path, self._shard))
        self._shard, self._size = self._shard + 1, 0

    def _index_record(self, record: Record, digest: bytes) -> None:
        self._index.add(record, digest)
        self.total.count_kept(record)

    def _index_gone(self, gone: Gone) -> None:
        self._index.withdraw(gone)
        self.total.gone[gone["reason"]] += 1

    def _catch_up(self) -> None:
        for shard in shards_of(self.path):
            if (number := number_of(shard)) is not None and number >= self._shard:
                self._catch_up_with(shard, number)
        current = shard_path(self.path, self._shard)
        if self._size and (not current.exists() or current.stat().st_size != self._size):
            self._start_new_shard()  # The user has moved, compressed or edited it.

        for log in (FETCH_LOG, GONE_LOG):
            cut_half_line(self.path / log)
        for gone in read_gone(self.path, self._gone_size):
            self._index_gone(gone)
        log_path = self.path / GONE_LOG
        self._gone_size = log_path.stat().st_size if log_path.exists() else 0

    def _catch_up_with(self, shard: Path, number: int) -> None:
        if number > self._shard:
            self._shard, self._size = number, 0
        if not is_compressed(shard) and shard.stat().st_size >= self._size:
            cut_half_line(shard)
        if shard.exists():
            for record, end in read_shard(shard, self._size):
                self._size = end
                self._index_record(record, text_digest(record["text"]))

    def _upgrade(self, show_progress: Callable[[str], None]) -> None:
        if not (shards := old_shards(self.path)):
            return
        show_progress(f"Upgrading {self.path} to format version {VERSION}. It is safe to stop.")
        if self.total.lengths.total() < self.total.kept:
            self.total.count_sizes(read_records(self.path))
        # Rewriting moves every line, so the index must first point past the old shards.
        if self._size:
            self._start_new_shard()
        self._commit()
        for number, shard in enumerate(shards, 1):
            upgrade_shard(shard)
            show_progress(f"Upgraded shard {number:,} of {len(shards):,}.")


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
