"""A folder's two logs: what became of each fetch, and which pages are gone."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypedDict

from langfilter.errors import LangfilterError
from langfilter.urls import url_id, without_noise

FETCH_LOG = "fetches.jsonl"
GONE_LOG = "gone.jsonl"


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


def read_gone(folder: Path, start: int = 0) -> Iterator[Gone]:
    """Yield the notes from a byte offset on, oldest first. It needs no lock."""
    return _read(folder / GONE_LOG, start)


def fetches_of(folder: Path, url: str) -> Iterator[Fetch]:
    """Yield the fetches of a normalized URL, in any of its spellings, oldest first."""
    wanted, start = url_id(url), json.dumps(without_noise(url).partition("?")[0])[:-1]
    fetches = _read(folder / FETCH_LOG, 0, start.encode())
    return (fetch for fetch in fetches if url_id(fetch["url"]) == wanted)


def _read(log: Path, start: int, part: bytes = b"") -> Iterator[Any]:
    if not log.exists():
        return
    with log.open("rb") as lines:
        lines.seek(start)
        try:
            yield from (json.loads(x) for x in lines if part in x and x.endswith(b"\n"))
        except ValueError:
            raise LangfilterError(f"{log} has a line that is not JSON: mend or remove it") from None
