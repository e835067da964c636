"""Printing, so that crawled text can neither command a terminal nor pass as Rich markup."""

import io
import re
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, TextIO

from rich.console import Console
from rich.table import Table
from rich.text import Text

if TYPE_CHECKING:
    from langfilter.verdict import Verdict

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_UNWRAPPED = 10_000
INTERRUPTED = 130
"""The exit status after Ctrl-C."""


def tolerate_any_locale() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def inert(value: object) -> str:
    r"""
    >>> print(inert("\x1b[2J"))
    \x1b[2J
    """
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], str(value))


def print_line(message: str = "") -> None:
    print(inert(message), flush=True)


def warn(message: str) -> None:
    print(inert(message), file=sys.stderr, flush=True)


def print_error(message: str) -> None:
    warn(f"langfilter: {message}")


def console(stream: TextIO) -> Console:
    return Console(file=stream, width=None if stream.isatty() else _UNWRAPPED)


def table(headings: Iterable[str] | None, rows: Iterable[Iterable[object]]) -> Table:
    """Without headings, the rows are pairs of a name and a value."""
    grid = Table(box=None, pad_edge=False, show_header=headings is not None)
    for heading in headings or ("", ""):
        grid.add_column(heading, overflow="fold")
    for row in rows:
        grid.add_row(*(Text(inert(cell)) for cell in row))
    return grid


def show_table(headings: Iterable[str] | None, rows: Iterable[Iterable[object]]) -> None:
    output = console(sys.stdout)
    with output.capture() as captured:
        output.print(table(headings, rows))
    print("\n".join(line.rstrip(" ") for line in captured.get().split("\n")), end="", flush=True)


def language_of(verdict: "Verdict") -> str:
    if verdict.form and verdict.form != "unicode":
        return f"{verdict.language} ({verdict.form})"
    return verdict.language or str(verdict.reason)


def listed(counts: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{name} ({count:,})" for name, count in counts)
