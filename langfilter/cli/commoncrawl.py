import time
from contextlib import closing
from importlib import import_module
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from langfilter.archives.access import PUBLIC_GAP, PUBLIC_URL, Access, OutOfTime, is_public
from langfilter.archives.filter import ArchiveFilter
from langfilter.archives.remote import is_url
from langfilter.cli import options as shared
from langfilter.cli.progress import DamageDisplay, ProgressDisplay
from langfilter.cli.summary import sum_up
from langfilter.cli.terminal import INTERRUPTED, print_error, print_line, warn
from langfilter.corpus.folder import OutputFolder
from langfilter.errors import LangfilterError, missing_extra
from langfilter.languages import JAPANESE, parse_languages
from langfilter.robots import user_agent
from langfilter.units import format_duration, parse_duration, parse_size

if TYPE_CHECKING:
    from langfilter.commoncrawl.run import Progress

EXAMPLE = "langfilter commoncrawl CC-MAIN-2024-22 --lang mn --out out/"

_FETCHES_FOR_A_RATE = 20


@shared.with_judging_options
def run(
    judging: shared.Judging,
    crawls: Annotated[list[str], Argument(metavar="CRAWL", help="Such as CC-MAIN-2024-22.")],
    languages: shared.Languages,
    out: shared.Out,
    hosts: Annotated[
        Path | None,
        Option(metavar="FILE", help="Also take every HTML page of these hosts, one a line."),
    ] = None,
    base_url: Annotated[
        str, Option(metavar="URL|DIR", help="A mirror, s3://commoncrawl or a local folder.")
    ] = PUBLIC_URL,
    max_pages: Annotated[
        int | None, Option(metavar="N", min=1, help="Records to fetch, robots.txt aside.")
    ] = None,
    max_time: Annotated[str | None, Option(metavar="TIME", help="Such as 30m or 12h.")] = None,
    pdf: shared.Pdf = False,
    contact: shared.Contact = "",
    shard_size: shared.ShardSize = "100MB",
) -> None:
    with missing_extra("commoncrawl"):  # Not at the top, since --help must work without it.
        import_module("fsspec")
        from langfilter.commoncrawl.bucket import Bucket
        from langfilter.commoncrawl.index import Selection, read_hosts
        from langfilter.commoncrawl.ledger import Ledger
        from langfilter.commoncrawl.run import Harvest, Progress, Stopped

    wanted, size = parse_languages(languages), parse_size(shard_size)
    archive_filter = ArchiveFilter(wanted, judging, reads_pdf=pdf)
    selection = Selection(wanted, read_hosts(hosts) if hosts else frozenset())
    if not (is_url(base_url) or Path(base_url).is_dir()):
        raise LangfilterError(f"--base-url {base_url} is neither a URL nor a folder")
    deadline = time.time() + parse_duration(max_time) if max_time else inf
    bucket = Bucket(Access(base_url, user_agent(contact), deadline=deadline))
    if JAPANESE in wanted:
        warn(
            "A crawl has over 100 million Japanese pages, and one by one they take months. For all "
            "of them, read whole files with langfilter filter. For a sample, give --max-pages."
        )
    try:
        indexes = [*{each.crawl: each for each in map(bucket.index_files, crawls)}.values()]
    except OutOfTime:
        raise LangfilterError(f"{base_url} refused requests until --max-time: try later") from None
    progress = Progress(files=sum(len(index.pages) for index in indexes))

    with closing(OutputFolder(out, wanted, size, sync=True)) as folder, folder.writing():
        stopped, began_at = "failed", time.monotonic()
        with closing(Ledger(out)) as ledger, ProgressDisplay() as display:

            def show() -> None:
                left = _left(progress, time.monotonic() - began_at, base_url)
                remark = f"kept {folder.run.kept:,}, {left}"
                display.show(progress.done, progress.done + progress.left, remark)

            tell = DamageDisplay().tell
            harvest = Harvest(
                folder, ledger, bucket, selection, archive_filter, progress, show, tell, max_pages
            )
            try:
                for index in indexes:
                    harvest.read(index)
                stopped = "finished"
            except Stopped as limit:
                stopped = str(limit)
            except KeyboardInterrupt:
                stopped = "interrupted"
            finally:
                folder.checkpoint(stopped=stopped)
    if stopped != "finished":
        left = _left(progress, time.monotonic() - began_at, base_url)
        how = "Interrupted" if stopped == "interrupted" else f"Stopped by {stopped}"
        print_line(f"{how}, with {left}. The same command resumes.")
    sum_up(folder, "Fetched", must_hold_records=stopped == "finished" and not harvest.failures)
    if stopped == "interrupted":
        raise Exit(INTERRUPTED)
    if harvest.failures:
        print_error(f"{harvest.failures:,} reads failed. The same command tries only those again")
        raise Exit(1)


def _left(progress: "Progress", seconds: float, base_url: str) -> str:
    if not progress.matched:
        return f"{progress.files - int(progress.files_read):,} files of the index left"
    about = "" if progress.files_read >= progress.files else "about "
    records = f"{about}{progress.left:,} records left"
    if progress.fetched >= _FETCHES_FOR_A_RATE:
        each = seconds / progress.fetched
    elif is_public(base_url):
        each = PUBLIC_GAP
    else:
        return records
    return f"{records} ({format_duration(each * progress.left)})"
