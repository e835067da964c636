"""An export from start to end: read, decide each record's reason, and write."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from datetime import datetime
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

import numpy as np

from langfilter.corpus.copies import Copies
from langfilter.corpus.logs import Gone, read_gone, read_notices
from langfilter.corpus.records import Record
from langfilter.corpus.shards import read_records, shards_of
from langfilter.errors import LangfilterError
from langfilter.export.arrays import Array, first_of_group, milliseconds, starts_group
from langfilter.export.options import DropReason, ExportOptions
from langfilter.export.output import destination
from langfilter.export.output.changes import digests_in_all, write_gone
from langfilter.export.output.report import Funnel, write_documents
from langfilter.export.output.tables import Parts, check_installed
from langfilter.export.output.writer import Decided, Packed, Packer
from langfilter.export.spool import Batch, Catalogue, Spool, Stored, in_batches
from langfilter.export.steps.captures import NO_TWIN, Captures, History
from langfilter.export.steps.cleaning import ToClean, clean_batch
from langfilter.export.steps.duplicates import HASHES, TwinFinder
from langfilter.export.steps.lines import Grouper
from langfilter.export.steps.quotations import QuotationFinder
from langfilter.export.steps.ranking import Ranking
from langfilter.export.steps.repeated_lines import LineCounter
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
    since = options.since if isinstance(options.since, Path) else None
    earlier = destination.states_of(since) if since else []
    is_in_place = since is not None and since.resolve() == out.resolve()
    try:
        with destination.drafting(out, inputs, keeps_state=is_in_place) as (draft, scratch):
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
        notices = chain.from_iterable(map(read_notices, folders))
        self._history = History(self._gone_notes(), notices)

    def write(self, draft: Path, earlier_states: list[Path]) -> Funnel:
        options, digests = self._options, None
        notes: Iterable[Gone] = ()
        if isinstance(options.since, datetime):
            since = milliseconds(options.since)
            earlier_states = [self._state_before(since)]
            # The page's record may be in a folder that is not among these.
            notes = (note for note in self._gone_notes() if milliseconds(note["gone_at"]) >= since)
        if earlier_states:
            digests = self._spool.folder / "digests.npy"
            np.save(digests, digests_in_all(earlier_states))

        decided = self._decide()
        packer = Packer(self._spool, options, self._catalogue.columns, digests)
        pieces = self._in_parallel(packer.pack, self._in_batches(decided), "writing")
        funnel = _join(pieces, draft, options)
        if earlier_states:
            path = draft / destination.GONE
            causes = self._history.reasons
            funnel.gone_ids = write_gone(path, earlier_states, notes, self._facts, decided, causes)
        write_documents(draft, funnel, options, self._catalogue.columns)
        return funnel

    def _read(self) -> Catalogue:
        def batches() -> Iterator[Stored]:
            tasks = in_batches(_texts_of(self._folders))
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
        tasks = self._in_batches(self._decide(time))
        path = self._spool.folder / "earlier-state"
        with path.open("wb") as file:
            file.writelines(self._in_parallel(packer.state, tasks, "noting the earlier state"))
        return path

    def _decide(self, before: int | None = None) -> Captures:
        """Run the steps. Each gives a reason to some of the records that are still kept."""
        facts, options = self._facts, self._options
        decided = Captures(facts, self._history, keep_old=options.keep_old_captures, before=before)
        reasons, twins = decided.reasons, decided.twins
        current = np.flatnonzero(reasons == DropReason.KEPT)
        opted_out = _opted_out(facts, current) & (not options.keep_opted_out)
        ranking = Ranking(facts, current, decided.latest)

        copies, originals = ranking.copies(current)
        reasons[copies], twins[copies] = DropReason.DUPLICATE, originals
        lengths, signatures = self._clean(decided, opted_out)
        # Junk goes first. Otherwise a record could lose to a duplicate that is then removed too.
        if not options.keep_near_duplicates:
            finder = TwinFinder(signatures)
            ranked = ranking.best_first(np.flatnonzero(reasons == DropReason.KEPT), lengths)
            self._follow(finder.find(ranked), finder.rounds, "finding near-duplicates")
            found = finder.twins != NO_TWIN
            reasons[found], twins[found] = DropReason.NEAR_DUPLICATE, finder.twins[found]

        # Pages that opt out have taken part so far, so that no copy brings their text back.
        for _ in range(2):  # From a page to its near-duplicates, and from those to their copies.
            opted_out[current] |= (twins[current] != NO_TWIN) & opted_out[twins[current]]
        reasons[current[opted_out[current]]] = DropReason.OPTED_OUT
        return decided

    def _clean(self, decided: Captures, opted_out: Array) -> tuple[Array, Array]:
        """Mark quoting pages and junk. Return each text's length and signature once it is clean."""
        batches, reasons = self._batches, decided.reasons
        is_live = reasons == DropReason.KEPT

        def tables() -> Iterator[Array]:
            for batch in batches:
                self._show_progress(batch.stop, len(reasons), "counting lines")
                table = self._spool.load("lines", batch)
                yield table[is_live[table["page"]]]

        grouper = Grouper(self._spool.folder, [x.start for x in batches], self._catalogue.lines)
        skips_twins = not self._options.keep_near_duplicates
        finder = QuotationFinder(grouper, self._facts, opted_out, skips_twins=skips_twins)
        rest = finder.find(tables(), lambda at, rows: self._spool.save("taken", batches[at], rows))
        by_line = grouper.by_line("rest", rest)
        counter = LineCounter(grouper, self._facts["site"], finder.lengths, self._options.min_chars)
        has_few_links = self._facts["has_few_links"][decided.latest]

        def task_of(batch: Batch, lines: Array) -> ToClean:
            part = slice(*batch)
            return ToClean(batch, reasons[part], finder.roles(part), has_few_links[part], lines)

        tasks = map(task_of, batches, counter.count(by_line, is_live & ~finder.gathers))
        lengths = np.zeros(len(reasons), np.int64)
        signatures = np.zeros((len(reasons), HASHES), np.uint8)
        clean = partial(clean_batch, self._spool, self._options)
        for cleaned in self._in_parallel(clean, tasks, "cleaning"):
            part = slice(*cleaned.batch)
            _, reasons[part], lengths[part], signatures[part] = cleaned
        return lengths, signatures

    def _in_batches(self, decided: Captures) -> Iterator[Decided]:
        reasons, twins = decided.reasons, decided.twins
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


def _texts_of(folders: Sequence[Path]) -> Iterator[Record]:
    """The copy logs are read first, so that a running crawl has stored all that they name."""
    copies = Copies(folders)
    yield from copies.with_copies(chain.from_iterable(map(read_records, folders)))
    yield from copies.with_own_text()
    yield from copies.without_text()


def _opted_out(facts: Array, current: Array) -> Array:
    """An opt-out on a URL's newest capture also covers the earlier ones."""
    marks = np.array(facts["opted_out"])
    order = current[np.lexsort((-current, -facts["fetched"][current], facts["id"][current]))]
    marks[order] |= marks[order[first_of_group(starts_group(facts["id"][order]))]]
    return marks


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
