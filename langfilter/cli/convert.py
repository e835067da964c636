import io
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, TextIO, cast

from typer import Argument, Option

from langfilter.cli.terminal import inert
from langfilter.conversion import Converter
from langfilter.errors import LangfilterError
from langfilter.page.decoding.encoding import decode

EXAMPLE = "langfilter convert old.txt > standard.txt"

_PIECE = 1 << 18  # Characters.


def run(
    file: Annotated[Path, Argument(metavar="FILE|-", help="A text file. - is standard input.")],
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="The file's encoding (default: from its start).")
    ] = None,
) -> None:
    name, source = ("standard input", sys.stdin.fileno()) if str(file) == "-" else (str(file), file)
    converter = Converter()
    lines = 0
    with open(source, "rb", buffering=_PIECE) as stream:  # noqa: PTH123
        text = _as_text(cast(io.BufferedReader, stream), name, encoding)
        try:
            for piece in _pieces(text):
                _write(converter.convert(piece))
                if piece.endswith(("\n", "\r")):
                    lines += 1
        except UnicodeError:
            raise LangfilterError(
                f"{name} is not {text.encoding} somewhere after its first {lines:,} lines, "
                "where the output ends: mend it, or give the right --encoding"
            ) from None


def _as_text(stream: io.BufferedReader, name: str, encoding: str | None) -> TextIO:
    if not encoding:
        start = stream.peek()
        whole_lines = start[: start.rfind(b"\n") + 1]
        decoded = decode(start if whole_lines.isascii() else whole_lines, "text/plain")
        if not decoded:
            raise LangfilterError(f"{name} is not text: unpack it, or save it as plain text")
        encoding = "utf-8" if decoded.encoding == "ascii" else decoded.encoding
    try:
        return io.TextIOWrapper(stream, encoding, newline="")
    except LookupError:
        raise LangfilterError(f"{encoding} is no encoding: try utf-8 or gb18030") from None


def _pieces(text: TextIO) -> Iterator[str]:
    """Yield each line. One that would fill the memory is cut at spaces."""
    line = text.readline(_PIECE).removeprefix("\ufeff")
    while line:
        is_cut = len(line) >= _PIECE - 1 and not line.endswith(("\n", "\r"))
        end = (line.rfind(" ") + 1 if is_cut else 0) or len(line)
        yield line[:end]
        line = line[end:] + text.readline(_PIECE)


def _write(text: str) -> None:
    if sys.stdout.isatty():
        text = "".join(c if c in "\t\r\n" else inert(c) for c in text)
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()
