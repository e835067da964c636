"""An export from start to end: read, decide each record's reason, and write."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from datetime import datetime
from functools import partial
from itertools import chain, islice, repeat
from pathlib import Path
from typing import TypeVar

import numpy as np

from langfilter.corpus.logs import Gone, read_gone
from langfilter.corpus.shards import read_records, shards_of
from langfilter.errors import LangfilterError
from langfilter.export.arrays import Array, milliseconds
from langfilter.export.options import DropReason, ExportOptions
from langfilter.export.output import destination
from langfilter.export.output.changes import digests_in, write_gone
from langfilter.export.output.report import Funnel, write_documents
from langfilter.export.output.tables import Parts, check_installed
from langfilter.export.output.writer import Decided, Packed, Packer
from langfilter.export.spool import Catalogue, Spool, Stored, in_batches
from langfilter.export.steps.captures import NO_TWIN, choose_captures, gone_table
from langfilter.export.steps.cleaning import clean_batch
from langfilter.export.steps.duplicates import HASHES, TwinFinder, best_first
from langfilter.export.steps.repeated_lines import SHARED_LINE, LineCounter
from langfilter.processes import map_in_order

ShowProgress = Callable[[int, int | None, str], None]
"""Is told how much of a stage is done, out of how much, and the stage's name."""

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")


def export(
    folders: Sequence[Path],
    out: Path,
    options: ExportOptions,
    jobs: int = 1,
    show_progress: ShowProgress = lambda *_: None,
) -> Funnel:
    """Write the data set of some output folders, in place of an earlier one in ``out``."""
    check_installed(options.format)
    for folder in folders:
        shards_of(folder)
    inputs = sorted({folder.resolve() for folder in folders})
    earlier = destination.state_of(options.since) if isinstance(options.since, Path) else None
    try:
        with destination.drafting(out, inputs) as (draft, scratch):
            return _Export(inputs, options, Spool(scratch), jobs, show_progress).write(
                draft, earlier
            )
    except OSError as error:
        raise LangfilterError(
            f"cannot export to {out} ({error.strerror or error}): check the path and the free space"
        ) from None


