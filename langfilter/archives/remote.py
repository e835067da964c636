"""Files at URLs, read through fsspec. A broken download goes on where it stopped."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from http import HTTPStatus
from importlib import import_module
from typing import Any, TypeVar

from langfilter.archives.access import REFUSALS, Access, OutOfTime, Refused
from langfilter.archives.formats.streams import LARGE_CHUNK, Gap
from langfilter.archives.sources import Source
from langfilter.errors import LangfilterError, missing_extra

WAITS = (0.5, 1, 2, 4, 8)
"""Seconds before each new try. The count starts again whenever more bytes arrive."""

_URL = re.compile(r"[a-z][a-z0-9]+://", re.I)
_PASSWORD = re.compile(r"(?<=://)[^/]*@")
_SILENCE = 60  # Seconds.
_BLOCK = 16 << 20  # Bytes.
_TEMPORARY_STATUSES = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
_VERSION_KEYS = ("ETag", "Last-Modified", "LastModified", "mtime")

_T = TypeVar("_T")


class DownloadFailed(Exception):
    def __init__(self, error: Exception) -> None:
        super().__init__(_cause(error))
        self.is_missing = _is_missing(error)


class _Changed(Exception):
    pass


def is_url(name: str) -> bool:
    return bool(_URL.match(name))


def find_remote(url: str, access: Access | None = None) -> list[Source]:
    """Return the file at a URL or, in a bucket, those under a prefix or matching a pattern."""
    files, access = file_system(url), access or Access()
    if _is_http(url):
        if access.is_paced(url):  # It is spared a request, since its files never change.
            return [remote_source(url, version="listed", access=access)]
        about = {}
        with suppress(Exception):  # The download tries again, and names the cause.
            about = files.info(url, headers={"User-Agent": access.agent})
        return [_described(url, about, access)]
    try:
        found = files.glob(url, detail=True) if "*" in url else files.find(url, detail=True)
    except Exception as error:  # Each file system has errors of its own.
        raise LangfilterError(
            f"cannot list {redacted(url)} ({_cause(error)}): check the URL and the credentials"
        ) from None
    if not found:
        raise LangfilterError(f"{redacted(url)} does not exist: check the URL")
    return [
        _described(files.unstrip_protocol(path), about, access)
        for path, about in sorted(found.items())
        if about["type"] == "file" and not re.search(r"/(?:\.[^/]*)?$", path)
    ]


def remote_source(
    url: str,
    size: int | None = None,
    version: object = None,
    files: Any = None,
    access: Access | None = None,
) -> Source:
    """``files`` is a file system to use in place of the default one for the URL."""
    name = redacted(url)
    state = None if version is None else (name, version)
    return Source(name, partial(_download, url, files, access or Access()), name, size, state)


def read_range(location: str, start: int, length: int | None, access: Access) -> bytes:
    """Return a part of a file, or without a length all of it. The location may be a local path."""

    def read() -> bytes:
        if not _is_http(location):
            end = None if length is None else start + length
            data = bytes(file_system(location).cat_file(location, start=start, end=end))
        else:
            wanted = "" if length is None else f"{start}-{start + length - 1}"
            with closing(_open_http(location, wanted, access)) as file:
                _expect_a_part(file, wanted)
                data = b"".join(iter(lambda: file.read(LARGE_CHUNK), b""))
        if length is not None and len(data) != length:
            raise EOFError(f"{len(data):,} of {length:,} bytes came")
        return data

    return _with_tries(read, location, access)


def size_of_file(location: str, access: Access) -> int:
    def ask() -> int:
        if not _is_http(location):
            return int(file_system(location).size(location))
        with closing(_open_http(location, "0-0", access)) as file:
            _expect_a_part(file, "0-0")
            file.read(1)  # So that the connection is used again.
            return int(file.r.headers.get("Content-Range", "").rpartition("/")[2])

    return _with_tries(ask, location, access)


def file_system(url: str) -> Any:
    with missing_extra("remote"):
        import fsspec

        if _is_http(url):
            from aiohttp import ClientTimeout

            options = {
                # The default limits the whole download to five minutes.
                "timeout": ClientTimeout(sock_connect=_SILENCE, sock_read=_SILENCE),
                # Offsets must count the bytes as they are sent.
                "auto_decompress": False,
                # Left to fsspec, a 404 is raised with its connection still open.
                "raise_for_status": True,
                "trust_env": True,
            }
            return fsspec.filesystem("http", client_kwargs=options)
        if (scheme := url.partition(":")[0].lower() if is_url(url) else "file") == "s3":
            import_module("s3fs")
    try:
        return fsspec.filesystem(scheme)
    except (ImportError, ValueError, TypeError) as error:
        raise LangfilterError(f"cannot read {redacted(url)} ({error}): check the URL") from None


def redacted(text: str) -> str:
    """The text may be a URL of any scheme, or a library's message that quotes one."""
    return _PASSWORD.sub("", text)


