"""The input, read once and kept on disk in batches. A crawl may go on adding to its folder."""

import json
import pickle
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from langfilter.conversion import to_unicode
from langfilter.corpus.copies import is_copy
from langfilter.corpus.files import to_line
from langfilter.corpus.index import LineKind
from langfilter.corpus.notices import Sketch, sketch_of
from langfilter.corpus.records import Record, version_of
from langfilter.errors import OnePage
from langfilter.export.arrays import Array, milliseconds, stable_hash
from langfilter.export.output.tables import Columns
from langfilter.export.steps.captures import CAPTURE, site_key
from langfilter.export.steps.junk import has_few_links
from langfilter.export.steps.lines import line_table
from langfilter.export.steps.ranking import RANKED_BY, ranking_facts
from langfilter.urls import host_without_www, without_credentials

_BATCH_CHARACTERS = 1_500_000
_BATCH_RECORDS = 2000

FACTS = np.dtype(
    [
        *CAPTURE,
        *RANKED_BY,
        ("name_at", "i8"),  # Where the spool has its id and URL.
        ("opted_out", "?"),
        ("has_few_links", "?"),
        ("lacks_text", "?"),
    ]
)


class SpooledRecord(NamedTuple):
    """A record with its title and text in standard Unicode, on which every step decides."""

    record: Record
    title: str
    text: str


class Batch(NamedTuple):
    """Records are numbered in the order read. A batch is a range of those numbers."""

    start: int
    stop: int


class Stored(NamedTuple):
    batch: Batch
    facts: Array
    names: bytes
    columns: Columns
    lines: int


def in_batches(records: Iterable[Record]) -> Iterator[tuple[Batch, list[Record]]]:
    start = size = 0
    waiting: list[Record] = []
    for record in records:
        waiting.append(record)
        size += len(record["text"])
        if size >= _BATCH_CHARACTERS or len(waiting) == _BATCH_RECORDS:
            yield Batch(start, start + len(waiting)), waiting
            start, waiting, size = start + len(waiting), [], 0
    if waiting:
        yield Batch(start, start + len(waiting)), waiting


@dataclass(frozen=True)
class Spool:
    """Files that all processes of an export share."""

    folder: Path

    def save(self, kind: str, batch: Batch, value: object) -> None:
        (self.folder / f"{kind}-{batch.start}").write_bytes(pickle.dumps(value))

    def load(self, kind: str, batch: Batch) -> Any:
        return pickle.loads((self.folder / f"{kind}-{batch.start}").read_bytes())

    def entries(self, batch: Batch) -> list[SpooledRecord]:
        return [SpooledRecord(*fields) for fields in self.load("entries", batch)]

    def store(self, task: tuple[Batch, list[Record]]) -> Stored:
        """Convert and save a batch, and return what the steps need to know of it."""
        batch, records = task
        entries, facts, names, columns = [], [], bytearray(), Columns()
        for record in records:
            # An older release kept them, if a row's URL had them.
            record["url"] = without_credentials(record["url"])
            record["canonical_url"] = without_credentials(record["canonical_url"])
            facts.append(_facts(record, len(names)))
            columns.observe(record)
            record["text_unicode"] = ""  # It may be an older conversion, or not follow an edit.
            entries.append(_converted(record))
            names += to_line({"id": record["id"], "url": record["url"]})
        lines = line_table(
            (number, host_without_www(entry.record["url"]), entry.title, entry.text)
            for number, entry in enumerate(entries, batch.start)
        )
        self.save("entries", batch, list(map(tuple, entries)))
        self.save("lines", batch, lines)
        return Stored(batch, np.array(facts, FACTS), bytes(names), columns, len(lines))

    def add_names(self, names: bytes) -> int:
        with (self.folder / "names").open("ab") as file:
            start = file.tell()
            file.write(names)
        return start

    def name_at(self, offset: int) -> dict[str, str]:
        with (self.folder / "names").open("rb") as file:
            file.seek(offset)
            return dict(json.loads(file.readline()))


@dataclass
class Catalogue:
    """All that stays in memory of the spooled records."""

    facts: Array = field(default_factory=lambda: np.empty(0, FACTS))
    batches: list[Batch] = field(default_factory=list)
    columns: Columns = field(default_factory=Columns)
    lines: int = 0

    @classmethod
    def of(cls, spool: Spool, batches: Iterable[Stored]) -> "Catalogue":
        catalogue = cls()
        facts = [catalogue.facts]
        for stored in batches:
            stored.facts["name_at"] += spool.add_names(stored.names)
            facts.append(stored.facts)
            catalogue.batches.append(stored.batch)
            catalogue.columns.absorb(stored.columns)
            catalogue.lines += stored.lines
        catalogue.facts = np.concatenate(facts)
        return catalogue


def _converted(record: Record) -> SpooledRecord:
    """A record whose conversion fails gets no text, by which the cleaning knows it."""
    with OnePage():
        return SpooledRecord(record, to_unicode(record["title"]), to_unicode(record["text"]))
    return SpooledRecord(record, "", "")


def _facts(record: Record, name_at: int) -> tuple[int | bytes, ...]:
    url, text = record["url"], record["text"]
    return (
        stable_hash(record["id"]),
        site_key(url),
        milliseconds(record["fetched_at"]),
        LineKind.COPY if is_copy(record) else LineKind.RECORD,
        int(version_of(record)[:8], 16),
        *(sketch_of(url, text) if text else Sketch()),
        *ranking_facts(record),
        name_at,
        bool(record["opt_out"]),
        has_few_links(record),
        is_copy(record) and not text,
    )
