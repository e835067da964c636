"""The arguments that name inputs, which are the same for filter, detect and train."""

from typing import Annotated

from typer import Argument, Option

Inputs = Annotated[
    list[str],
    Argument(
        metavar="INPUT",
        help="WARC, WET, ARC, JSON, Parquet, text or saved pages, compressed or not: "
        "files, folders, URLs, or - for standard input.",
    ),
]
BaseUrl = Annotated[
    str | None,
    Option(metavar="URL", help="Each input is a list, such as warc.paths.gz, of paths under this."),
]
