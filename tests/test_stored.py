"""What each release wrote must go on opening. Never rewrite the files under stored/."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from langfilter import Detector
from tests.commands import crawl, kept_paths, langfilter, records, summary
from tests.export.folders import Exported
from tests.stored_samples import COMMON_CRAWL, EXPORT_OPTIONS, LATER_PAGES, PAGES, SEED, STORED
from tests.texts import MONGOLIAN, japanese
from tests.web import linking

RELEASES = sorted(STORED.iterdir())


def restore(release, out, name="out"):
    shutil.copytree(release / name, out)
    for dump in out.glob("*.sql"):
        with closing(sqlite3.connect(dump.with_suffix(".sqlite"))) as database:
            database.executescript(dump.read_text(encoding="utf-8"))


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_crawl_of_two_pages_resumes(release, serve, out):
    restore(release, out)
    assert langfilter("report", out).returncode == 0

    proxy = serve(PAGES)
    crawl(out, SEED, env={"http_proxy": proxy.url})
    assert kept_paths(out) == [f"/{n}" for n in range(5)]
    assert [url[-1] for url in proxy.paths if url in PAGES] == ["2", "3", "4"]
    assert summary(out)["kept"] == 5
    for old, upgraded in zip(records(release / "out"), records(out), strict=False):
        assert old.items() <= upgraded.items()


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_folder_exports_whole_and_stays_as_it_is(release, out, tmp_path):
    restore(release, out)
    before = {path: path.read_bytes() for path in out.rglob("*.*")}
    exported = Exported.of([out], tmp_path / "set", min_chars=10, keep_near_duplicates=True)
    stored = [(record["id"], record["text"]) for record in records(out)]
    assert [(row["id"], row["text"]) for row in exported.rows] == stored
    assert {path: path.read_bytes() for path in out.rglob("*.*")} == before


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_crawl_can_be_refreshed(release, serve, out):
    restore(release, out)
    old = {record["url"]: record["id"] for record in records(out)}
    proxy = serve(PAGES | {"http://old.test/1": linking(japanese(77), "/2")})
    crawl(out, SEED, "--refresh", "0", env={"http_proxy": proxy.url})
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
    crawl(out, SEED, *shared, env={"http_proxy": serve(PAGES).url})
    assert kept_paths(out) == ["/2", "/3", "/4"]


@pytest.mark.parametrize("release", having("set"))
def test_an_exported_set_says_what_an_index_already_has(release, out, tmp_path):
    restore(release, out)
    options = *EXPORT_OPTIONS, "--out", tmp_path / "set"
    assert langfilter("export", out, "--since", release / "set", *options).returncode == 0
    assert list(tmp_path.glob("set/data/*/*")) == []
    assert (tmp_path / "set/gone.jsonl").read_bytes() == b""


@pytest.mark.parametrize("release", having("refreshed"))
def test_a_folder_with_changes_a_copy_and_a_gone_page_is_still_current(
    release, serve, out, tmp_path
):
    restore(release, out, "refreshed")
    crawl(out, SEED, "--refresh", 0, env={"http_proxy": serve(LATER_PAGES).url}, check=True)
    assert summary(out)["last_run"]["kept"] == 0
    exported = Exported.of([out], tmp_path / "set", min_chars=10, keep_near_duplicates=True)
    assert sorted(exported.texts.values()) == sorted(map(japanese, (0, 77, 2, 4)))
    assert {"older capture", "gone", "duplicate"} <= {row["reason"] for row in exported.removed}


@pytest.mark.parametrize("release", having("commoncrawl"))
def test_a_run_on_common_crawl_resumes(release, out, tmp_path):
    pytest.importorskip("langfilter.commoncrawl.bucket")
    restore(release, out, "commoncrawl")
    shutil.unpack_archive(release / "bucket.zip", tmp_path / "bucket")
    langfilter(*COMMON_CRAWL, tmp_path / "bucket", "--out", out, check=True)
    assert (summary(out)["last_run"]["fetched"], kept_paths(out)) == (1, ["/0", "/1", "/2"])
    assert {record["opt_out"] for record in records(out)} == {"content-signal"}
