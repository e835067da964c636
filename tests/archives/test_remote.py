import gzip
import io
import json
import random
import time
from itertools import chain, islice
from types import SimpleNamespace

import pytest

from langfilter.archives import remote
from langfilter.archives.inputs import find_inputs, read_input
from langfilter.errors import LangfilterError
from tests.archives.bucket import Bucket
from tests.archives.conftest import split
from tests.warcs import PACKINGS, japanese_records, parquet, response
from tests.web import Reply

pytest.importorskip("fsspec")
pytest.importorskip("aiohttp")

ARCHIVE = PACKINGS["by record"](
    [response(f"/{n}", random.Random(n).randbytes(20_000)) for n in range(30)]
)


@pytest.fixture(autouse=True)
def short_waits_and_no_proxy(monkeypatch):
    monkeypatch.setattr(remote, "WAITS", (0, 0))
    monkeypatch.setenv("no_proxy", "*")


def read(name, base_url=None):
    return split(chain.from_iterable(map(read_input, find_inputs(name, base_url))))


def download(url):
    return split(read_input(remote.remote_source(url)))


def breaking(sent, *, ranges=True, tags=None):
    """Answer each request with the next number of bytes, and then with all."""
    sent, tags = iter(sent), iter(tags or ())

    def answer(hit):
        start = int(hit.headers.get("Range", "bytes=0-")[6:-1]) if ranges else 0
        rest = ARCHIVE[start:]
        headers = {"Content-Length": len(rest), "ETag": next(tags, "same")}
        return Reply(pausing(rest[: next(sent, None)]), 206 if start else 200, headers)

    return answer


def pausing(data):
    # A client that hears of the break before it has read the bytes throws them away.
    yield data
    time.sleep(0.05)


@pytest.mark.parametrize("ranges", [True, False])
def test_a_broken_download_goes_on_where_it_stopped(serve, ranges):
    site = serve({"/a": breaking([200_000, 250_000], ranges=ranges)})
    items, damage = download(f"{site.url}/a")
    assert ([item.url for item in items], damage) == ([f"http://a.test/{n}" for n in range(30)], [])
    assert len(site.hits) == 3


def test_the_tries_start_again_when_bytes_arrive():
    class BreaksAfterOneRead(io.BytesIO):
        reads = 0

        def read(self, size):
            self.reads += 1
            if self.reads > 1:
                raise ConnectionResetError
            return super().read(100_000)

    files = SimpleNamespace(open=lambda url, block_size: BreaksAfterOneRead(ARCHIVE))
    chunks = remote.remote_source("mock://a", files=files).chunks()
    assert b"".join(islice(chunks, 20)) == ARCHIVE


def test_a_file_that_changes_meanwhile_is_not_spliced(serve):
    site = serve({"/a": breaking([500_000], tags=["old", "new"])})
    items, damage = download(f"{site.url}/a")
    # Only on a busy machine does nothing of the old file arrive.
    assert "has changed" in damage[0] if "Range" in site.hits[1].headers else len(items) == 30


@pytest.mark.parametrize(
    ("status", "tries", "cause"), [(503, 3, "HTTP 503"), (403, 1, "HTTP 403"), (404, 1, "no such")]
)
def test_a_failure_is_named_without_the_password(serve, status, tries, cause):
    site = serve(fallback=Reply("Sorry", status))
    items, [message] = download(site.url.replace("//", "//me:secret@") + "/a.warc.gz")
    assert (items, len(site.hits)) == ([], tries)
    assert cause in message
    assert "secret" not in message


def test_a_changed_file_has_another_state(serve):
    site = serve({"/a": b"1"})
    states = [find_inputs(f"{site.url}/a")[0].state for _ in range(2)]
    site.pages["/a"] = b"12"
    assert states[0] == states[1] != find_inputs(f"{site.url}/a")[0].state


def test_a_list_of_paths_under_a_base_url(serve, tmp_path):
    site = serve(
        {
            "/warc.paths.gz": gzip.compress(b"\xef\xbb\xbfdata/a.warc\r\n\r\n/data/b.parquet\r\n"),
            "/data/a.warc": b"".join(japanese_records(2)),
            "/data/b.parquet": parquet(text=["a"]),
        }
    )
    items, damage = read(f"{site.url}/warc.paths.gz", f"{site.url}/")
    assert (len(items), damage) == (3, [])
    with pytest.raises(LangfilterError, match="--base-url"):
        read(f"{site.url}/warc.paths.gz")
    with pytest.raises(LangfilterError, match="no list of paths"):
        read(f"{site.url}/data/a.warc", site.url)


def test_a_bucket(monkeypatch):
    pytest.importorskip("s3fs")
    files = {"in/a.warc.gz": ARCHIVE, "in/b.jsonl": json.dumps({"text": "a"}).encode(), "c": b""}
    with Bucket(files, monkeypatch) as bucket:
        bucket.breaks = 1
        items, damage = read("s3://data/in")
        assert (len(items), damage, bucket.breaks) == (31, [], 0)
        assert [x.name for x in find_inputs("s3://data/in/*.jsonl")] == ["s3://data/in/b.jsonl"]
        assert [x.size for x in find_inputs("s3://data/in/a.warc.gz")] == [len(ARCHIVE)]
        with pytest.raises(LangfilterError, match="does not exist"):
            find_inputs("s3://data/missing")
