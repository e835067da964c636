"""Items whose ``scrapy.Item`` class does not declare the fields, and the feeds that get them."""

import copy
import csv
import json
import marshal
import pickle
import random

import pytest
import scrapy
from lxml import etree
from pytest_twisted import ensureDeferred
from twisted.internet import task

from langfilter import LangfilterError
from langfilter.addon import LanguageFilter, verdict_of
from tests.addon.crawling import FollowingSpider, run, spider_of, warnings_in
from tests.addon.test_items import BareData
from tests.texts import ENGLISH, JAPANESE, MONGOLIAN, page
from tests.web import tree


class Product(scrapy.Item):
    url = scrapy.Field(serializer=str.upper)


def pipeline(function, name="Pipeline"):
    return type(name, (), {"process_item": lambda self, item, spider=None: function(item)})


def read_pickles(path, load):
    with path.open("rb") as file:
        return [load(file)]


READERS = {
    "json": lambda path: json.loads(path.read_bytes()),
    "jsonlines": lambda path: [json.loads(path.read_bytes())],
    "csv": lambda path: list(csv.DictReader(path.read_text().splitlines())),
    "xml": lambda path: [{x.tag: x.text for x in item} for item in etree.parse(path).getroot()],
    "pickle": lambda path: read_pickles(path, pickle.load),
    "marshal": lambda path: read_pickles(path, marshal.load),
}


@ensureDeferred
async def test_the_pipelines_get_it_untouched_and_every_feed_gets_the_tags(site, tmp_path, caplog):
    kept = []
    outcome = await run(
        spider_of(Product),
        site.url + "/ja",
        ITEM_PIPELINES={pipeline(lambda item: kept.append(item) or item): 5000},
        FEEDS={tmp_path / name: {"format": name} for name in READERS},
        LANGFILTER_TEXT_FIELD="text",
    )
    assert [(type(item), list(item), list(item.fields)) for item in kept] == [
        (Product, ["url"], ["url"])
    ]
    for name, read in READERS.items():
        [row] = read(tmp_path / name)
        assert float(row.pop("lang_confidence")) > 0.9
        assert row == {"url": f"{site.url}/ja".upper(), "lang": "ja", "text": JAPANESE}
    [item] = outcome.items
    for same in (item, item.copy(), item.deepcopy(), pickle.loads(pickle.dumps(item))):
        assert isinstance(same, Product)
        assert (type(same).__name__, same["lang"]) == ("Product", "ja")
    assert warnings_in(caplog) == []


@pytest.mark.parametrize("replace", [dict, Product.copy, copy.deepcopy])
@ensureDeferred
async def test_the_verdict_follows_an_item_that_slow_pipelines_replace(serve, replace):
    texts, waits = {"ja": JAPANESE, "mn-Cyrl": MONGOLIAN, "und": ENGLISH}, random.Random(0)
    site = serve({f"/{n}/{tag}": page(text) for n in range(8) for tag, text in texts.items()})
    asked = []

    class Slow:
        async def process_item(self, item, spider=None):
            from twisted.internet import reactor

            pause = task.deferLater(reactor, waits.random() / 50)
            await scrapy.utils.defer.maybe_deferred_to_future(pause)
            return replace(item)

    def ask(item):
        asked.append((item["url"], verdict_of(item).language or "und"))
        return item

    pipelines = {pipeline(ask, "Early"): -5, Slow: 1, pipeline(ask): 2}
    urls = [site.url + path for path in site.pages]
    outcome = await run(spider_of(Product), *urls, ITEM_PIPELINES=pipelines)
    expected = [(url, url.rpartition("/")[2]) for url in urls]
    assert sorted(asked) == sorted(expected * 2)
    assert sorted((item["url"], item["lang"]) for item in outcome.items) == sorted(expected)


@pytest.mark.skipif(scrapy.version_info < (2, 14), reason="only a copy can be followed")
@ensureDeferred
async def test_what_a_pipeline_builds_anew_gets_the_tags(site):
    pipelines = {pipeline(lambda item: {"json": json.dumps(dict(item))}): 1}
    [item] = (await run(spider_of(Product), site.url + "/ja", ITEM_PIPELINES=pipelines)).items
    assert item["lang"] == "ja"


@ensureDeferred
async def test_items_that_wait_for_one_media_download_keep_their_own_tags(site, tmp_path):
    class WithFiles(scrapy.Item):
        url, file_urls, files = scrapy.Field(), scrapy.Field(), scrapy.Field()

    site.pages["/image"].wait = 0.1
    outcome = await run(
        spider_of(lambda url: WithFiles(url=url, file_urls=[site.url + "/image"])),
        *(site.url + path for path in ("/ja", "/cyrillic", "/zh")),
        ITEM_PIPELINES={"scrapy.pipelines.files.FilesPipeline": 1},
        FILES_STORE=str(tmp_path),
    )
    assert outcome.by_path() == {"/ja": "ja", "/cyrillic": "mn-Cyrl", "/zh": "und"}


@ensureDeferred
async def test_a_pipeline_that_keeps_a_batch_can_ask_later(site):
    batch, languages = [], []

    class Batching:
        def process_item(self, item, spider=None):
            batch.append(item)
            return item

        def close_spider(self, spider=None):
            languages.extend(verdict_of(item).language for item in batch)

    spider = spider_of(*[dict, Product, BareData] * 50)
    await run(spider, site.url + "/ja", ITEM_PIPELINES={Batching: 1}, LANGFILTER_TAG=False)
    assert languages == ["ja"] * 150


@ensureDeferred
async def test_an_item_that_is_not_yet_yielded_is_judged_by_its_strings(serve):
    site, languages = serve(tree(13, wait=0)), []

    class Asking(FollowingSpider):
        def parse(self, response):
            languages.append(verdict_of({"site": "shop", "texts": [MONGOLIAN]}).language)
            yield {"site": "shop"}
            yield from response.follow_all(css="a")

    await run(Asking, site.url + "/0", CONCURRENT_ITEMS=1)
    assert languages == ["mn-Cyrl"] * 13


@ensureDeferred
async def test_without_the_last_pipeline_it_is_warned_about(site, caplog):
    pipelines = {"langfilter.addon.FeedTagPipeline": None}
    outcome = await run(spider_of(Product), site.url + "/ja", ITEM_PIPELINES=pipelines)
    assert outcome.stats["langfilter/items/untagged"] == 1
    assert ["cannot be tagged" in warning for warning in warnings_in(caplog)] == [True]


@pytest.mark.parametrize("tag", [True, False])
@ensureDeferred
async def test_each_language_goes_to_its_own_feed(site, tmp_path, tag):
    options = {"format": "json", "item_filter": "langfilter.addon.LanguageFilter"}
    feeds = {tmp_path / name: options | {"languages": [name]} for name in ("ja", "mn", "und")}
    feeds[tmp_path / "none"] = options | {"languages": "ja", "item_classes": [Product]}
    await run(FollowingSpider, site.url + "/", FEEDS=feeds, LANGFILTER_TAG=tag)
    assert {
        feed.name: {item["url"].removeprefix(site.url) for item in json.loads(feed.read_bytes())}
        for feed in feeds
    } == {
        "ja": {"/ja"},
        "mn": {"/cyrillic", "/traditional"},
        "und": {"/", "/zh", "/empty", "/image"},
        "none": set(),
    }


@pytest.mark.parametrize("options", [{}, {"languages": ["jp"]}])
def test_a_feed_must_name_its_languages(options):
    with pytest.raises(LangfilterError, match="language"):
        LanguageFilter(options)
