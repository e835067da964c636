"""Keeping raw responses in WARC files."""

from contextlib import suppress
from http import HTTPStatus
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import BufferWARCWriter

from langfilter.corpus.files import append_whole, cut
from langfilter.corpus.gzips import DamagedGzip, GzipMembers

_FILE_SIZE = 250_000_000
_OPEN = ".open"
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
        numbers = (int(path.name[5:10]) for path in folder.glob(f"part-{'[0-9]' * 5}.warc.gz"))
        self._number = max(numbers, default=-1) + 1

    def write(self, url: str, response: RawResponse) -> None:
        headers = [pair for pair in response.headers if pair[0].lower() != "transfer-encoding"]
        status = f"{response.status} {_PHRASES.get(response.status, '')}"
        writer = BufferWARCWriter(gzip=True)
        record = writer.create_warc_record(
            url,
            "response",
            payload=BytesIO(response.body),
            length=len(response.body),
            http_headers=StatusAndHeaders(status, headers, protocol="HTTP/1.1"),
        )
        writer.write_record(record)
        if append_whole(self._path, writer.get_contents(), sync=False) >= _FILE_SIZE:
            self.close()

    def close(self) -> None:
        _finish(self._path)
        self._number += 1

    @property
    def _path(self) -> Path:
        return self._folder / f"part-{self._number:05}.warc.gz{_OPEN}"


def _remove_half_record(path: Path) -> None:
    with path.open("rb") as file:
        members = GzipMembers(file)
        with suppress(DamagedGzip):
            while members.read():
                pass
    cut(path, members.whole_until)


def _finish(path: Path) -> None:
    if path.exists():
        path.rename(path.with_suffix(""))
