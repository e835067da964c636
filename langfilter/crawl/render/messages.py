"""What passes between the crawl and the browser."""

from collections.abc import Callable, Coroutine
from typing import Any, NamedTuple


class Subrequest(NamedTuple):
    """A request that a page made, for the crawl's downloader to answer or refuse."""

    url: str
    method: str
    headers: dict[str, str]
    body: bytes


class Answer(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: bytes
    """Already decompressed."""

    def header(self, name: str) -> str:
        return next((value for key, value in self.headers if key.lower() == name), "")


Fetch = Callable[[Subrequest], Coroutine[Any, Any, Answer | None]]
"""Makes one hop, and follows no redirect. ``None`` means that it was refused or failed."""


class Rendered(NamedTuple):
    html: bytes
    """In UTF-8."""
    moved_to: str
    """Where a script tried to send the reader, if anywhere."""


class RenderFailed(Exception):
    """This page could not be rendered. The next one may be."""


class Limits(NamedTuple):
    """What one page may cost."""

    seconds: float = 15
    """Not counting the waits for the downloader, which keeps each host's delay."""
    seconds_in_all: float = 300
    requests: int = 100
    download_bytes: int = 50_000_000
    memory_bytes: int = 1_000_000_000
