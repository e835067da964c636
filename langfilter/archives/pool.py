"""Sifting batches on several cores, with the results in order and few of them in memory."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from typing import Any, Protocol, TypeVar

from langfilter.archives.filter import Outcome, Sieve
from langfilter.archives.items import Item

_BATCHES_PER_JOB = 3


class _HasItems(Protocol):
    items: list[Item]


_B = TypeVar("_B", bound=_HasItems)
_worker_sieve: Sieve


def sift_in_order(
    sieve: Sieve, batches: Iterable[_B], jobs: int
) -> Iterator[tuple[_B, list[Outcome]]]:
    if jobs == 1:
        yield from ((batch, sieve.sift(batch.items)) for batch in batches)
        return
    # A forked worker would inherit the folder's lock, and keep it after a kill.
    context = multiprocessing.get_context("spawn")
    arguments = sieve.languages, sieve.detector_options
    waiting: deque[tuple[_B, Future[list[Outcome]]]] = deque()
    with ProcessPoolExecutor(jobs, context, _start_worker, arguments) as pool:
        for batch in batches:
            waiting.append((batch, pool.submit(_sift_in_worker, batch.items)))
            if len(waiting) > _BATCHES_PER_JOB * jobs:
                oldest, outcomes = waiting.popleft()
                yield oldest, outcomes.result()
        yield from ((batch, outcomes.result()) for batch, outcomes in waiting)


def _start_worker(languages: frozenset[str], detector_options: dict[str, Any]) -> None:
    global _worker_sieve
    _worker_sieve = Sieve(languages, detector_options)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _sift_in_worker(items: list[Item]) -> list[Outcome]:
    return _worker_sieve.sift(items)
