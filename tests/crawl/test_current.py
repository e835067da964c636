"""The set is the site as it is now. A real crawl runs in this process, on a site that is data."""

import os
import random
from itertools import count
from zlib import crc32

import pytest
from scrapy import Request
from scrapy.http import HtmlResponse
from scrapy.settings import Settings

from langfilter.addon.settings import Config
from langfilter.crawl.leases import Leases
from langfilter.crawl.options import CrawlOptions
from langfilter.crawl.pipeline import CorpusWriter, NotWritten
from langfilter.crawl.responses import ResponseReader
from langfilter.crawl.run import Run
from tests.export.folders import Exported, article, short
from tests.texts import ENGLISH, page

HOME = "https://example.jp/"
STATES = "deleted soft english noindex noai disallowed header-noai".split()
CHANGES = [*STATES, *"add edit undo swap copy alias move rename retitle restore restore".split()]


class ChangingSite:
    def __init__(self, seed):
        self.chance, self.numbers = random.Random(seed), count()
        self.texts = {f"/a/{next(self.numbers)}": n for n in range(12)}
        self.earlier, self.states, self.heads = {}, {}, {}

    def change(self):
        texts, states = self.texts, self.states
        one, two = self.chance.sample([path for path in texts if path not in states], 2)
        new = f"/a/{next(self.numbers)}"
        match self.chance.choice(CHANGES):
            case "add":
                texts[new] = new
            case "edit":
                self.earlier[one], texts[one] = texts[one], new
            case "undo" if self.earlier:
                path, texts[path] = self.earlier.popitem()
            case "swap":
                texts[one], texts[two] = texts[two], texts[one]
            case "copy":
                texts[new] = texts[one]
            case "alias":
                texts[new], self.heads[one] = texts[one], f'<link rel=canonical href="{new}">'
            case "move":
                texts[new], states[one] = texts[one], new
            case "rename":
                texts[new], states[one] = texts[one], "deleted"
            case "retitle":
                self.heads[one] = f"<title>{article(new, 1)[:9]}</title>"
            case "restore" if states:
                del states[self.chance.choice(sorted(states))]
            case state if state in STATES:
                states[one] = state
                texts[new] = new

    def answer(self, request):
        status, headers, body = self._page(short(request.url))
        if status == 200:
            headers["ETag"] = f'"{crc32(body.encode())}"'
            if request.headers.get("If-None-Match") == headers["ETag"].encode():
                status, body = 304, ""
        return HtmlResponse(request.url, status, headers, body.encode(), request=request)

    def _page(self, path):
        state = self.states.get(path, "")
        if path == "/robots.txt":
            rules = [f"Disallow: {x}$" for x, each in self.states.items() if each == "disallowed"]
            return 200, {}, "\n".join(["User-agent: *", *rules])
        if path == "/":
            links = "".join(f'<li><a href="{path}">&raquo;</a>' for path in self.texts)
            return 200, {}, page(f"<p>{article('home', 4)}</p><nav><ul>{links}</ul></nav>")
        if state == "deleted" or "." in path:
            return 404, {}, ""
        if state == "soft" or path not in self.texts:
            return (
                200,
                {},
                page("<p>お探しの内容はこちらにはございません。最初からやり直してください。"),
            )
        if state.startswith("/"):
            return 301, {"Location": state}, ""
        text = ENGLISH * 40 if state == "english" else article(self.texts[path], 4)
        head = f"{self.heads.get(path, '')}<meta name=robots content={state or 'all'}>"
        headers = {"X-Robots-Tag": "noai"} if state == "header-noai" else {}
        return 200, headers, f"<html><head>{head}</head><body><p>{text}</p></body></html>"


class Worker:
    """Does what Scrapy's engine does with the crawl's parts."""

    def __init__(self, out, **options):
        languages = frozenset({"ja"})
        options = CrawlOptions(seeds=[HOME], languages=languages, out=out, delay=0, **options)
        self.run = Run(options, Settings())
        self.leases = Leases(self.run)
        config = Config.from_settings(Settings({"LANGFILTER_LANGUAGES": ["ja"]}))
        self.reader = ResponseReader(self.run, self.leases, config, None)

    def fetch(self, attempt, site):
        request = Request(attempt.lease.url, headers=attempt.lease.validators)
        if record := result_of(self.reader.answered(attempt, site.answer(request))):
            try:
                CorpusWriter(self.run, self.leases).process_item(record)
                attempt.refusal = None
            except NotWritten as error:
                attempt.refusal = error.refusal
        self.leases.settle(attempt)


def result_of(coroutine):
    """With no browser, nothing is waited for."""
    with pytest.raises(StopIteration) as stopped:
        coroutine.send(None)
    return stopped.value.value


def crawl(site, folders, chance, **options):
    """Answers arrive in a random order, at random workers."""
    workers, under_way = [Worker(folder, **options) for folder in folders], []
    while True:
        worker = chance.choice(workers)
        if lease := worker.run.frontier.lease():
            under_way.append((worker, worker.leases.open(lease)))
        elif under_way:
            worker, attempt = under_way.pop(chance.randrange(len(under_way)))
            worker.fetch(attempt, site)
        elif worker.run.frontier.seconds_to_wait() is None:
            break
    for worker in workers:
        worker.run.close("finished")
        assert not worker.run.failure


def by_url(rows):
    return {short(x["url"]): (x["text"], x["title"], x["opt_out"]) for x in rows}


@pytest.mark.parametrize(("seed", "workers"), [(1, 1), (2, 1), (3, 1), (4, 2), (5, 3)])
def test_a_refreshed_set_equals_a_fresh_one(seed, workers, tmp_path, monkeypatch, request):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    shared = {"redis": request.getfixturevalue("redis_server").url} if workers > 1 else {}
    site, chance, index = ChangingSite(seed), random.Random(seed), {}
    folders = [tmp_path / f"worker-{n}" for n in range(workers)]
    options, changes = {"keep_opted_out": seed % 2 == 0}, None
    for turn in range(5):
        crawl(site, folders, chance, refresh=0, **shared)
        crawl(site, [tmp_path / f"fresh-{turn}"], chance)
        fresh = by_url(Exported.of([tmp_path / f"fresh-{turn}"], tmp_path / "set", **options).rows)
        assert len(fresh) > 5
        assert by_url(Exported.of(folders, tmp_path / "set", **options).rows) == fresh

        since = changes and changes.path
        changes = Exported.of(folders, tmp_path / "changes", since=since, **options)
        index = {url: x for url, x in index.items() if url not in (changes.gone if since else ())}
        index |= by_url(changes.rows)
        assert index == fresh
        for _ in range(8):
            site.change()
