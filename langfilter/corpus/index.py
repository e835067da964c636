"""What a folder holds, kept in SQLite so that the records need not be read again."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from langfilter.corpus.files import open_database
from langfilter.corpus.logs import Gone
from langfilter.corpus.records import Record
from langfilter.corpus.stats import Stats

_VERSION = 2
_VERSION_1 = """
CREATE TABLE records (digest BLOB PRIMARY KEY, id TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX records_by_id ON records (id);
CREATE TABLE finished_inputs (signature TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE progress (shard INTEGER, size INTEGER, tally TEXT);
INSERT INTO progress VALUES (0, 0, NULL);
"""
_TO_VERSION_2 = """
ALTER TABLE records ADD COLUMN fetched_at TEXT NOT NULL DEFAULT '';
ALTER TABLE records ADD COLUMN is_current INTEGER NOT NULL DEFAULT 1;
ALTER TABLE progress ADD COLUMN gone_size INTEGER NOT NULL DEFAULT 0;
ALTER TABLE progress RENAME COLUMN tally TO stats;
"""
_SCHEMA = _VERSION_1 + _TO_VERSION_2


class Position(NamedTuple):
    """How far the index has read: into a shard, and into the log of gone pages."""

    shard: int
    size: int
    gone_size: int


class Index:
    def __init__(self, path: Path) -> None:
        self._database = open_database(path, _SCHEMA, _VERSION, migrate=_migrate)
        self.is_whole = True
        """False once a change has failed or was cut short.

        SQLite may then have dropped all changes since the last commit. Committing a later
        position would hide the loss, so nothing more is committed and the next run catches up.
        """

    def committed(self) -> tuple[Position, Stats]:
        *position, stats = self._row("SELECT shard, size, gone_size, stats FROM progress")
        return Position(*position), Stats.from_dict(json.loads(stats or "{}"))

    @contextmanager
    def changing(self) -> Iterator[None]:
        if not self.is_whole:
            raise sqlite3.OperationalError("an earlier write failed")
        self.is_whole = False
        yield
        self.is_whole = True

    def commit(self, position: Position, stats: Stats) -> None:
        statement = "UPDATE progress SET shard = ?, size = ?, gone_size = ?, stats = ?"
        self._row(statement, *position, json.dumps(stats.to_dict()))
        self._database.commit()

    def add(self, record: Record, digest: bytes) -> None:
        record_id = record["id"]
        self._row("UPDATE records SET is_current = 0 WHERE id = ?", record_id)
        self._row(
            "REPLACE INTO records VALUES (?, ?, ?, 1)", digest, record_id, record["fetched_at"]
        )

    def withdraw(self, gone: Gone) -> None:
        statement = "UPDATE records SET is_current = 0 WHERE id = ? AND fetched_at <= ?"
        self._row(statement, gone["id"], gone["gone_at"])

    def mark_finished(self, signature: str) -> None:
        self._row("INSERT OR IGNORE INTO finished_inputs VALUES (?)", signature)

    def has_finished(self, signature: str) -> bool:
        return bool(self._row("SELECT 1 FROM finished_inputs WHERE signature = ?", signature))

    def has_text(self, digest: bytes) -> bool:
        return bool(self._row("SELECT 1 FROM records WHERE digest = ?", digest))

    def holder_of(self, digest: bytes) -> str | None:
        row = self._row("SELECT id FROM records WHERE digest = ? AND is_current", digest)
        return row[0] if row else None

    def digest_of(self, record_id: str) -> bytes | None:
        row = self._row("SELECT digest FROM records WHERE id = ? AND is_current", record_id)
        return row[0] if row else None

    def close(self) -> None:
        self._database.close()

    def _row(self, statement: str, *parameters: Any) -> Any:
        try:
            return self._database.execute(statement, parameters).fetchone()
        except sqlite3.Error:
            self.is_whole = False  # A read can fail on a full disk too, when it spills the cache.
            raise


def _migrate(database: sqlite3.Connection) -> None:
    for statement in _TO_VERSION_2.strip().splitlines():
        database.execute(statement)
