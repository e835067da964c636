"""The progress of a long job: a bar on a terminal, and a plain line now and then elsewhere."""

import logging
import sys
import time
from collections import Counter, deque
from collections.abc import Callable
from datetime import timedelta
from typing import TYPE_CHECKING, Self

from rich.console import Group
from rich.live import Live
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn
from rich.text import Text

from langfilter.archives.dates import UNCLEAR_DATE
from langfilter.archives.sources import Damage
from langfilter.cli.terminal import console, inert, listed, print_error, table, warn
from langfilter.units import format_size

if TYPE_CHECKING:  # Importing it would load Scrapy for every command.
    from langfilter.crawl.run import CrawlProgress

_LOG_EVERY = 10.0  # Seconds.

_RATE_TICKS = 30
_MOST_MESSAGES = 100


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
        elif time.monotonic() - self._logged_at >= _LOG_EVERY:
            self._logged_at = time.monotonic()
            warn(line)


class DamageDisplay:
    """Names the first problems of each kind. The summary counts them all."""

    def __init__(self) -> None:
        self._told: Counter[str] = Counter()

    def tell(self, problem: Damage) -> None:
        self._told[problem.cause] += 1
        number = self._told[problem.cause]
        if problem.cause != UNCLEAR_DATE:
            if number <= _MOST_MESSAGES:
                print_error(problem.message)
        elif number == 1:
            warn(
                f"Warning: {problem.message}. Such records get no date. Write dates as 2020-03-31."
            )


class _Warnings(logging.Handler):
    """Scrapy's own handler shows only errors, unless the user asks for more."""

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno == logging.WARNING:
            warn(record.getMessage())


class CrawlDisplay:
    def __init__(self, *, shows_warnings: bool) -> None:
        self._warnings = _Warnings()
        if shows_warnings:
            logging.getLogger("langfilter").addHandler(self._warnings)
        # Rich replaces sys.stderr while it draws, and older releases then deny the terminal.
        self._is_live = sys.stderr.isatty()
        self._live = Live(console=console(sys.stderr), auto_refresh=False, transient=True)
        self._recent = deque([(0.0, 0)], maxlen=_RATE_TICKS)
        self._logged_at = -_LOG_EVERY

    def show(self, progress: "CrawlProgress") -> None:
        since, fetched_then = self._recent[0]
        self._recent.append((progress.seconds, progress.fetched))
        counts = {
            "time": timedelta(seconds=round(progress.seconds)),
            "fetched": f"{progress.fetched:,}",
            "kept": f"{progress.kept:,}",
            "text": format_size(progress.text_bytes),
            "rate": f"{(progress.fetched - fetched_then) / (progress.seconds - since):.1f}/s",
            "queue": f"{progress.queued:,}",
        }
        errors = f"errors: {listed(progress.errors.items())}" if progress.errors else ""
        errors = " ".join(filter(None, [errors, progress.outage]))
        if self._is_live:
            hosts = table(["best hosts", "kept", "fetched"], progress.best_hosts)
            self._live.start()
            shown = Group(table(counts, [counts.values()]), "", hosts, Text(inert(errors)))
            self._live.update(shown, refresh=True)
        elif progress.seconds - self._logged_at >= _LOG_EVERY:
            self._logged_at = progress.seconds
            warn(", ".join(filter(None, [*(f"{k} {v}" for k, v in counts.items()), errors])))

    def close(self) -> None:
        logging.getLogger("langfilter").removeHandler(self._warnings)
        self._live.stop()
