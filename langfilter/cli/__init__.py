"""The ``langfilter`` command: arguments, messages and exit codes."""

import sys
from typing import Annotated, NoReturn

import typer

from langfilter import __version__
from langfilter.cli import (
    convert,
    crawl,
    demo,
    detect,
    evaluate,
    explain,
    export,
    filter,
    report,
    train,
)
from langfilter.cli.terminal import print_error, tolerate_any_locale
from langfilter.errors import LangfilterError

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for module in (demo, crawl, filter, export, convert, report, detect, explain, evaluate, train):
    app.command(module.__name__.rpartition(".")[2], epilog=f"Example: {module.EXAMPLE}")(module.run)


@app.callback(invoke_without_command=True, epilog=f"Example: {crawl.EXAMPLE}")
def _before_any_command(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Find Japanese and Mongolian pages."""
    if version or not context.invoked_subcommand:
        print(f"langfilter {__version__}" if version else context.get_help())
        raise typer.Exit


def main() -> None:
    tolerate_any_locale()
    try:
        sys.exit(app(prog_name="langfilter", standalone_mode=False))
    except LangfilterError as error:
        _fail(str(error))
    except typer.TyperException as error:
        command = getattr(getattr(error, "ctx", None), "command_path", "langfilter")
        _fail(f"{error.format_message().rstrip('.')}: see {command} --help", error.exit_code)
    except OSError as error:
        _fail(
            f"cannot use {error.filename or 'a file'} ({error.strerror}): check the path and disk"
        )


def _fail(message: str, status: int = 1) -> NoReturn:
    print_error(message)
    sys.exit(status)
