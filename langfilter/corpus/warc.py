"""Keeping raw responses in WARC files: https://iipc.github.io/warc-specifications/"""

import os
import secrets
import zlib
from contextlib import suppress
from datetime import UTC, datetime
from http import HTTPStatus
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import BufferWARCWriter

from langfilter.corpus.files import append_whole, cut
from langfilter.version import __version__

_FILE_SIZE = 250_000_000  # Bytes.
_OPEN = ".open"
_GZIP = zlib.MAX_WBITS | 16
_STEP = 1 << 14
_PHRASES = {status.value: status.phrase for status in HTTPStatus}


class RawResponse(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: bytes
    """Still compressed, but no longer chunked."""


class WarcArchive:
    """A file has ``.open`` after its name until it is known to be whole."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        folder.mkdir(exist_ok=True)
        for path in folder.glob(f"part-*.warc.gz{_OPEN}"):
            _remove_half_record(path)
            _finish(path)
        self._path: Path | None = None

    def write(self, url: str, response: RawResponse) -> None:
        writer = BufferWARCWriter(gzip=True)
        path = self._path or self._folder / f"{_new_name()}{_OPEN}"
        if not path.exists():
            info = {"software": f"langfilter/{__version__}", "format": "WARC File Format 1.0"}
            writer.write_record(writer.create_warcinfo_record(path.stem, info))
        headers = [pair for pair in response.headers if pair[0].lower() != "transfer-encoding"]
        status = f"{response.status} {_PHRASES.get(response.status, '')}"
        record = writer.create_warc_record(
            url,
            "response",
            payload=BytesIO(response.body),
            length=len(response.body),
            http_headers=StatusAndHeaders(status, headers, protocol="HTTP/1.1"),
        )
        writer.write_record(record)
        self._path = path
        if append_whole(path, writer.get_contents(), sync=False) >= _FILE_SIZE:
            self.close()

    def close(self) -> None:
        if self._path:
            _finish(self._path)
        self._path = None


def _new_name() -> str:
    """Names sort by time, and differ across runs and folders, so ``mv`` overwrites nothing."""
    return f"part-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{secrets.token_hex(3)}.warc.gz"


def _remove_half_record(path: Path) -> None:
    """Each record is a gzip member, so cut the file after the last member that is whole."""
    whole_until, member = 0, zlib.decompressobj(_GZIP)
    with path.open("rb") as file, suppress(zlib.error):
        while data := file.read(_STEP):
            member.decompress(data)
            if member.eof:
                whole_until = file.seek(-len(member.unused_data), os.SEEK_CUR)
                member = zlib.decompressobj(_GZIP)
    cut(path, whole_until)


def _finish(path: Path) -> None:
    if path.exists():
        path.rename(path.with_suffix(""))
