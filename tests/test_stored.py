"""What each release wrote must go on opening. Never rewrite the files under stored/."""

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
