"""The progress of a long job: a bar on a terminal, and a plain line now and then elsewhere."""

import sys
import time
from collections.abc import Callable
from typing import Self

from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

from langfilter.cli.terminal import console, inert, warn

LOG_EVERY = 10.0


class ProgressDisplay:
    """Use it in a ``with`` block. ``format_amount`` words the amounts, as ``format_size`` does."""

    def __init__(self, format_amount: Callable[[int], str] = "{:,}".format) -> None:
        self._format_amount = format_amount
        self._is_live = sys.stderr.isatty()
        self._logged_at = time.monotonic()
        self._bar = Progress(
            BarColumn(20),
            TimeRemainingColumn(),
            TextColumn("{task.description}", markup=False),
            console=console(sys.stderr),
            transient=True,
        )
        self._task = self._bar.add_task("", total=None)
        self._done = 0

    def __enter__(self) -> Self:
        if self._is_live:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._is_live:
            self._bar.stop()

    def show(self, done: int, total: int | None, remark: str = "") -> None:
        """A smaller ``done`` than before starts a new stage, with its own estimate of the time."""
        amounts = " of ".join(self._format_amount(n) for n in (done, total) if n is not None)
        line = f"{amounts}, {remark}" if remark else amounts
        if self._is_live:
            if done < self._done:
                self._bar.reset(self._task)
            self._done = done
            self._bar.update(self._task, completed=done, total=total, description=inert(line))
        elif time.monotonic() - self._logged_at >= LOG_EVERY:
            self._logged_at = time.monotonic()
            warn(line)
