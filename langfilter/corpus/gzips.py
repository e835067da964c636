"""Reading gzip files member by member, as WARC files are written, and getting past damage."""

import zlib
from typing import BinaryIO

MAGIC = b"\x1f\x8b\x08"

_CHUNK = 1 << 16
_GZIP_WRAPPER = zlib.MAX_WBITS | 16


class DamagedGzip(Exception):
    """Not an ``EOFError``, which warcio takes for a file's proper end."""


class GzipMembers:
    """A readable stream of a gzip file's content."""

    _pending: bytes
    _in_member: bool

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._position = 0
        self.whole_until = file.tell()
        """The offset in the file at which the last complete member ends."""
        self._start_member(b"")

    def read(self, size: int = _CHUNK) -> bytes:
        while True:
            data = self._pending or self._file.read(_CHUNK)
            if not data and not self._in_member:
                return b""
            self._in_member = True
            try:
                content = self._inflater.decompress(data, size)
            except zlib.error:
                raise DamagedGzip("its compressed data is broken") from None
            self._pending = self._inflater.unconsumed_tail
            if self._inflater.eof:
                self.whole_until = self._file.tell() - len(self._inflater.unused_data)
                self._start_member(self._inflater.unused_data)
            elif not data and not content:
                raise DamagedGzip("the file is cut short")
            if content:
                self._position += len(content)
                return content

    def tell(self) -> int:
        return self._position

    def _start_member(self, pending: bytes) -> None:
        self._inflater = zlib.decompressobj(_GZIP_WRAPPER)
        self._pending = pending
        self._in_member = False


def inflate_start(data: bytes, most: int) -> bytes:
    """Return at most so many bytes of gzipped data, which may be cut short."""
    return zlib.decompressobj(_GZIP_WRAPPER).decompress(data, most)


def seek_to(file: BinaryIO, marker: bytes, start: int) -> bool:
    """Move to the next occurrence of a marker, if there is one."""
    while True:
        file.seek(start)
        chunk = file.read(_CHUNK)
        if (at := chunk.find(marker)) >= 0:
            file.seek(start + at)
            return True
        if len(chunk) < _CHUNK:
            return False
        start += _CHUNK - len(marker)
