"""What a worker does to each page: remove its site's lines, look for junk, and sign the rest."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from langfilter.export.code import code_lines
from langfilter.export.duplicates import HASHES, signature
from langfilter.export.junk import junk_in
from langfilter.export.keys import Array
from langfilter.export.lists import Line
from langfilter.export.options import ExportOptions
from langfilter.export.reasons import Fate
from langfilter.export.repeated import PageLines, Sharing, sharing_by_page
from langfilter.export.spool import Batch, Entry, Spool, site_name

Cuts = dict[int, int]
"""The numbers of a page's removed lines, each with how many articles of the site have it."""


class Cleaned(NamedTuple):
    batch: Batch
    fates: Array
    lengths: Array
    signatures: Array


def clean_batch(spool: Spool, options: ExportOptions, task: tuple[Batch, Array, Array]) -> Cleaned:
    """Given a batch, its fates so far and its shared lines, also save its ``cuts``."""
    batch, fates, shared_lines = task
    shared = sharing_by_page(shared_lines)
    count = len(fates)
    cleaned = Cleaned(
        batch, fates.copy(), np.zeros(count, np.int64), np.zeros((count, HASHES), "u1")
    )
    cuts: list[Cuts] = [{} for _ in range(count)]
    for at, entry in enumerate(spool.entries(batch)):
        if fates[at] != Fate.KEPT:
            continue
        cuts[at], text, fate = _clean(entry, shared.get(batch.start + at, {}), options)
        cleaned.fates[at], cleaned.lengths[at] = fate, len(text)
        if fate is Fate.KEPT and not options.keep_near_duplicates:
            cleaned.signatures[at] = np.frombuffer(signature(text, entry.record["lang"]), "u1")
    spool.save("cuts", batch, cuts)
    return cleaned


def without_lines(text: str, numbers: Collection[int]) -> str:
    if not numbers:
        return text
    return "\n".join([x for n, x in enumerate(text.split("\n")) if n not in numbers]).strip("\n")


def _clean(
    entry: Entry, shared: dict[int, Sharing], options: ExportOptions
) -> tuple[Cuts, str, Fate]:
    url, lines = entry.record["url"], entry.text.split("\n")
    is_code = code_lines(lines)
    page = PageLines(site_name(url), entry.title, lines, shared)
    cuts = {} if options.keep_repeated_lines else page.repeated(is_code)
    text = without_lines(entry.text, cuts)
    if len(text) < options.min_chars:
        return cuts, text, Fate.TOO_SHORT
    if options.keep_junk:
        return cuts, text, Fate.KEPT
    rest = [
        Line(line, is_code[number], sharing.articles > 1, sharing.titled > 0)
        for number, (line, sharing) in enumerate(zip(lines, page.sharing, strict=True))
        if line and number not in cuts
    ]
    return cuts, text, junk_in(text, rest, url, entry.record["lang"])
