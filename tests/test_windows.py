"""What Windows does differently, made to happen here. The suite has not run on Windows itself."""

import sys
from contextlib import closing
from pathlib import Path

import mslex
import pytest
from scrapy.settings import Settings

from langfilter.corpus.folder import OutputFolder
from langfilter.crawl.options import CrawlOptions, command_with
from langfilter.crawl.sockets import Sockets
from tests.commands import crawl, limiting, records, summary
from tests.corpus.pages import record
from tests.texts import ENGLISH, page
from tests.web import Reply

JA = frozenset({"ja"})


def refuse(*_):
    raise PermissionError(13, "Access is denied")


def test_an_open_summary_stops_nothing_and_is_right_at_the_end(out, monkeypatch):
    with closing(OutputFolder(out, JA)) as folder, folder.writing():
        folder.checkpoint()
        monkeypatch.setattr(Path, "replace", refuse)
        folder.log_text(record(1))
        folder.checkpoint()
        folder.log_text(record(2))
        folder.checkpoint(stopped="finished")
    assert (summary(out)["kept"], len(records(out))) == (2, 2)
    assert not list(out.glob(".*.tmp"))


def test_a_locked_summary_is_named_and_the_next_run_mends_it(out, monkeypatch):
    told = []
    with closing(OutputFolder(out, JA, tell=told.append)) as folder, monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", refuse)
        folder.count_dropped("http://a.test/", "noindex")
        folder.checkpoint()
        assert told == []
        folder.checkpoint(stopped="finished")
    [message] = told
    assert "summary.json" in message
    with closing(OutputFolder(out, JA)) as folder:
        folder.checkpoint(stopped="finished")
    assert summary(out)["dropped"] == {"noindex": 1}


@pytest.mark.parametrize(("asked", "given"), [(32, 32), (100, 100), (1000, 149), (0, 149)])
def test_a_crawl_stays_within_512_sockets(out, monkeypatch, asked, given):
    settings = Settings({"CONCURRENT_REQUESTS": asked})
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        options = CrawlOptions(seeds=[], languages=JA, out=out).with_settings(settings)
        assert options.most_leases + Sockets.available().kept_alive < 512
    assert options.concurrency == given


def test_with_few_sockets_no_host_fails(serve, out):
    site = serve({"/": Reply(page(ENGLISH), wait=0.5)})
    seeds = [site.named(f"host{n}.test") for n in range(200)]
    settings = "-s", "CONCURRENT_REQUESTS=200", "-s", "ROBOTSTXT_OBEY=0", "--max-pages", 200
    result = crawl(out, *seeds, *settings, preexec_fn=limiting("RLIMIT_NOFILE", 160))
    assert "too few sockets for CONCURRENT_REQUESTS = 200" in result.stderr
    assert (summary(out)["fetched"], summary(out)["errors"]) == (200, {})


def test_an_advised_command_is_quoted_for_cmd(monkeypatch):
    words = ["http://a.jp/?a=1&b=%CD%A1", "--out", r"C:\My Corpus", "--exclude", r"^/a|\d+$"]
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        command = command_with(words, "--render")
    assert command.endswith(r'--out "C:\My Corpus" --exclude "^/a|\d+$" --render')
    assert mslex.split(command) == ["langfilter", "crawl", *words, "--render"]
