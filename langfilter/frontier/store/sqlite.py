"""The frontier of one machine, in the output folder."""

import sqlite3
import time
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any

from langfilter.corpus.files import open_database
from langfilter.frontier.entries import ForeignData, Origin, UrlKey
from langfilter.frontier.store.base import BATCH, VERSION, Store, T, Table, Transaction, Version1

# Only hosts with work have a turn. Those that are known to be due have a due time of 0.
_NEW_TABLES = """
CREATE TABLE origins (name TEXT PRIMARY KEY, state TEXT NOT NULL);
CREATE TABLE gates (name TEXT PRIMARY KEY, state TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE turns (origin TEXT PRIMARY KEY, due REAL, priority REAL) WITHOUT ROWID;
CREATE INDEX turns_in_order ON turns (due, priority);
CREATE TABLE urls (key INTEGER PRIMARY KEY, entry TEXT NOT NULL);
CREATE TABLE lanes (
    origin TEXT, lane INTEGER, position REAL, key INTEGER, PRIMARY KEY (origin, lane, position, key)
) WITHOUT ROWID;
CREATE TABLE scope (site TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE notes (name TEXT PRIMARY KEY, note TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO notes VALUES ('size', 0);
"""
_SCHEMA = f"{_NEW_TABLES} CREATE TABLE robots (origin TEXT PRIMARY KEY, rules TEXT NOT NULL);"


def _add_new_tables(database: sqlite3.Connection, version: int) -> None:
    for statement in _NEW_TABLES.split(";") if version == 1 else ():
        database.execute(statement)


class _Tables:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._db = database

    def _value(self, query: str, *parameters: Any) -> Any:
        row = self._db.execute(query, parameters).fetchone()
        return row and row[0]

    def _column(self, query: str, *parameters: Any) -> list[Any]:
        return [value for [value] in self._db.execute(query, parameters)]

    def _scan(self, table: str, column: str) -> Iterator[tuple[Any, Any]]:
        """Read a table in batches, so that the reader may write to it meanwhile."""
        query = f"SELECT rowid, {column} FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT {BATCH}"
        last = -1
        while rows := self._db.execute(query, [last]).fetchall():
            last = rows[-1][0]
            yield from rows


class _Version1Tables(_Tables):
    def read_hosts(self) -> Iterator[str]:
        return (state for _, state in self._scan("hosts", "state"))

    def all_marks(self) -> Iterator[tuple[UrlKey, int]]:
        return self._scan("seen", "mark")

    def read_lane(self, host: str, lane: str) -> Iterator[str]:
        query = "SELECT entry FROM queue WHERE host = ? AND lane = ? ORDER BY number"
        return (entry for [entry] in self._db.execute(query, [host, lane]))

    def read_marks(self, keys: list[UrlKey]) -> list[int | None]:
        return [self._value("SELECT mark FROM seen WHERE key = ?", key) for key in keys]

    def remove_host(self, host: str, lanes: Collection[str]) -> None:
        with self._db:
            self._db.execute("DELETE FROM queue WHERE host = ?", [host])
            self._db.execute("DELETE FROM hosts WHERE name = ?", [host])

    def remove(self) -> None:
        tables = "seen", "hosts", "queue", "places", "sites"
        drops = "".join(f"DROP TABLE IF EXISTS {table};" for table in tables)
        self._db.executescript(f"BEGIN; {drops} COMMIT;")


