from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from langfilter.cli.terminal import print_line
from langfilter.corpus.report import REPORT, write_report

EXAMPLE = "langfilter report worker-1/ worker-2/ --out report.html"


def run(
    folders: Annotated[list[Path], Argument(metavar="DIR", help="Output folders.")],
    out: Annotated[
        Path | None,
        Option("--out", "-o", metavar="FILE", help=f"Default: {REPORT} in the first folder."),
    ] = None,
) -> None:
    out = out or folders[0] / REPORT
    write_report(folders, out)
    print_line(str(out))
