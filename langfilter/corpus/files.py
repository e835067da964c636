"""Writing files and opening databases so that a kill or a full disk leaves no half of anything."""

import json
import mmap
import os
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from langfilter.errors import LangfilterError

_CACHE_KIB = 16_384


def append_whole(path: Path, data: bytes, *, sync: bool) -> int:
    """Append all of ``data`` or none of it, and return the file's new size."""
    with path.open("ab", buffering=0) as file:
        size = file.tell()
        try:
            rest = memoryview(data)
            while rest:
                rest = rest[file.write(rest) :]
            if sync:
                os.fsync(file.fileno())
        except OSError:
            cut(path, size)
            raise
    return size + len(data)


def cut(path: Path, size: int) -> None:
    """Truncate a file. Loaders refuse an empty one, so that is removed."""
    if size:
        os.truncate(path, size)
    else:
        path.unlink()


def is_half_line(line: bytes) -> bool:
    """We write no carriage return, so a line with one was saved by an editor, and not cut."""
    return not line.endswith(b"\n") and b"\r" not in line


def cut_half_line(path: Path) -> None:
    """Make a JSONL file end in a line end. A last line that is whole JSON stays."""
    if not path.exists():
        return
    size, tail = 0, b""
    if path.stat().st_size:
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            size = data.rfind(b"\n") + 1
            tail = data[size:]
    try:
        json.loads(tail)
    except ValueError:
        if is_half_line(tail) and (tail or not size):
            cut(path, size)
    else:
        append_whole(path, b"\n", sync=False)


def sync_file(path: Path) -> None:
    if path.exists():
        with path.open("ab") as file:
            os.fsync(file.fileno())


@contextmanager
def replacing(path: Path, *, sync: bool) -> Iterator[Path]:
    """Give a hidden draft to write, which then takes the place of ``path`` in one step."""
    draft = path.with_name(f".{path.name}.tmp")
    try:
        yield draft
        if sync:
            sync_file(draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_json(path: Path, data: Any, *, sync: bool = False) -> None:
    with replacing(path, sync=sync) as draft:
        draft.write_bytes(to_json(data))


def to_json(data: Any) -> bytes:
    return json.dumps(data, ensure_ascii=False, indent=1).encode("utf-8", "replace") + b"\n"


def to_line(data: Mapping[str, Any]) -> bytes:
    """Return a line of JSONL. What JSON has no type for, such as a date, is written as text."""
    line = json.dumps(data, ensure_ascii=False, default=str)
    # Some readers take these for line ends.
    for character in "\x85\u2028\u2029":
        line = line.replace(character, f"\\u{ord(character):04x}")
    return line.encode("utf-8", "replace") + b"\n"


def open_database(
    path: Path,
    schema: str,
    version: int,
    *,
    migrate: Callable[[sqlite3.Connection, int], None],
    exclusive: bool = True,
) -> sqlite3.Connection:
    """Run ``schema`` on a new file, or ``migrate`` with an older one's version, all or nothing.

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
        elif found < version:
            with database:
                database.execute("BEGIN")
                migrate(database, found)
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
