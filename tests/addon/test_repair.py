import importlib.util
import json

import pytest
import scrapy
from pytest_twisted import ensureDeferred
from scrapy.spiders import XMLFeedSpider

from langfilter.addon import page_of
from tests.addon.crawling import run, spider_of
from tests.texts import CHINESE, JAPANESE, MONGOLIAN, TRADITIONAL, page
from tests.web import Reply

GARBLED = [
    ("cp932", "text/html; charset=iso-8859-1"),
    ("cp932", "text/html; charset=utf-8"),
    ("cp932", "text/html"),
    ("euc_jp", "text/html"),
    ("euc_jp", "text/html; charset=Shift_JIS"),
    ("iso2022_jp", None),
    ("utf-16", None),
    ("utf-16-be", "text/html"),
    ("utf-32", "text/html"),
    ("utf-8", "text/html; charset=euc-jp"),
]


class Reading(scrapy.Spider):
    name = "reading"

    def parse(self, response):
        yield {
            "text": response.css("body").get(),
            "verdict": response.meta["langfilter"],
            "response": response,
        }


def garbled_site(serve):
    return serve(
        {
            f"/{number}": Reply(page(JAPANESE).encode(encoding), content_type=content_type)
            for number, (encoding, content_type) in enumerate(GARBLED)
        }
    )


@pytest.mark.parametrize("middlewares", [{}, {"langfilter.addon.RepairMiddleware": None}])
@ensureDeferred
async def test_the_spider_gets_a_garbled_page_rightly_decoded(serve, middlewares):
    site = garbled_site(serve)
    urls = [site.url + path for path in site.pages]
    outcome = await run(Reading, *urls, DOWNLOADER_MIDDLEWARES=middlewares)
    assert len(outcome.items) == outcome.stats["langfilter/responses/repaired"] == len(GARBLED)
    for item in outcome.items:
        assert JAPANESE in item["text"]
        assert json.loads(json.dumps(item["verdict"])) == item["verdict"]
        assert item["verdict"]["language"] == "ja"
        assert page_of(item["response"]).text == JAPANESE


@pytest.mark.skipif(not importlib.util.find_spec("scrapy_poet"), reason="needs scrapy-poet")
@ensureDeferred
async def test_page_objects_get_the_repair(serve):
    import web_poet

    site = garbled_site(serve)

    class Poet(scrapy.Spider):
        name = "poet"

        async def start(self):
            for path in site.pages:
                yield scrapy.Request(site.url + path, self.read)

        async def read(self, response, page: web_poet.WebPage, client: web_poet.HttpClient):
            again = await client.get(response.url)
            yield {"texts": [each.css("body::text").get() for each in (page, again)]}

    outcome = await run(Poet, ADDONS={"langfilter.Addon": 500, "scrapy_poet.Addon": 300})
    assert [item["texts"] for item in outcome.items] == [[JAPANESE] * 2] * len(GARBLED)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((JAPANESE, name) for name in ("euc_jp", "iso2022_jp", "utf-16", "utf-16-be", "utf-32")),
        (JAPANESE + "①", "cp932"),
        (MONGOLIAN.translate(str.maketrans("өүӨҮ", "єїЄЇ")), "cp1251"),
        (TRADITIONAL, "gb18030"),
    ],
    ids=lambda value: value if value.isascii() else "",
)
@ensureDeferred
async def test_xml_feed_spider_reads_a_repaired_feed(serve, text, encoding):
    class Feed(XMLFeedSpider):
        name = "feed"

        def parse_node(self, response, selector):
            return {"title": selector.xpath("title/text()").get()}

    feed = f'<?xml version="1.0" encoding="utf-8"?><rss><item><title>{text}</title></item></rss>'
    site = serve({"/": Reply(feed.encode(encoding), content_type="text/xml; charset=latin-1")})
    assert [item["title"] for item in (await run(Feed, site.url)).items] == [text]


@ensureDeferred
async def test_the_spider_gets_arial_mon_as_cyrillic(serve):
    garbled = MONGOLIAN.translate(str.maketrans("өүӨҮ", "єїЄЇ")).encode("cp1251").decode("latin-1")
    site = serve({"/": Reply(page(garbled), content_type="text/html; charset=utf-8")})
    [item] = (await run(Reading, site.url)).items
    assert MONGOLIAN in item["text"]


@ensureDeferred
async def test_an_encoding_that_a_middleware_got_wrong(serve):
    class Forcing:
        def process_response(self, request, response, spider=None):
            return response.replace(encoding="cp932")

    site = serve({"/": page(JAPANESE)})
    [item] = (await run(Reading, site.url, DOWNLOADER_MIDDLEWARES={Forcing: 543})).items
    assert JAPANESE in item["text"]


@ensureDeferred
async def test_a_byte_order_mark_that_lies(serve):
    site = serve({"/": Reply(b"\xef\xbb\xbf" + page(JAPANESE).encode("cp932"))})
    [item] = (await run(Reading, site.url)).items
    assert JAPANESE in item["text"]


@pytest.mark.parametrize(
    ("body", "settings"),
    [
        (page(JAPANESE).encode("euc_jp"), {"LANGFILTER_REPAIR": False}),
        (page(CHINESE).encode("gb18030"), {}),
    ],
    ids=["switched off", "not wanted"],
)
@ensureDeferred
async def test_what_is_not_repaired(serve, body, settings):
    site = serve({"/": Reply(body, content_type="text/html; charset=latin-1")})
    [item] = (await run(Reading, site.url, **settings)).items
    assert item["response"].text == body.decode("cp1252", "replace")
    assert item["response"].headers["Content-Type"] == b"text/html; charset=latin-1"


@pytest.mark.parametrize("redirects", [True, False])
@ensureDeferred
async def test_a_media_download_is_never_touched(serve, tmp_path, redirects):
    body = JAPANESE.encode("utf-32")
    site = serve({"/": page(JAPANESE), "/a.txt": Reply(body, content_type="text/plain")})
    outcome = await run(
        spider_of(lambda url: {"file_urls": [site.url + "/a.txt"]}),
        site.url + "/",
        ITEM_PIPELINES={"scrapy.pipelines.files.FilesPipeline": 1},
        FILES_STORE=str(tmp_path),
        MEDIA_ALLOW_REDIRECTS=redirects,
    )
    assert [path.read_bytes() for path in tmp_path.rglob("*.txt")] == [body]
    assert "langfilter/responses/repaired" not in outcome.stats
