import os
import sys
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import closing
from pathlib import Path
from typing import Annotated

from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn
from typer import Argument, Exit, Option

from langfilter.archives.files import find_files, refuse_packed
from langfilter.archives.filter import Sieve
from langfilter.archives.run import FilterRun
from langfilter.cli import options as shared
from langfilter.cli.outcome import LOG_EVERY, sum_up
from langfilter.cli.terminal import console, print_error, warn
from langfilter.corpus.folder import OutputFolder
from langfilter.errors import LangfilterError
from langfilter.units import format_size, parse_size
from langfilter.verdict import parse_languages

EXAMPLE = "langfilter filter crawl-data/*.warc.gz --lang mn --out out/"

_MOST_COMPLAINTS = 100


@shared.with_judging_options
def run(
    judging: shared.Judging,
    inputs: Annotated[
        list[Path],
        Argument(metavar="INPUT", help="WARC, WET or JSONL files, gzipped or not, and folders."),
    ],
    languages: shared.Languages,
    out: shared.Out,
    jobs: Annotated[
        int | None, Option("--jobs", "-j", min=1, help="Processes. Default: one a core.")
    ] = None,
    shard_size: shared.ShardSize = "100MB",
) -> None:
    """Build a corpus from archives or saved pages. Run it again to resume."""
    sieve = Sieve(parse_languages(languages), judging)
    files = _files(inputs, out)
    with closing(OutputFolder(out, sieve.languages, parse_size(shard_size))) as folder:
        work = FilterRun(folder, sieve, jobs or _cores())

        def report_damage(message: str) -> None:
            if folder.run.errors.total() <= _MOST_COMPLAINTS:
                print_error(f"{message}: the readable records are kept")

        stopped = "interrupted"
        with folder.writing():
            try:
                size = sum(path.stat().st_size for path in files)
                _follow(work.run(files, report_damage), size, folder)
                stopped = "finished"
            except BrokenExecutor:
                raise LangfilterError(
                    "a job was killed, perhaps for memory: run it again with fewer --jobs"
                ) from None
            finally:
                folder.checkpoint(stopped=stopped, skipped_files=work.skipped_files)
    if work.skipped_files:
        warn(f"Skipped {work.skipped_files:,} of {len(files):,} files, which were done before.")
    sum_up(folder, "Read", must_hold_records=not work.damaged_files)
    if work.damaged_files:
        print_error(
            f"damage in {work.damaged_files:,} of {len(files):,} files: mend them and run again"
        )
        raise Exit(1)


def _files(inputs: list[Path], out: Path) -> list[Path]:
    for path in inputs:
        refuse_packed(path)
    own = out.resolve()
    if files := [x for x in find_files(inputs, raw=True) if not x.resolve().is_relative_to(own)]:
        return list(dict.fromkeys(files))
    raise LangfilterError("the inputs hold no files outside --out: check the paths")


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _follow(steps: Iterator[int], size: int, folder: OutputFolder) -> None:
    is_live, logged_at = sys.stderr.isatty(), time.monotonic()
    columns = BarColumn(), DownloadColumn(), TimeRemainingColumn(), "{task.description}"
    with Progress(*columns, console=console(sys.stderr), disable=not is_live) as progress:
        task = progress.add_task("", total=size)
        for done in steps:
            counts = f"read {folder.run.fetched:,}, kept {folder.run.kept:,}"
            progress.update(task, completed=done, description=counts)
            if not is_live and time.monotonic() - logged_at >= LOG_EVERY:
                logged_at = time.monotonic()
                warn(f"{format_size(done)} of {format_size(size)}, {counts}")
