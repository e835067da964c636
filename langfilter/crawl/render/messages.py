"""What passes between the crawl and the browser."""

from collections.abc import Callable, Coroutine, Sequence
from typing import Any, NamedTuple


class Cookie(NamedTuple):
    """One that scripts may see."""

    name: str
    value: str | None
    """``None`` if a script has deleted it."""
    domain: str
    """With a leading dot if subdomains get it too."""
    path: str
    is_secure: bool

    @property
    def place(self) -> tuple[str, str, str]:
        return self.name, self.domain, self.path


class Subrequest(NamedTuple):
    """A request that a page made, for the crawl's downloader to answer or refuse."""

    url: str
    method: str
    headers: dict[str, str]
    body: bytes
    cookies: Sequence[Cookie] = ()
    """What the page's scripts have changed since its last request."""


class Answer(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: bytes
    """Already decompressed."""
    cookies: Sequence[Cookie] = ()
    """All that the page has now."""

    def header(self, name: str) -> str:
        return next((value for key, value in self.headers if key.lower() == name), "")


Downloader = Callable[[Subrequest], Coroutine[Any, Any, Answer | None]]
"""Makes one hop, and follows no redirect. ``None`` means that it was refused or failed."""


class Rendered(NamedTuple):
    html: bytes
    """In UTF-8."""
    moved_to: str
    """Where a script tried to send the reader, if anywhere."""
    cookies: Sequence[Cookie] = ()
    """What the scripts have changed since their last request."""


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
