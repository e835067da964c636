"""Telling what a file holds, mostly by its content, and reading it."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile

from langfilter.archives.formats import compression
from langfilter.archives.formats.rows import Row, items_of, json_lines, json_values, parquet_rows
from langfilter.archives.formats.streams import CHUNK, Stream
from langfilter.archives.formats.warc import ARC, WARC, ArchiveFormat, read_archive
from langfilter.archives.sources import UNSUPPORTED, Damage, Item, Source
from langfilter.errors import LangfilterError
from langfilter.page import SIZE_LIMIT, Page
from langfilter.pdf.reader import is_pdf, read_to_limit

_PARQUET = b"PAR1"
_PACKED = {
    "zip": rb"PK(?:\x03\x04|\x05\x06|\x07\x08)",
    "tar": rb"(?s:.{257})ustar[\0 ][0 ]",
    "7z": rb"7z\xbc\xaf\x27\x1c",
    "RAR": rb"Rar!\x1a\x07",
    "LZ4": rb"\x04\x22\x4d\x18",
    "lzip": rb"LZIP\x01",
    "LZH": rb"(?s:..)-lh\w-",
    "compress": rb"\x1f\x9d",
    "Arrow": rb"ARROW1\0",
    "Avro": rb"Obj\x01",
    "SQLite": rb"SQLite format 3\0",
    "ZIM": rb"ZIM\x04",
    "compressed twice": rb"\x1f\x8b\x08|BZh\d1AY&SY|\xfd7zXZ\0|\x28\xb5\x2f\xfd",
}
_PACKED_START = re.compile(b"|".join(b"(%s)" % magic for magic in _PACKED.values()))
# These have no mark at their start.
_PACKED_SUFFIXES = (".br", ".lzma", ".arrow", ".orc", ".cab", ".cpio", ".iso", ".snappy")
# Each is one document, like a PDF, although it is a zip file inside.
_OFFICE_SUFFIXES = (".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp", ".epub")
_CONTENT_TYPES = {
    **dict.fromkeys((".txt", ".text", ".md", ".rst", ".csv", ".tsv"), "text/plain"),
    ".css": "text/css",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
}
_LINES_SUFFIXES = (".jsonl", ".ndjson")
_BEFORE_JSON = b"\xef\xbb\xbf\xff\xfe \t\r\n"
_JSON_ARRAY = re.compile(rb'\[\s*(?:\{\s*"|"(?:[^"\\\n]|\\.)*+(?:"\s*[,\]]|\Z)|\]\s*\Z)')
_JSON_OBJECTS = re.compile(rb'\{(?=\s*")(?:(?s:.*?)"text"\s*:|[^\n]*\}\s*\n\s*\{)')
_JSON_OVER_LINES = re.compile(rb"\[|\{[^\n]*(?<![}\s])\s*\n\s*\"")


def read_source(
    source: Source, on_read: Callable[[int], None] | None = None, *, json_pages: bool = False
) -> Iterator[Item | Damage]:
    """Yield what a source holds. Damage never raises.

    With ``json_pages``, JSON that has no rows of text is one page, as an API would send it.
    """
    suffix, raw = _suffix(source.name), Stream(source.chunks(), on_read)
    raw_start = bytes(raw.peek(8))
    stream = Stream(compression.decompressed(raw))
    head = bytes(stream.peek(CHUNK))
    is_plain = head.startswith(raw_start)
    if refusal := _refusal(source.name, head):
        yield Damage(refusal, UNSUPPORTED)
        return
    if kind := _archive_format(head, suffix):
        yield from read_archive(source.name, stream, kind)
    elif head.startswith(_PARQUET) or suffix == ".parquet":
        yield from items_of(_parquet(source.name, (is_plain and source.path) or stream))
    elif _is_json(head, suffix) and not (json_pages and _is_json_page(stream, suffix)):
        yield from items_of(read_json(source.name, stream))
    elif is_plain and source.name.lower().endswith(compression.SUFFIXES) and Page(head).unreadable:
        yield Damage(f"{source.name} cannot be decompressed (its start is broken)")
    else:
        yield from _one_page(source, stream)
    if stream.gap:
        yield Damage(f"{source.name} cannot be read in full ({stream.gap.cause})")


def check_readable(source: Source) -> None:
    """Refuse a packed file at once, not when its turn comes."""
    head = source.open().read(CHUNK)
    if refusal := _refusal(source.name, head):
        raise LangfilterError(refusal)


def read_json(name: str, stream: Stream) -> Iterator[Row | Damage]:
    head = bytes(stream.peek(CHUNK))
    if head.startswith((b"\xff\xfe", b"\xfe\xff")) or b"\0" in head[:2]:
        return iter([Damage(f"{name} is not UTF-8")])
    start = head.lstrip(_BEFORE_JSON)
    return (json_values if _JSON_OVER_LINES.match(start) else json_lines)(name, stream)


def read_body(path: Path) -> bytes:
    with path.open("rb") as file:
        return read_to_limit(file.read)


def content_type_of(name: str) -> str | None:
    """Return the type of a saved file, where its content could be taken for something else."""
    return _CONTENT_TYPES.get(_suffix(name))


def _suffix(name: str) -> str:
    """Return the suffix that says what a file is once it is decompressed."""
    path = PurePosixPath(name.lower().partition("?")[0].removesuffix(".open"))
    return PurePosixPath(path.stem).suffix if path.suffix in compression.SUFFIXES else path.suffix


def _archive_format(head: bytes, suffix: str) -> ArchiveFormat | None:
    """The name counts too, since the start may be what is damaged."""
    if head.startswith(b"filedesc:"):
        return ARC
    if head.lstrip().startswith((b"WARC/1.", b"WARC/0.")) or suffix in (".warc", ".wet"):
        return WARC
    return ARC if suffix == ".arc" else None


def _refusal(name: str, head: bytes) -> str | None:
    suffix = _suffix(name)
    if (match := _PACKED_START.match(head)) and suffix not in _OFFICE_SUFFIXES:
        kind = list(_PACKED)[(match.lastindex or 1) - 1]
    # A saved page may be named after its host, as example.com.br is.
    elif suffix == ".tar" or (suffix in _PACKED_SUFFIXES and Page(head).unreadable):
        kind = suffix
    else:
        return None
    return f"{name} is a packed file ({kind}) that langfilter does not read: unpack it first"


def _is_json(head: bytes, suffix: str) -> bool:
    start = head.replace(b"\0", b"").lstrip(_BEFORE_JSON)  # UTF-16 gets its own message.
    if suffix in _LINES_SUFFIXES or _JSON_OBJECTS.match(start):
        return True
    if _JSON_ARRAY.match(start):
        return suffix not in _CONTENT_TYPES or b'"text"' in start
    # Broken JSON, as with a comment at its top, should get an error and not pass as one page.
    return suffix == ".json" and (start.startswith(b"[") or b'"text"' in start)


def _is_json_page(stream: Stream, suffix: str) -> bool:
    if suffix in _LINES_SUFFIXES:
        return False
    first = next(items_of(read_json("", Stream([bytes(stream.peek(SIZE_LIMIT))]))), None)
    return not isinstance(first, Item)


def _parquet(name: str, content: Path | Stream) -> Iterator[Row | Damage]:
    if isinstance(content, Path):
        yield from parquet_rows(name, content)
        return
    with TemporaryFile() as copy:  # Parquet has its index at its end.
        copy.writelines(content.pieces())
        if not content.gap:
            yield from parquet_rows(name, copy)


def _one_page(source: Source, stream: Stream) -> Iterator[Item]:
    body = read_to_limit(stream.read)
    rest = stream.pieces() if len(body) > SIZE_LIMIT and not is_pdf(body) else None
    if not stream.gap:
        yield Item(source.name, body, content_type_of(source.name), source.url, rest=rest)
