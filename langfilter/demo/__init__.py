"""A real crawl of a small bundled site."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import Any, NamedTuple

from scrapy import signals
from scrapy.http import Response

from langfilter.addon.responses import response_verdict
from langfilter.corpus.records import Record
from langfilter.crawl.options import CrawlOptions
from langfilter.crawl.process import run_spider
from langfilter.crawl.spider import CorpusSpider
from langfilter.errors import LangfilterError
from langfilter.languages import ALL
from langfilter.verdict import Verdict

SITE = Path(__file__).parent / "site"


class DemoPage(NamedTuple):
    path: str
    verdict: Verdict
    is_kept: bool


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        pass


def crawl_demo_site(out: Path) -> list[DemoPage]:
    responses: list[Response] = []
    kept: set[str] = set()

    def note_page(response: Response) -> None:
        responses.append(response)

    def note_record(item: Record) -> None:
        kept.add(item["url"])

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=SITE)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        origin = f"http://127.0.0.1:{server.server_port}"
        spider = run_spider(
            CorpusSpider,
            {"HTTPPROXY_ENABLED": False},
            {signals.response_received: note_page, signals.item_scraped: note_record},
            options=CrawlOptions(
                seeds=[f"{origin}/"], languages=ALL, out=out, delay=0, max_pages=100, max_time=60
            ),
        )
        server.shutdown()
    if spider.run.failure:
        raise LangfilterError(spider.run.failure)
    if not kept:
        raise LangfilterError(f"the demo kept nothing: {dict(spider.run.folder.run.errors)}")
    verdicts = {x.url: verdict for x in responses if (verdict := response_verdict(x))}
    return [DemoPage(url.removeprefix(origin), v, url in kept) for url, v in verdicts.items()]
