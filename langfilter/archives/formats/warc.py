"""WARC, WET and ARC files. After damage, reading goes on at the next whole record.

Libraries stop at damage or pass over it in silence, and a stream cannot be opened again further
on. So the records are found here. The format is https://iipc.github.io/warc-specifications/
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from langfilter.archives.formats.http import read_response
from langfilter.archives.formats.streams import CUT_SHORT, Stream
from langfilter.archives.sources import Damage, Item
from langfilter.page import SIZE_LIMIT
from langfilter.pdf import PDF_SIZE_LIMIT

REVISIT = "revisit"

_PAGE_TYPES = ("response", "resource", "conversion", REVISIT)
# With room for headers and chunk sizes.
_LONGEST_BLOCK, _LONGEST_PDF_BLOCK = SIZE_LIMIT + (1 << 20), PDF_SIZE_LIMIT + (1 << 20)
_PDF_START = re.compile(rb"(?:^|\n)%PDF-")
_LONGEST_HEAD = 1 << 16
_NOT_A_LINE_END = re.compile(rb"[^\r\n]")
_WARC_START = re.compile(rb"WARC/[01]\.\d\d?\r?\n")
_WARC_FIELD = re.compile(
    r"\n(warc-(?:type|target-uri|date)|content-(?:type|length))[ \t]*:[ \t]*([^\r\n]*)", re.I
)
# Version 2 has more fields before the length.
_ARC_LINE = re.compile(r"(\w+:.+?) [\w.:-]+ (\d{12,17}) (.*) (\d{1,18})\r?\n")


class _Head(NamedTuple):
    kind: str
    url: str
    date: str
    content_type: str | None
    length: int


class ArchiveFormat(NamedTuple):
    record_start: re.Pattern[bytes]
    head_end: re.Pattern[bytes]
    parse_head: Callable[[str], _Head | None]
    after_block: re.Pattern[bytes]
    """What follows a block whose length is right."""


class _BrokenRecord(Exception):
    pass


def _parse_warc_head(head: str) -> _Head | None:
    fields = {name.lower(): value.rstrip() for name, value in _WARC_FIELD.findall(head)}
    length = fields.get("content-length", "")
    if not length.isdecimal() or len(length) > 18:
        return None
    return _Head(
        fields.get("warc-type", "").lower(),
        fields.get("warc-target-uri", "").removeprefix("<").removesuffix(">"),  # From wget.
        fields.get("warc-date", ""),
        fields.get("content-type"),
        int(length),
    )


def _parse_arc_head(line: str) -> _Head | None:
    if not (match := _ARC_LINE.fullmatch(line)):
        return None
    return _Head("response", match[1], match[2][:14], match[3].partition(" ")[0], int(match[4]))


WARC = ArchiveFormat(
    _WARC_START,
    re.compile(rb"\n\r?\n"),
    _parse_warc_head,
    re.compile(rb"\r?\n\r?\n|[\r\n]*WARC/"),
)
ARC = ArchiveFormat(
    re.compile(rb"(?m)^(?:https?|dns|ftp|filedesc):[^\n]{1,3000}? [\w.:-]{1,45} \d{12,17} "),
    re.compile(rb"\n"),
    _parse_arc_head,
    re.compile(rb"\r?\n|https?:|dns:"),
)


def read_archive(name: str, stream: Stream, kind: ArchiveFormat) -> Iterator[Item | Damage]:
    """Yield the pages, and one damage for each stretch between whole records."""
    is_in_damage = False
    while True:
        has_more, start = _pass_line_ends(stream), stream.position
        try:
            if not has_more:
                if gap := stream.cross_gap():
                    raise _BrokenRecord(gap.cause)
                return
            head = _read_head(stream, kind)
            block = _read_block(stream, kind, head.length)
        except _BrokenRecord as error:
            if not is_in_damage:
                yield Damage(f"{name} cannot be read at byte {start:,} of its content ({error})")
            is_in_damage = True
            stream.skip_to(kind.record_start)
            continue
        is_in_damage = False
        if head.kind in _PAGE_TYPES and head.url[:5].lower().startswith(("http", "file:")):
            yield _item(name, head, block)


def _pass_line_ends(stream: Stream) -> bool:
    """Return whether anything follows them."""
    while ahead := stream.peek(8):
        found = _NOT_A_LINE_END.search(ahead)
        stream.skip(found.start() if found else len(ahead))
        if found:
            return True
    return False


def _read_head(stream: Stream, kind: ArchiveFormat) -> _Head:
    length = stream.length_through(kind.head_end, _LONGEST_HEAD)
    data = stream.peek(length or _LONGEST_HEAD)
    # If a head is cut short, the next record's head starts inside these bytes.
    starts = [match.start() for match in kind.record_start.finditer(data)]
    is_whole = length and (starts == [0] or (kind is ARC and not starts))
    if is_whole and (head := kind.parse_head(str(data, "utf-8", "replace"))):
        stream.skip(len(data))
        return head
    stream.skip(starts[-1] if starts and starts[-1] else len(data))
    if not length and len(data) < _LONGEST_HEAD:
        raise _BrokenRecord((stream.gap or CUT_SHORT).cause)
    raise _BrokenRecord("no whole record starts there")


def _read_block(stream: Stream, kind: ArchiveFormat, length: int) -> memoryview:
    """A block whose length is wrong stays unread, since other records may start inside it."""
    first_part = None
    if length > _LONGEST_BLOCK and not _is_pdf_to_read(stream, length):
        first_part, end = stream.peek(_LONGEST_BLOCK), stream.position + length
        if stream.skip_to(kind.record_start, length):
            raise _BrokenRecord("a record's length is wrong")
        length = end - stream.position
    data = stream.peek(length + 4)
    if len(data) < length:
        raise _BrokenRecord((stream.gap or CUT_SHORT).cause)
    if bytes(data[length:]) == b"\r\n\r\n":
        stream.skip(len(data))
    elif _ends_rightly(stream, kind, length):
        stream.skip(length)
    else:
        raise _BrokenRecord(stream.gap.cause if stream.gap else "a record's length is wrong")
    return first_part or data[:length]


def _is_pdf_to_read(stream: Stream, length: int) -> bool:
    return length <= _LONGEST_PDF_BLOCK and bool(_PDF_START.search(stream.peek(_LONGEST_HEAD)))


def _ends_rightly(stream: Stream, kind: ArchiveFormat, length: int) -> bool:
    after = bytes(stream.peek(length + 8)[length:])
    is_last = len(after) < 4 and not after.strip() and not stream.gap
    return is_last or bool(kind.after_block.match(after))


def _item(name: str, head: _Head, block: memoryview) -> Item:
    item = Item(name, b"", head.content_type, head.url.replace(" ", "%20"), head.date)
    if head.kind == REVISIT:
        item.left_out = REVISIT
    elif len(block) == _LONGEST_BLOCK:
        item.content = bytes(block)
    elif head.kind == "response" and bytes(block[:5]) == b"HTTP/":
        read_response(item, block)
    elif head.kind == "conversion" and (head.content_type or "").startswith("text/plain"):
        item.content = str(block, "utf-8", "ignore").strip()
    else:
        item.content = bytes(block)
    return item
