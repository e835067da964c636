"""A crawl's progress: a live display on a terminal, and plain lines elsewhere."""

import logging
import sys
from collections import deque
from datetime import timedelta

from rich.console import Group
from rich.live import Live
from rich.text import Text

from langfilter.cli.progress import LOG_EVERY
from langfilter.cli.terminal import console, inert, listed, table, warn
from langfilter.crawl.run import Progress
from langfilter.units import format_size

_RATE_TICKS = 30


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
        self._live = Live(console=console(sys.stderr), auto_refresh=False, transient=True)
        self._recent = deque([(0.0, 0)], maxlen=_RATE_TICKS)
        self._logged_at = -LOG_EVERY

    def show(self, progress: Progress) -> None:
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
        if sys.stderr.isatty():
            hosts = table(["best hosts", "kept", "fetched"], progress.best_hosts)
            self._live.start()
            shown = Group(table(counts, [counts.values()]), "", hosts, Text(inert(errors)))
            self._live.update(shown, refresh=True)
        elif progress.seconds - self._logged_at >= LOG_EVERY:
            self._logged_at = progress.seconds
            warn(", ".join(filter(None, [*(f"{k} {v}" for k, v in counts.items()), errors])))

    def close(self) -> None:
        logging.getLogger("langfilter").removeHandler(self._warnings)
        self._live.stop()
