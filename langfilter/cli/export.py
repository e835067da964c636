from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from langfilter.cli.progress import ProgressDisplay
from langfilter.cli.terminal import listed, print_line, show_table
from langfilter.errors import LangfilterError
from langfilter.export.options import DEFAULT_MIN_CHARS, DropReason, ExportOptions, FileFormat
from langfilter.processes import core_count
from langfilter.units import parse_duration, parse_moment, timestamp

if TYPE_CHECKING:
    from langfilter.export.output.report import Funnel

EXAMPLE = "langfilter export out/ --out dataset/"


_NAMED_LOSSES = 5


def _switch(flag: str, text: str) -> Any:
    return Option(flag, help=text, rich_help_panel="Steps")


def run(
    folders: Annotated[list[Path], Argument(metavar="DIR", help="Output folders.")],
    out: Annotated[Path, Option("--out", "-o", metavar="SET", help="The data set's folder.")],
    format: Annotated[FileFormat, Option(case_sensitive=False, help="Of the data files.")] = (
        FileFormat.JSONL
    ),
    as_written: Annotated[
        bool, Option("--as-written", help="Keep the page's own characters, not standard Unicode.")
    ] = False,
    since: Annotated[
        str | None,
        Option(
            metavar="TIME|SET",
            help="Only what changed since a time (2026-03-01T09:00Z, or 1d) or an earlier set.",
        ),
    ] = None,
    jobs: Annotated[
        int | None, Option("--jobs", "-j", min=1, help="Processes. Default: one a core.")
    ] = None,
    keep_old_captures: Annotated[
        bool, _switch("--keep-old-captures", "Keep every capture of a URL, not only the newest.")
    ] = False,
    keep_opted_out: Annotated[
        bool, _switch("--keep-opted-out", "Keep pages that opt out of training, for an index.")
    ] = False,
    keep_repeated_lines: Annotated[
        bool, _switch("--keep-repeated-lines", "Keep the lines that a site repeats.")
    ] = False,
    keep_near_duplicates: Annotated[
        bool, _switch("--keep-near-duplicates", "Keep texts that are nearly the same.")
    ] = False,
    keep_junk: Annotated[
        bool, _switch("--keep-junk", "Keep short, list-like, foreign and damaged text.")
    ] = False,
    min_chars: Annotated[
        int | None,
        Option(
            min=0,
            metavar="N",
            help=f"Leave out shorter text. Default: {DEFAULT_MIN_CHARS}, or 0 with --keep-junk.",
            rich_help_panel="Steps",
        ),
    ] = None,
) -> None:
    from langfilter.export.output.destination import GONE, REPORT
    from langfilter.export.run import export

    if min_chars is None:
        min_chars = 0 if keep_junk else DEFAULT_MIN_CHARS
    options = ExportOptions(
        format=format,
        as_written=as_written,
        keep_old_captures=keep_old_captures,
        keep_opted_out=keep_opted_out,
        keep_repeated_lines=keep_repeated_lines,
        keep_near_duplicates=keep_near_duplicates,
        keep_junk=keep_junk,
        min_chars=min_chars,
        since=None if since is None else parse_since(since),
    )
    with ProgressDisplay() as progress:
        funnel = export(folders, out, options, jobs or core_count(), progress.show)
    show_funnel(funnel, options)
    _show_losses(funnel)
    if options.since:
        moment = timestamp(options.since) if isinstance(options.since, datetime) else since
        print_line(f"Ids gone since {moment}: {funnel.gone_ids:,}, in {out / GONE}")
    elif funnel.reasons[DropReason.TOO_SHORT] > funnel.kept:
        print_line(
            f"Many texts have under {min_chars} characters. To keep them, lower --min-chars."
        )
    print_line(f"Report: {out / REPORT}")


def _show_losses(funnel: "Funnel") -> None:
    losses = funnel.losses()
    for loss in losses[:_NAMED_LOSSES]:
        print_line(f"{loss.site} lost {loss.share:.0%} of its text, mostly to: {loss.stage}.")
    if (others := len(losses) - _NAMED_LOSSES) > 0:
        print_line(f"Other sites that lost most of their text: {others:,}.")


def show_funnel(funnel: "Funnel", options: ExportOptions) -> None:
    rows = [
        (
            stage.name,
            f"{stage.records:,}" if stage.is_on else "off",
            f"{stage.left:,}",
            stage.detail,
        )
        for stage in funnel.stages(options)
    ]
    show_table(["step", "removed", "left", ""], rows)
    print_line()
    languages = f": {listed(sorted(funnel.languages.items()))}" if funnel.kept else ""
    print_line(f"Exported {funnel.kept:,} of {funnel.reasons.total():,} records{languages}.")


def parse_since(text: str) -> datetime | Path:
    """Read a time, which is in UTC unless it names a zone, an age, or the folder of a set.

    >>> timestamp(parse_since("2026-03-01 09:00+09:00")), timestamp(parse_since("2026-03-01"))
    ('2026-03-01T00:00:00.000Z', '2026-03-01T00:00:00.000Z')
    """
    if text and Path(text).is_dir():
        return Path(text)
    if moment := parse_moment(text.strip().upper()):
        return moment
    if text[-1:].isalpha():  # A bare number is too likely to be a year.
        with suppress(LangfilterError, OverflowError):
            return datetime.now(UTC) - timedelta(seconds=parse_duration(text))
    raise LangfilterError(
        f"--since {text!r} is not a time such as 2026-03-01T09:00Z, an age such as 1d, "
        "or the folder of an earlier set"
    )
