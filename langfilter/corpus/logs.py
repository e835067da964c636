"""A folder's logs. With the records, they hold all that each URL has shown."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, NotRequired, TypedDict

from langfilter.corpus.notices import Sketch
from langfilter.errors import LangfilterError
from langfilter.urls import url_id, without_noise

FETCH_LOG = "fetches.jsonl"
GONE_LOG = "gone.jsonl"
COPY_LOG = "copies.jsonl"
NOTICE_LOG = "notices.jsonl"
LOGS = (FETCH_LOG, GONE_LOG, COPY_LOG, NOTICE_LOG)


class Fetch(TypedDict):
    url: str
    time: str
    status: int
    """0 if there was no answer."""
    outcome: str
    detail: str
    linked_from: str


class Gone(TypedDict):
    """It withdraws the records of this id that were fetched at or before ``gone_at``."""

    id: str
    url: str
    gone_at: str
    reason: str
    # Lines of format version 2 lack these.
    moved_to: NotRequired[str]
    sketch: NotRequired[list[Any] | None]
    """Of the page that the URL showed, if that may turn out to be a notice."""


class Notice(TypedDict):
    """A crawl has found that the answers of this URL's host with this fingerprint are notices."""

    url: str
    time: str
    fingerprint: int


class Absence(NamedTuple):
    """An answer which shows that a URL has no text for the corpus. A failure is none."""

    url: str
    fetched_at: str
    reason: str
    moved_to: str = ""
    sketch: Sketch = Sketch()

    @classmethod
    def of_line(cls, gone: Gone) -> "Absence":
        sketch = Sketch(*gone.get("sketch") or ())
        return cls(gone["url"], gone["gone_at"], gone["reason"], gone.get("moved_to", ""), sketch)

    def to_line(self) -> Gone:
        return Gone(
            id=url_id(self.url),
            url=self.url,
            gone_at=self.fetched_at,
            reason=self.reason,
            moved_to=self.moved_to,
            sketch=list(self.sketch) if self.sketch.may_be_notice else None,
        )


def read_gone(folder: Path, start: int = 0) -> Iterator[Gone]:
    """Yield the lines from a byte offset on, in the order written. It needs no lock."""
    return (line for _, line in read_log(folder / GONE_LOG, start))


def read_notices(folder: Path) -> Iterator[Notice]:
    return (line for _, line in read_log(folder / NOTICE_LOG))


def fetches_of(folder: Path, url: str) -> Iterator[Fetch]:
    """Yield the fetches of a normalized URL, in any of its spellings, oldest first."""
    wanted, start = url_id(url), json.dumps(without_noise(url).partition("?")[0])[:-1]
    fetches = read_log(folder / FETCH_LOG, part=start.encode())
    return (fetch for _, fetch in fetches if url_id(fetch["url"]) == wanted)


def read_log(log: Path, start: int = 0, part: bytes = b"") -> Iterator[tuple[int, Any]]:
    """Yield the whole lines that hold ``part``, each with its byte offset."""
    if not log.exists():
        return
    with log.open("rb") as lines:
        offset = lines.seek(start)
        for line in lines:
            if part in line and line.endswith(b"\n"):
                try:
                    yield offset, json.loads(line)
                except ValueError:
                    raise LangfilterError(
                        f"{log} has a line that is not JSON: mend or remove it"
                    ) from None
            offset += len(line)