class SqliteStore(_Tables, Store):
    is_shared = False

    def __init__(
        self, file: Path | sqlite3.Connection, clock: Callable[[], float] = time.time
    ) -> None:
        if isinstance(file, Path):
            file = open_database(file, _SCHEMA, VERSION, migrate=_add_new_tables, exclusive=False)
        super().__init__(file)
        self._clock = clock

    def version_1(self) -> Version1 | None:
        is_there = self._value("SELECT 1 FROM sqlite_master WHERE name = 'seen'")
        return _Version1Tables(self._db) if is_there else None

    def check_whole(self) -> None:
        """SQLite loses no part of a file."""

    def now(self) -> float:
        return self._clock()

    def transact(self, work: Callable[[Transaction], T]) -> T:
        changes = Transaction(self)
        result = work(changes)
        if changes.lacks_urls:
            raise ForeignData
        turns = changes.turns.items()
        statements: dict[str, Collection[Any]] = {
            "DELETE FROM lanes WHERE origin = ? AND lane = ? AND position = ? AND key = ?":
                changes.removed,
            "INSERT INTO lanes VALUES (?, ?, ?, ?)": changes.added.values(),
            "REPLACE INTO urls VALUES (?, ?)":
                [(key, entry.to_json()) for key, entry in changes.entries.items()],
            "INSERT INTO origins VALUES (?1, ?2) ON CONFLICT (name) DO UPDATE SET state = ?2":
                [(origin, host.to_json()) for origin, host in changes.hosts.items()],
            "REPLACE INTO gates VALUES (?, ?)":
                [(name, rate_limit.to_json()) for name, rate_limit in changes.rate_limits.items()],
            "REPLACE INTO turns VALUES (?, ?, ?)": [(name, *turn) for name, turn in turns if turn],
            "DELETE FROM turns WHERE origin = ?": [(name,) for name, turn in turns if not turn],
            "REPLACE INTO robots VALUES (?, ?)": changes.robots.items(),
            "REPLACE INTO scope VALUES (?)": [(site,) for site in changes.sites],
            "REPLACE INTO notes VALUES (?, ?)": changes.notes.items(),
            "UPDATE notes SET note = note + ? WHERE name = 'size'":
                [(changes.growth,)] if changes.growth else [],
        }  # fmt: skip
        with self._db:
            for statement, rows in statements.items():
                if rows:
                    self._db.executemany(statement, rows)
        return result

    def read(self, table: Table, names: Collection[str]) -> list[str | None]:
        return [self._value(f"SELECT state FROM {table} WHERE name = ?", name) for name in names]

    def read_rows(self, keys: list[UrlKey]) -> list[str | None]:
        return [self._value("SELECT entry FROM urls WHERE key = ?", key) for key in keys]

    def read_lane(self, origin: Origin, lane: int, count: int) -> list[UrlKey]:
        query = "SELECT key FROM lanes WHERE origin = ? AND lane = ? ORDER BY position LIMIT ?"
        return self._column(query, origin, lane, count)

    def read_robots(self, name: str) -> str:
        return self._value("SELECT rules FROM robots WHERE origin = ?", name) or ""

    def read_sites(self) -> set[str]:
        return set(self._column("SELECT site FROM scope"))

    def read_note(self, name: str) -> str:
        return self._value("SELECT note FROM notes WHERE name = ?", name) or ""

    def all_origins(self) -> Iterator[Origin]:
        return (origin for _, origin in self._scan("origins", "name"))

    def all_rows(self) -> Iterator[tuple[UrlKey, str]]:
        return self._scan("urls", "entry")

    def first_due(self, now: float, low: float, high: float) -> list[tuple[Origin, float]]:
        with self._db:
            self._db.execute("UPDATE turns SET due = 0 WHERE due > 0 AND due <= ?", [now])
        return self._db.execute(
            "SELECT origin, priority FROM turns WHERE due = 0 AND priority >= ? AND priority < ? "
            "ORDER BY priority LIMIT 1",
            [low, high],
        ).fetchall()

    def is_any_waiting(self, until: float, high: float) -> bool:
        query = "SELECT 1 FROM turns WHERE due > 0 AND due <= ? AND priority < ? LIMIT 1"
        return bool(self._value(query, until, high))

    def next_due(self) -> float | None:
        due: float | None = self._value("SELECT min(due) FROM turns")
        return due

    def close(self) -> None:
        self._db.close()
