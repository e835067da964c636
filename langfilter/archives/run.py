"""One run of the filter: which files to read, and what to store."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from langfilter.archives.files import read_items
from langfilter.archives.filter import Outcome, Sieve
from langfilter.archives.items import Damage, Item
from langfilter.archives.pool import sift_in_order
from langfilter.corpus.folder import OutputFolder
from langfilter.corpus.recording import Dropped
from langfilter.corpus.records import text_digest
from langfilter.corpus.stats import DUPLICATE

DAMAGED = "damaged input"

_BATCH_LENGTH = 1 << 20
_BATCH_ITEMS = 500


@dataclass
class _Batch:
    items: list[Item] = field(default_factory=list)
    length: int = 0
    damage: list[Damage] = field(default_factory=list)
    finished: list[str] = field(default_factory=list)
    """The signatures of the undamaged files that end in this batch."""
    bytes_done: int = 0

    @property
    def is_full(self) -> bool:
        count = len(self.items) + len(self.damage) + len(self.finished)
        return self.length >= _BATCH_LENGTH or count >= _BATCH_ITEMS


class FilterRun:
    def __init__(self, folder: OutputFolder, sieve: Sieve, jobs: int) -> None:
        self.skipped_files = 0
        self.damaged_files = 0
        self._folder = folder
        self._sieve = sieve
        self._jobs = jobs

    def run(self, files: Iterable[Path], on_damage: Callable[[str], None]) -> Iterator[int]:
        """Do the work, and yield now and then how many bytes of the files are done."""
        for batch, outcomes in sift_in_order(self._sieve, self._batches(files), self._jobs):
            for outcome in outcomes:
                self._store(outcome)
            for damage in batch.damage:
                self._folder.count_error("", DAMAGED, damage.message, fetched=False)
                on_damage(damage.message)
            for signature in batch.finished:
                self._folder.mark_finished(signature)
            self._folder.checkpoint_if_due()
            yield batch.bytes_done

    def _store(self, outcome: Outcome) -> None:
        if isinstance(outcome, Dropped):
            self._folder.count_dropped(*outcome)
        elif self._folder.has_text(digest := text_digest(outcome["text"])):
            self._folder.count_dropped(outcome["url"], DUPLICATE, text=outcome["text"])
        else:
            self._folder.append(outcome, digest, sync=False)

    def _batches(self, files: Iterable[Path]) -> Iterator[_Batch]:
        batch, bytes_done = _Batch(), 0
        for path in files:
            signature, is_whole = self._signature(path), True
            if self._folder.has_finished(signature):
                self.skipped_files += 1
            else:
                for found, position in _read(path):
                    if isinstance(found, Damage):
                        batch.damage.append(found)
                        is_whole = False
                    else:
                        batch.items.append(found)
                        batch.length += len(found.content)
                    if batch.is_full:
                        batch.bytes_done = bytes_done + position
                        yield batch
                        batch = _Batch()
                batch.finished += [signature] * is_whole
                self.damaged_files += not is_whole
            batch.bytes_done = bytes_done = bytes_done + path.stat().st_size
        yield batch

    def _signature(self, path: Path) -> str:
        """A file is done again if it, a profile or a threshold has changed."""
        options = self._sieve.detector_options
        files = [(x.resolve(), x.stat()) for x in (path, *map(Path, options.get("profiles", ())))]
        states = [(name, status.st_size, status.st_mtime_ns) for name, status in files]
        return json.dumps([states, options], default=str, sort_keys=True)


def _read(path: Path) -> Iterator[tuple[Item | Damage, int]]:
    try:
        with path.open("rb") as file:
            for found in read_items(path, file):
                yield found, file.tell()
    except OSError as error:
        yield Damage(f"{path} cannot be read ({error.strerror})"), 0
