"""WARC and WET files. Reading goes on at the next whole record after any damage."""

import io
from collections.abc import Iterator
from contextlib import redirect_stderr
from pathlib import Path
from typing import Any, BinaryIO

from warcio.archiveiterator import WARCIterator
from warcio.exceptions import ArchiveLoadFailed

from langfilter.corpus.gzips import MAGIC, DamagedGzip, GzipMembers, seek_to
from langfilter.inputs.http import read_response
from langfilter.inputs.items import Damage, Item
from langfilter.page import SIZE_LIMIT

_RECORD_START = b"WARC/"
_MOST_BYTES = SIZE_LIMIT + (1 << 20)  # With room for headers and chunk sizes.
_CHUNK = 1 << 20


class _BrokenRecord(Exception):
    pass


def is_archive(path: Path, head: bytes) -> bool:
    return head.startswith(_RECORD_START) or bool({".warc", ".wet"} & {*path.suffixes[-3:]})


def read_archive(path: Path, file: BinaryIO, *, is_gzipped: bool) -> Iterator[Item | Damage]:
    is_reported = False
    while True:
        start = file.tell()
        # warcio's own gunzip hides damage, and refuses a file that is compressed as a whole.
        members = GzipMembers(file) if is_gzipped else None
        records = WARCIterator(members or file, no_record_parse=True)
        try:
            yield from _items(path, records)
            return
        except (_BrokenRecord, DamagedGzip, ArchiveLoadFailed) as error:
            if not is_reported:
                cause = "it holds no WARC record" if type(error) is ArchiveLoadFailed else error
                at = members.whole_until if members else records.offset
                yield Damage(f"{path} is damaged near byte {at} ({cause})")
            is_reported = True
        resume_at = max(start + 1, members.whole_until if members else records.offset + 1)
        if not seek_to(file, MAGIC if members else _RECORD_START + b"1.", resume_at):
            return


def _items(path: Path, records: Any) -> Iterator[Item]:
    for record in records:
        header = record.rec_headers.get_header
        if not (header("Content-Length") or "").strip().isdecimal():
            raise _BrokenRecord("a record has no length")
        is_page = record.rec_type in ("response", "resource", "conversion")
        block = record.raw_stream.read(_MOST_BYTES) if is_page else b""
        is_too_large = is_page and len(block) == _MOST_BYTES
        while record.raw_stream.read(_CHUNK):
            pass
        if record.raw_stream.limit:
            raise _BrokenRecord("the file is cut short")

        url, date = header("WARC-Target-URI") or "", header("WARC-Date") or ""
        item = Item(str(path), block, record.content_type, url, date)
        if is_page and url.startswith(("http", "file:")):
            yield item if is_too_large else _unpacked(item, record.rec_type, block)
        _check_end(records)


def _unpacked(item: Item, kind: str, block: bytes) -> Item:
    if kind == "response" and block.startswith(b"HTTP/"):
        return read_response(item, block)
    if kind == "conversion" and (item.content_type or "").startswith("text/plain"):
        return item._replace(content=block.decode("utf-8", "ignore").strip())
    return item


def _check_end(records: Any) -> None:
    """warcio only prints that a record's length is wrong, and then skips a line."""
    start = records.offset
    with redirect_stderr(io.StringIO()):
        records.read_to_end()
    if records.err_count:
        records.offset = start
        raise _BrokenRecord("a record's length is wrong")
