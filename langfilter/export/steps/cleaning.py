"""What a worker does to each page: remove its site's lines, look for junk, and sign the rest."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from langfilter.corpus.source_code import code_lines
from langfilter.export.arrays import Array
from langfilter.export.options import DropReason, ExportOptions
from langfilter.export.spool import Batch, Spool, SpooledRecord
from langfilter.export.steps.duplicates import HASHES, signature
from langfilter.export.steps.junk import Line, junk_in
from langfilter.export.steps.repeated_lines import PageLines, Sharing, sharing_by_page
from langfilter.urls import host_without_www

Cuts = dict[int, int]
"""The numbers of a page's removed lines, each with how many articles of the site have it."""


class Cleaned(NamedTuple):
    batch: Batch
    reasons: Array
    lengths: Array
    signatures: Array


def clean_batch(spool: Spool, options: ExportOptions, task: tuple[Batch, Array, Array]) -> Cleaned:
    """Given a batch, its reasons so far and its shared lines, also save its ``cuts``."""
    batch, reasons, shared_lines = task
    shared = sharing_by_page(shared_lines)
    count = len(reasons)
    cleaned = Cleaned(
        batch, reasons.copy(), np.zeros(count, np.int64), np.zeros((count, HASHES), "u1")
    )
    cuts: list[Cuts] = [{} for _ in range(count)]
    for at, entry in enumerate(spool.entries(batch)):
        if reasons[at] != DropReason.KEPT:
            continue
        cuts[at], text, reason = _clean(entry, shared.get(batch.start + at, {}), options)
        cleaned.reasons[at], cleaned.lengths[at] = reason, len(text)
        if reason is DropReason.KEPT and not options.keep_near_duplicates:
            cleaned.signatures[at] = np.frombuffer(signature(text, entry.record["lang"]), "u1")
    spool.save("cuts", batch, cuts)
    return cleaned


def without_lines(text: str, numbers: Collection[int]) -> str:
    if not numbers:
        return text
    return "\n".join([x for n, x in enumerate(text.split("\n")) if n not in numbers]).strip("\n")


def _clean(
    entry: SpooledRecord, shared: dict[int, Sharing], options: ExportOptions
) -> tuple[Cuts, str, DropReason]:
    url, lines = entry.record["url"], entry.text.split("\n")
    is_code = code_lines(lines)
    page = PageLines(host_without_www(url), entry.title, lines, shared)
    cuts = {} if options.keep_repeated_lines else page.repeated(is_code)
    text = without_lines(entry.text, cuts)
    if len(text) < options.min_chars:
        return cuts, text, DropReason.TOO_SHORT
    if options.keep_junk:
        return cuts, text, DropReason.KEPT
    rest = [
        Line(line, is_code[number], sharing.articles > 1, sharing.titled > 0)
        for number, (line, sharing) in enumerate(zip(lines, page.sharing, strict=True))
        if line and number not in cuts
    ]
    return cuts, text, junk_in(text, rest, url, entry.record["lang"])
