from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from langfilter.archives.filter import UNCLEAR_DATE, ArchiveFilter
from langfilter.archives.inputs import Input, find_inputs
from langfilter.archives.run import FilterRun
from langfilter.archives.sources import Damage
from langfilter.cli import options as shared
from langfilter.cli.options import BaseUrl, Inputs
from langfilter.cli.progress import ProgressDisplay
from langfilter.cli.summary import sum_up
from langfilter.cli.terminal import print_error, warn
from langfilter.corpus.folder import OutputFolder
from langfilter.errors import LangfilterError
from langfilter.languages import parse_languages
from langfilter.processes import core_count
from langfilter.units import format_size, parse_size

EXAMPLE = "langfilter filter crawl-data/*.warc.gz --lang mn --out out/"

_MOST_MESSAGES = 100


@shared.with_judging_options
def run(
    judging: shared.Judging,
    names: Inputs,
    languages: shared.Languages,
    out: shared.Out,
    base_url: BaseUrl = None,
    jobs: Annotated[
        int | None,
        Option("--jobs", "-j", min=1, help="Files to read at once. Default: one a core."),
    ] = None,
    shard_size: shared.ShardSize = "100MB",
) -> None:
    """Build a corpus from archives or saved pages. Run it again to resume."""
    archive_filter = ArchiveFilter(parse_languages(languages), judging)
    inputs = _inputs(names, base_url, out)
    with closing(OutputFolder(out, archive_filter.languages, parse_size(shard_size))) as folder:
        stopped = "interrupted"
        with folder.writing():
            work = FilterRun(folder, archive_filter, inputs)
            try:
                _follow(work, folder, jobs or core_count())
                stopped = "finished"
            finally:
                folder.checkpoint(stopped=stopped, skipped_files=work.skipped_files)
    if work.skipped_files:
        warn(f"Skipped {work.skipped_files:,} of {len(inputs):,} files, which were done before.")
    sum_up(folder, "Read", must_hold_records=not work.damaged_files)
    if work.damaged_files:
        print_error(
            f"{work.damaged_files:,} of {len(inputs):,} files were not read in full. "
            "The readable records are kept: mend the files, and run it again"
        )
        raise Exit(1)


def _inputs(names: list[str], base_url: str | None, out: Path) -> list[Input]:
    found = (each for name in names for each in find_inputs(name, base_url, raw=True, outside=out))
    if inputs := {each.state or each.name: each for each in found}:
        return list(inputs.values())
    raise LangfilterError("the inputs hold no files outside --out: check the paths")


def _follow(work: FilterRun, folder: OutputFolder, jobs: int) -> None:
    told: Counter[str] = Counter()
    with ProgressDisplay(format_size) as progress, closing(work.batches(jobs)) as batches:
        for batch in batches:
            for problem in batch.problems:
                told[problem.cause] += 1
                _tell(problem, told[problem.cause])
            counts = f"read {folder.run.fetched:,}, kept {folder.run.kept:,}"
            progress.show(work.bytes_read, work.size, counts)


def _tell(problem: Damage, number: int) -> None:
    if problem.cause != UNCLEAR_DATE:
        if number <= _MOST_MESSAGES:
            print_error(problem.message)
    elif number == 1:
        warn(f"Warning: {problem.message}. Such records get no date. Write dates as 2020-03-31.")
