"""Options that several commands share."""

from collections.abc import Callable
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

Languages = Annotated[
    list[str],
    Option("--lang", metavar="LANG", help="ja, mn, mn-Mong or mn-Cyrl. Repeat it, or use commas."),
]
Out = Annotated[Path, Option("--out", "-o", metavar="DIR", help="The output folder.")]
ShardSize = Annotated[str, Option(metavar="SIZE", help="The largest size of a corpus file.")]
Contact = Annotated[str, Option(metavar="TEXT", help="Your e-mail or URL, for the user agent.")]
AllowPrivate = Annotated[
    bool, Option("--allow-private", help="Let links and redirects lead to private addresses.")
]
Pdf = Annotated[bool, Option("--pdf", help="Also read PDF files.")]
Insecure = Annotated[bool, Option("--insecure", help="Do not verify certificates.")]
ContentType = Annotated[
    str | None, Option(metavar="HEADER", help="The Content-Type that a file was served with.")
]
Judging = dict[str, Any]
"""The arguments for a Detector that the user gave."""


Inputs = Annotated[
    list[str],
    Argument(
        metavar="INPUT",
        help="WARC, WET, ARC, JSON, Parquet, text, PDF or saved pages, compressed or not: "
        "files, folders, URLs, or - for standard input.",
    ),
]
BaseUrl = Annotated[
    str | None,
    Option(metavar="URL", help="Each input is a list, such as warc.paths.gz, of paths under this."),
]


def _judging_option(name: str, kind: Any, text: str, *flags: str, **more: Any) -> Parameter:
    option = Option(*flags, help=text, rich_help_panel="Judging", **more)
    return Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind, option])


_JUDGING_OPTIONS = [
    _judging_option("min_confidence", float, "Refuse a language found with less (0 to 1)."),
    _judging_option("japanese_threshold", float, "Prior + ratio must exceed it (default 1)."),
    _judging_option("mongolian_threshold", float, "The largest S1 - S2 (default: the profile's)."),
    _judging_option("japanese_method", str, "default or published.", metavar="METHOD"),
    _judging_option("profiles", list[Path], "From langfilter train.", "--profile", metavar="FILE"),
]


Command = Callable[..., None]


def gathering(name: str, options: list[Parameter]) -> Callable[[Command], Command]:
    """Give a command more options. It gets those that were given as one dict of that name."""

    def decorate(run: Command) -> Command:
        def command(**arguments: Any) -> None:
            given = {option.name: arguments.pop(option.name) for option in options}
            run(**{name: {k: v for k, v in given.items() if v not in (None, [])}}, **arguments)

        own = [each for each in signature(run).parameters.values() if each.name != name]
        command.__signature__ = Signature([*own, *options])  # type: ignore[attr-defined]
        command.__annotations__ = {each.name: each.annotation for each in (*own, *options)}
        return command

    return decorate


with_judging_options = gathering("judging", _JUDGING_OPTIONS)
