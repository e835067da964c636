"""What has changed since an earlier export, whose state file names each record that it had."""

import gzip
import json
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np

from langfilter.corpus.files import to_line
from langfilter.corpus.logs import Gone
from langfilter.errors import LangfilterError
from langfilter.export.arrays import Array, key_of, look_up
from langfilter.export.options import DropReason

_NOT_IN_THE_FOLDERS = "not in the folders"
_IDS_AT_ONCE = 10_000


def digests_in(state: Path) -> Array:
    return np.sort(np.fromiter((digest for _, _, digest in _read(state)), np.uint64))


def write_gone(path: Path, state: Path, notes: Iterable[Gone], facts: Array, reasons: Array) -> int:
    """List the ids of an earlier state and of some notes that are now left out, and count them."""
    # For each id a kept record comes first, and else the newest one, whose reason is the reason.
    order = np.lexsort(
        (
            -facts["fetched"],
            reasons == DropReason.OLDER_CAPTURE,
            reasons != DropReason.KEPT,
            facts["id"],
        )
    )
    ids, reasons = facts["id"][order], reasons[order]
    pages = chain(
        ((note["id"], note["url"], DropReason.GONE.label) for note in notes),
        ((page_id, url, _NOT_IN_THE_FOLDERS) for page_id, url, _ in _read(state)),
    )
    listed: set[int] = set()
    with path.open("wb") as file:
        while some := list(islice(pages, _IDS_AT_ONCE)):
            keys = [key_of(page_id) for page_id, _, _ in some]
            places = look_up(ids, np.array(keys, np.uint64))
            for (page_id, url, otherwise), key, place in zip(some, keys, places, strict=True):
                reason = DropReason(reasons[place]) if place >= 0 else None
                if reason is not DropReason.KEPT and key not in listed:
                    listed.add(key)
                    label = otherwise if reason is None else reason.label
                    file.write(to_line({"id": page_id, "url": url, "reason": label}))
    return len(listed)


def _read(state: Path) -> Iterator[tuple[str, str, int]]:
    try:
        with gzip.open(state) as lines:
            for page in map(json.loads, lines):
                yield page["id"], page["url"], int(page["digest"], 16)
    except (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError) as error:
        raise LangfilterError(f"cannot read {state} ({error}): restore it") from None
