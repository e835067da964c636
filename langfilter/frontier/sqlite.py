"""The frontier of one machine, in the output folder."""

import time
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

from langfilter.corpus.database import open_database
from langfilter.frontier.store import Store, T, Transaction

VERSION = 1

# Only hosts with work have a place. Those that are known to be due have a due time of 0.
_SCHEMA = """
CREATE TABLE hosts (name TEXT PRIMARY KEY, state TEXT NOT NULL);
CREATE TABLE places (name TEXT PRIMARY KEY, due REAL NOT NULL, score REAL NOT NULL) WITHOUT ROWID;
CREATE INDEX line ON places (due, score DESC);
CREATE TABLE queue (
    host TEXT, lane TEXT, number INTEGER, entry TEXT NOT NULL, PRIMARY KEY (host, lane, number)
) WITHOUT ROWID;
CREATE TABLE seen (key INTEGER PRIMARY KEY, mark INTEGER NOT NULL);
CREATE TABLE robots (origin TEXT PRIMARY KEY, rules TEXT NOT NULL);
CREATE TABLE sites (name TEXT PRIMARY KEY) WITHOUT ROWID;
"""
_HEAD = "FROM queue WHERE host = ?1 AND lane = ?2 ORDER BY number LIMIT 1"


class SqliteStore(Store):
    is_shared = False

    def __init__(self, path: Path) -> None:
        self._db = open_database(path, _SCHEMA, VERSION)
        self._size, last = self._db.execute("SELECT count(*), max(number) FROM queue").fetchone()
        self._numbers = count((last or 0) + 1)

    def now(self) -> float:
        return time.time()

    def transact(self, work: Callable[[Transaction], T]) -> T:
        changes = Transaction(self)
        result = work(changes)
        places = changes.places.items()
        statements: dict[str, list[Any]] = {
            f"DELETE FROM queue WHERE host = ?1 AND lane = ?2 AND number = (SELECT number {_HEAD})":
                changes.pops,
            "INSERT INTO queue VALUES (?, ?, ?, ?)":
                [(host, lane, next(self._numbers), entry) for host, lane, entry in changes.pushes],
            "INSERT INTO hosts VALUES (?1, ?2) ON CONFLICT (name) DO UPDATE SET state = ?2":
                [(name, changes.hosts[name].to_json()) for name in changes.places],
            "REPLACE INTO places VALUES (?, ?, ?)": [(name, *at) for name, at in places if at],
            "DELETE FROM places WHERE name = ?": [(name,) for name, at in places if not at],
            "REPLACE INTO seen VALUES (?, ?)": list(changes.marks.items()),
            "REPLACE INTO robots VALUES (?, ?)": list(changes.robots.items()),
            "REPLACE INTO sites VALUES (?)": [(site,) for site in changes.sites],
        }  # fmt: skip
        with self._db:
            for statement, rows in statements.items():
                if rows:
                    self._db.executemany(statement, rows)
        self._size += len(changes.pushes) - len(changes.pops)
        return result

    def read_hosts(self, names: list[str]) -> list[str | None]:
        return [self._value("SELECT state FROM hosts WHERE name = ?", name) for name in names]

    def read_marks(self, keys: list[int]) -> list[int | None]:
        return [self._value("SELECT mark FROM seen WHERE key = ?", key) for key in keys]

    def read_head(self, host: str, lane: str) -> str:
        return str(self._value(f"SELECT entry {_HEAD}", host, lane))

    def read_robots(self, origin: str) -> str:
        return self._value("SELECT rules FROM robots WHERE origin = ?", origin) or ""

    def read_sites(self) -> set[str]:
        return {name for [name] in self._db.execute("SELECT name FROM sites")}

    def best_host(self, now: float) -> tuple[str, float] | None:
        self._db.execute("UPDATE places SET due = 0 WHERE due > 0 AND due <= ?", [now])
        query = "SELECT name, score FROM places WHERE due = 0 ORDER BY score DESC LIMIT 1"
        best: tuple[str, float] | None = self._db.execute(query).fetchone()
        return best

    def is_any_waiting(self, until: float, least_score: float) -> bool:
        query = "SELECT 1 FROM places WHERE due > 0 AND due <= ? AND score >= ? LIMIT 1"
        return bool(self._value(query, until, least_score))

    def next_due(self) -> float | None:
        due: float | None = self._value("SELECT min(due) FROM places")
        return due

    def wake_hosts(self) -> None:
        with self._db:
            self._db.execute("UPDATE places SET due = 0 WHERE due > 0")

    def size(self) -> int:
        return int(self._size)

    def close(self) -> None:
        self._db.close()

    def _value(self, query: str, *parameters: Any) -> Any:
        row = self._db.execute(query, parameters).fetchone()
        return row and row[0]
