"""Finding the crawl's own capture of a host's robots.txt. The site itself is never asked."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import urljoin, urlsplit

import pyarrow
from pyarrow import compute

from langfilter.caches import LruCache
from langfilter.commoncrawl.bucket import Bucket, Place
from langfilter.commoncrawl.index import HOST, PLACE, batches
from langfilter.robots import MOST_REDIRECTS

_PATH = "/robots.txt"
_DETAILS = ["url_path", "fetch_status", "fetch_redirect", *PLACE]
# Rows are roughly in the order of these, so their ranges in a footer rule out most row groups.
_SORTED_BY = ["url_host_tld", "url_host_2nd_last_part"]
_MOST_CACHED_BYTES = 200 << 20

_Url = tuple[str, str]
"""A host and a path."""


class _Group(NamedTuple):
    path: str
    number: int
    ranges: list[tuple[str, str] | None]

    def may_hold(self, host: str) -> bool:
        labels = host.split(".")[::-1]
        return all(
            not known or known[0] <= label <= known[1]
            for label, known in zip(labels, self.ranges, strict=False)
        )


class RobotsIndex:
    def __init__(self, bucket: Bucket, paths: list[str]) -> None:
        self._bucket = bucket
        self._paths = paths
        self._tables: LruCache[str, Any] = LruCache(2)
        self._rows: LruCache[tuple[str, int], Any] = LruCache(
            _MOST_CACHED_BYTES, weigh=lambda rows: rows.nbytes
        )

    def find(self, hosts: Collection[str]) -> dict[str, Place]:
        """Return where the rules are, for those hosts that had any."""
        places: dict[str, Place] = {}
        wanted = {host: (host, _PATH) for host in hosts}
        for _ in range(1 + MOST_REDIRECTS):
            answers = self._answers(set(wanted.values())) if wanted else {}
            found = {host: answers.get(url) for host, url in wanted.items()}
            places |= {host: x for host, x in found.items() if isinstance(x, Place)}
            wanted = {
                host: x
                for host, x in found.items()
                if x and not isinstance(x, Place) and x != wanted[host]
            }
        return places

    def _answers(self, urls: set[_Url]) -> dict[_Url, Place | _Url]:
        """Return each URL's capture, or where it leads. Of several, a capture wins."""
        hosts = {host for host, _ in urls}
        answers: dict[_Url, Place | _Url] = {}
        for group in self._groups:
            if not any(map(group.may_hold, hosts)):
                continue
            rows = self._rows_of(group)
            rows = rows.filter(compute.is_in(rows[HOST], pyarrow.array(hosts)))
            for row in rows.to_pylist():
                url = row[HOST], row["url_path"]
                if 200 <= row["fetch_status"] < 300:
                    answers[url] = Place(*map(row.get, PLACE))
                elif target := _target(url, row.get("fetch_redirect")):
                    answers.setdefault(url, target)
        return answers

    @cached_property
    def _groups(self) -> list[_Group]:
        return [group for path in self._paths for group in self._groups_in(path)]

    def _groups_in(self, path: str) -> Iterator[_Group]:
        footer = self._table(path).metadata
        for number in range(footer.num_row_groups):
            group = footer.row_group(number)
            columns = map(group.column, range(group.num_columns))
            ranges = {x.path_in_schema: _range(x.statistics) for x in columns}
            yield _Group(path, number, [ranges.get(name) for name in _SORTED_BY])

    def _rows_of(self, group: _Group) -> Any:
        if (rows := self._rows.get(group[:2])) is None:
            table = self._table(group.path)
            # Crawls before CC-MAIN-2019-47 have no fetch_redirect.
            columns = [HOST, *(name for name in _DETAILS if name in table.schema_arrow.names)]
            schema = pyarrow.schema(map(table.schema_arrow.field, columns))
            rows = pyarrow.Table.from_batches(batches(table, group.number, columns), schema)
            self._rows[group[:2]] = rows
        return rows

    def _table(self, path: str) -> Any:
        if (table := self._tables.get(path)) is None:
            table = self._bucket.open_table(path, read_dictionary=["url_path", PLACE[0]])
            self._tables[path] = table
        return table


def _range(statistics: Any) -> tuple[str, str] | None:
    """A host that is an IP address has nulls in these columns."""
    is_known = statistics and statistics.has_min_max and not statistics.null_count
    return (
        (statistics.min, statistics.max) if is_known and isinstance(statistics.min, str) else None
    )


def _target(url: _Url, location: str | None) -> _Url | None:
    with suppress(ValueError):
        parts = urlsplit(urljoin(f"http://{url[0]}{url[1]}", location or ""))
        if (target := (parts.hostname or "", parts.path)) != url:
            return target
    return None
