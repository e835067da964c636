"""Where bytes come from (a file, a pipe or a URL), and what the readers make of them."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Self

from langfilter.archives.formats.compression import decompressed
from langfilter.archives.formats.streams import LARGE_CHUNK, Gap, Stream
from langfilter.page import Page
from langfilter.pdf.reader import is_pdf, page_or_pdf

STDIN = "-"


DAMAGED = "damaged input"
UNSUPPORTED = "unsupported input"


@dataclass(frozen=True)
class Source:
    name: str
    chunks: Callable[[], Iterator[bytes | Gap]]
    url: str = ""
    """What its record gets, if the file is one page."""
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

    def open(self) -> Stream:
        """Return its content, decompressed."""
        return Stream(decompressed(Stream(self.chunks())))


def file_state(path: Path) -> tuple[Path, int, int]:
    status = path.stat()
    return path.resolve(), status.st_size, status.st_mtime_ns


def _read(path: Path | None) -> Iterator[bytes | Gap]:
    try:
        with path.open("rb") if path else nullcontext(sys.stdin.buffer) as file:
            yield from iter(lambda: file.read(LARGE_CHUNK), b"")
    except OSError as error:
        yield Gap(error.strerror or str(error))


@dataclass(slots=True)
class Item:
    name: str
    """Where it is, for messages."""
    content: bytes | str
    """A body, or text that another tool has extracted."""
    content_type: str | None = None
    url: str = ""
    date: object = None
    """As the input gives it. See ``parse_date``."""
    title: str = ""
    status: int = 200
    http_head: str = ""
    fields: Mapping[str, Any] = field(default_factory=dict)
    """What an earlier record says about the page, and its text does not show."""
    left_out: str | None = None
    """A reason for making no record, whatever the content is."""
    rest: Iterable[bytes] | None = None
    """The rest of a file that is too large for a page. Read it before the next item."""
    _page: Page | None = None

    @property
    def is_pdf(self) -> bool:
        return isinstance(self.content, bytes) and is_pdf(self.content)

    def page(self, *, reads_pdf: bool = False) -> Page:
        if self._page is None:
            if isinstance(self.content, str):
                self._page = Page.of_text(self.content)
            else:
                self._page = page_or_pdf(self.content, self.content_type, reads_pdf=reads_pdf)
        return self._page


class Damage(NamedTuple):
    message: str
    cause: str = DAMAGED