class _Export:
    def __init__(
        self,
        folders: Sequence[Path],
        options: ExportOptions,
        spool: Spool,
        jobs: int,
        show_progress: ShowProgress,
    ) -> None:
        self._folders, self._options, self._spool = folders, options, spool
        self._jobs, self._show_progress = jobs, show_progress
        self._catalogue = self._read()
        self._facts, self._batches = self._catalogue.facts, self._catalogue.batches
        self._gone = gone_table(self._gone_notes())

    def write(self, draft: Path, earlier_state: Path | None) -> Funnel:
        options, digests = self._options, None
        notes: Iterable[Gone] = ()
        if isinstance(options.since, datetime):
            since = milliseconds(options.since)
            earlier_state = self._state_before(since)
            # The page's record may be in a folder that is not among these.
            notes = (note for note in self._gone_notes() if milliseconds(note["gone_at"]) >= since)
        if earlier_state:
            np.save(digests := self._spool.folder / "digests.npy", digests_in(earlier_state))

        reasons, twins = self._decide()
        packer = Packer(self._spool, options, self._catalogue.columns, digests)
        pieces = self._in_parallel(packer.pack, self._decided(reasons, twins), "writing")
        funnel = _join(pieces, draft, options)
        if earlier_state:
            path = draft / destination.GONE
            funnel.gone_ids = write_gone(path, earlier_state, notes, self._facts, reasons)
        write_documents(draft, funnel, options, self._catalogue.columns)
        return funnel

    def _read(self) -> Catalogue:
        def batches() -> Iterator[Stored]:
            tasks = in_batches(chain.from_iterable(map(read_records, self._folders)))
            # A small export is over before more processes could start.
            first = list(islice(tasks, 2))
            self._jobs = self._jobs if len(first) > 1 else 1
            with closing(map_in_order(self._spool.store, chain(first, tasks), self._jobs)) as done:
                for stored in done:
                    self._show_progress(stored.batch.stop, None, "reading")
                    yield stored

        return Catalogue.of(self._spool, batches())

    def _gone_notes(self) -> Iterator[Gone]:
        return chain.from_iterable(map(read_gone, self._folders))

    def _state_before(self, time: int) -> Path:
        """Work out what an export held then. Any step may decide otherwise today."""
        packer = Packer(self._spool, self._options, self._catalogue.columns)
        tasks = self._decided(*self._decide(time))
        path = self._spool.folder / "earlier-state"
        with path.open("wb") as file:
            file.writelines(self._in_parallel(packer.state, tasks, "noting the earlier state"))
        return path

    def _decide(self, before: int | None = None) -> tuple[Array, Array]:
        reasons, twins = choose_captures(self._facts, self._gone, self._options, before)
        lengths = np.zeros(len(reasons), np.int64)
        signatures = np.zeros((len(reasons), HASHES), np.uint8)
        tasks = (
            (batch, reasons[batch.start : batch.stop], lines)
            for batch, lines in zip(self._batches, self._shared_lines(reasons), strict=False)
        )
        clean = partial(clean_batch, self._spool, self._options)
        for cleaned in self._in_parallel(clean, tasks, "cleaning"):
            part = slice(*cleaned.batch)
            _, reasons[part], lengths[part], signatures[part] = cleaned

        # Junk goes first. Otherwise a record could lose to a duplicate that is then removed too.
        if not self._options.keep_near_duplicates:
            finder = TwinFinder(signatures)
            ranked = best_first(self._facts, lengths, np.flatnonzero(reasons == DropReason.KEPT))
            self._follow(finder.find(ranked), finder.rounds, "finding near-duplicates")
            found = finder.twins != NO_TWIN
            reasons[found], twins[found] = DropReason.NEAR_DUPLICATE, finder.twins[found]
        return reasons, twins

    def _shared_lines(self, reasons: Array) -> Iterator[Array]:
        if self._options.keep_repeated_lines and self._options.keep_junk:
            return repeat(np.empty(0, SHARED_LINE))
        starts = [batch.start for batch in self._batches]
        counter = LineCounter(
            self._spool.folder, self._facts, starts, self._catalogue.lines, self._options.min_chars
        )
        tables = (self._spool.load("lines", batch) for batch in self._batches)
        self._follow(
            counter.count(tables, reasons == DropReason.KEPT), counter.rounds, "counting lines"
        )
        return counter.shared_lines()

    def _decided(self, reasons: Array, twins: Array) -> Iterator[Decided]:
        names = np.where(twins == NO_TWIN, NO_TWIN, self._facts["name_at"][twins])
        return (Decided(x, reasons[slice(*x)], names[slice(*x)]) for x in self._batches)

    def _in_parallel(
        self, work: Callable[[_Task], _Result], tasks: Iterable[_Task], stage: str
    ) -> Iterator[_Result]:
        """Run one task for each batch."""
        with closing(map_in_order(work, tasks, min(self._jobs, len(self._batches) or 1))) as done:
            for batch, result in zip(self._batches, done, strict=True):
                self._show_progress(batch.stop, len(self._facts), stage)
                yield result

    def _follow(self, rounds: Iterable[None], total: int, stage: str) -> None:
        for done, _ in enumerate(rounds, 1):
            self._show_progress(done, total, stage)


def _join(pieces: Iterable[Packed], draft: Path, options: ExportOptions) -> Funnel:
    funnel = Funnel()
    parts: dict[str, Parts] = {}
    for name in (destination.DATA, destination.REMOVED):
        (draft / name).mkdir()
    with ExitStack() as opened:
        state = opened.enter_context((draft / destination.STATE).open("wb"))
        for packed in pieces:
            for language, piece in packed.data.items():
                if language not in parts:
                    parts[language] = Parts(draft / destination.DATA / language, options.format)
                    opened.callback(parts[language].close)
                parts[language].add(piece)
            for step, member in packed.removed.items():
                with (draft / destination.REMOVED / f"{step}.jsonl.gz").open("ab") as file:
                    file.write(member)
            state.write(packed.state)
            funnel.absorb(packed.funnel)
    return funnel
