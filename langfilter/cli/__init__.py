"""The ``langfilter`` command: arguments, messages and exit codes."""

import sys
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from langfilter.cli.terminal import print_error, tolerate_any_locale
from langfilter.errors import LangfilterError
from langfilter.version import __version__

COMMANDS = {
    "demo": "Crawl a small bundled site offline, show what was kept and why, and export it.",
    "crawl": "Crawl sites, and keep the pages in the wanted languages. Run it again to resume.",
    "filter": "Build a corpus from archives or saved pages. Run it again to resume.",
    "commoncrawl": "Fetch only the wanted pages of Common Crawl. Run it again to resume.",
    "export": "Make a clean data set from output folders, which stay as they are.",
    "convert": "Print a text with its Mongolian in standard Unicode.",
    "report": "Write one self-contained HTML page about one or more output folders.",
    "detect": "Print a verdict for each file, or for each page or row in it.",
    "explain": "Show how a page was read, and which rule decided. A server is asked for --lang.",
    "evaluate": "Score your own labelled pages or text, and show what other thresholds would do.",
    "train": "Build a Mongolian frequency profile from your own text.",
}
"""Each has a module with ``run`` and ``EXAMPLE``. Only that of the command in use is imported."""

_EXAMPLE = "langfilter crawl https://example.mn/ --lang mn --out out/"


def make_app(*loaded: str) -> typer.Typer:
    """Return the application, in which the commands that are not ``loaded`` are only listed."""
    app = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback(invoke_without_command=True, epilog=f"Example: {_EXAMPLE}")(_before_any_command)
    for name, summary in COMMANDS.items():
        if name in loaded:
            module = import_module(f"{__name__}.{name}")
            app.command(name, help=summary, epilog=f"Example: {module.EXAMPLE}")(module.run)
        else:
            app.command(name, help=summary)(lambda: None)
    return app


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
    words = [word for word in sys.argv[1:] if not word.startswith("-")]
    try:
        sys.exit(make_app(*words[:1])(prog_name="langfilter", standalone_mode=False))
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
