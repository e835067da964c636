"""The last pipeline and the run, without Scrapy's engine."""

import os

import pytest
from scrapy.exceptions import DropItem
from scrapy.settings import Settings

from langfilter.crawl.leases import Leases
from langfilter.crawl.options import CrawlOptions
from langfilter.crawl.pipeline import CorpusWriter
from langfilter.crawl.run import Run
from tests.commands import records
from tests.texts import JAPANESE


@pytest.fixture
def run(out):
    options = CrawlOptions(seeds=["http://a.test/"], languages=frozenset({"ja"}), out=out)
    started = Run(options, Settings())
    yield started
    started.close("finished")


def test_a_record_has_reached_the_disk_when_the_writer_returns(run, out, monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(os.fstat(descriptor).st_ino))
    CorpusWriter(run, Leases(run)).process_item({"url": "http://a.test/", "text": JAPANESE})
    [shard] = out.glob("corpus/*")
    assert shard.stat().st_ino in synced


@pytest.mark.parametrize(
    ("path", "text", "reason"),
    [("copy", JAPANESE, "duplicate"), ("", JAPANESE, "unchanged"), ("empty", "", "emptied")],
)
def test_what_pipelines_made_equal_or_empty_is_not_written(run, out, path, text, reason):
    writer = CorpusWriter(run, Leases(run))
    writer.process_item({"url": "http://a.test/", "text": JAPANESE})
    with pytest.raises(DropItem, match=reason):
        writer.process_item({"url": f"http://a.test/{path}", "text": text})
    assert len(records(out)) == 1


def test_a_pipeline_that_forgets_to_return_is_an_error(run):
    with pytest.raises(TypeError, match="returned None"):
        CorpusWriter(run, Leases(run)).process_item(None)


def test_each_tick_renews_the_leases(run, monkeypatch):
    renewals = []
    monkeypatch.setattr(run.frontier, "renew_leases", lambda: renewals.append(True))
    run.tick()
    assert renewals


def test_an_outage_is_announced_once_and_so_is_its_end(run, monkeypatch, caplog):
    for outage in (None, "No host answers.", "No host answers.", None, None):
        monkeypatch.setattr(type(run.frontier), "outage", outage)
        assert run.tick().outage == outage
    assert caplog.messages == ["No host answers.", "The outage is over."]
