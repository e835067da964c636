"""Files at URLs, read as streams through fsspec. A broken download goes on where it stopped."""

import re
import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from http import HTTPStatus
from importlib import import_module
from typing import Any

from langfilter.archives.formats.streams import CHUNK, Gap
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


class _Changed(Exception):
    pass


def is_url(name: str) -> bool:
    return bool(_URL.match(name))


def find_remote(url: str) -> list[Source]:
    """Return the file at a URL or, in a bucket, those under a prefix or matching a pattern."""
    files = file_system(url)
    if _is_http(url):
        try:
            return [_described(url, files.info(url))]
        except Exception:  # The download tries again, and names the cause.
            return [remote_source(url)]
    try:
        found = files.glob(url, detail=True) if "*" in url else files.find(url, detail=True)
    except Exception as error:  # Each file system has errors of its own.
        raise LangfilterError(
            f"cannot list {_shown(url)} ({_cause(error)}): check the URL and the credentials"
        ) from None
    if not found:
        raise LangfilterError(f"{_shown(url)} does not exist: check the URL")
    return [
        _described(files.unstrip_protocol(path), about)
        for path, about in sorted(found.items())
        if about["type"] == "file" and not re.search(r"/(?:\.[^/]*)?$", path)
    ]


def remote_source(
    url: str, size: int | None = None, version: object = None, files: Any = None
) -> Source:
    """``files`` is a file system to use in place of the default one for the URL."""
    name = _shown(url)
    state = None if version is None else (name, version)
    return Source(name, partial(_download, url, files), name, size, state)


def file_system(url: str) -> Any:
    with missing_extra("remote"):
        import fsspec

        if _is_http(url):
            from aiohttp import ClientTimeout

            # The default limits the whole download to five minutes.
            timeout = ClientTimeout(sock_connect=_SILENCE, sock_read=_SILENCE)
            # Offsets must count the bytes as they are sent.
            options = {"timeout": timeout, "auto_decompress": False, "trust_env": True}
            return fsspec.filesystem("http", client_kwargs=options)
        if (scheme := url.partition(":")[0].lower()) == "s3":
            import_module("s3fs")
    try:
        return fsspec.filesystem(scheme)
    except (ImportError, ValueError, TypeError) as error:
        raise LangfilterError(f"cannot read {_shown(url)} ({error}): check the URL") from None


def _described(url: str, about: dict[str, Any]) -> Source:
    version = tuple(str(about[key]) for key in ("size", *_VERSION_KEYS) if about.get(key))
    return remote_source(url, about.get("size"), version or None)


def _download(url: str, files: Any) -> Iterator[bytes | Gap]:
    read_from = (
        partial(_http_from, url, set()) if _is_http(url) else partial(_file_from, url, files)
    )
    done, waits = 0, iter(WAITS)
    while True:
        try:
            for chunk in read_from(done):
                yield chunk
                done, waits = done + len(chunk), iter(WAITS)
            return
        except Exception as error:  # Each file system has errors of its own.
            if _is_final(error) or (wait := next(waits, None)) is None:
                yield Gap(f"the download failed: {_cause(error)}")
                return
        time.sleep(wait)


def _http_from(url: str, versions: set[object], start: int) -> Iterator[bytes]:
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
    # With no block size it is one request. A made-up size saves fsspec a request for the true one.
    with closing(file_system(url).open(url, block_size=0, size=1, headers=headers)) as file:
        if not start:
            versions.clear()
        versions.add(tuple(map(file.r.headers.get, _VERSION_KEYS)))
        if len(versions) > 1:
            raise _Changed("the file has changed meanwhile")
        surplus = 0 if file.r.status == HTTPStatus.PARTIAL_CONTENT else start
        while chunk := file.read(16 * CHUNK):
            if len(chunk) > surplus:
                yield chunk[surplus:]
            surplus = max(0, surplus - len(chunk))


def _file_from(url: str, files: Any, start: int) -> Iterator[bytes]:
    with (files or file_system(url)).open(url, block_size=_BLOCK) as file:
        file.seek(start)
        yield from iter(lambda: file.read(16 * CHUNK), b"")


def _is_final(error: Exception) -> bool:
    if status := getattr(error, "status", None):
        return 400 <= status < 500 and status not in _TEMPORARY_STATUSES
    # A bad certificate is a ValueError.
    return isinstance(error, FileNotFoundError | PermissionError | ValueError | _Changed)


def _cause(error: Exception) -> str:
    if isinstance(error, FileNotFoundError):
        return "there is no such file"
    if status := getattr(error, "status", None):
        return f"HTTP {status}"
    return _shown(str(error)) or type(error).__name__


def _is_http(url: str) -> bool:
    return url.lower().startswith(("http://", "https://"))


def _shown(text: str) -> str:
    return _PASSWORD.sub("", text)
