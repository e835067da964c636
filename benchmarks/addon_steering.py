"""The share of wanted pages that a plain CrawlSpider fetches, with LANGFILTER_STEER and without."""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from scrapy.http import Response
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule

from benchmarks.data import print_table
from benchmarks.web import Web
from langfilter.urls import host_of, without_noise
from tests.commands import MOCK_RESOLVER, environment
from tests.web import Site

BUDGET = 2000
WEBS = 3


class Plain(CrawlSpider):
    name = "plain"
    rules = (Rule(LinkExtractor(), callback="parse_page", follow=True),)

    def __init__(self, url: str) -> None:
        super().__init__(start_urls=[url])

    def parse_page(self, response: Response) -> Iterator[dict[str, str]]:
        yield {"url": response.url}


def measure(seed: int, *, steer: bool) -> tuple[float, str]:
    web = Web(seed)
    settings = {
        "ADDONS": json.dumps({"langfilter.Addon": 500}),
        "LANGFILTER_LANGUAGES": "mn",
        "LANGFILTER_STEER": steer,
        "CLOSESPIDER_PAGECOUNT": BUDGET,
        "CLOSESPIDER_TIMEOUT": 600,
        "DOWNLOAD_TIMEOUT": 1,
        "RETRY_ENABLED": False,
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
        "LOG_LEVEL": "CRITICAL",
    }
    with closing(Site(fallback=web.answer)) as site, TemporaryDirectory() as folder:
        feed = Path(folder, "items.jsonl")
        command = [sys.executable, "-m", "scrapy", "runspider", __file__, "-o", str(feed)]
        command += ["-a", f"url={site.named('h0.test')}/", *MOCK_RESOLVER]
        command += [f"--set={name}={value}" for name, value in settings.items()]
        subprocess.run(command, cwd=folder, env=environment(), check=True)
        items = [json.loads(line) for line in feed.read_bytes().splitlines()]
    wanted = [item["url"] for item in items if item["lang"] != "und"]
    # A page counts once, under however many session ids and tracking parameters it was fetched.
    articles = {without_noise(url) for url in wanted if web.is_article(url)}
    found = f"{len(set(map(host_of, articles)))} of {len(web.wanted)}"
    return len(articles) / len(site.hits), found


def row(seed: int) -> list[object]:
    (steered, found), (plain, found_plain) = measure(seed, steer=True), measure(seed, steer=False)
    return [seed, f"{steered:.0%}", found, f"{plain:.0%}", found_plain]


if __name__ == "__main__":
    print_table(
        ["Web", "Wanted, steered", "Sites found", "Wanted, not steered", "Sites found"],
        map(row, range(1, WEBS + 1)),
    )
