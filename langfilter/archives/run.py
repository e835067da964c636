"""One run of the filter: which inputs each process reads, and what is stored."""

import json
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path

from langfilter.archives.filter import ArchiveFilter, FilterBatch
from langfilter.archives.inputs import Input
from langfilter.archives.stored import StoredCorpus
from langfilter.corpus.folder import OutputFolder
from langfilter.corpus.logs import Absence, read_gone, read_notices
from langfilter.corpus.stats import DUPLICATE, KEPT
from langfilter.processes import chain_in_order

# Small files go to a process together.
_TASK_BYTES = 1 << 20
_TASK_INPUTS = 250
# A folder of version 1 notes such inputs as finished, although none of their pages was read.
_MISREAD_BY_VERSION_1 = tuple(
    ".bz2 .xz .zst .parquet .json .json.gz .arc .arc.gz .tar .tar.gz .tgz .zip .7z".split()
)


class FilterRun:
    def __init__(
        self, folder: OutputFolder, archive_filter: ArchiveFilter, inputs: list[Input]
    ) -> None:
        self._folder = folder
        self._filter = archive_filter
        self._output_folders = {each.folder for each in inputs if isinstance(each, StoredCorpus)}
        self._inputs = [each for each in inputs if not self._is_finished(each)]
        self.skipped_files = len(inputs) - len(self._inputs)
        self.damaged_files = 0
        self.bytes_read = 0
        sizes = [each.size for each in self._inputs if each.size is not None]
        self.size = sum(sizes) if len(sizes) == len(self._inputs) else None

    def batches(self, jobs: int) -> Generator[FilterBatch]:
        """Do the work, and yield each batch once it is stored.

        Batches are stored in the order of the inputs, so the corpus is the same for any ``jobs``.
        """
        tasks = list(_tasks(self._inputs))
        jobs = 1 if any(each.is_pipe for each in self._inputs) else max(1, min(jobs, len(tasks)))
        work = chain_in_order(self._filter.batches, tasks, jobs, spool=self._folder.path)
        with closing(work):
            for batch in work:
                self._store(batch)
                yield batch
        for folder in sorted(self._output_folders):
            self._take_over_logs(folder)

    def _take_over_logs(self, folder: Path) -> None:
        """What an input folder has withdrawn may be here from an earlier run."""
        for gone in read_gone(folder):
            self._folder.log_absence(Absence.of_line(gone))
        known = list(read_notices(self._folder.path))
        for notice in read_notices(folder):
            if notice not in known:
                self._folder.log_notice(notice)

    def _store(self, batch: FilterBatch) -> None:
        store_batch(self._folder, batch)
        for state in batch.finished:
            self._folder.mark_finished(self._signature(state, self._filter.reads_pdf))
        self.damaged_files += batch.damaged_inputs
        self.bytes_read += batch.bytes_read
        self._folder.checkpoint_if_due()

    def _is_finished(self, source: Input) -> bool:
        """A run with --pdf has done all that one without it would."""
        if not source.state:
            return False
        signatures = (self._signature(source.state, x) for x in {True, self._filter.reads_pdf})
        return any(map(self._folder.has_finished, signatures))

    def _signature(self, state: tuple[object, ...], reads_pdf: bool) -> str:
        """An input is read again if it, a profile or a threshold has changed."""
        parts: list[object] = [[state, *self._filter.profile_states], self._filter.detector_options]
        if str(state[0]).lower().endswith(_MISREAD_BY_VERSION_1):
            parts.append(2)  # So that it differs from the signature that version 1 stored.
        if reads_pdf:
            parts.append("pdf")
        return json.dumps(parts, default=str, sort_keys=True)


def store_batch(folder: OutputFolder, batch: FilterBatch) -> None:
    for capture in batch.captures:
        if isinstance(capture, Absence):
            folder.log_absence(capture)
        elif folder.log_text(capture) != KEPT:
            folder.count_dropped(capture["url"], DUPLICATE, text=capture["text"])
    folder.absorb(batch.stats)


def _tasks(inputs: list[Input]) -> Iterator[list[Input]]:
    task: list[Input] = []
    size = 0
    for source in inputs:
        task.append(source)
        size += _TASK_BYTES if source.size is None else source.size
        if size >= _TASK_BYTES or len(task) >= _TASK_INPUTS:
            yield task
            task, size = [], 0
    if task:
        yield task
