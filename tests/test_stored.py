"""What each release wrote must go on opening. Never rewrite the files under stored/."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from langfilter import Detector
from tests.commands import crawl, kept_paths, langfilter, records, summary
from tests.texts import MONGOLIAN, japanese
from tests.web import linking

RELEASES = sorted((Path(__file__).parent / "stored").iterdir())
# Served through a proxy, so that the stored URLs hold no port.
PAGES = {f"http://old.test/{n}": linking(japanese(n), "/0", f"/{(n + 1) % 5}") for n in range(5)}


def restore(release, out):
    shutil.copytree(release / "out", out)
    for dump in out.glob("*.sql"):
        with closing(sqlite3.connect(dump.with_suffix(".sqlite"))) as database:
            database.executescript(dump.read_text(encoding="utf-8"))


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_crawl_of_two_pages_resumes(release, serve, out):
    restore(release, out)
    assert langfilter("report", out).returncode == 0

    proxy = serve(PAGES)
    crawl(out, "http://old.test/0", env={"http_proxy": proxy.url})
    assert kept_paths(out) == [f"/{n}" for n in range(5)]
    assert [url[-1] for url in proxy.paths if url in PAGES] == ["2", "3", "4"]
    assert summary(out)["kept"] == 5


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_crawl_can_be_refreshed(release, serve, out):
    restore(release, out)
    old = {record["url"]: record["id"] for record in records(out)}
    proxy = serve(PAGES | {"http://old.test/1": linking(japanese(77), "/2")})
    crawl(out, "http://old.test/0", "--refresh", "0", env={"http_proxy": proxy.url})
    [changed] = [record for record in records(out) if record["text"] == japanese(77)]
    assert changed["id"] == old["http://old.test/1"]
    assert set(kept_paths(out)) == {f"/{n}" for n in range(5)}


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_profile_opens(release):
    verdict = Detector(profiles=[release / "profile.json"]).detect_text(MONGOLIAN)
    assert (verdict.language, verdict.s2) == ("mn-Cyrl", 1.0)


def having(name):
    return [pytest.param(each, id=each.name) for each in RELEASES if (each / name).exists()]


@pytest.mark.parametrize("release", having("redis.jsonl"))
def test_a_shared_crawl_of_two_pages_resumes(release, serve, out, redis_server):
    for line in (release / "redis.jsonl").read_text(encoding="utf-8").splitlines():
        redis_server.client.execute_command(*(x.encode("latin-1") for x in json.loads(line)))
    shared = "--redis", redis_server.url, "--name", "stored"
    crawl(out, "http://old.test/0", *shared, env={"http_proxy": serve(PAGES).url})
    assert kept_paths(out) == ["/2", "/3", "/4"]


@pytest.mark.parametrize("release", having("set"))
def test_an_exported_set_says_what_an_index_already_has(release, out, tmp_path):
    restore(release, out)
    options = "--min-chars", 10, "--keep-near-duplicates", "--jobs", 1, "--out", tmp_path / "set"
    assert langfilter("export", out, "--since", release / "set", *options).returncode == 0
    assert list(tmp_path.glob("set/data/*/*")) == []
    assert (tmp_path / "set/gone.jsonl").read_bytes() == b""
