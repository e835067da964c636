"""Where bytes come from: a file, a pipe or a URL."""

import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Self

from langfilter.archives.streams import CHUNK, Gap

STDIN = "-"

_FILE_CHUNK = 4 * CHUNK


@dataclass(frozen=True)
class Source:
    name: str
    chunks: Callable[[], Iterator[bytes | Gap]]
    url: str = ""
    """For a file that is one page."""
    size: int | None = None
    state: tuple[object, ...] | None = None
    """It changes when the content does. Without it, a source never counts as finished."""
    path: Path | None = None
    is_pipe: bool = False
    """Only this process can read it, and only once."""

    @classmethod
    def of_file(cls, path: Path) -> Self:
        chunks = partial(_read, path)
        if not path.is_file():
            return cls(str(path), chunks, is_pipe=True)
        state = file_state(path)
        return cls(str(path), chunks, state[0].as_uri(), state[1], state, path)

    @classmethod
    def of_stdin(cls) -> Self:
        return cls(STDIN, partial(_read, None), is_pipe=True)


def file_state(path: Path) -> tuple[Path, int, int]:
    status = path.stat()
    return path.resolve(), status.st_size, status.st_mtime_ns


def _read(path: Path | None) -> Iterator[bytes | Gap]:
    try:
        with path.open("rb") if path else nullcontext(sys.stdin.buffer) as file:
            yield from iter(lambda: file.read(_FILE_CHUNK), b"")
    except OSError as error:
        yield Gap(error.strerror or str(error))
