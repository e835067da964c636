"""What has changed since an earlier export, whose state file names each record that it had."""

import gzip
import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import chain, islice
from pathlib import Path

import numpy as np

from langfilter.corpus.files import to_line
from langfilter.corpus.logs import Gone
from langfilter.errors import LangfilterError
from langfilter.export.arrays import Array, look_up, stable_hash
from langfilter.export.options import DropReason
from langfilter.export.steps.captures import Captures

_NOT_IN_THE_FOLDERS = "not in the folders"
_SUPERSEDED = (DropReason.OLDER_CAPTURE, DropReason.REPEAT, DropReason.NOTICE)
_IDS_AT_ONCE = 10_000


def digests_in_all(states: Sequence[Path]) -> Array:
    tables = (np.fromiter((digest for _, _, digest in _read(x)), np.uint64) for x in states)
    return np.sort(reduce(np.intersect1d, tables))


def write_gone(
    path: Path,
    states: Sequence[Path],
    notes: Iterable[Gone],
    facts: Array,
    decided: Captures,
    causes: Sequence[str],
) -> int:
    """List the ids of an earlier state and of some notes that are now left out, and count them."""
    # For each id a kept record comes first, and else the newest one, whose reason is the reason.
    is_superseded = np.isin(decided.reasons, _SUPERSEDED)
    keys = -facts["fetched"], is_superseded, decided.reasons != DropReason.KEPT, facts["id"]
    order = np.lexsort(keys)
    ids = facts["id"][order]

    def why_left_out(record: int) -> str:
        reason = DropReason(decided.reasons[record])
        if reason is DropReason.GONE:
            return causes[int(decided.withdrawals[record])]
        return "" if reason is DropReason.KEPT else reason.label

    pages = chain(
        ((note["id"], note["url"], note["reason"]) for note in notes),
        ((page_id, url, _NOT_IN_THE_FOLDERS) for x in states for page_id, url, _ in _read(x)),
    )
    listed: set[int] = set()
    with path.open("wb") as file:
        while some := list(islice(pages, _IDS_AT_ONCE)):
            wanted = [stable_hash(page_id) for page_id, _, _ in some]
            places = look_up(ids, np.array(wanted, np.uint64))
            for (page_id, url, otherwise), key, place in zip(some, wanted, places, strict=True):
                label = why_left_out(order[place]) if place >= 0 else otherwise
                if label and key not in listed:
                    listed.add(key)
                    file.write(to_line({"id": page_id, "url": url, "reason": label}))
    return len(listed)


def _read(state: Path) -> Iterator[tuple[str, str, int]]:
    try:
        with gzip.open(state) as lines:
            for page in map(json.loads, lines):
                yield page["id"], page["url"], int(page["digest"], 16)
    except (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError) as error:
        raise LangfilterError(f"cannot read {state} ({error}): restore it") from None
