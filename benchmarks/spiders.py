"""The plain Scrapy spiders that benchmarks.crawl runs: ``NAME URL FEED [addon]``."""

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


if __name__ == "__main__":
    name, url, feed, *addon = sys.argv[1:]
    settings = {
        "ADDONS": {"langfilter.Addon": 500} if addon else {},
        "FEEDS": {feed: {"format": "jsonlines", "encoding": "utf-8"}},
        "LOG_LEVEL": "ERROR",
        "CLOSESPIDER_TIMEOUT": 300,
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
    }
    process = CrawlerProcess(settings)
    process.crawl({"following": Following, "cld2": WithCld2}[name], start_urls=[url])
    process.start()
