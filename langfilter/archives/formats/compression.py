"""Decompressing a stream. Damage becomes a gap in it."""

import io
import re
import struct
from collections.abc import Generator, Iterator
from typing import Any

import deflate
from xopen import xopen
from zlib_ng import zlib_ng

from langfilter.archives.formats.streams import CHUNK, CUT_SHORT, Gap, Stream
from langfilter.errors import LangfilterError

SUFFIXES = (".gz", ".bz2", ".xz", ".zst")

_BROKEN = Gap("its compressed data is broken")
_GZIP_MARK = b"\x1f\x8b\x08"
_GZIP_START = re.compile(_GZIP_MARK)
_GZIP_WRAPPER = zlib_ng.MAX_WBITS | 16
# pzstd starts a file with a frame to skip, which xopen does not know as Zstandard.
_SKIPPABLE_FRAME = re.compile(rb"[\x50-\x5f]\x2a\x4d\x18")
_InflateError: Any = zlib_ng.error  # Its type stub calls it an instance.
# In bytes.
_STEP = 1 << 15
_TRIAL = 1 << 10
_MOST_REWOUND = 1 << 20
_LEAST_MEMBER, _LARGEST_SMALL, _MOST_INFLATED = 18, 1 << 19, 1 << 24


def decompressed(raw: Stream) -> Iterator[bytes | Gap]:
    """Yield the content of gzip, bzip2, xz, Zstandard or plain data, whatever its name."""
    if _GZIP_START.match(raw.peek(3)):
        yield from _gzip_members(raw)
    else:
        yield from _until_damage(raw)
    if raw.gap:
        yield raw.gap


def _until_damage(raw: Stream) -> Iterator[bytes | Gap]:
    kind = "zst" if _SKIPPABLE_FRAME.match(raw.peek(4)) else None
    try:
        file: Any = xopen(io.BufferedReader(_File(raw), CHUNK), "rb", threads=0, format=kind)
        with file:
            yield from iter(lambda: file.read1(CHUNK), b"")
    except EOFError:
        yield raw.cross_gap() or CUT_SHORT
    except LangfilterError:  # From the source, which wants the run to stop.
        raise
    except Exception:  # Each decompressor has errors of its own.
        yield _BROKEN


def _gzip_members(raw: Stream) -> Iterator[bytes | Gap]:
    """Go on at the next member after damage.

    Web archives make each record a member (https://www.rfc-editor.org/rfc/rfc1952) for this
    purpose. Python's file objects stop at the damage, and lose what they had read ahead.
    """
    while raw.peek(1):
        if (content := _small_member(raw)) is not None:
            yield content
        elif gap := (yield from _member(raw)):
            yield raw.cross_gap() or gap
            raw.skip(1)
            while raw.skip_to(_GZIP_START) and not _has_content(raw.peek(_TRIAL)):
                raw.skip(1)


def _small_member(raw: Stream) -> bytes | None:
    """Inflate a member in one call, which takes half the time, if the next one shows its end."""
    length = raw.length_until(_GZIP_MARK, _LEAST_MEMBER, _LARGEST_SMALL)
    if not length:
        return None
    member = raw.peek(length)
    checksum, size = struct.unpack("<II", member[-8:])
    if not 0 < size <= _MOST_INFLATED:
        return None
    try:
        content = deflate.gzip_decompress(member, size)
    except deflate.DeflateError:
        return None
    # The library ignores what follows the first member, so this must be that member's own trailer.
    if len(content) != size or deflate.crc32(content) != checksum:
        return None
    raw.skip(len(member))
    return bytes(content)


def _has_content(data: memoryview) -> bool:
    try:
        return bool(zlib_ng.decompressobj(_GZIP_WRAPPER).decompress(data, 1))
    except _InflateError:
        return False


def _member(raw: Stream) -> Generator[bytes, None, Gap | None]:
    """Read one member. A bad one is left unread, since it may have run into those after it."""
    inflater = zlib_ng.decompressobj(_GZIP_WRAPPER)
    used, unchecked = 0, b""
    while not inflater.eof:
        if not (data := raw.peek(used + _STEP)[used:]):
            yield unchecked
            return CUT_SHORT
        try:
            content = inflater.decompress(data)
        except _InflateError:
            return _BROKEN
        # The last piece waits for the checksum, so that a damaged record never looks whole.
        if content:
            yield unchecked
            unchecked = content
        used += len(data) - len(inflater.unused_data)
        if used > _MOST_REWOUND:
            raw.skip(used - 1)
            used = 1
    raw.skip(used)
    yield unchecked
    return None


class _File(io.RawIOBase):
    """A stream as a file. It has no name, so xopen tells its format by the content."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)
