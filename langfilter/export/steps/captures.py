"""The first two steps: the current capture of each page, unless its publisher has opted out."""

from collections.abc import Iterable

import numpy as np

from langfilter.corpus.logs import Gone
from langfilter.export.arrays import (
    UNKNOWN_TIME,
    Array,
    first_of_group,
    key_of,
    look_up,
    milliseconds,
    starts_group,
)
from langfilter.export.options import DropReason, ExportOptions

NO_TWIN = -1

_NOTE = np.dtype([("id", "u8"), ("time", "i8")])


def gone_table(notes: Iterable[Gone]) -> Array:
    """Return the notes sorted by id, and for each id the latest first."""
    table = np.fromiter(((key_of(x["id"]), milliseconds(x["gone_at"])) for x in notes), _NOTE)
    return table[np.lexsort((-table["time"], table["id"]))]


def choose_captures(
    facts: Array, gone: Array, options: ExportOptions, before: int | None = None
) -> tuple[Array, Array]:
    """Return each record's reason and twin, now or as they were ``before`` some time."""
    reasons = np.full(len(facts), DropReason.KEPT, np.uint8)
    twins = np.full(len(facts), NO_TWIN, np.int64)
    fetched = facts["fetched"]
    if before is not None:
        reasons[(fetched >= before) | (fetched == UNKNOWN_TIME)] = DropReason.LATER
        gone = gone[gone["time"] < before]

    notes = look_up(gone["id"], facts["id"])
    noted = np.flatnonzero(notes >= 0)
    reasons[noted[fetched[noted] <= gone["time"][notes[noted]]]] = DropReason.GONE

    # Of two captures with the same time, the one stored later is the newer.
    captures = np.flatnonzero(reasons == DropReason.KEPT)
    captures = captures[np.lexsort((-captures, -fetched[captures], facts["id"][captures]))]
    is_newest = starts_group(facts["id"][captures])
    newest = captures[first_of_group(is_newest)]
    if not options.keep_opted_out:
        # An opt-out on the newest capture also covers the earlier ones.
        reasons[captures[facts["opted_out"][captures] | facts["opted_out"][newest]]] = (
            DropReason.OPTED_OUT
        )
    if not options.keep_old_captures:
        reasons[captures[~is_newest]] = DropReason.OLDER_CAPTURE
        twins[captures[~is_newest]] = newest[~is_newest]
    return reasons, twins
