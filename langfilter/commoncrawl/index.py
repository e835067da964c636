"""Selecting rows of the columnar index: https://commoncrawl.org/columnar-index"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow
from pyarrow import compute

from langfilter.commoncrawl.bucket import Bucket, Place, without_languages
from langfilter.errors import LangfilterError
from langfilter.languages import LANGUAGES
from langfilter.urls import host_of, normalize, without_www

HOST = "url_host_name"
PLACE = ["warc_filename", "warc_record_offset", "warc_record_length"]

_LANGUAGES = "content_languages"
_MEDIA_TYPE = "content_mime_detected"
_HTML = ("text/html", "application/xhtml+xml")
_PDF = "application/pdf"
# The index has no language for a PDF. It counts if so much of its host is in a wanted one.
_LEAST_SHARE_OF_A_HOST = 0.1
_ROWS_AT_ONCE = 65_536


class IndexRow(NamedTuple):
    host: str
    place: Place
    is_pdf: bool = False


@dataclass(frozen=True)
class Selection:
    languages: frozenset[str]
    hosts: frozenset[str] = frozenset()
    """Every HTML page and PDF of these is taken, whatever its languages are."""

    @property
    def columns(self) -> list[str]:
        return [_LANGUAGES, HOST, _MEDIA_TYPE] if self.hosts else [_LANGUAGES]

    def mask(self, rows: Any) -> Any:
        codes = "|".join({LANGUAGES[tag].common_crawl_code for tag in self.languages})
        matches = compute.match_substring_regex(rows[_LANGUAGES], f"(?:^|,)(?:{codes})(?:,|$)")
        matches = matches.fill_null(False)
        if not self.hosts:
            return matches
        is_listed = compute.is_in(rows[HOST], pyarrow.array(self.hosts))
        is_document = compute.is_in(rows[_MEDIA_TYPE], pyarrow.array([*_HTML, _PDF]))
        return compute.or_(matches, compute.and_(is_listed, is_document))


class PageIndex:
    """One file of the index. A row group is the least that can be fetched of it."""

    def __init__(self, bucket: Bucket, crawl: str, path: str) -> None:
        self._table = bucket.open_table(path)
        self.groups: int = self._table.num_row_groups
        columns = self._table.schema_arrow.names
        if _LANGUAGES not in columns:
            raise without_languages(crawl)
        if missing := [name for name in (HOST, _MEDIA_TYPE, *PLACE) if name not in columns]:
            raise ValueError(f"it has no column {missing[0]}")

    def matches(self, group: int, selection: Selection) -> list[IndexRow]:
        masks = [selection.mask(rows) for rows in batches(self._table, group, selection.columns)]
        if not any(mask.true_count for mask in masks):
            return []
        found: list[IndexRow] = []
        other_pdfs: list[IndexRow] = []
        rows_of: Counter[str] = Counter()
        columns = [HOST, _MEDIA_TYPE, *PLACE]
        for rows, mask in zip(batches(self._table, group, columns), masks, strict=True):
            is_pdf = compute.equal(rows[_MEDIA_TYPE], _PDF).fill_null(False)
            found += _matches(rows.filter(mask))
            other_pdfs += _matches(rows.filter(compute.and_not(is_pdf, mask)))
            counts = compute.value_counts(rows[HOST].filter(compute.invert(is_pdf)))
            rows_of.update(dict(zip(*(each.to_pylist() for each in counts.flatten()), strict=True)))
        matched = Counter(match.host for match in found)
        ours = {host for host, n in matched.items() if n >= _LEAST_SHARE_OF_A_HOST * rows_of[host]}
        return found + [match for match in other_pdfs if match.host in ours]


def _matches(rows: Any) -> Iterator[IndexRow]:
    hosts, types, *places = (column.to_pylist() for column in rows.columns)
    return map(IndexRow, hosts, map(Place, *places), [each == _PDF for each in types])


def batches(table: Any, group: int, columns: list[str]) -> Iterator[Any]:
    for rows in table.iter_batches(_ROWS_AT_ONCE, [group], columns, use_threads=False):
        yield rows.select(columns)


def read_hosts(path: Path) -> frozenset[str]:
    """Return the hosts of a file, each with and without ``www.``."""
    try:
        lines = path.read_text("utf-8-sig").splitlines()
    except UnicodeError:
        raise LangfilterError(f"{path} is not UTF-8: save it so, with one host a line") from None
    hosts: set[str] = set()
    for number, line in enumerate(lines, 1):
        if not (name := line.partition("#")[0].strip()):
            continue
        url = normalize(name if "://" in name else f"http://{name}")
        if not url or any(each in name for each in ' \t,;"\0'):
            raise LangfilterError(f"{path} line {number} is no host: give one host a line")
        bare = without_www(host_of(url).partition(":")[0].rstrip("."))
        hosts |= {bare, f"www.{bare}"}
    if not hosts:
        raise LangfilterError(f"{path} has no host: give one host a line")
    return frozenset(hosts)
