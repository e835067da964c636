"""What a worker makes of a batch once every reason is known: its piece of each file of the set."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from langfilter.corpus.files import to_line
from langfilter.export.arrays import Array, look_up, stable_hash
from langfilter.export.options import DropReason, ExportOptions, Step
from langfilter.export.output.report import (
    REPEATED_LINES,
    STAGE_OF,
    Example,
    Funnel,
    RepeatedLine,
)
from langfilter.export.output.tables import Columns, encode_rows, gzip_member
from langfilter.export.spool import Batch, Spool, SpooledRecord
from langfilter.export.steps.captures import NO_TWIN
from langfilter.export.steps.cleaning import Cuts, without_lines
from langfilter.languages import UNDETERMINED
from langfilter.urls import host_without_www

_EXCERPT = 240
_LANGUAGE_TAG = re.compile(r"[a-z]{2,3}(?:-[A-Za-z0-9]{2,8}){0,3}")
_DAY = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)


class Decided(NamedTuple):
    batch: Batch
    reasons: Array
    twins: Array
    """Where the spool has the name of each record's twin."""


class Packed(NamedTuple):
    data: dict[str, Any]
    """The encoded rows of each language."""
    removed: dict[Step, bytes]
    state: bytes
    funnel: Funnel


@dataclass
class Packer:
    spool: Spool
    options: ExportOptions
    columns: Columns
    earlier_digests: Path | None = None
    """A sorted array of the digests of the rows to leave out as unchanged."""

    def state(self, task: Decided) -> bytes:
        """Return only the batch's piece of the state file."""
        records = self._records(task)
        rows = [
            self._row(entry, cuts)
            for entry, cuts, reason, _ in records
            if reason is DropReason.KEPT
        ]
        return gzip_member([_state_line(row, _digest(row)) for row in rows])

    def pack(self, task: Decided) -> Packed:
        data: dict[str, list[dict[str, Any]]] = defaultdict(list)
        removed: dict[Step, list[bytes]] = defaultdict(list)
        state, funnel = [], Funnel()
        for entry, cuts, reason, twin_at in self._records(task):
            twin = {"id": "", "url": ""} if twin_at == NO_TWIN else self.spool.name_at(twin_at)
            if reason.step:
                removed[reason.step].append(_removed_line(entry, reason, twin))
            else:
                row = self._row(entry, cuts)
                digest = _digest(row)
                state.append(_state_line(row, digest))
                if look_up(self._earlier, np.array([digest], np.uint64))[0] >= 0:
                    reason = DropReason.UNCHANGED
                else:
                    data[_language_of(row)].append(row)
                    _count_kept(funnel, row, digest)
            _count(funnel, entry, cuts, reason, twin["url"])
        trimmed = Funnel()  # Absorbing keeps only the first few examples.
        trimmed.absorb(funnel)
        types = self.columns.arrow_types
        return Packed(
            {name: encode_rows(rows, self.options.format, types) for name, rows in data.items()},
            {step: gzip_member(lines) for step, lines in removed.items()},
            gzip_member(state),
            trimmed,
        )

    @cached_property
    def _earlier(self) -> Array:
        path = self.earlier_digests
        return np.load(path, mmap_mode="r") if path else np.empty(0, np.uint64)

    def _records(self, task: Decided) -> list[tuple[SpooledRecord, Cuts, DropReason, int]]:
        entries, cuts = self.spool.entries(task.batch), self.spool.load("cuts", task.batch)
        reasons = map(DropReason, task.reasons.tolist())
        return list(zip(entries, cuts, reasons, task.twins.tolist(), strict=True))

    def _row(self, entry: SpooledRecord, cuts: Cuts) -> dict[str, Any]:
        record = entry.record
        title, text = entry.title, entry.text
        if self.options.as_written:
            title, text = record["title"], record["text"]
        return self.columns.row({**record, "title": title, "text": without_lines(text, cuts)})


def _language_of(row: dict[str, Any]) -> str:
    """It becomes a folder's name, and a user's pipeline may have put anything there."""
    return row["lang"] if _LANGUAGE_TAG.fullmatch(row["lang"]) else UNDETERMINED


def _digest(row: dict[str, Any]) -> int:
    # A column that only other records have is no change.
    return stable_hash(
        "\0".join([f"{name}={value}" for name, value in row.items() if value is not None])
    )


def _state_line(row: dict[str, Any], digest: int) -> bytes:
    return to_line({"id": row["id"], "url": row["url"], "digest": f"{digest:016x}"})


def _removed_line(entry: SpooledRecord, reason: DropReason, twin: dict[str, str]) -> bytes:
    record = entry.record
    return to_line(
        {
            "id": record["id"],
            "url": record["url"],
            "fetched_at": record["fetched_at"],
            "lang": record["lang"],
            "opt_out": record["opt_out"],
            "reason": reason.label,
            "twin_id": twin["id"],
            "twin_url": twin["url"],
        }
    )


def _count_kept(funnel: Funnel, row: dict[str, Any], digest: int) -> None:
    language = _language_of(row)
    funnel.digests[language] += digest
    funnel.languages[language] += 1
    funnel.characters[language] += len(row["text"])
    if site := host_without_www(row["url"]):
        funnel.hosts[site] += 1
    if day := _DAY.match(row["fetched_at"]):
        funnel.dates.add(day[0])


def _count(
    funnel: Funnel, entry: SpooledRecord, cuts: Cuts, reason: DropReason, twin_url: str
) -> None:
    record = entry.record
    funnel.reasons[reason] += 1
    # A set is published whole, so its report quotes nothing that a publisher has withdrawn.
    may_quote = reason.step not in (Step.CAPTURES, Step.OPT_OUTS)
    is_shown = may_quote and reason not in (DropReason.DUPLICATE, DropReason.QUOTES)
    excerpt = without_lines(entry.text, cuts)[:_EXCERPT] if is_shown else ""
    example = Example(stable_hash(record["id"]), record["url"], record["lang"], excerpt, twin_url)
    funnel.examples.setdefault(reason, []).append(example)
    lines, site = entry.text.split("\n"), host_without_www(record["url"])
    cut = sum(len(lines[n]) for n in cuts)
    is_elsewhere_on_site = reason is DropReason.QUOTES or (
        reason.step is Step.NEAR_DUPLICATES and host_without_www(twin_url) == site
    )
    if site and reason.step is not Step.CAPTURES and not is_elsewhere_on_site:
        stage = STAGE_OF.get(reason, "")
        lost = cut if reason is not DropReason.OPTED_OUT else 0
        funnel.site_texts.update(
            {(site, REPEATED_LINES): lost, (site, stage): len(entry.text) - lost}
        )
    if cuts and may_quote:
        funnel.cut.update(pages=1, lines=len(cuts), characters=cut)
        funnel.repeated_lines += [
            RepeatedLine(articles, site, lines[n].strip()[:_EXCERPT])
            for n, articles in cuts.items()
            if articles
        ]
