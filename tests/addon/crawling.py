"""In-process crawls of a project that has the add-on."""

import logging
from dataclasses import dataclass

from itemadapter import ItemAdapter
from scrapy import Spider, signals
from scrapy.crawler import CrawlerRunner

BASE_SETTINGS = {
    "ADDONS": {"langfilter.Addon": 500},
    "DEFAULT_REQUEST_HEADERS": {"Accept-Language": "ja"},
    "CLOSESPIDER_TIMEOUT": 30,
    "HTTPPROXY_ENABLED": False,
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
}


@dataclass
class Outcome:
    items: list
    stats: dict

    @property
    def adapters(self):
        return [ItemAdapter(item) for item in self.items]

    def by_path(self, field="lang"):
        return {"/" + item["url"].split("/", 3)[3]: item[field] for item in self.items}


class FollowingSpider(Spider):
    name = "following"

    def parse(self, response):
        yield {"url": response.url}
        if response.body.startswith(b"<!DOCTYPE"):
            yield from response.follow_all(css="a")


def spider_of(*item_classes):
    class Yielding(Spider):
        name = "yielding"

        async def parse(self, response):
            for item_class in item_classes:
                yield item_class(url=response.url)

    return Yielding


def warnings_in(caplog):
    return [record.message for record in caplog.records if record.levelno >= logging.WARNING]


async def run(spider, *urls, base=BASE_SETTINGS, **settings):
    items = []

    def collect(item):
        items.append(item)

    runner = CrawlerRunner(base | settings)
    crawler = runner.create_crawler(spider)
    crawler.signals.connect(collect, signals.item_scraped)
    await runner.crawl(crawler, start_urls=list(urls))
    return Outcome(items, crawler.stats.get_stats())
