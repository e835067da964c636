"""A bug that one page meets costs that page, and is counted."""

import gzip
import json
import subprocess
import sys

import pytest
from pytest_twisted import ensureDeferred

from langfilter import Reason, detect
from tests import faulty
from tests.addon.crawling import FollowingSpider, run
from tests.commands import crawl_arguments, environment, kept_paths, langfilter, summary
from tests.texts import japanese, page
from tests.warcs import response
from tests.web import Reply, linking

PAGES = {f"/{n}": page(f"<p>{japanese(n)}{faulty.MARK * (n == 1)}") for n in range(3)}
STAGES = ["langfilter.page.decode", "langfilter.page.main_blocks"]


def with_a_bug(stage, *arguments):
    command = [sys.executable, "-m", "tests.faulty", stage, *map(str, arguments)]
    result = subprocess.run(
        command, capture_output=True, encoding="utf-8", env=environment(), timeout=90
    )
    assert result.returncode == 0, result.stderr
    return result


@pytest.fixture
def warc(tmp_path):
    records = (response(path, body.encode()) for path, body in PAGES.items())
    (tmp_path / "a.warc").write_bytes(b"".join(records))
    return tmp_path / "a.warc"


@pytest.mark.parametrize("stage", STAGES)
def test_filter(stage, warc, out):
    with_a_bug(stage, "filter", warc, "--lang", "ja", "--out", out, "-j", 1)
    assert kept_paths(out) == ["/0", "/2"]
    assert summary(out)["dropped"] == {"internal error": 1}


@pytest.mark.parametrize("stage", STAGES)
def test_a_crawl_keeps_the_pages_record(stage, serve, out):
    site = serve(PAGES | {"/": linking(japanese(9), *PAGES)})
    langfilter(*crawl_arguments(out, site.url))
    with_a_bug(stage, *crawl_arguments(out, site.url, "--refresh", "0s"))
    assert "internal error" in summary(out)["errors"]
    assert not (out / "gone.jsonl").exists() or not (out / "gone.jsonl").read_bytes()


@pytest.mark.parametrize(
    "stage", ["langfilter.export.spool.to_unicode", "langfilter.export.steps.cleaning.signature"]
)
def test_export(stage, warc, out, tmp_path):
    langfilter("filter", warc, "--lang", "ja", "--out", out)
    with_a_bug(stage, "export", out, "--out", tmp_path / "set", "--min-chars", 1, "-j", 1)
    [removed] = gzip.decompress((tmp_path / "set/removed/junk.jsonl.gz").read_bytes()).splitlines()
    assert (json.loads(removed)["url"], json.loads(removed)["reason"]) == (
        "http://a.test/1",
        "internal error",
    )


def test_detect(monkeypatch):
    monkeypatch.setattr("langfilter.page.parse", faulty.broken(None))
    verdict = detect(PAGES["/1"].encode())
    assert verdict.reason is Reason.FAULT
    assert "PanicException" in verdict.rule


@ensureDeferred
async def test_the_add_on(serve, out, monkeypatch):
    from langfilter.page import main_blocks

    monkeypatch.setattr("langfilter.page.main_blocks", faulty.broken(main_blocks))
    site = serve(PAGES | {"/": linking(japanese(9), *PAGES)})
    settings = {"LANGFILTER_CORPUS": out, "LANGFILTER_TEXT_FIELD": "text", "LANGFILTER_STEER": True}
    outcome = await run(FollowingSpider, site.url + "/", **settings)
    assert len(outcome.items) == 4
    assert kept_paths(out) == ["/", "/0", "/2"]
    assert outcome.stats["langfilter/corpus/dropped/internal_error"] == 1


@ensureDeferred
async def test_a_spider_can_read_a_page_that_ends_inside_a_meta_tag(serve):
    class Reading(FollowingSpider):
        def parse(self, response):
            yield {"text": response.css("p::text").get()}

    site = serve({"/": Reply(f"<html><p>{japanese(1)}</p><META".encode("cp932"))})
    outcome = await run(Reading, site.url)
    assert [item["text"] for item in outcome.items] == [japanese(1)]
