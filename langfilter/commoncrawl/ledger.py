"""What a folder has got from Common Crawl, so that the next run fetches none of it again."""

import hashlib
from pathlib import Path

from langfilter.corpus.files import open_database

FILE_NAME = "commoncrawl.sqlite"

_VERSION = 1
_SCHEMA = """
    CREATE TABLE finished (key INTEGER PRIMARY KEY, count INTEGER NOT NULL);
    CREATE TABLE robots (key INTEGER PRIMARY KEY, body BLOB NOT NULL);
"""


class Ledger:
    """Things are named by a few values, of which only a hash is stored."""

    def __init__(self, folder: Path) -> None:
        self._database = open_database(
            folder / FILE_NAME, _SCHEMA, _VERSION, migrate=lambda *_: None
        )

    def finished(self, *name: object) -> int | None:
        """Return how many records a finished record, row group or file stands for."""
        row = self._database.execute("SELECT count FROM finished WHERE key = ?", [_key(name)])
        return next((count for [count] in row.fetchall()), None)

    def finish(self, count: int, *name: object) -> None:
        with self._database:
            self._database.execute("REPLACE INTO finished VALUES (?, ?)", [_key(name), count])

    def robots(self, crawl: str, host: str) -> bytes | None:
        row = self._database.execute("SELECT body FROM robots WHERE key = ?", [_key((crawl, host))])
        return next((body for [body] in row.fetchall()), None)

    def store_robots(self, crawl: str, host: str, body: bytes) -> None:
        with self._database:
            self._database.execute("REPLACE INTO robots VALUES (?, ?)", [_key((crawl, host)), body])

    def close(self) -> None:
        self._database.close()


def _key(name: tuple[object, ...]) -> int:
    return int.from_bytes(hashlib.blake2b(repr(name).encode(), digest_size=8).digest(), signed=True)
