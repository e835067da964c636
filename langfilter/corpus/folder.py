"""Appending records to an output folder, each text once, across kills and resumes.

The shards are the truth. The index only saves reading them again: it notes how far it has read,
and catches up from there when the folder is opened.
"""

import json
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from langfilter.corpus.database import open_database
from langfilter.corpus.files import append_whole, cut, write_json
from langfilter.corpus.manifest import SHARDS, SUMMARY, VERSION, claim_folder
from langfilter.corpus.records import Record, text_digest, to_line
from langfilter.corpus.stats import Stats
from langfilter.errors import LangfilterError
from langfilter.verdict import Verdict

DEFAULT_SHARD_SIZE = 100_000_000

_CHECKPOINT_EVERY = 5.0
_INDEX_VERSION = 1
_SCHEMA = """
CREATE TABLE records (digest BLOB PRIMARY KEY, id TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX records_by_id ON records (id);
CREATE TABLE finished_inputs (signature TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE progress (shard INTEGER, size INTEGER, tally TEXT);
INSERT INTO progress VALUES (0, 0, NULL);
"""


class OutputFolder:
    """A locked folder. ``total`` counts all its runs, and ``run`` this one."""

    def __init__(
        self, path: Path, languages: frozenset[str], shard_size: int = DEFAULT_SHARD_SIZE
    ) -> None:
        self.path = path
        self._shard_size = shard_size
        self._checkpointed_at = time.monotonic()
        self._lock = FileLock(path / ".lock", blocking=False)
        try:
            (path / SHARDS).mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
            claim_folder(path, languages)
        except Timeout:
            raise LangfilterError(
                f"{path} is in use by another langfilter: wait for it, or choose another --out"
            ) from None
        except OSError as error:
            raise LangfilterError(
                f"cannot write to {path} ({error.strerror}): choose another --out"
            ) from None
        self._index = open_database(path / "index.sqlite", _SCHEMA, _INDEX_VERSION)
        self._shard, self._size, tally = self._index.execute("SELECT * FROM progress").fetchone()
        self.total = Stats.from_dict(json.loads(tally)) if tally else Stats()
        self.run = Stats()
        self._catch_up()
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
        return self._exists("records WHERE digest", digest)

    def has_address(self, record: Record) -> bool:
        return self._exists("records WHERE id", record["id"])

    def has_finished(self, signature: str) -> bool:
        return self._exists("finished_inputs WHERE signature", signature)

    def mark_finished(self, signature: str) -> None:
        self._index.execute("INSERT OR IGNORE INTO finished_inputs VALUES (?)", [signature])

    def append(self, record: Record, digest: bytes, *, sync: bool) -> None:
        """Write a record, given its ``text_digest``. With ``sync`` it survives a power cut."""
        line = to_line(record)
        if self._size and self._size + len(line) > self._shard_size:
            self._sync_shard()
            self._shard, self._size = self._shard + 1, 0
        self._size = append_whole(self._shard_path(self._shard), line, sync=sync)
        self._index_record(record, digest)
        self.run.count_kept(record)

    def count_dropped(
        self, url: str, reason: str, verdict: Verdict | None = None, text: str = ""
    ) -> None:
        for tally in (self.total, self.run):
            tally.count_dropped(url, reason, verdict, text)

    def count_error(self, url: str, cause: str, detail: str = "", *, fetched: bool) -> None:
        for tally in (self.total, self.run):
            tally.count_error(url, cause, detail, fetched=fetched)

    def checkpoint_if_due(self, **about_run: Any) -> None:
        self.total.mark_time()
        if time.monotonic() - self._checkpointed_at >= _CHECKPOINT_EVERY:
            self.checkpoint(stopped=None, **about_run)

    def checkpoint(self, **about_run: Any) -> None:
        """Commit the index and rewrite the summary."""
        self._checkpointed_at = time.monotonic()
        self._sync_shard()
        self.total.mark_time()
        totals = self.total.to_dict()
        self._index.execute(
            "UPDATE progress SET shard = ?, size = ?, tally = ?",
            [self._shard, self._size, json.dumps(totals)],
        )
        self._index.commit()
        last_run = {"fetched": self.run.fetched, "kept": self.run.kept, **about_run}
        write_json(self.path / SUMMARY, {"version": VERSION, "last_run": last_run, **totals})

    def close(self) -> None:
        self._index.close()
        self._lock.release()

    def _exists(self, condition: str, value: str | bytes) -> bool:
        return bool(self._index.execute(f"SELECT 1 FROM {condition} = ?", [value]).fetchone())

    def _index_record(self, record: Record, digest: bytes) -> None:
        self._index.execute("INSERT OR IGNORE INTO records VALUES (?, ?)", [digest, record["id"]])
        self.total.count_kept(record)

    def _shard_path(self, number: int) -> Path:
        return self.path / SHARDS / f"part-{number:05}.jsonl"

    def _sync_shard(self) -> None:
        if (shard := self._shard_path(self._shard)).exists():
            with shard.open("ab") as file:
                os.fsync(file.fileno())

    def _catch_up(self) -> None:
        current = self._shard_path(self._shard)
        if self._size and (not current.exists() or current.stat().st_size < self._size):
            self._shard, self._size = self._shard + 1, 0  # The user moved or edited it.
        for shard in sorted(self.path.glob(f"{SHARDS}/part-{'[0-9]' * 5}.jsonl")):
            number = int(shard.stem.removeprefix("part-"))
            if number >= self._shard:
                start = self._size if number == self._shard else 0
                self._shard, self._size = number, self._index_shard(shard, start)

    def _index_shard(self, shard: Path, size: int) -> int:
        """Index a shard from an offset, and remove the half line that a kill may have left."""
        with shard.open("rb") as lines:
            lines.seek(size)
            for line in lines:
                if not line.endswith(b"\n"):
                    break
                try:
                    record = json.loads(line)
                    self._index_record(record, text_digest(record["text"]))
                except (ValueError, KeyError, TypeError):
                    raise LangfilterError(
                        f"{shard} has a line at byte {size} that is no record: mend or remove it"
                    ) from None
                size += len(line)
        cut(shard, size)
        return size
