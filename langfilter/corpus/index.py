"""What a folder holds, kept in SQLite so that the records and logs need not be read again."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from pathlib import Path
from typing import Any, NamedTuple

from langfilter.corpus.files import open_database
from langfilter.corpus.logs import Absence, Gone
from langfilter.corpus.notices import Sketch, sketch_of
from langfilter.corpus.records import Record, exact_digest, text_digest, version_of
from langfilter.corpus.stats import Stats
from langfilter.urls import host_of

_VERSION = 3
_NEW_IN_VERSION_3 = """
CREATE TABLE texts (digest BLOB, exact BLOB, PRIMARY KEY (digest, exact)) WITHOUT ROWID;
CREATE TABLE hosts (host TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE captures (
    id TEXT, time TEXT, version TEXT, kind INTEGER, url TEXT, fingerprint INTEGER, size INTEGER,
    UNIQUE (id, time, version)
);
CREATE TABLE absences (id TEXT PRIMARY KEY, absence TEXT NOT NULL) WITHOUT ROWID;
"""
_SCHEMA = f"""{_NEW_IN_VERSION_3}
CREATE TABLE finished_inputs (signature TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE progress (
    shard INTEGER, size INTEGER, stats TEXT, gone_size INTEGER, copies_size INTEGER
);
INSERT INTO progress VALUES (0, 0, NULL, 0, 0);
"""
_FROM_VERSION_1 = """
ALTER TABLE records ADD COLUMN fetched_at TEXT NOT NULL DEFAULT '';
ALTER TABLE progress ADD COLUMN gone_size INTEGER NOT NULL DEFAULT 0;
ALTER TABLE progress RENAME COLUMN tally TO stats;
"""
# The old rows are all that is known of the shards that the user has moved away.
_FROM_VERSION_2 = """
ALTER TABLE progress ADD COLUMN copies_size INTEGER NOT NULL DEFAULT 0;
INSERT INTO texts SELECT digest, x'' FROM records WHERE digest NOT IN (SELECT digest FROM texts);
INSERT OR IGNORE INTO captures SELECT id, fetched_at, '', 1, '', 0, 0 FROM records
    WHERE id NOT IN (SELECT id FROM captures WHERE kind = 1);
DROP TABLE records;
"""
_LATEST_FIRST = "ORDER BY time DESC, kind DESC, rowid DESC"


class LineKind(IntEnum):
    """Where a capture is logged. Of two with the same time, the higher counts as the later."""

    COPY = 0
    RECORD = 1
    GONE = 2


class LoggedCapture(NamedTuple):
    time: str
    version: str
    kind: LineKind
    sketch: Sketch


class Position(NamedTuple):
    """How far the index has read: into a shard, and into the logs of gone pages and of copies."""

    shard: int
    size: int
    gone_size: int
    copies_size: int


class Index:
    """:param fill: Adds all that the folder holds, to an index that an older release wrote."""

    def __init__(self, path: Path, fill: Callable[["Index"], None]) -> None:
        self.is_whole = True
        """False once a change has failed or was cut short.

        SQLite may then have dropped all changes since the last commit. Committing a later
        position would hide the loss, so nothing more is committed and the next run catches up.
        """

        def migrate(database: sqlite3.Connection, version: int) -> None:
            self._database = database
            self._run(_NEW_IN_VERSION_3 + (_FROM_VERSION_1 if version == 1 else ""))
            fill(self)
            self._run(_FROM_VERSION_2)

        self._database = open_database(path, _SCHEMA, _VERSION, migrate=migrate)

    def committed(self) -> tuple[Position, Stats]:
        query = "SELECT shard, size, gone_size, copies_size, stats FROM progress"
        *position, stats = self._row(query)
        return Position(*position), Stats.from_dict(json.loads(stats or "{}"))

    @contextmanager
    def changing(self) -> Iterator[None]:
        if not self.is_whole:
            raise sqlite3.OperationalError("an earlier write failed")
        self.is_whole = False
        yield
        self.is_whole = True

    def commit(self, position: Position, stats: Stats) -> None:
        columns = "shard = ?, size = ?, gone_size = ?, copies_size = ?, stats = ?"
        self._row(f"UPDATE progress SET {columns}", *position, json.dumps(stats.to_dict()))
        self._database.commit()

    def add_record(self, record: Record) -> None:
        text = record["text"]
        self._row(
            "INSERT OR IGNORE INTO texts VALUES (?, ?)", text_digest(text), exact_digest(text)
        )
        self.add_text(record, LineKind.RECORD)

    def add_text(self, record: Record, kind: LineKind) -> None:
        """A copy that is read back has no text, and so no sketch."""
        url, text = record["url"], record["text"]
        sketch = sketch_of(url, text) if text else Sketch()
        self._row("INSERT OR IGNORE INTO hosts VALUES (?)", host_of(url))
        self._add_capture(record["id"], record["fetched_at"], version_of(record), kind, url, sketch)

    def add_gone(self, gone: Gone) -> None:
        version = version_of_absence(Absence.of_line(gone))
        self._add_capture(gone["id"], gone["gone_at"], version, LineKind.GONE, "", Sketch())

    def has_capture(self, page_id: str, time: str, version: str) -> bool:
        query = "SELECT 1 FROM captures WHERE id = ? AND time = ? AND version = ?"
        return bool(self._row(query, page_id, time, version))

    def latest(self, page_id: str, kind: LineKind | None = None) -> LoggedCapture | None:
        """Return the last line that was logged about a URL, or the last of one kind."""
        row = self._row(
            "SELECT time, version, kind, fingerprint, size FROM captures "
            f"WHERE id = ?1 AND (kind = ?2 OR ?2 IS NULL) {_LATEST_FIRST} LIMIT 1",
            page_id,
            kind,
        )
        return row and LoggedCapture(row[0], row[1], LineKind(row[2]), Sketch(row[3], row[4]))

    def urls_with_text(self) -> Iterator[tuple[str, str]]:
        """Yield the URL and time of each last line that is a text."""
        latest = f"SELECT rowid FROM captures WHERE id = one.id {_LATEST_FIRST} LIMIT 1"
        query = f"SELECT url, time FROM captures AS one WHERE url != '' AND rowid = ({latest})"
        return self._database.execute(query)

    def note_absence(self, page_id: str, absence: Absence) -> None:
        """Remember an absence that withdraws nothing so far, in case an older text comes later."""
        known = self.absence_of(page_id, absence.url)
        if not known or known.fetched_at < absence.fetched_at:
            self._row("REPLACE INTO absences VALUES (?, ?)", page_id, json.dumps(absence[1:]))

    def absence_of(self, page_id: str, url: str) -> Absence | None:
        row = self._row("SELECT absence FROM absences WHERE id = ?", page_id)
        if not row:
            return None
        time, reason, moved_to, sketch = json.loads(row[0])
        return Absence(url, time, reason, moved_to, Sketch(*sketch))

    def has_host(self, host: str) -> bool:
        """Whether any URL of a host has shown a text."""
        return bool(self._row("SELECT 1 FROM hosts WHERE host = ?", host))

    def has_text(self, text: str) -> bool:
        """Whether a shard has a text, with whatever spaces."""
        return bool(self._row("SELECT 1 FROM texts WHERE digest = ?", text_digest(text)))

    def has_exact_text(self, text: str) -> bool:
        query = "SELECT 1 FROM texts WHERE digest = ? AND exact = ?"
        return bool(self._row(query, text_digest(text), exact_digest(text)))

    def mark_finished(self, signature: str) -> None:
        self._row("INSERT OR IGNORE INTO finished_inputs VALUES (?)", signature)

    def has_finished(self, signature: str) -> bool:
        return bool(self._row("SELECT 1 FROM finished_inputs WHERE signature = ?", signature))

    def close(self) -> None:
        self._database.close()

    def _add_capture(
        self, page_id: str, time: str, version: str, kind: LineKind, url: str, sketch: Sketch
    ) -> None:
        row = page_id, time, version, kind, url, sketch.fingerprint, sketch.size
        self._row("INSERT OR IGNORE INTO captures VALUES (?, ?, ?, ?, ?, ?, ?)", *row)

    def _run(self, statements: str) -> None:
        """Unlike ``executescript``, this stays inside the open transaction."""
        for statement in statements.split(";"):
            self._database.execute(statement)

    def _row(self, statement: str, *parameters: Any) -> Any:
        try:
            return self._database.execute(statement, parameters).fetchone()
        except sqlite3.Error:
            self.is_whole = False  # A read can fail on a full disk too, when it spills the cache.
            raise


def version_of_absence(absence: Absence) -> str:
    """A page that may be a notice differs from any other, since the export may pass it over."""
    sketch = absence.sketch
    return f"{absence.reason} {sketch.fingerprint}" if sketch.may_be_notice else absence.reason
