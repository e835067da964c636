"""What a worker does to each page: remove others' lines, look for junk, and sign the rest."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from langfilter.corpus.source_code import code_lines
from langfilter.errors import OnePage
from langfilter.export.arrays import Array
from langfilter.export.options import DropReason, ExportOptions
from langfilter.export.spool import Batch, Spool, SpooledRecord
from langfilter.export.steps.duplicates import HASHES, signature
from langfilter.export.steps.junk import Line, is_cut_short, is_list, junk_in
from langfilter.export.steps.lines import line_key, sentences_of
from langfilter.export.steps.quotations import Role
from langfilter.export.steps.repeated_lines import PageLines, Sharing, sharing_by_page
from langfilter.text import has_sentence
from langfilter.url_kinds import names_a_post
from langfilter.urls import host_without_www

Cuts = dict[int, int]
"""The numbers of a page's removed lines, each with how many articles have it, or 0 if quoted."""


_LEAST_OWN_PROSE = 40  # Characters. With less, what is left of a list is its heading.


class ToClean(NamedTuple):
    batch: Batch
    reasons: Array
    roles: Array
    has_few_links: Array
    """By each page's latest fetch, which may be later than its record."""
    shared_lines: Array


class Cleaned(NamedTuple):
    batch: Batch
    reasons: Array
    lengths: Array
    signatures: Array


def clean_batch(spool: Spool, options: ExportOptions, task: ToClean) -> Cleaned:
    """This also saves the batch's ``cuts``."""
    batch, reasons = task.batch, task.reasons
    shared = sharing_by_page(task.shared_lines)
    taken: dict[int, dict[int, bool]] = defaultdict(dict)
    for key, page, is_opted_out in spool.load("taken", batch).tolist():
        taken[page][key] = is_opted_out
    count = len(reasons)
    cleaned = Cleaned(
        batch, reasons.copy(), np.zeros(count, np.int64), np.zeros((count, HASHES), "u1")
    )
    cuts: list[Cuts] = [{} for _ in range(count)]
    for at, entry in enumerate(spool.entries(batch)):
        if reasons[at] != DropReason.KEPT:
            continue
        number, role = batch.start + at, Role(task.roles[at])
        with OnePage() as work:
            sharing = shared.get(number, {})
            cuts[at], text, reason = _clean(
                entry, sharing, taken[number], role, options, has_few_links=task.has_few_links[at]
            )
            cleaned.reasons[at], cleaned.lengths[at] = reason, len(text)
            if reason is DropReason.KEPT and not options.keep_near_duplicates:
                cleaned.signatures[at] = np.frombuffer(signature(text, entry.record["lang"]), "u1")
        if work.fault or (entry.record["text"] and not entry.text):
            cleaned.reasons[at] = DropReason.FAULT
    spool.save("cuts", batch, cuts)
    return cleaned


def without_lines(text: str, numbers: Collection[int]) -> str:
    if not numbers:
        return text
    return "\n".join([x for n, x in enumerate(text.split("\n")) if n not in numbers]).strip("\n")


def _clean(
    entry: SpooledRecord,
    shared: dict[int, Sharing],
    taken: dict[int, bool],
    role: Role,
    options: ExportOptions,
    *,
    has_few_links: bool,
) -> tuple[Cuts, str, DropReason]:
    """:param taken: For each sentence of another page, whether that page has opted out."""
    url, lines = entry.record["url"], entry.text.split("\n")
    site, is_code = host_without_www(url), code_lines(lines)
    page = PageLines(site, entry.title, lines, shared)
    quoted, withheld = _others_lines(site, lines, taken)
    gathers = role is Role.GATHERER
    cuts = dict.fromkeys(quoted, 0) if gathers else page.repeated(is_code)
    if gathers and _has_no_post(without_lines(entry.text, cuts), options.min_chars):
        if not options.keep_junk:
            return dict.fromkeys(withheld, 0), entry.text, DropReason.QUOTES
        cuts = {}
    cuts = dict.fromkeys(withheld, 0) | ({} if options.keep_repeated_lines else cuts)
    text = without_lines(entry.text, cuts)
    if len(text) < options.min_chars or (cuts and not text):
        return cuts, text, DropReason.TOO_SHORT
    if options.keep_junk:
        return cuts, text, DropReason.KEPT
    rest = [
        Line(line, is_code[number], sharing.articles > 1, sharing.titled > 0)
        for number, (line, sharing) in enumerate(zip(lines, page.sharing, strict=True))
        if line and number not in cuts
    ]
    reason = junk_in(text, rest, entry.record["lang"])
    # One blog has 32 posts that are mostly links. Its lists show 22, and the URL tells the rest.
    is_post = role is Role.POST or names_a_post(url)
    is_junk_list = not (reason or is_post) and is_list(rest, url, has_few_links=has_few_links)
    return cuts, text, DropReason.LIST if is_junk_list else reason


def _others_lines(
    site: str, lines: Sequence[str], taken: dict[int, bool]
) -> tuple[list[int], list[int]]:
    """Return the lines that only quote, and those that have any of a page that opts out."""
    quoted, withheld = [], []
    for number, line in enumerate(lines if taken else ()):
        found = [taken.get(line_key(site, sentence)) for sentence in sentences_of(line)]
        whole = found[:-1] if is_cut_short(line) and len(found) > 1 else found
        if whole and None not in whole:
            quoted.append(number)
        if True in found:
            withheld.append(number)
    return quoted, withheld


def _has_no_post(rest: str, min_chars: int) -> bool:
    prose = [line for line in rest.split("\n") if has_sentence(line) and not is_cut_short(line)]
    return len(rest) < min_chars or sum(map(len, prose)) < max(_LEAST_OWN_PROSE, len(rest) / 4)
