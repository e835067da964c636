import dataclasses
from typing import NamedTuple

import scrapy
from pytest_twisted import ensureDeferred

from langfilter.addon.fields import Traces, nested, widened, with_strings
from tests.addon.crawling import run, spider_of
from tests.texts import JAPANESE, page

MENKSOFT, STANDARD = "\ue2b1\ue289\ue2f3", "ᠨᠣᠮ"


class Pair(NamedTuple):
    name: str
    number: int


@dataclasses.dataclass(frozen=True)
class Frozen:
    name: str


def test_every_string_changes_but_for_keys_and_urls():
    item = {"a": ["x", ("y", 1)], "b": Pair("z", 2), "c": Frozen("w"), "url": "http://a.mn/x"}
    assert with_strings(item, str.upper) is item
    assert item == {"a": ["X", ("Y", 1)], "b": ("Z", 2), "c": Frozen("W"), "url": "http://a.mn/x"}
    assert item["b"].name == "Z"


def test_an_item_that_holds_itself():
    item = {"name": "a", "children": []}
    item["children"].append({"parent": item, "name": "b"})
    with_strings(item, str.upper)
    assert [value for value in nested([item]) if isinstance(value, str)] == ["A", "B"]


def test_values_that_every_item_has_do_not_make_one_a_copy():
    original = {"sold": True, "count": 0, "note": "", "name": "tea"}
    assert Traces([original]).are_in({"title": original["name"]})
    assert not Traces([original]).are_in(original | {"name": "coffee"})


def test_a_widened_item_has_the_fields_that_its_class_gains_later():
    class Growing(scrapy.Item):
        pass

    widened(Growing(), ["lang"])
    Growing.fields["late"] = scrapy.Field()
    assert list(widened(Growing(late=1), ["lang"]).fields) == ["late", "lang"]


@ensureDeferred
async def test_convert_gives_standard_unicode(serve):
    site = serve({"/": page(f"{JAPANESE} {MENKSOFT}")})
    spider = spider_of(lambda url: {"title": MENKSOFT, "tags": [{"name": MENKSOFT}, "café", 7]})
    [plain] = (await run(spider, site.url + "/")).items
    assert plain["title"] == MENKSOFT
    settings = {"LANGFILTER_CONVERT": True, "LANGFILTER_TEXT_FIELD": "text"}
    [item] = (await run(spider, site.url + "/", **settings)).items
    assert (item["title"], item["tags"]) == (STANDARD, [{"name": STANDARD}, "café", 7])
    assert item["text"] == f"{JAPANESE} {STANDARD}"
