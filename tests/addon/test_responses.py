import gzip

import scrapy
from pytest_twisted import ensureDeferred
from scrapy.spiders import SitemapSpider

from tests.addon.crawling import FollowingSpider, run
from tests.texts import CHINESE, ENGLISH, JAPANESE, page
from tests.web import Reply, linking, redirect


@ensureDeferred
async def test_only_the_final_response_is_judged(serve):
    replies = [Reply(ENGLISH, 503), redirect("/packed")]
    packed = Reply(gzip.compress(page(JAPANESE).encode()), headers={"Content-Encoding": "gzip"})
    site = serve({"/": lambda hit: replies.pop(0), "/packed": packed})
    outcome = await run(FollowingSpider, site.url)
    assert outcome.by_path() == {"/packed": "ja"}
    assert [key for key in outcome.stats if "langfilter/responses/language" in key] == [
        "langfilter/responses/language/ja"
    ]


@ensureDeferred
async def test_a_verdict_passed_on_in_meta_is_replaced(site):
    class Passing(scrapy.Spider):
        name = "passing"

        def parse(self, response):
            yield {"url": response.url}
            if response.url.endswith("/ja"):
                yield response.follow("/zh", meta=response.meta)

    assert (await run(Passing, site.url + "/ja")).by_path() == {"/ja": "ja", "/zh": "und"}


@ensureDeferred
async def test_dropped_responses_reach_errbacks_with_their_verdict(serve):
    site = serve(
        {"/": page(ENGLISH), "/ja": page(JAPANESE), "/gone": Reply(page(ENGLISH), 404)},
        fallback=page(CHINESE),
    )

    dropped = {}

    class Asking(scrapy.Spider):
        name = "asking"
        handle_httpstatus_list = (404,)

        def parse(self, response):
            for path in ("/ja", "/zh", "/gone", "/opted-out"):
                meta = {"langfilter_dont_drop": path == "/opted-out"}
                yield response.follow(path, self.parse_page, errback=self.failed, meta=meta)

        def parse_page(self, response):
            yield {"url": response.url}

        def failed(self, failure):
            dropped[failure.request.url] = failure.value.verdict.reason

    outcome = await run(Asking, site.url, LANGFILTER_DROP_RESPONSES=True)
    assert set(outcome.by_path()) == {"/ja", "/gone", "/opted-out"}
    assert dropped == {site.url + "/zh": "another language"}


@ensureDeferred
async def test_dropping_spares_robots_txt_sitemaps_and_media(serve, tmp_path):
    site = serve({"/ja": page(JAPANESE), "/private": page(JAPANESE), "/en": page(ENGLISH)})
    locations = "".join(f"<url><loc>{site.url}{path}</loc></url>" for path in site.pages)
    rules = f"# {ENGLISH}\nUser-agent: *\nDisallow: /private\nSitemap: {site.url}/list"
    site.pages["/robots.txt"] = Reply(rules, content_type="text/plain")
    site.pages["/list"] = Reply(f"<urlset>{locations}</urlset>", content_type="text/xml")
    site.pages["/notes.txt"] = Reply(ENGLISH, content_type="text/plain")

    class Mapped(SitemapSpider):
        name = "mapped"
        sitemap_urls = (site.url + "/robots.txt",)

        def parse(self, response):
            yield {"url": response.url, "file_urls": [site.url + "/notes.txt"]}

    outcome = await run(
        Mapped,
        LANGFILTER_DROP_RESPONSES=True,
        LANGFILTER_KEEP_UNKNOWN=False,
        ROBOTSTXT_OBEY=True,
        ITEM_PIPELINES={"scrapy.pipelines.files.FilesPipeline": 1},
        FILES_STORE=str(tmp_path),
    )
    assert {path: len(files) for path, files in outcome.by_path("files").items()} == {"/ja": 1}
    assert "/private" not in site.paths


@ensureDeferred
async def test_a_redirected_start_request_is_not_dropped(serve):
    site = serve({"/": redirect("/en"), "/en": linking(ENGLISH, "/ja"), "/ja": page(JAPANESE)})
    outcome = await run(FollowingSpider, site.url, LANGFILTER_DROP_RESPONSES=True)
    assert outcome.by_path() == {"/en": "und", "/ja": "ja"}
