"""The files of ``data/``, and their columns, which loaders need to be the same in every file.

Workers encode rows in pieces, and one process joins them in order.
"""

import json
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any, get_type_hints

from zlib_ng import zlib_ng

from langfilter.corpus.files import to_line
from langfilter.corpus.records import STORED_TEXT, Record
from langfilter.errors import missing_extra
from langfilter.export.options import FileFormat

_ARROW_TYPES = {str: "string", float: "float64", int: "int64", bool: "bool"}
_RECORD_TYPES = get_type_hints(Record)
_NOT_EXPORTED = ("text_unicode", "source_format", "link_share")
_INT64 = range(-(2**63), 2**63)


SUFFIXES = {FileFormat.JSONL: "jsonl.gz", FileFormat.PARQUET: "parquet"}

_PART_SIZE = 250_000_000  # Bytes.
_GZIP_LEVEL = 5
_GZIP_WITH_NO_DATE = 16 + zlib_ng.MAX_WBITS


class Columns:
    """A record's fields that are exported, and those that users' pipelines have added."""

    def __init__(self) -> None:
        self._added: dict[str, set[type]] = {}

    def observe(self, record: Mapping[str, Any]) -> None:
        for name in record.keys() - _RECORD_TYPES.keys() - {STORED_TEXT}:
            if (value := record[name]) is not None:
                is_too_large = type(value) is int and value not in _INT64
                self._added.setdefault(name, set()).add(str if is_too_large else type(value))

    def absorb(self, other: "Columns") -> None:
        for name, kinds in other._added.items():
            self._added.setdefault(name, set()).update(kinds)

    @cached_property
    def _types(self) -> dict[str, type]:
        own = {name: kind for name, kind in _RECORD_TYPES.items() if name not in _NOT_EXPORTED}
        return own | {name: _common_type(self._added[name]) for name in sorted(self._added)}

    @property
    def arrow_types(self) -> dict[str, str]:
        return {name: _ARROW_TYPES[kind] for name, kind in self._types.items()}

    def row(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        return {name: _as(kind, fields.get(name)) for name, kind in self._types.items()}


def _common_type(kinds: set[type]) -> type:
    if kinds == {int, float}:
        return float
    return next((kind for kind in _ARROW_TYPES if kinds == {kind}), str)


def _as(kind: type, value: object) -> object:
    if value is None or type(value) is kind:
        return value
    return json.dumps(value, ensure_ascii=False) if kind is str else kind(value)


def check_installed(format: FileFormat) -> None:
    if format is FileFormat.PARQUET:
        with missing_extra("parquet"):
            import pyarrow.parquet  # noqa: F401


def gzip_member(lines: Iterable[bytes]) -> bytes:
    """Members that are joined make one gzip file."""
    return zlib_ng.compress(b"".join(lines), _GZIP_LEVEL, _GZIP_WITH_NO_DATE)


def encode_rows(rows: list[dict[str, Any]], format: FileFormat, types: Mapping[str, str]) -> Any:
    if format is FileFormat.JSONL:
        return gzip_member(map(to_line, rows))
    import pyarrow

    def for_arrow(value: object) -> object:
        """Arrow refuses half a surrogate pair, which JSON can hold."""
        return value.encode("utf-8", "replace") if isinstance(value, str) else value

    columns = {name: [for_arrow(row[name]) for row in rows] for name in types}
    return pyarrow.table(columns, pyarrow.schema(types.items()))


class Parts:
    """The numbered files of one language."""

    def __init__(self, folder: Path, format: FileFormat) -> None:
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
        if self._format is FileFormat.PARQUET:
            from pyarrow.parquet import ParquetWriter

            # Statistics of whole texts would stay in memory until the file ends.
            writer = ParquetWriter(
                self._file, piece.schema, compression="zstd", write_statistics=False
            )
            self._write = self._opened.enter_context(writer).write_table
