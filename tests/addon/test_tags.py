"""Which verdict an item gets, and what becomes of the fields that it has."""

import copy
import json

import pytest
import scrapy
from pytest_twisted import ensureDeferred
from scrapy.loader import ItemLoader

from tests.addon.crawling import run, spider_of, warnings_in
from tests.addon.test_items import TAGGABLE, Declared
from tests.texts import CHINESE, ENGLISH, JAPANESE, MONGOLIAN, page
from tests.web import Reply

DATA = {
    "/json": Reply('{"price": 120, "stock": "available today"}', content_type="application/json"),
    "/jsonp": Reply('show({"stock": "<b>available today</b>"})', content_type="text/javascript"),
    "/xml": Reply("<stock><state>available today</state></stock>", content_type="text/xml"),
    "/json-as-html": Reply('{"stock": "available today"}'),
}


@pytest.fixture
def shop(site):
    site.pages |= DATA | {"/en": page(ENGLISH)}
    site.pages["/cyrillic.txt"] = Reply(MONGOLIAN, content_type="text/plain")
    return site


@pytest.fixture(params=["memory", "disk"])
def queue(request, tmp_path):
    return {"JOBDIR": str(tmp_path / "job")} if request.param == "disk" else {}


class Carrying(scrapy.Spider):
    """Carries an item along ``paths``, and yields it at each step if ``eager``."""

    name = "carrying"
    paths, eager = (), False
    prepare = finish = staticmethod(lambda item: item)

    async def parse(self, response, item=None, step=0):
        item = item or {"sku": "A-17"}
        if step == len(self.paths):
            yield self.finish(item)
            return
        if self.eager:
            scraped = self.crawler.stats.get_value("item_scraped_count", 0)
            yield item
            while self.crawler.stats.get_value("item_scraped_count", 0) == scraped:
                await self.pause()
        carried = {"item": self.prepare(item), "step": step + 1}
        yield response.follow(self.paths[step], cb_kwargs=carried)

    def pause(self):
        from twisted.internet import reactor, task

        return scrapy.utils.defer.maybe_deferred_to_future(task.deferLater(reactor, 0))


def carrying(*paths, eager=False, **functions):
    methods = {name: staticmethod(function) for name, function in functions.items()}
    return type("Carrying", (Carrying,), {"paths": paths, "eager": eager, **methods})


@pytest.mark.parametrize(
    ("path", "item", "languages", "expected"),
    [
        ("/ja", {"text": MONGOLIAN}, "ja,mn", "mn-Cyrl"),
        ("/ja", {"text": ENGLISH}, "ja", "und"),
        ("/ja", {"name": "Wireless Headphones"}, "mn", "ja"),
        ("/en", {"n": 1, "a": [{"b": (Declared(url=JAPANESE),)}]}, "ja", "ja"),
        ("/en", {"text": JAPANESE}, "mn", "ja"),
        ("/en", {"text": CHINESE, JAPANESE: 1}, "ja", "und"),
        ("/en", {"author": "すずきたろう", "text": ENGLISH}, "ja", "und"),
    ],
)
@ensureDeferred
async def test_running_text_comes_first_and_then_the_page(shop, path, item, languages, expected):
    spider = spider_of(lambda url: dict(item))
    [tagged] = (await run(spider, shop.url + path, LANGFILTER_LANGUAGES=languages)).items
    assert tagged["lang"] == expected


@ensureDeferred
async def test_an_item_with_no_response_is_judged_by_its_strings():
    class Starting(scrapy.Spider):
        name = "starting"

        async def start(self):
            yield {"text": JAPANESE}
            yield {"text": ENGLISH}
            yield {"name": "Wireless Headphones"}

    outcome = await run(Starting, LANGFILTER_ACTION="drop", LANGFILTER_KEEP_UNKNOWN=False)
    assert [item["lang"] for item in outcome.items] == ["ja"]
    assert outcome.stats["langfilter/items/dropped/no_response"] == 1
    assert outcome.stats["langfilter/items/dropped/another_language"] == 1


@ensureDeferred
async def test_one_setting_judges_only_the_page(shop):
    urls, spider = (
        (shop.url + "/ja", shop.url + "/zh"),
        spider_of(lambda url: {"url": url, "a": MONGOLIAN}),
    )
    outcome = await run(spider, *urls, LANGFILTER_PAGE_ONLY=True)
    assert outcome.by_path() == {"/ja": "ja", "/zh": "und"}


