"""Work on several cores, with results in the same order as on one."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import islice
from multiprocessing.connection import Connection, wait
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any, NamedTuple, TypeVar

from langfilter.errors import LangfilterError

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")

_TASKS_AHEAD_PER_JOB = 4
_RESULT_BYTES_IN_MEMORY = 4 << 20
_END_OF_TASK = b""


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_in_order(
    work: Callable[[_Task], _Result], tasks: Iterable[_Task], jobs: int
) -> Generator[_Result]:
    """Like ``map``, for work with one result a task. See ``chain_in_order``."""
    return chain_in_order(partial(_only_result, work), tasks, jobs)


def chain_in_order(
    work: Callable[[_Task], Iterable[_Result]],
    tasks: Iterable[_Task],
    jobs: int,
    spool: Path | None = None,
) -> Generator[_Result]:
    """Yield all the results of the first task as they come, then those of the second, and so on.

    Each worker gets one copy of ``work``, which must pickle. One job runs it here. Results that
    come before their turn wait in nameless files in ``spool``. So does an exception, which is
    raised in its turn. The workers end when the generator is closed, or this process is killed.
    """
    if jobs == 1:
        for task in tasks:
            yield from work(task)
        return
    remaining = iter(tasks)
    queues: deque[_ResultQueue] = deque()
    busy: dict[Connection, _ResultQueue] = {}
    with _workers(work, jobs) as idle:
        while True:
            room = min(len(idle), _TASKS_AHEAD_PER_JOB * jobs - len(queues))
            for task in islice(remaining, room):
                queues.append(_ResultQueue(spool))
                worker = idle.pop()
                busy[worker] = queues[-1]
                with _noticing_a_kill():
                    worker.send(task)
            if not queues:
                return
            ready: list[Any] = wait(busy, timeout=0 if queues[0] else None)
            for worker in ready:
                with _noticing_a_kill():
                    message = worker.recv_bytes()
                busy[worker].put(message)
                if message == _END_OF_TASK:
                    del busy[worker]
                    idle.append(worker)
            if queues[0]:
                message = queues[0].take()
                if message == _END_OF_TASK:
                    queues.popleft().close()
                elif isinstance(result := pickle.loads(message), _Failure):
                    raise result.error
                else:
                    yield result


class _Failure(NamedTuple):
    error: Exception


class _ResultQueue:
    """The messages of one task, first in and first out."""

    def __init__(self, folder: Path | None) -> None:
        place = str(folder) if folder else None
        self._file = SpooledTemporaryFile(_RESULT_BYTES_IN_MEMORY, dir=place)  # noqa: SIM115
        self._places: deque[tuple[int, int]] = deque()
        self.close = self._file.close

    def __bool__(self) -> bool:
        return bool(self._places)

    def put(self, message: bytes) -> None:
        start = self._file.seek(sum(self._places[-1]) if self._places else 0)
        self._file.write(message)
        self._places.append((start, len(message)))

    def take(self) -> bytes:
        start, length = self._places.popleft()
        self._file.seek(start)
        return self._file.read(length)


@contextmanager
def _workers(work: Callable[[Any], Iterable[Any]], count: int) -> Iterator[list[Connection]]:
    context: Any = multiprocessing.get_context("fork" if _can_fork() else "spawn")
    with ExitStack() as cleanup:
        connections = []
        for _ in range(count):
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(work, theirs), daemon=True)
            with theirs:
                process.start()
            connections.append(cleanup.enter_context(ours))
            cleanup.callback(process.join)
            cleanup.callback(process.kill)
        yield connections


def _can_fork() -> bool:
    """A fork saves each worker the imports. It is only safe on Linux, with no other thread."""
    return sys.platform == "linux" and len(list(Path("/proc/self/task").glob("*"))) == 1


@contextmanager
def _noticing_a_kill() -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError):
        raise LangfilterError(
            "a job was killed, perhaps for memory: run it again with fewer --jobs"
        ) from None


def _serve(work: Callable[[Any], Iterable[Any]], parent: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            task = parent.recv()
            try:
                for result in work(task):
                    parent.send(result)
            except Exception as error:
                error.add_note(traceback.format_exc())
                parent.send(_Failure(error))
            parent.send_bytes(_END_OF_TASK)


def _exit_with_parent() -> None:
    """A forked worker shares the file locks of its parent, and must not keep them after a kill."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _only_result(work: Callable[[_Task], _Result], task: _Task) -> list[_Result]:
    return [work(task)]
