import gc
import weakref

import pytest
import scrapy
from pytest_twisted import ensureDeferred
from scrapy.crawler import CrawlerRunner
from scrapy.exceptions import DropItem
from scrapy.http import HtmlResponse
from scrapy.logformatter import LogFormatter
from scrapy.settings import Settings

from langfilter.addon import page_of, verdict_of
from langfilter.addon.responses import judge
from langfilter.addon.settings import Config
from tests.addon.crawling import BASE_SETTINGS, run, spider_of
from tests.texts import JAPANESE, page


@pytest.mark.parametrize("field", [None, "text"])
def test_a_response_keeps_its_parse_only_if_a_setting_needs_it(field):
    response = HtmlResponse("http://a.test/", body=page(f"<p>{JAPANESE}").encode())
    parsed = page_of(response).document
    judge(response, Config.from_settings(Settings({"LANGFILTER_TEXT_FIELD": field})))
    assert (page_of(response).document is parsed) == bool(field)
    assert page_of(response).text == JAPANESE


class Dropping:
    def process_item(self, item, spider=None):
        raise DropItem("unwanted")


class Copying:
    def process_item(self, item, spider=None):
        return dict(item)


@pytest.mark.parametrize("pipelines", [{}, {Dropping: 1}, {Dropping: -5}, {Copying: 1}])
@ensureDeferred
async def test_items_in_a_cycle_are_freed(serve, pipelines):
    site, responses = serve(fallback=page(JAPANESE)), []

    class Cyclic(scrapy.Spider):
        name = "cyclic"

        async def start(self):
            for n in range(60):
                yield scrapy.Request(f"{site.url}/{n}", cb_kwargs={"item": {"n": n}})

        def parse(self, response, item):
            responses.append(weakref.ref(response))
            item["response"] = response
            yield item

    await CrawlerRunner(
        BASE_SETTINGS | {"ITEM_PIPELINES": pipelines, "LOG_ENABLED": False, "LOG_FORMATTER": Quiet}
    ).crawl(Cyclic)
    gc.collect()
    assert len(responses) == 60
    assert sum(response() is not None for response in responses) < 10


class Quiet(LogFormatter):
    """pytest keeps each log record, and so its item."""

    scraped = dropped = lambda *arguments: None


@ensureDeferred
async def test_a_pipeline_may_ask_about_an_item_that_it_has_kept(site):
    outcome = await run(spider_of(dict), site.url + "/ja", LANGFILTER_TAG=False)
    assert verdict_of(outcome.items[0]).language == "ja"
    assert verdict_of(dict(outcome.items[0])).language is None
