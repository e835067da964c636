"""The files of ``data/``. Workers encode rows in pieces, and one process joins them in order."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from zlib_ng import zlib_ng

from langfilter.corpus.files import to_line
from langfilter.errors import missing_extra
from langfilter.export.options import Format

SUFFIXES = {Format.JSONL: "jsonl.gz", Format.PARQUET: "parquet"}

_PART_SIZE = 250_000_000
_GZIP_LEVEL = 5
_GZIP_WITH_NO_DATE = 16 + zlib_ng.MAX_WBITS


def check_installed(format: Format) -> None:
    if format is Format.PARQUET:
        with missing_extra("parquet"):
            import pyarrow.parquet  # noqa: F401


def gzip_member(lines: Iterable[bytes]) -> bytes:
    """Members that are joined make one gzip file."""
    return zlib_ng.compress(b"".join(lines), _GZIP_LEVEL, _GZIP_WITH_NO_DATE)


def encode_rows(rows: list[dict[str, Any]], format: Format, types: Mapping[str, str]) -> Any:
    if format is Format.JSONL:
        return gzip_member(map(to_line, rows))
    import pyarrow

    # Arrow refuses half a surrogate pair, which JSON can hold.
    columns = {
        name: [
            x.encode("utf-8", "replace") if isinstance(x := row[name], str) else x for row in rows
        ]
        for name in types
    }
    return pyarrow.table(columns, pyarrow.schema(types.items()))


class Parts:
    """The numbered files of one language."""

    def __init__(self, folder: Path, format: Format) -> None:
        folder.mkdir(parents=True)
        self._folder, self._format = folder, format
        self._count = 0
        self._opened = ExitStack()
        self._is_open = False
        self.close = self._opened.close

    def add(self, piece: Any) -> None:
        """Append what ``encode_rows`` has made."""
        if not self._is_open:
            self._open(piece)
        self._write(piece)
        if self._file.tell() >= _PART_SIZE:
            self.close()
            self._is_open = False

    def _open(self, piece: Any) -> None:
        path = self._folder / f"part-{self._count:05}.{SUFFIXES[self._format]}"
        self._count, self._is_open = self._count + 1, True
        self._file = self._opened.enter_context(path.open("wb"))
        self._write = self._file.write
        if self._format is Format.PARQUET:
            from pyarrow.parquet import ParquetWriter

            # Statistics of whole texts would stay in memory until the file ends.
            writer = ParquetWriter(
                self._file, piece.schema, compression="zstd", write_statistics=False
            )
            self._write = self._opened.enter_context(writer).write_table
