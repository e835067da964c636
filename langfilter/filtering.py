"""Judging stored pages into an output folder, on several cores.

One process reads and writes. Others judge batches, whose results are taken in order, so the
corpus is the same however many there are.
"""

import json
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from langfilter.corpus.folder import OutputFolder
from langfilter.corpus.records import Record, make_record
from langfilter.corpus.tally import DUPLICATE
from langfilter.inputs import read_items
from langfilter.inputs.items import Damage, Item
from langfilter.judge import Detector
from langfilter.page.directives import directives
from langfilter.policy import Policy
from langfilter.verdict import Verdict

DAMAGED = "damaged input"

_BATCH_LENGTH = 1 << 20
_BATCH_ITEMS = 500
_BATCHES_PER_JOB = 3


class Dropped(NamedTuple):
    url: str
    reason: str
    verdict: Verdict | None = None
    text: str = ""


class Sieve:
    """Turns items into records, or reasons to drop them."""

    def __init__(self, languages: frozenset[str], detector_options: dict[str, Any]) -> None:
        self.languages = languages
        self.detector_options = detector_options
        self._detector = Detector(**detector_options)
        self._policy = Policy(languages, keep_unknown=False)

    def sift(self, items: list[Item]) -> list[Record | Dropped]:
        return [self._sift_one(item) for item in items]

    def _sift_one(self, item: Item) -> Record | Dropped:
        if not 200 <= item.status < 300:
            return Dropped(item.url, f"HTTP {item.status}")
        if item.url.startswith("http") and item.url.endswith("/robots.txt"):
            return Dropped(item.url, "robots.txt")
        page = item.page()
        verdict = self._detector.judge(page)
        if reason := self._policy.reason_to_drop(verdict):
            return Dropped(item.url, reason, verdict, page.excerpt)
        if "noindex" in directives([*item.robots, *page.document.robots]):
            return Dropped(item.url, "noindex", verdict)
        text = item.content if isinstance(item.content, str) else page.text
        return make_record(item.url, item.fetched_at, item.title or page.title, text, verdict)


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
        for batch, outcomes in self._sifted(self._batches(files)):
            for outcome in outcomes:
                self._store(outcome)
            for damage in batch.damage:
                self._folder.count_error("", DAMAGED, damage.message, fetched=False)
                on_damage(damage.message)
            for signature in batch.finished:
                self._folder.mark_finished(signature)
            self._folder.checkpoint_if_due()
            yield batch.bytes_done

    def _store(self, outcome: Record | Dropped) -> None:
        if isinstance(outcome, Dropped):
            self._folder.count_dropped(*outcome)
        elif self._folder.has_text(outcome):
            self._folder.count_dropped(outcome["url"], DUPLICATE, text=outcome["text"])
        else:
            self._folder.append(outcome, sync=False)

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

    def _sifted(self, batches: Iterable[_Batch]) -> Iterator[tuple[_Batch, list[Record | Dropped]]]:
        if self._jobs == 1:
            yield from ((batch, self._sieve.sift(batch.items)) for batch in batches)
            return
        # A forked worker would inherit the folder's lock, and keep it after a kill.
        context = multiprocessing.get_context("spawn")
        arguments = self._sieve.languages, self._sieve.detector_options
        waiting: deque[tuple[_Batch, Future[list[Record | Dropped]]]] = deque()
        with ProcessPoolExecutor(self._jobs, context, _start_worker, arguments) as pool:
            for batch in batches:
                waiting.append((batch, pool.submit(_sift_in_worker, batch.items)))
                if len(waiting) > _BATCHES_PER_JOB * self._jobs:
                    oldest, outcomes = waiting.popleft()
                    yield oldest, outcomes.result()
            yield from ((batch, outcomes.result()) for batch, outcomes in waiting)


def _read(path: Path) -> Iterator[tuple[Item | Damage, int]]:
    try:
        with path.open("rb") as file:
            for found in read_items(path, file):
                yield found, file.tell()
    except OSError as error:
        yield Damage(f"{path} cannot be read ({error.strerror})"), 0


_worker_sieve: Sieve


def _start_worker(languages: frozenset[str], detector_options: dict[str, Any]) -> None:
    global _worker_sieve
    _worker_sieve = Sieve(languages, detector_options)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _sift_in_worker(items: list[Item]) -> list[Record | Dropped]:
    return _worker_sieve.sift(items)