@ensureDeferred
async def test_an_item_from_an_inline_request_is_of_that_page(shop):
    class Inline(scrapy.Spider):
        name = "inline"

        async def parse(self, response):
            engine, request = self.crawler.engine, response.follow("/en")
            if hasattr(engine, "download_async"):
                other = await engine.download_async(request)
            else:
                other = await scrapy.utils.defer.maybe_deferred_to_future(engine.download(request))
            yield {"url": other.url, "name": "Budget vote"}
            yield {"url": response.url, "see": other.url}
            yield {"body": other.css("body::text").get()}

    outcome = await run(Inline, shop.url + "/ja")
    assert [item["lang"] for item in outcome.items] == ["und", "ja", "und"]


@pytest.mark.parametrize(
    ("meta", "is_carried"),
    [
        ({"playwright_page_goto_kwargs": {"wait_until": "html"}}, False),
        ({"browser": {"wait": 2, "until": "networkidle"}}, False),
        ({"product": {"name": JAPANESE[:5]}}, True),
        ({"item": {}}, True),
        ({"row": Declared()}, True),
    ],
)
@ensureDeferred
async def test_options_in_meta_are_no_item(shop, meta, is_carried):
    class Asking(scrapy.Spider):
        name = "asking"

        def parse(self, response):
            yield response.follow("/json", self.done, meta=meta)

        def done(self, response):
            yield {"is_carried": "langfilter_source" in response.meta}

    [item] = (await run(Asking, shop.url + "/ja")).items
    assert item["is_carried"] == is_carried


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        *(([path], "ja") for path in DATA),
        (["/json", "/xml"], "ja"),
        (["/cyrillic", "/json"], "mn-Cyrl"),
        (["/cyrillic.txt", "/json"], "mn-Cyrl"),
        (["/en"], "und"),
        (["/en", "/json"], "und"),
    ],
)
@ensureDeferred
async def test_an_item_carried_to_data_keeps_its_pages_language(shop, queue, paths, expected):
    outcome = await run(carrying(*paths), shop.url + "/ja", **queue)
    assert [item["lang"] for item in outcome.items] == [expected]
    assert "scheduler/unserializable" not in outcome.stats


@pytest.mark.parametrize(
    ("finish", "expected"),
    [
        (lambda item: {**item, "price": 120}, "ja"),
        (lambda item: {"product": item}, "ja"),
        (lambda item: {"price": 120}, "und"),
        (lambda item: {**item, "review": MONGOLIAN}, "mn-Cyrl"),
    ],
)
@ensureDeferred
async def test_only_what_is_made_from_the_carried_item_counts_as_carried(shop, finish, expected):
    [item] = (await run(carrying("/json", finish=finish), shop.url + "/ja")).items
    assert item["lang"] == expected


@ensureDeferred
async def test_items_and_loaders_in_meta_survive_both_ways_of_dropping(shop):
    class Asking(scrapy.Spider):
        name = "asking"

        def parse(self, response):
            ask = {"callback": self.priced, "errback": self.failed, "dont_filter": True}
            yield response.follow("/json", meta={"loader": ItemLoader({"n": "loader"})}, **ask)
            yield response.follow("/json", meta={"item": {"n": "item"}}, **ask)
            yield response.follow("/missing", meta={"item": {"n": "error"}}, **ask)
            yield response.follow("/json", meta=response.meta, **ask)

        def priced(self, response):
            if "item" in response.meta:  # The item stays behind, and the rest of meta goes on.
                rest = {key: value for key, value in response.meta.items() if key != "item"}
                yield response.follow("/xml", self.priced, meta=rest)
            loader = response.meta.get("loader")
            yield loader.load_item() if loader else response.meta["item"]

        def failed(self, failure):
            yield failure.request.meta.get("item")

    shop.pages["/missing"] = Reply(page(ENGLISH), 404)
    settings = {"LANGFILTER_ACTION": "drop", "LANGFILTER_DROP_RESPONSES": True}
    outcome = await run(Asking, shop.url + "/ja", LANGFILTER_STEER=True, **settings)
    assert [item["lang"] for item in outcome.items] == ["ja"] * 3
    assert outcome.stats["langfilter/responses/dropped/another_language"] == 2


