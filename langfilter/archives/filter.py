"""From stored pages to records. The command and the datatrove step both come through here."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from http import HTTPStatus
from pathlib import Path
from typing import Any, cast

from langfilter.archives.dates import UNCLEAR_DATE, parse_date
from langfilter.archives.formats.http import headers_of
from langfilter.archives.inputs import Input, read_input
from langfilter.archives.sources import Damage, Item, file_state
from langfilter.corpus.logs import Absence
from langfilter.corpus.recording import (
    Capture,
    Dropped,
    absence_of_page,
    dropped_by_status,
    record_or_drop,
)
from langfilter.corpus.records import Record
from langfilter.corpus.stats import Stats
from langfilter.detection.detector import Detector
from langfilter.detection.prefilter import Prefilter
from langfilter.errors import OnePage
from langfilter.page import Page
from langfilter.pdf.reader import check_reader
from langfilter.robots import SiteOptOuts
from langfilter.units import timestamp
from langfilter.verdict import Reason, Verdict

_REFUSED = Verdict(reason=Reason.ANOTHER_LANGUAGE, rule="its bytes show no wanted language")
# A refused page is parsed only if it is this small, to see whether it may be a notice.
_LARGEST_SKETCHED = 16_384  # Bytes.
_BATCH_TEXT = 1 << 19  # Characters.
_BATCH_ITEMS = 500


@dataclass
class FilterBatch:
    """What became of a stretch of the inputs."""

    captures: list[Record | Absence] = field(default_factory=list)
    """What each URL showed, in the order read."""
    stats: Stats = field(default_factory=Stats)
    """The drops and the errors."""
    problems: list[Damage] = field(default_factory=list)
    finished: list[tuple[object, ...]] = field(default_factory=list)
    """The states of the inputs that end here, and were read in full."""
    damaged_inputs: int = 0
    bytes_read: int = 0
    text_length: int = 0

    @property
    def records(self) -> list[Record]:
        return [each for each in self.captures if not isinstance(each, Absence)]

    @property
    def is_full(self) -> bool:
        count = max(self.stats.fetched, len(self.captures)) + len(self.problems)
        return count >= _BATCH_ITEMS or self.text_length >= _BATCH_TEXT


class ArchiveFilter:
    """It can be pickled until it is first used, and so be sent to other processes."""

    def __init__(
        self,
        languages: frozenset[str],
        detector_options: dict[str, Any],
        *,
        reads_pdf: bool = False,
    ) -> None:
        if reads_pdf:
            check_reader()
        self.languages = languages
        self.reads_pdf = reads_pdf
        self.detector_options = detector_options
        self._batch = FilterBatch()
        Detector(**detector_options)  # A wrong option must fail here, not in every process.

    def batches(self, inputs: Iterable[Input]) -> Iterator[FilterBatch]:
        for source in inputs:
            # Opt-outs count within one input, so that the corpus is the same for any --jobs.
            is_whole, size, sites = True, 0, SiteOptOuts()

            def count_bytes(length: int) -> None:
                nonlocal size
                size += length
                self._batch.bytes_read += length

            for found in read_input(source, count_bytes, with_copies=True):
                if isinstance(found, Damage):
                    is_whole = False
                    self._note(found)
                else:
                    self._take(found, sites)
                if self._batch.is_full:
                    yield self._take_batch()
            count_bytes(max(0, (source.size or 0) - size))
            if not is_whole:
                self._batch.damaged_inputs += 1
            elif source.state:
                self._batch.finished.append(source.state)
        yield self._take_batch()

    def batch_of(self, item: Item) -> FilterBatch:
        self._take(item, SiteOptOuts())
        return self._take_batch()

    @cached_property
    def profile_states(self) -> list[tuple[Path, int, int]]:
        return [file_state(Path(path)) for path in self.detector_options.get("profiles", ())]

    @property
    def signature(self) -> str:
        """It changes when a profile or a threshold does."""
        return json.dumps([self.profile_states, self.detector_options], default=str, sort_keys=True)

    def _take(self, item: Item, sites: SiteOptOuts) -> None:
        with OnePage() as work:
            self._filter_item(item, sites)
        if work.fault:
            self._drop(Dropped(item.url, Reason.FAULT.value, text=work.fault))

    @cached_property
    def _detector(self) -> Detector:
        return Detector(**self.detector_options)

    @cached_property
    def _prefilter(self) -> Prefilter:
        return Prefilter(
            self.languages, trusts_labels=self._detector.japanese_method == "published"
        )

    def _filter_item(self, item: Item, sites: SiteOptOuts) -> None:
        if item.left_out:
            self._batch.stats.count_dropped(item.url, item.left_out, None, "")
            return
        unclear_dates: list[Damage] = []
        capture = Capture(item.url, _moment(item.date, item.name, unclear_dates), item.status)
        if item.status != HTTPStatus.OK:  # Most pages are refused before their headers are read.
            capture = capture._replace(headers=headers_of(item))
        if dropped := dropped_by_status(capture):
            self._drop(dropped)
            return
        if isinstance(item.content, bytes):
            sites.note(item.url, item.content)
        page = item.page(reads_pdf=self.reads_pdf)
        if self._prefilter.refuses(page):
            self._drop(self._refused(page, capture))
            return

        capture = capture._replace(
            headers=headers_of(item), title=item.title, site_opt_out=sites.signal_for(item.url)
        )
        verdict = self._detector.judge_for(page, self.languages)
        outcome = record_or_drop(page, verdict, capture, self.languages)
        if isinstance(outcome, Dropped):
            self._drop(outcome)
            return
        published = _moment(item.fields.get("published_at"), item.name, unclear_dates)
        earlier = {**item.fields, "published_at": published and timestamp(published)}
        record = {**outcome, **{name: value for name, value in earlier.items() if value}}
        self._batch.captures.append(cast(Record, record))
        self._batch.text_length += len(outcome["text"])
        for unclear in unclear_dates:
            self._note(unclear)

    def _refused(self, page: Page, capture: Capture) -> Dropped:
        reason, text = Reason.ANOTHER_LANGUAGE.value, page.source
        if page.body:  # An excerpt of markup costs more than the refusal did.
            text = page.excerpt if self._batch.stats.wants_sample(reason, capture.url) else ""
        if 0 < len(page.body) <= _LARGEST_SKETCHED:
            absence = absence_of_page(page, capture, reason)
        else:
            absence = capture.absence(reason)
        return Dropped(capture.url, reason, _REFUSED, text, absence)

    def _drop(self, dropped: Dropped) -> None:
        self._batch.stats.count_dropped(dropped.url, dropped.reason, dropped.verdict, dropped.text)
        if dropped.absence:
            self._batch.captures.append(dropped.absence)

    def _note(self, problem: Damage) -> None:
        self._batch.problems.append(problem)
        self._batch.stats.count_error("", problem.cause, problem.message, fetched=False)

    def _take_batch(self) -> FilterBatch:
        # Keeping the report's samples saves extracting text from pages that would not become one.
        batch = self._batch
        self._batch = FilterBatch(stats=Stats(samples=dict(batch.stats.samples)))
        return batch


def _moment(date: object, place: str, unclear_dates: list[Damage]) -> datetime | None:
    try:
        return parse_date(date)
    except ValueError as error:
        unclear_dates.append(
            Damage(f"{place} has the date {str(date)[:40]!r}, but {error}", UNCLEAR_DATE)
        )
        return None
