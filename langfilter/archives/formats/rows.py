"""Corpora with a text in each row: JSON Lines, JSON arrays and Parquet."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import IO, Any

from langfilter.archives.formats.streams import CHUNK, Stream
from langfilter.archives.sources import UNSUPPORTED, Damage, Item
from langfilter.errors import LangfilterError, missing_extra
from langfilter.page import SIZE_LIMIT
from langfilter.urls import without_credentials

Row = tuple[str, Mapping[str, Any]]
"""A place for messages, and the fields."""

_DATE_FIELDS = ("fetched_at", "date", "timestamp")
_KEPT_FIELDS = ("opt_out", "canonical_url")
_OWN_MEASURES = {"encoding": str, "lang_share": float, "source_format": str, "link_share": float}
_COLUMNS = {
    "text",
    "url",
    "title",
    "metadata",
    "published_at",
    *_DATE_FIELDS,
    *_KEPT_FIELDS,
    *_OWN_MEASURES,
}
_ROWS_AT_ONCE = 256

_LONGEST_ROW = 6 * SIZE_LIMIT  # A character takes up to six bytes as an escape.
_TOO_LONG = f"is over {_LONGEST_ROW >> 20} MiB"
_LINE_END = re.compile(rb"\n")
_BLANK = " \t\r\n\x1a\ufeff"
_NOT_A_SEPARATOR = re.compile(f"[^{_BLANK},]")
_DECODER = json.JSONDecoder(strict=False)


def items_of(rows: Iterable[Row | Damage]) -> Iterator[Item | Damage]:
    return (row if isinstance(row, Damage) else item_of(*row) for row in rows)


def item_of(place: str, row: Mapping[str, Any]) -> Item | Damage:
    if not isinstance(row.get("text"), str):
        return Damage(f'{place} has no "text" string')
    if isinstance(row.get("metadata"), dict):  # As datatrove writes it.
        row = {**row["metadata"], **row}
    fields: dict[str, Any] = {name: _string(row[name]) for name in _KEPT_FIELDS if name in row}
    fields["canonical_url"] = without_credentials(fields.get("canonical_url", ""))
    fields["published_at"] = row.get("published_at")
    if "lang_share" in row:  # One of our own records.
        fields |= {k: row[k] for k, kind in _OWN_MEASURES.items() if isinstance(row.get(k), kind)}
    return Item(
        place,
        _string(row["text"]),
        url=without_credentials(_string(row.get("url")).strip()),
        date=next(filter(None, map(row.get, _DATE_FIELDS)), None),
        title=_string(row.get("title")),
        fields=fields,
    )


def json_lines(name: str, stream: Stream) -> Iterator[Row | Damage]:
    """A bad line costs only itself."""
    number = 0
    while stream.peek(1):
        number += 1
        place = f"{name} line {number}"
        length = stream.length_through(_LINE_END, _LONGEST_ROW)
        line = stream.read(length or _LONGEST_ROW)
        if not length and len(line) == _LONGEST_ROW:
            if stream.skip_to(_LINE_END):
                stream.skip(1)
            yield Damage(f"{place} {_TOO_LONG}")
        elif (length or not stream.gap) and (row := _parse_line(place, line)):
            yield row


def json_values(name: str, stream: Stream) -> Iterator[Row | Damage]:
    """Read the elements of arrays, or objects that are spread over lines, one at a time."""
    pieces = codecs.iterdecode(stream.pieces(), "utf-8", "surrogateescape")
    text, at, number, depth = "", 0, 1, 0
    while True:
        start = _NOT_A_SEPARATOR.search(text, at)
        at = start.start() if start else len(text)
        if text[at : at + 1] == ("]" if depth else "["):
            at, depth = at + 1, 1 - depth
            continue
        place = f"{name} row {number}"
        try:
            value, end = _DECODER.raw_decode(text, at)
        except (ValueError, RecursionError):
            if len(text) - at > _LONGEST_ROW:
                yield Damage(f"{place} is not JSON or {_TOO_LONG}, and the rest is not read")
                return
            # Doubling what is held keeps the time for a long row in proportion to its length.
            more = "".join(islice(pieces, (len(text) - at) // CHUNK + 1))
            if not more:
                if (start or depth) and not stream.gap:
                    yield Damage(f"{place} is cut short or not JSON, and the rest is not read")
                return
            text, at = text[at:] + more, 0
            continue
        try:
            text[at:end].encode()
            yield _row(place, {"text": value} if isinstance(value, str) else value)
        except UnicodeEncodeError:
            yield Damage(f"{place} is not UTF-8")
        at, number = end, number + 1


def parquet_rows(name: str, file: Path | IO[bytes]) -> Iterator[Row | Damage]:
    try:
        with missing_extra("parquet"):
            from pyarrow import ArrowException, parquet
    except LangfilterError as error:
        yield Damage(f"{name} is a Parquet file, and {error}", UNSUPPORTED)
        return
    try:
        with parquet.ParquetFile(file, buffer_size=CHUNK, pre_buffer=False) as table:
            names = table.schema_arrow.names
            if "text" not in names:
                yield Damage(f'{name} has no "text" column, only {", ".join(names)}')
                return
            columns = [each for each in names if each in _COLUMNS]
            batches = table.iter_batches(_ROWS_AT_ONCE, columns=columns, use_threads=False)
            rows = (row for batch in batches for row in batch.to_pylist())
            yield from ((f"{name} row {number}", row) for number, row in enumerate(rows, 1))
    except (ArrowException, OSError, ValueError, OverflowError) as error:
        yield Damage(f"{name} cannot be read as Parquet ({error})")


def _parse_line(place: str, line: bytes) -> Row | Damage | None:
    try:
        text = line.decode().strip(_BLANK)
        return _row(place, _DECODER.decode(text)) if text else None
    except UnicodeDecodeError:
        return Damage(f"{place} is not UTF-8")
    except (ValueError, RecursionError):
        return _row(place, None)


def _row(place: str, value: object) -> Row | Damage:
    return (place, value) if isinstance(value, dict) else Damage(f"{place} is not a JSON object")


def _string(value: object) -> str:
    # JSON can spell half a surrogate pair.
    return value.encode("utf-8", "ignore").decode() if isinstance(value, str) else ""
