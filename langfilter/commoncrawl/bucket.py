"""Common Crawl's files, wherever they are: https://commoncrawl.org/get-started"""

import gzip
import io
import re
import zlib
from dataclasses import dataclass
from typing import Any, NamedTuple

from pyarrow import parquet

from langfilter.archives.access import Access
from langfilter.archives.files import read_source
from langfilter.archives.remote import DownloadFailed, read_range, redacted, size_of_file
from langfilter.archives.sources import Damage, Item, Source
from langfilter.errors import LangfilterError

FIRST_WITH_LANGUAGES = "CC-MAIN-2018-39"

_CRAWL_NAME = re.compile(r"CC-MAIN-\d{4}(?:-\d\d|-\d{4})?")
_LIST_OF_CRAWLS = "https://commoncrawl.org/get-started"


class Place(NamedTuple):
    """Where one record is."""

    filename: str
    offset: int
    length: int


class IndexFiles(NamedTuple):
    crawl: str
    pages: list[str]
    robots: list[str]


@dataclass(frozen=True)
class Bucket:
    access: Access

    def index_files(self, name: str) -> IndexFiles:
        crawl = name.strip().upper()
        if not _CRAWL_NAME.fullmatch(crawl):
            raise LangfilterError(
                f"{name!r} is no name of a crawl: give one such as CC-MAIN-2024-22"
            )
        if crawl < FIRST_WITH_LANGUAGES:
            raise without_languages(crawl)
        location = self._location(f"crawl-data/{crawl}/cc-index-table.paths.gz")
        try:
            paths = gzip.decompress(read_range(location, 0, None, self.access)).decode().split()
        except (DownloadFailed, OSError, EOFError, UnicodeError, zlib.error) as error:
            if isinstance(error, DownloadFailed) and error.is_missing:
                raise LangfilterError(
                    f"there is no crawl {crawl} at {redacted(self.access.base_url)}: "
                    f"{_LIST_OF_CRAWLS} lists them"
                ) from None
            raise LangfilterError(
                f"cannot read {redacted(location)} ({error}): check the network and --base-url"
            ) from None
        pages, robots = ([x for x in paths if f"/subset={y}/" in x] for y in ("warc", "robotstxt"))
        if not pages:
            raise LangfilterError(f"{redacted(location)} lists no index of pages: check --base-url")
        return IndexFiles(crawl, pages, robots)

    def open_table(self, path: str, **options: Any) -> Any:
        """Return a Parquet file, of which only the footer has been fetched."""
        file = _RangeFile(self._location(path), self.access)
        return parquet.ParquetFile(file, pre_buffer=False, **options)

    def record(self, place: Place) -> Item:
        data = read_range(self._location(place.filename), place.offset, place.length, self.access)
        name = f"{place.filename} at {place.offset}"
        found = list(read_source(Source(f"{name}.warc", lambda: iter([data]))))
        if len(found) != 1 or isinstance(found[0], Damage):
            raise DownloadFailed(ValueError("no whole record is there"))
        return found[0]

    def _location(self, path: str) -> str:
        if ".." in path.split("/"):
            raise DownloadFailed(ValueError("the index names a file outside its place"))
        return f"{self.access.base_url.rstrip('/')}/{path.lstrip('/')}"


def without_languages(crawl: str) -> LangfilterError:
    return LangfilterError(
        f"the index of {crawl} has no languages, which begin with {FIRST_WITH_LANGUAGES}: "
        "choose a later crawl, or read its WARC files with langfilter filter"
    )


class _RangeFile(io.RawIOBase):
    """Each read is one request, and nothing is read ahead."""

    def __init__(self, location: str, access: Access) -> None:
        self._location, self._access = location, access
        self._size, self._at = size_of_file(location, access), 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._at = offset + (0, self._at, self._size)[whence]
        return self._at

    def read(self, size: int = -1) -> bytes:
        length = self._size - self._at if size < 0 else min(size, self._size - self._at)
        data = read_range(self._location, self._at, length, self._access) if length > 0 else b""
        self._at += len(data)
        return data
