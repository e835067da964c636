"""The plain Scrapy spiders that benchmarks.crawl runs: ``NAME URL FEED [addon|py3langid]``."""

import sys
from collections.abc import Iterator
from typing import Any

from scrapy import Spider
from scrapy.crawler import CrawlerProcess
from scrapy.http import TextResponse
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule


class Following(Spider):
    name = "following"

    def parse(self, response: TextResponse) -> Iterator[Any]:
        yield {"url": response.url, "title": response.css("title::text").get()}
        yield from response.follow_all(css="a")


class WithCld2(CrawlSpider):
    name = "cld2"
    rules = (Rule(LinkExtractor(), callback="parse_page", follow=True),)

    def parse_page(self, response: TextResponse) -> Iterator[Any]:
        import pycld2

        if pycld2.detect(response.text, isPlainText=False)[2][0][1] == "ja":
            yield {"url": response.url, "text": " ".join(response.css("main ::text").getall())}


class Selecting(Spider):
    """Takes an item from each page that its first page lists. It follows no other link."""

    name = "selecting"
    allowed_domains = ("127.0.0.1",)  # Some real pages forward to their own sites.

    def parse(self, response: TextResponse) -> Iterator[Any]:
        yield from response.follow_all(response.text.split(), self.parse_page)

    def parse_page(self, response: TextResponse) -> Iterator[Any]:
        if response.url.endswith(".json"):
            yield from response.json()
        else:
            title, body = response.css("title::text").get(), response.css("p ::text").getall()
            yield {"url": response.url, "title": title, "text": " ".join(body)}


class LangidPipeline:
    def process_item(self, item: dict[str, Any], spider: Spider | None = None) -> Any:
        import py3langid

        item["lang"] = py3langid.classify(item["text"])[0]
        return item


if __name__ == "__main__":
    name, url, feed, *extra = sys.argv[1:]
    settings = {
        "ADDONS": {"langfilter.Addon": 500} if "addon" in extra else {},
        "ITEM_PIPELINES": {LangidPipeline: 1} if "py3langid" in extra else {},
        "FEEDS": {feed: {"format": "jsonlines", "encoding": "utf-8"}},
        "LOG_LEVEL": "ERROR",
        "CLOSESPIDER_TIMEOUT": 300,
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
    }
    process = CrawlerProcess(settings)
    [spider] = [each for each in (Following, WithCld2, Selecting) if each.name == name]
    process.crawl(spider, start_urls=[url])
    process.start()
