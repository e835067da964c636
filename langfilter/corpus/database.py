"""Opening the SQLite files of an output folder."""

import sqlite3
from pathlib import Path

from langfilter.errors import LangfilterError


def open_database(path: Path, schema: str, version: int, upgrade: str = "") -> sqlite3.Connection:
    """Run ``schema`` on a new file, or ``upgrade`` on an older one, all or nothing."""
    try:
        database = sqlite3.connect(path)
        [found] = database.execute("PRAGMA user_version").fetchone()
        if found > version:
            raise LangfilterError(
                f"{path} has schema version {found}, newer than this langfilter's {version}: "
                "upgrade langfilter"
            )
        # The folder's lock admits one process, so SQLite needs no shared memory or lock calls.
        database.executescript(
            "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL;"
            "PRAGMA synchronous = NORMAL; PRAGMA cache_size = -65536;"
        )
        if found < version and (script := upgrade if found else schema):
            database.executescript(f"BEGIN; {script} PRAGMA user_version = {version}; COMMIT;")
    except sqlite3.OperationalError as error:
        raise LangfilterError(
            f"cannot open {path} ({error}): check that the disk has free space"
        ) from None
    except sqlite3.DatabaseError as error:
        raise LangfilterError(
            f"{path} is damaged ({error}): move it away to go on. The corpus is safe"
        ) from None
    return database
