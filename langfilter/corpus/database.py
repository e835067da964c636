"""Opening the SQLite files of an output folder."""

import sqlite3
from collections.abc import Callable
from pathlib import Path

from langfilter.errors import LangfilterError

_CACHE_KIB = 16_384


def open_database(
    path: Path,
    schema: str,
    version: int,
    *,
    migrate: Callable[[sqlite3.Connection], None] | None = None,
    exclusive: bool = True,
) -> sqlite3.Connection:
    """Run ``schema`` on a new file, or ``migrate`` on an older one, all or nothing.

    :param exclusive: No other process may read the file, which saves SQLite its lock calls.
    """
    try:
        database = sqlite3.connect(path)
        [found] = database.execute("PRAGMA user_version").fetchone()
        if found > version:
            raise LangfilterError(
                f"{path} has schema version {found}, newer than this langfilter's {version}: "
                "upgrade langfilter"
            )
        database.executescript(
            f"PRAGMA locking_mode = {'EXCLUSIVE' if exclusive else 'NORMAL'};"
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            f"PRAGMA cache_size = -{_CACHE_KIB};"
        )
        if not found:
            database.executescript(f"BEGIN; {schema} PRAGMA user_version = {version}; COMMIT;")
        elif found < version and migrate:
            with database:
                database.execute("BEGIN")
                migrate(database)
                database.execute(f"PRAGMA user_version = {version}")
    except sqlite3.OperationalError as error:
        raise LangfilterError(
            f"cannot open {path} ({error}): check that the disk has free space"
        ) from None
    except sqlite3.DatabaseError as error:
        raise LangfilterError(
            f"{path} is damaged ({error}): move it away to go on. The corpus is safe"
        ) from None
    return database
