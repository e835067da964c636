"""A small crawl with Common Crawl's layout and schema, and a server that answers as theirs does."""

import gzip
import io
from datetime import UTC, datetime
from typing import NamedTuple
from urllib.parse import urlsplit

import pytest

from tests.warcs import warc_record
from tests.web import Reply

pyarrow = pytest.importorskip("pyarrow")
parquet = pytest.importorskip("pyarrow.parquet")
pytest.importorskip("aiohttp")

CRAWL = "CC-MAIN-2024-22"
_STRINGS = (
    "url_surtkey url url_host_name url_host_tld url_host_2nd_last_part url_host_3rd_last_part "
    "url_host_4th_last_part url_host_5th_last_part url_host_registry_suffix "
    "url_host_registered_domain url_host_private_suffix url_host_private_domain "
    "url_host_name_reversed url_protocol url_path url_query fetch_redirect content_digest "
    "content_mime_type content_mime_detected content_charset content_languages content_truncated "
    "warc_filename warc_segment"
).split()
SCHEMA = pyarrow.schema(
    dict.fromkeys(_STRINGS, pyarrow.string())
    | dict.fromkeys(["url_port", "warc_record_offset", "warc_record_length"], pyarrow.int32())
    | {"fetch_time": pyarrow.timestamp("ms", "UTC"), "fetch_status": pyarrow.int16()}
)


class Capture(NamedTuple):
    url: str
    body: str
    languages: str | None = None
    status: int = 200
    redirect: str | None = None
    media_type: str = "text/html"


def crawl_files(pages, robots=(), *, crawl=CRAWL, parts=2, group_rows=5, without=()):
    """Return the bytes of each path."""
    files, listed = {}, []
    for subset, captures in (("warc", pages), ("robotstxt", robots), ("crawldiagnostics", ())):
        name = f"crawl-data/{crawl}/segments/1.0/{subset}/CC-MAIN-00000.warc.gz"
        archive, rows = io.BytesIO(), []
        for capture in sorted(captures, key=lambda each: _labels(each.url)):
            head = f"HTTP/1.1 {capture.status} OK\r\nContent-Type: {capture.media_type}\r\n\r\n"
            member = gzip.compress(warc_record(capture.url, (head + capture.body).encode()))
            rows.append(_row(capture, name, archive.tell(), len(member)))
            archive.write(member)
        files[name] = archive.getvalue()
        for part in range(parts):
            some = rows[part * len(rows) // parts : (part + 1) * len(rows) // parts]
            table = pyarrow.Table.from_pylist(some, SCHEMA).drop_columns(list(without))
            parquet.write_table(table, file := io.BytesIO(), group_rows, compression="gzip")
            folder = f"cc-index/table/cc-main/warc/crawl={crawl}/subset={subset}"
            listed.append(f"{folder}/part-{part:05}-4dd72944.c000.gz.parquet")
            files[listed[-1]] = file.getvalue()
    paths = gzip.compress("\n".join(listed).encode())
    return files | {f"crawl-data/{crawl}/cc-index-table.paths.gz": paths}


def _labels(url):
    return urlsplit(url).hostname.split(".")[::-1]


def _row(capture, filename, offset, length):
    parts, labels = urlsplit(capture.url), _labels(capture.url)
    return {
        "url_surtkey": f"{','.join(labels)}){parts.path}",
        "url": capture.url,
        "url_host_name": parts.hostname,
        "url_host_tld": labels[0],
        "url_host_2nd_last_part": labels[1],
        "url_path": parts.path,
        "fetch_time": datetime(2024, 5, 6, tzinfo=UTC),
        "fetch_status": capture.status,
        "fetch_redirect": capture.redirect,
        "content_mime_detected": capture.media_type,
        "content_languages": capture.languages,
        "warc_filename": filename,
        "warc_record_offset": offset,
        "warc_record_length": length,
    }


def answering(files, before=lambda hit: None):
    """Return a fallback for a ``Site``. ``before`` may answer in its place."""

    def answer(hit):
        body = files.get(urlsplit(hit.path).path.lstrip("/").replace("%3D", "="))
        if (reply := before(hit)) or body is None:
            return reply
        if "Range" not in hit.headers:
            return Reply(body)
        first, _, last = hit.headers["Range"].removeprefix("bytes=").partition("-")
        part = body[int(first) : int(last or len(body)) + 1]
        span = f"bytes {first}-{int(first) + len(part) - 1}/{len(body)}"
        return Reply(part, 206, {"Content-Range": span})

    return answer


def record_hits(site, subset="warc"):
    return [hit.headers["Range"] for hit in site.hits if f"/1.0/{subset}/" in hit.path]
