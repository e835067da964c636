"""Writing files so that a kill or a full disk leaves no half of anything."""

import json
import os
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


def write_json(path: Path, data: Any) -> None:
    draft = path.with_name(f".{path.name}.tmp")
    text = json.dumps(data, ensure_ascii=False, indent=1) + "\n"
    draft.write_text(text, encoding="utf-8", errors="replace")
    draft.replace(path)
