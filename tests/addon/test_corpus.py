import errno
import json

import pytest
from pytest_twisted import ensureDeferred

from langfilter import LangfilterError
from langfilter.corpus.folder import OutputFolder
from langfilter.corpus.logs import read_gone
from langfilter.corpus.shards import read_records
from langfilter.languages import ALL
from tests.addon.crawling import FollowingSpider, run, spider_of, warnings_in
from tests.export.folders import EVERY_TEXT, Exported
from tests.texts import JAPANESE, japanese, page
from tests.web import Reply, free_port, redirect, tree


def stored(out, site, field):
    return {record["url"].removeprefix(site.url): record[field] for record in read_records(out)}


def summary(out):
    return json.loads((out / "summary.json").read_bytes())


@ensureDeferred
async def test_each_wanted_page_is_written_once_and_the_rest_is_counted(site, out):
    site.pages["/ja"] = Reply(page(JAPANESE).encode("euc_jp"))
    site.pages["/private"] = Reply(page(japanese(1)), headers={"X-Robots-Tag": "noindex"})
    urls = [site.url + "/", site.url + "/private", f"http://127.0.0.1:{free_port()}/"]
    settings = {"LANGFILTER_CORPUS": out, "LANGFILTER_DROP_RESPONSES": True, "RETRY_TIMES": 0}
    first = await run(FollowingSpider, *urls, **settings)
    assert summary(out)["last_run"] == {"fetched": 9, "kept": 3, "stopped": "finished"}
    assert first.stats["langfilter/corpus/written"] == 3
    assert first.stats["langfilter/corpus/dropped/noindex"] == 1
    assert first.stats["langfilter/corpus/dropped/another_language"] == 2

    second = await run(FollowingSpider, site.url + "/", **settings)
    assert second.stats["langfilter/corpus/dropped/duplicate"] == 3
    assert stored(out, site, "lang") == {
        "/ja": "ja",
        "/cyrillic": "mn-Cyrl",
        "/traditional": "mn-Mong",
    }
    assert stored(out, site, "text")["/ja"] == JAPANESE


@ensureDeferred
async def test_the_summary_is_written_while_the_spider_runs(site, out, monkeypatch):
    monkeypatch.setattr("langfilter.corpus.folder._CHECKPOINT_EVERY", 0)
    spider = spider_of(lambda url: summary(out)["last_run"])
    [item] = (await run(spider, site.url + "/ja", LANGFILTER_CORPUS=out)).items
    assert (item["kept"], item["stopped"]) == (1, None)


@ensureDeferred
async def test_opt_outs_are_recorded(serve, out):
    rules = "User-agent: other\nContent-Usage: train-ai=n\n\n"
    rules += "User-agent: shopbot\nContent-Usage: /closed train-ai=n"
    site = serve(
        {
            "/open": page(japanese(1)),
            "/closed": page(japanese(2)),
            "/header": Reply(page(japanese(3)), headers={"tdm-reservation": "1"}),
            "/meta": page(f'<meta name="robots" content="noai"><p>{japanese(4)}'),
        }
    )
    urls = [site.url + path for path in site.pages]
    site.pages["/robots.txt"] = redirect("/rules")
    site.pages["/rules"] = Reply(f"# {JAPANESE}\n{rules}", content_type="text/plain")
    await run(
        FollowingSpider, *urls, LANGFILTER_CORPUS=out, ROBOTSTXT_OBEY=True, USER_AGENT="ShopBot/2"
    )
    assert stored(out, site, "opt_out") == {
        "/open": "",
        "/closed": "content-usage",
        "/header": "tdm-reservation",
        "/meta": "noai",
    }


@ensureDeferred
async def test_media_is_not_part_of_the_corpus(site, out, tmp_path):
    outcome = await run(
        spider_of(lambda url: {"file_urls": [site.url + "/cyrillic"]}),
        site.url + "/ja",
        ITEM_PIPELINES={"scrapy.pipelines.files.FilesPipeline": 1},
        FILES_STORE=str(tmp_path / "files"),
        LANGFILTER_CORPUS=out,
    )
    assert outcome.stats["file_count"] == 1
    assert stored(out, site, "lang") == {"/ja": "ja"}


@ensureDeferred
async def test_a_folder_that_cannot_be_used_stops_start_up(site, out):
    folder = OutputFolder(out, ALL)
    with pytest.raises(LangfilterError, match=r"in use.*another LANGFILTER_CORPUS"):
        await run(FollowingSpider, site.url, LANGFILTER_CORPUS=out)
    folder.close()
    with pytest.raises(LangfilterError, match="same LANGFILTER_LANGUAGES"):
        await run(FollowingSpider, site.url, LANGFILTER_CORPUS=out, LANGFILTER_LANGUAGES="ja")
    assert not site.hits


@ensureDeferred
async def test_a_full_disk_stops_the_crawl(serve, out, monkeypatch, caplog):
    def append_whole(*args, **kwargs):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("langfilter.corpus.folder.append_whole", append_whole)
    site = serve(tree(100))
    outcome = await run(FollowingSpider, site.url + "/0", LANGFILTER_CORPUS=out)
    assert outcome.stats["finish_reason"] == "langfilter_cannot_write"
    assert len(site.hits) < 20
    assert ["No space left" in warning for warning in warnings_in(caplog)] == [True]


@ensureDeferred
async def test_a_page_that_has_moved_or_is_missing_is_withdrawn(serve, out, tmp_path):
    site = serve({"/moves": page(japanese(1)), "/goes": page(japanese(2))})
    urls = [site.url + path for path in site.pages]
    await run(FollowingSpider, *urls, LANGFILTER_CORPUS=out)
    site.pages = {"/moves": redirect("/new", 301), "/new": page(japanese(1))}
    await run(FollowingSpider, *urls, LANGFILTER_CORPUS=out)
    assert sorted(gone["reason"] for gone in read_gone(out)) == ["HTTP 404", "moved"]
    texts = Exported.of([out], tmp_path / "set", **EVERY_TEXT).texts
    assert texts == {f"{site.url}/new": japanese(1)}
