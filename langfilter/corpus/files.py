"""Writing files so that a kill or a full disk leaves no half of anything."""

import json
import mmap
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any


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
    # Loaders refuse an empty file.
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
        text = json.dumps(data, ensure_ascii=False, indent=1) + "\n"
        draft.write_text(text, encoding="utf-8", errors="replace")


def to_line(data: Mapping[str, Any]) -> bytes:
    """Return a line of JSONL. What JSON has no type for, such as a date, is written as text."""
    line = json.dumps(data, ensure_ascii=False, default=str)
    # Some readers take these for line ends.
    for character in "\x85\u2028\u2029":
        line = line.replace(character, f"\\u{ord(character):04x}")
    return line.encode("utf-8", "replace") + b"\n"
