import copy
import dataclasses
import gc
import random

import attrs
import pydantic
import pytest
import scrapy
from itemadapter import ItemAdapter
from pytest_twisted import ensureDeferred

from tests.addon.crawling import FollowingSpider, run, spider_of, warnings_in
from tests.texts import ENGLISH, JAPANESE, MONGOLIAN, page
from tests.web import Reply


class Declared(scrapy.Item):
    url = scrapy.Field()
    lang = scrapy.Field()
    lang_confidence = scrapy.Field()


def declaring(name, *bases):
    types = {"url": str, "lang": str | None, "lang_confidence": float | None}
    body = {"__annotations__": types, "__module__": __name__}
    return type(name, bases, body | {"lang": None, "lang_confidence": None})


class FrozenModel(pydantic.BaseModel, frozen=True):
    pass


TAGGABLE = [
    dict,
    Declared,
    dataclasses.dataclass(declaring("Data")),
    dataclasses.dataclass(declaring("FrozenData"), frozen=True, slots=True),
    attrs.define(declaring("Attrs")),
    attrs.frozen(declaring("FrozenAttrs")),
    declaring("Model", pydantic.BaseModel),
    declaring("Frozen", FrozenModel),
]


class BareItem(scrapy.Item):
    url = scrapy.Field()


@dataclasses.dataclass(frozen=True, slots=True)
class BareData:
    url: str


class BareModel(pydantic.BaseModel):
    url: str


class CopyingPipeline:
    def process_item(self, item, spider=None):
        gc.collect(0)
        return copy.copy(item)


@ensureDeferred
async def test_one_setting_tags_every_item(site):
    outcome = await run(FollowingSpider, site.url + "/")
    assert outcome.by_path() == {
        "/": "und",
        "/ja": "ja",
        "/cyrillic": "mn-Cyrl",
        "/traditional": "mn-Mong",
        "/zh": "und",
        "/empty": "und",
        "/image": "und",
    }
    confidences = outcome.by_path("lang_confidence")
    assert confidences["/ja"] > 0.9
    assert confidences["/zh"] == 0.0
    assert outcome.stats["langfilter/responses/language/und"] == 4
    assert outcome.stats["langfilter/responses/reason/not_text"] == 1


@pytest.mark.parametrize(
    ("settings", "kept"),
    [
        ({}, {"/ja", "/cyrillic", "/traditional", "/empty", "/image"}),
        ({"LANGFILTER_LANGUAGES": "MN"}, {"/cyrillic", "/traditional", "/empty", "/image"}),
        ({"LANGFILTER_LANGUAGES": ["ja"], "LANGFILTER_KEEP_UNKNOWN": "0"}, {"/ja"}),
    ],
)
@ensureDeferred
async def test_drop_mode(site, caplog, settings, kept):
    outcome = await run(FollowingSpider, site.url + "/", LANGFILTER_ACTION="drop", **settings)
    assert set(outcome.by_path()) == kept
    counts = [n for key, n in outcome.stats.items() if key.startswith("langfilter/items/dropped/")]
    assert sum(counts) == 7 - len(kept)
    assert warnings_in(caplog) == []


@ensureDeferred
async def test_every_kind_of_item_gets_its_own_verdict_under_concurrency(serve):
    texts, waits = {"ja": JAPANESE, "mn-Cyrl": MONGOLIAN, "und": ENGLISH}, random.Random(0)
    site = serve(
        {
            f"/{number}/{language}": Reply(page(text), wait=waits.random() / 20)
            for number in range(20)
            for language, text in texts.items()
        }
    )
    urls = [site.url + path for path in site.pages]
    outcome = await run(spider_of(*TAGGABLE), *urls, ITEM_PIPELINES={CopyingPipeline: 0})
    assert len(outcome.items) == 60 * len(TAGGABLE)
    assert {type(item) for item in outcome.items} == set(TAGGABLE)
    for item in map(ItemAdapter, outcome.items):
        assert item["lang"] == item["url"].rpartition("/")[2]


@ensureDeferred
async def test_items_without_the_fields_are_filtered_with_one_warning_a_class(site, caplog):
    urls = [site.url + path for path in ("/ja", "/cyrillic", "/zh")]
    outcome = await run(spider_of(BareItem, BareData, BareModel), *urls, LANGFILTER_ACTION="drop")
    assert sorted(ItemAdapter(item)["url"] for item in outcome.items) == sorted(urls[:2] * 3)
    warnings = warnings_in(caplog)
    assert len(warnings) == 2
    assert all("lang (str), lang_confidence (float)" in warning for warning in warnings)


@pytest.mark.parametrize("keep_unknown", [True, False])
@ensureDeferred
async def test_items_with_no_response(keep_unknown):
    class Starting(scrapy.Spider):
        name = "starting"

        async def start(self):
            yield {"n": 1}

    outcome = await run(Starting, LANGFILTER_ACTION="drop", LANGFILTER_KEEP_UNKNOWN=keep_unknown)
    assert outcome.items == [{"n": 1, "lang": "und", "lang_confidence": 0.0}] * keep_unknown


@ensureDeferred
async def test_item_fields_are_judged_in_place_of_the_page(site):
    spider = spider_of(lambda url: {"body": [MONGOLIAN], "n": 1}, lambda url: {"body": ENGLISH})
    outcome = await run(
        spider,
        site.url + "/ja",
        LANGFILTER_ITEM_FIELDS="title,body",
        LANGFILTER_LANG_FIELD="language",
        LANGFILTER_CONFIDENCE_FIELD="score",
    )
    assert [(item["language"], item["score"] > 0.9) for item in outcome.items] == [
        ("mn-Cyrl", True),
        ("und", False),
    ]
