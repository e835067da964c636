"""WARC and WET files. Reading goes on at the next whole record after any damage."""

import io
from collections.abc import Iterator
from contextlib import redirect_stderr
from pathlib import Path
from typing import Any, BinaryIO

from warcio.archiveiterator import WARCIterator
from warcio.exceptions import ArchiveLoadFailed

from langfilter.archives.http import read_response
from langfilter.archives.items import Damage, Item
from langfilter.corpus.gzips import MAGIC, DamagedGzip, GzipMembers, seek_to
from langfilter.page import SIZE_LIMIT

_RECORD_START = b"WARC/"
_PAGE_TYPES = ("response", "resource", "conversion")
_MOST_BYTES = SIZE_LIMIT + (1 << 20)  # With room for headers and chunk sizes.
_CHUNK = 1 << 20


class _BrokenRecord(Exception):
    pass


def is_archive(path: Path, head: bytes) -> bool:
    return head.startswith(_RECORD_START) or bool({".warc", ".wet"} & {*path.suffixes[-3:]})


def read_archive(path: Path, file: BinaryIO, *, is_gzipped: bool) -> Iterator[Item | Damage]:
    is_reported = False
    while True:
        passed = file.tell() + 1
        # warcio's own gunzip hides damage, and refuses a file that is compressed as a whole.
        members = GzipMembers(file) if is_gzipped else None
        records = WARCIterator(members or file, no_record_parse=True)
        try:
            for record in records:
                item = _read_record(path, record)
                passed = max(passed, members.whole_until if members else records.offset + 1)
                yield from _if_it_ends_rightly(item, records)
            return
        except (_BrokenRecord, DamagedGzip, ArchiveLoadFailed) as error:
            if not is_reported:
                cause = "no WARC record starts there" if type(error) is ArchiveLoadFailed else error
                yield Damage(f"{path} is damaged after byte {passed - 1:,} ({cause})")
            is_reported = True
        if not seek_to(file, MAGIC if members else _RECORD_START + b"1.", passed):
            return


def _read_record(path: Path, record: Any) -> Item | None:
    header = record.rec_headers.get_header
    if not (header("Content-Length") or "").strip().isdecimal():
        raise _BrokenRecord("a record has no length")
    url, date = header("WARC-Target-URI") or "", header("WARC-Date") or ""
    is_page = record.rec_type in _PAGE_TYPES and url.startswith(("http", "file:"))
    block = record.raw_stream.read(_MOST_BYTES) if is_page else b""
    while record.raw_stream.read(_CHUNK):
        pass
    if record.raw_stream.limit:
        raise _BrokenRecord("the file is cut short")
    if not is_page:
        return None
    item = Item(str(path), block, record.content_type, url, date)
    return item if len(block) == _MOST_BYTES else _unpacked(item, record.rec_type, block)


def _unpacked(item: Item, kind: str, block: bytes) -> Item:
    if kind == "response" and block.startswith(b"HTTP/"):
        return read_response(item, block)
    if kind == "conversion" and (item.content_type or "").startswith("text/plain"):
        return item._replace(content=block.decode("utf-8", "ignore").strip())
    return item


def _if_it_ends_rightly(item: Item | None, records: Any) -> Iterator[Item]:
    items = [item] if item else []
    try:
        # warcio only prints that a record's length is wrong, and then skips a line.
        with redirect_stderr(io.StringIO()):
            records.read_to_end()
    except DamagedGzip:  # It has looked ahead, into the next record.
        yield from items
        raise
    if records.err_count:
        raise _BrokenRecord("a record's length is wrong")
    yield from items
