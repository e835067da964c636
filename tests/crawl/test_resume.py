import random
import signal
import sqlite3
import time
from contextlib import closing

import pytest
from warcio import ArchiveIterator

from tests.commands import (
    assert_refused,
    crawl,
    kept_paths,
    limiting,
    needs_posix,
    records,
    start_crawl,
    summary,
    wait_until,
)
from tests.texts import JAPANESE
from tests.web import tree


@needs_posix
@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT"])
def test_every_page_is_stored_exactly_once_after_kills(serve, out, name):
    how = signal.Signals[name]
    site, moments = serve(tree(300)), random.Random(0)
    arguments = site.url + "/0", "--warc", "--shard-size", "20kB"
    for _ in range(3):
        enough = len(site.hits) + moments.randrange(5, 60)
        with start_crawl(out, *arguments) as process:
            wait_until(lambda enough=enough: len(site.hits) >= enough)
            time.sleep(moments.random() / 50)
            process.send_signal(how)
            assert "Traceback" not in process.communicate(timeout=30)[1]
            assert process.returncode == (130 if how == signal.SIGINT else -how)
    assert len(records(out)) < 300
    assert crawl(out, *arguments).returncode == 0
    assert kept_paths(out) == sorted(site.pages)
    assert summary(out)["kept"] == 300
    archived = set()
    for path in out.glob("warc/*"):
        with path.open("rb") as file:
            responses = (r for r in ArchiveIterator(file) if r.rec_type == "response")
            archived |= {response.rec_headers["WARC-Target-URI"] for response in responses}
    assert archived == {record["url"] for record in records(out)}


def test_a_half_written_line_is_removed_and_a_finished_crawl_fetches_nothing(serve, out):
    site = serve(tree(9))
    crawl(out, site.url + "/0", "--max-pages", 4)
    with (out / "corpus" / "part-00000.jsonl").open("ab") as shard:
        shard.write('{"id": "1", "text": "駅'.encode()[:-1])
    crawl(out, site.url + "/0")
    site.hits.clear()
    assert crawl(out, site.url + "/0").returncode == 0
    assert (site.hits, kept_paths(out)) == ([], sorted(site.pages))


@pytest.mark.parametrize("padding", ["", JAPANESE * 400], ids=["frontier", "shard"])
def test_a_full_disk_stops_the_crawl_and_it_resumes(serve, out, padding):
    site = serve(tree(120, wait=0, padding=padding))
    result = crawl(out, site.url + "/0", preexec_fn=limiting("RLIMIT_FSIZE", 700_000))
    assert result.returncode == 1
    assert "free some space" in result.stderr.splitlines()[-1]
    assert "Traceback" not in result.stderr
    assert 0 < len(records(out)) < 120
    assert crawl(out, site.url + "/0").returncode == 0
    assert kept_paths(out) == sorted(site.pages)


def test_a_folder_in_use_is_refused(serve, out):
    site = serve(tree(50, wait=1))
    with start_crawl(out, site.url + "/0") as first:
        wait_until(lambda: site.hits)
        second = crawl(out, site.url + "/0")
        first.kill()
    assert_refused(second, "in use")


def test_a_frontier_from_a_newer_version_is_refused(serve, out):
    site = serve(tree(3))
    crawl(out, site.url + "/0")
    with closing(sqlite3.connect(out / "frontier.sqlite")) as frontier:
        frontier.execute("PRAGMA user_version = 99")
    assert_refused(crawl(out, site.url + "/0"), "version 99", "upgrade")
