import os
import signal
import threading
from contextlib import closing
from functools import partial
from itertools import count

import pytest

from langfilter.errors import LangfilterError
from langfilter.processes import chain_in_order, map_in_order
from tests.commands import needs_posix, wait_until


@pytest.fixture(autouse=True)
def beside_another_thread():
    """It makes the workers spawn. The tests of the commands have them fork."""
    done = threading.Event()
    threading.Thread(target=done.wait).start()
    yield
    done.set()


def first_ends_last(folder, task):
    if task == 0:
        wait_until((folder / "3").exists)
    for number in range(3):
        yield task, number, bytes(3_000_000)
    (folder / str(task)).touch()


def fail_at_two(task):
    if task == 2:
        raise LangfilterError("two is wrong")
    return os.getpid()


def die(task):
    os.kill(os.getpid(), signal.SIGTERM)


def test_results_keep_their_order_and_a_slow_task_stops_no_other(tmp_path):
    results = chain_in_order(partial(first_ends_last, tmp_path), range(12), 2, tmp_path)
    assert [(task, number, len(data)) for task, number, data in results] == [
        (task, number, 3_000_000) for task in range(12) for number in range(3)
    ]


@needs_posix
def test_an_error_is_raised_in_its_turn_and_ends_the_workers():
    with closing(map_in_order(fail_at_two, count(), 2)) as results:
        workers = {next(results), next(results)}
        with pytest.raises(LangfilterError, match="two is wrong"):
            next(results)
    assert len(workers - {os.getpid()}) == 2
    for worker in workers:
        with pytest.raises(ProcessLookupError):
            os.kill(worker, 0)


def test_one_job_needs_no_other_process():
    assert list(map_in_order(fail_at_two, [0], 1)) == [os.getpid()]


def test_a_killed_worker_is_named():
    with pytest.raises(LangfilterError, match="killed"):
        list(map_in_order(die, range(3), 2))