def _described(url: str, about: dict[str, Any], access: Access) -> Source:
    version = tuple(str(about[key]) for key in ("size", *_VERSION_KEYS) if about.get(key))
    return remote_source(url, about.get("size"), version or None, access=access)


def _download(url: str, files: Any, access: Access) -> Iterator[bytes | Gap]:
    is_http = _is_http(url)
    read_from = (
        partial(_http_from, url, access, set()) if is_http else partial(_file_from, url, files)
    )
    done, waits = 0, iter(WAITS)
    while True:
        try:
            for chunk in read_from(done):
                yield chunk
                done, waits = done + len(chunk), iter(WAITS)
            return
        except Exception as error:  # Each file system has errors of its own.
            if not _is_worth_another_try(error, url, access, waits):
                yield Gap(f"the download failed: {_cause(error)}")
                return


def _with_tries(read: Callable[[], _T], url: str, access: Access) -> _T:
    waits = iter(WAITS)
    while True:
        try:
            return read()
        except Exception as error:  # Each file system has errors of its own.
            if not _is_worth_another_try(error, url, access, waits):
                raise DownloadFailed(error) from None


def _is_worth_another_try(
    error: Exception, url: str, access: Access, waits: Iterator[float]
) -> bool:
    """Also wait for that try."""
    if isinstance(error, LangfilterError | OutOfTime):
        raise error
    status = getattr(error, "status", None)
    if access.is_paced(url) and status in REFUSALS:
        headers = getattr(error, "headers", None) or {}
        access.note_refusal(url, status, headers.get("Retry-After", ""))
        return True
    is_barred = isinstance(error, PermissionError) or "Credentials" in type(error).__name__
    if access.is_paced(url) and is_barred:
        raise Refused(f"{redacted(url)} may not be read ({_cause(error)}): check the credentials")
    if _is_final(error) or (wait := next(waits, None)) is None:
        return False
    time.sleep(wait)
    return True


def _open_http(url: str, byte_range: str, access: Access) -> Any:
    headers = {"Accept-Encoding": "identity", "User-Agent": access.agent}
    headers |= {"Range": f"bytes={byte_range}"} if byte_range else {}
    access.wait_for_turn(url)
    # With no block size it is one request. A made-up size saves fsspec a request for the true one.
    file = file_system(url).open(url, block_size=0, size=1, headers=headers)
    access.note_answer(url)
    return file


def _expect_a_part(file: Any, byte_range: str) -> None:
    if byte_range and file.r.status != HTTPStatus.PARTIAL_CONTENT:
        raise LangfilterError(
            f"{redacted(file.url)} is sent whole, whatever range is asked for: use another server"
        )


def _http_from(url: str, access: Access, versions: set[object], start: int) -> Iterator[bytes]:
    with closing(_open_http(url, f"{start}-" if start else "", access)) as file:
        if not start:
            versions.clear()
        versions.add(tuple(map(file.r.headers.get, _VERSION_KEYS)))
        if len(versions) > 1:
            raise _Changed("the file has changed meanwhile")
        surplus = 0 if file.r.status == HTTPStatus.PARTIAL_CONTENT else start
        while chunk := file.read(LARGE_CHUNK):
            if len(chunk) > surplus:
                yield chunk[surplus:]
            surplus = max(0, surplus - len(chunk))


def _file_from(url: str, files: Any, start: int) -> Iterator[bytes]:
    with (files or file_system(url)).open(url, block_size=_BLOCK) as file:
        file.seek(start)
        yield from iter(lambda: file.read(LARGE_CHUNK), b"")


def _is_final(error: Exception) -> bool:
    if status := getattr(error, "status", None):
        return 400 <= status < 500 and status not in _TEMPORARY_STATUSES
    # A bad certificate is a ValueError.
    return isinstance(error, FileNotFoundError | PermissionError | ValueError | _Changed | EOFError)


def _is_missing(error: Exception) -> bool:
    status = getattr(error, "status", None)
    return isinstance(error, FileNotFoundError) or status == HTTPStatus.NOT_FOUND


def _cause(error: Exception) -> str:
    if _is_missing(error):
        return "there is no such file"
    if status := getattr(error, "status", None):
        return f"HTTP {status}"
    return redacted(str(error)) or type(error).__name__


def _is_http(url: str) -> bool:
    return url.lower().startswith(("http://", "https://"))
