from contextlib import ExitStack, closing
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Exit, Option

from langfilter.archives.access import Access
from langfilter.archives.filter import ArchiveFilter
from langfilter.archives.inputs import Input, find_inputs
from langfilter.archives.run import FilterRun
from langfilter.cli import options as shared
from langfilter.cli.options import BaseUrl, Inputs
from langfilter.cli.progress import DamageDisplay, ProgressDisplay
from langfilter.cli.summary import sum_up
from langfilter.cli.terminal import print_error, warn
from langfilter.corpus.folder import OutputFolder
from langfilter.errors import LangfilterError
from langfilter.languages import parse_languages
from langfilter.processes import core_count
from langfilter.robots import user_agent
from langfilter.units import format_size, parse_size

EXAMPLE = "langfilter filter crawl-data/*.warc.gz --lang mn --out out/"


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
    pdf: shared.Pdf = False,
    contact: shared.Contact = "",
    shard_size: shared.ShardSize = "100MB",
) -> None:
    archive_filter = ArchiveFilter(parse_languages(languages), judging, reads_pdf=pdf)
    with ExitStack() as opened:
        scratch = Path(opened.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
        access = Access(base_url or "", user_agent(contact), scratch / "pace.json")
        inputs = _inputs(names, access, out)
        folder = OutputFolder(out, archive_filter.languages, parse_size(shard_size))
        opened.callback(folder.close)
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


def _inputs(names: list[str], access: Access, out: Path) -> list[Input]:
    find = partial(find_inputs, base_url=access.base_url, raw=True, outside=out, access=access)
    found = chain.from_iterable(map(find, names))
    if inputs := {each.state or each.name: each for each in found}:
        return list(inputs.values())
    raise LangfilterError("the inputs hold no files outside --out: check the paths")


def _follow(work: FilterRun, folder: OutputFolder, jobs: int) -> None:
    damage = DamageDisplay()
    with ProgressDisplay(format_size) as progress, closing(work.batches(jobs)) as batches:
        for batch in batches:
            for problem in batch.problems:
                damage.tell(problem)
            counts = f"read {folder.run.fetched:,}, kept {folder.run.kept:,}"
            progress.show(work.bytes_read, work.size, counts)
