"""The add-on under Scrapy's own commands."""

import ast
import json
import threading
from contextlib import closing

import pytest
import scrapy

from langfilter.corpus.folder import OutputFolder
from tests.addon.project import Project, output_of
from tests.commands import kept_paths, wait_until
from tests.texts import ENGLISH, JAPANESE, MONGOLIAN, japanese, page
from tests.web import Reply, linking

LINKS = """
    import scrapy

    class Links(scrapy.Spider):
        name = "links"

        def parse(self, response):
            yield {"path": response.url.rpartition("/")[2]}
            for href in response.css("a::attr(href)").getall():
                yield response.follow(href)
"""


def test_scrapy_parse_gives_each_item_its_pages_tag(serve, tmp_path):
    site = serve(
        {"/ja": linking(JAPANESE, "mn", "en"), "/mn": page(MONGOLIAN), "/en": page(ENGLISH)}
    )
    options = "--spider links --pipelines --depth 2 --verbose --nolinks --nocolour".split()
    output = output_of(Project(tmp_path, LINKS).start("parse", *options, site.url + "/ja"))
    levels = [part.partition("\n")[2].partition(">>>")[0] for part in output.split("# Scraped")[1:]]
    tags = {item["path"]: item["lang"] for level in levels for item in ast.literal_eval(level)}
    assert tags == {"ja": "ja", "mn": "mn-Cyrl", "en": "und"}


OLD_SPIDER = """
    import scrapy

    class Old(scrapy.Spider):
        name = "old"

        def start_requests(self):
            yield scrapy.Request(self.url)

        def parse(self, response):
            pass
"""


def test_a_spider_with_only_start_requests_makes_them_or_fails(serve, tmp_path):
    site = serve({"/": page(JAPANESE)})
    process = Project(tmp_path, OLD_SPIDER).start("crawl", "old", "-a", f"url={site.url}")
    _, errors = process.communicate(timeout=90)
    if hasattr(scrapy.Spider, "start_requests"):
        assert (process.returncode, site.paths) == (0, ["/"])
    else:
        assert (process.returncode, site.paths) == (1, [])
        assert "async def start(self)" in errors


def test_each_job_gets_its_own_folder(serve, tmp_path):
    site = serve({"/": page(JAPANESE)})
    spider = f"{LINKS}\n        start_urls = ['{site.url}/']"
    project = Project(tmp_path, spider, LANGFILTER_CORPUS="100%/%(name)s-%(job)s/%(time)s")
    output_of(project.start("crawl", "links", "-a", "job=7"))
    [folder] = (tmp_path / "100%" / "links-7").iterdir()
    assert (folder.name[:2], kept_paths(folder)) == ("20", ["/"])


@pytest.mark.parametrize("command", [("crawl", "links"), ("runspider", "spiders.py")])
def test_a_job_that_cannot_get_its_folder_fails(tmp_path, out, command):
    with closing(OutputFolder(out, frozenset({"ja"}))):
        project = Project(tmp_path, LINKS, LANGFILTER_CORPUS=str(out), LANGFILTER_LANGUAGES="ja")
        process = project.start(*command)
        _, errors = process.communicate(timeout=90)
    assert process.returncode == 1
    assert "LANGFILTER_CORPUS" in errors


def test_a_job_that_cannot_write_fails(serve, tmp_path, out):
    def block_the_shard(hit):
        (out / "corpus").rename(out / "moved")
        (out / "corpus").touch()
        return page(JAPANESE)

    site = serve({"/": block_the_shard})
    spider = f"{LINKS}\n        start_urls = ['{site.url}/']"
    process = Project(tmp_path, spider, LANGFILTER_CORPUS=str(out)).start("crawl", "links")
    process.communicate(timeout=90)
    assert process.returncode == 1


CLUSTER = """
    from scrapy.linkextractors import LinkExtractor
    from scrapy.spiders import Rule
    from scrapy_redis.spiders import RedisCrawlSpider

    class News(RedisCrawlSpider):
        name = "news"
        rules = [Rule(LinkExtractor(), callback="parse_page", follow=True)]

        def parse_page(self, response):
            item = {"url": response.url}
            if "/news/" in response.url:
                carried = {"item": item}
                yield response.follow("/likes", self.liked, cb_kwargs=carried, dont_filter=True)
            else:
                yield item

        def liked(self, response, item):
            yield item | response.json()
"""


def test_two_scrapy_redis_workers_are_a_steered_corpus_crawler(serve, redis_server, tmp_path):
    news, english = [f"/news/{n}" for n in range(30)], [f"/en/{n}" for n in range(30)]
    site = serve({path: Reply(page(japanese(n)), wait=0.05) for n, path in enumerate(news)})
    site.pages |= dict.fromkeys(english, page(ENGLISH))
    site.pages["/likes"] = Reply(
        '{"likes": "one hundred and ten"}', content_type="application/json"
    )
    project = Project(
        tmp_path,
        CLUSTER,
        SCHEDULER="scrapy_redis.scheduler.Scheduler",
        DUPEFILTER_CLASS="scrapy_redis.dupefilter.RFPDupeFilter",
        SCHEDULER_PERSIST=True,
        REDIS_URL=redis_server.url,
        ITEM_PIPELINES={"scrapy_redis.pipelines.RedisPipeline": 300},
        CONCURRENT_REQUESTS=1,
        LANGFILTER_STEER=True,
    )
    folders = [tmp_path / "out-1", tmp_path / "out-2"]
    # Each worker takes one seed and holds it until both have, so both are surely at work.
    both_started = threading.Barrier(2, timeout=60)

    def seed(hit):
        both_started.wait()
        return linking(japanese(99), *sorted(news + english, key=lambda path: path[-1]))

    site.pages |= {"/a": seed, "/b": seed}
    redis_server.client.rpush(
        "news:start_urls", *(json.dumps({"url": site.url + path}) for path in ("/a", "/b"))
    )
    options = ["-s", "CLOSESPIDER_TIMEOUT=80"]
    workers = [
        project.start("crawl", "news", *options, f"-sLANGFILTER_CORPUS={x}") for x in folders
    ]
    try:
        wait_until(lambda: redis_server.client.llen("news:items") == 60, 80)
    finally:
        for worker in workers:
            worker.terminate()
    for worker in workers:
        output_of(worker)

    fetched = [path for path in site.paths if path.startswith(("/news/", "/en/"))]
    assert sorted(fetched) == sorted(news + english)
    assert sum(path in news for path in fetched[:30]) >= 25
    items = map(json.loads, redis_server.client.lrange("news:items", 0, -1))
    tags = {item["url"].removeprefix(site.url): item["lang"] for item in items}
    assert tags == dict.fromkeys(news, "ja") | dict.fromkeys(english, "und")
    assert kept_paths(*folders) == sorted(["/a", "/b", *news])
    assert all(len(kept_paths(folder)) > 1 for folder in folders)