@pytest.mark.parametrize("prepare", [lambda item: item, copy.deepcopy])
@ensureDeferred
async def test_an_item_that_is_yielded_again_gets_the_new_fields(shop, queue, tmp_path, prepare):
    feed = tmp_path / "items.jsonl"
    await run(
        carrying("/cyrillic", "/en", eager=True, prepare=prepare),
        shop.url + "/ja",
        FEEDS={feed: {"format": "jsonlines"}},
        LANGFILTER_TEXT_FIELD="text",
        **queue,
    )
    items = map(json.loads, feed.read_text().splitlines())
    assert [(item["lang"], item["lang_confidence"] > 0, item["text"]) for item in items] == [
        ("ja", True, JAPANESE),
        ("mn-Cyrl", True, MONGOLIAN.strip()),
        ("und", False, ENGLISH.strip()),
    ]


@ensureDeferred
async def test_an_item_that_the_spider_holds_gets_the_new_tag(shop):
    held = {}
    spider = spider_of(lambda url: held)
    seen = await run(spider, shop.url + "/ja", shop.url + "/cyrillic", CONCURRENT_REQUESTS=1)
    assert len(seen.items) == 2
    assert held["lang"] == "mn-Cyrl"


@ensureDeferred
async def test_the_spiders_tag_stays_on_an_item_that_is_yielded_again(shop):
    spider = carrying("/en", eager=True, prepare=lambda item: item | {"lang": "ja"})
    assert (await run(spider, shop.url + "/ja")).items[1] == {"sku": "A-17", "lang": "ja"}


@ensureDeferred
async def test_our_old_confidence_goes_when_the_spider_changes_the_tag(shop):
    spider = carrying("/en", eager=True, finish=lambda item: {**item, "lang": "en"})
    assert (await run(spider, shop.url + "/ja")).items[1] == {"sku": "A-17", "lang": "en"}


@pytest.mark.parametrize(
    ("given", "language", "has_confidence"),
    [(None, "ja", True), ("", "ja", True), ("ja", "ja", True), ("mn-Cyrl", "mn-Cyrl", False)],
)
@ensureDeferred
async def test_what_the_spider_put_in_lang(site, given, language, has_confidence):
    makers = [lambda url, kind=kind: kind(url=url, lang=given) for kind in TAGGABLE]
    outcome = await run(spider_of(*makers), site.url + "/ja")
    tags = [(item["lang"], bool(item.get("lang_confidence"))) for item in outcome.adapters]
    assert tags == [(language, has_confidence)] * len(TAGGABLE)


@ensureDeferred
async def test_the_spiders_own_tags_stay_when_they_look_like_ours(shop):
    def maker(url):
        return {"lang": "ja", "lang_confidence": 1.0} if url.endswith("/en") else {}

    outcome = await run(spider_of(maker), shop.url + "/ja", shop.url + "/en", CONCURRENT_REQUESTS=1)
    assert outcome.items == [{"lang": "ja", "lang_confidence": 1.0}] * 2


@ensureDeferred
async def test_with_tags_off_items_are_only_filtered(site, caplog):
    urls = site.url + "/ja", site.url + "/zh"
    spider = spider_of(dict, Declared)
    outcome = await run(spider, *urls, LANGFILTER_TAG=False, LANGFILTER_ACTION="drop")
    assert [dict(item) for item in outcome.items] == [{"url": urls[0]}] * 2
    assert warnings_in(caplog) == []


@pytest.mark.parametrize(("fields", "is_warned"), [("titel,bodi", True), ("title,body", False)])
@ensureDeferred
async def test_it_warns_when_no_item_has_the_item_fields(site, caplog, fields, is_warned):
    spider = spider_of(dict, lambda url: {"body": JAPANESE})
    outcome = await run(spider, site.url + "/ja", LANGFILTER_ITEM_FIELDS=fields)
    assert [item["lang"] for item in outcome.items] == ["und", "und" if is_warned else "ja"]
    assert ["titel, bodi" in warning for warning in warnings_in(caplog)] == [True] * is_warned


@ensureDeferred
async def test_the_text_field_has_the_main_text_of_the_items_page(shop):
    shop.pages["/ja"] = page(f"<nav><a href='/'>ホーム</a></nav><main><p>{JAPANESE}</p></main>")
    url, settings = shop.url + "/ja", {"LANGFILTER_TEXT_FIELD": "text"}
    outcome = await run(spider_of(dict, lambda url: {"text": "mine"}), url, **settings)
    assert [item["text"] for item in outcome.items] == [JAPANESE, "mine"]
    [carried] = (await run(carrying("/json", "/xml"), url, **settings)).items
    assert carried["text"] == JAPANESE
