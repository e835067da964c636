import pytest
import scrapy
from pytest_twisted import ensureDeferred
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule

from langfilter import Addon
from tests.addon.crawling import FollowingSpider, run
from tests.texts import ENGLISH, japanese, page
from tests.web import Reply, linking, tree

STEERED = {"LANGFILTER_STEER": True, "LANGFILTER_LANGUAGES": "ja", "CONCURRENT_REQUESTS": 1}


class Noting(FollowingSpider):
    def parse(self, response):
        yield {"url": response.url, "priority": response.request.priority}
        yield from self.requests(response)

    def requests(self, response):
        return [response.follow(href) for href in response.css("::attr(href)").getall()]


def home(*links):
    return page(f"<p>{ENGLISH}</p>" + "".join(links))


@ensureDeferred
async def test_a_links_text_hreflang_and_url_all_count(serve):
    links = [
        '<a href="/a 1"><img src="flag.png"></a><a href="/a 1#top">日本語</a><a href="/a 1"></a>',
        '<link rel="alternate" hreflang="ja" href="/b">',
        '<a href="/ja/">more</a>',
        '<a href="/c">more</a>',
        '<a href="/d">Deutsch</a>',
    ]
    site = serve({"/": home(*links)}, fallback=page(ENGLISH))
    priority = (await run(Noting, site.url + "/", **STEERED)).by_path("priority")
    strong = [priority[path] for path in ("/a%201", "/b", "/ja/")]
    assert priority["/"] == 0 > min(strong) > priority["/c"] > priority["/d"] >= -100


@ensureDeferred
async def test_a_known_page_with_a_new_tracking_parameter_goes_last(serve):
    hrefs = "/a", "/a?utm_source=x", "/b?utm_source=x", "/b?utm_source=y", "/b"
    site = serve({"/": linking(japanese(0), *hrefs)}, fallback=page(ENGLISH))
    priority = (await run(Noting, site.url + "/", **STEERED)).by_path("priority")
    assert [priority[href] == -100 for href in hrefs] == [False, True, False, True, False]


@pytest.mark.parametrize("drop", [False, True])
@ensureDeferred
async def test_it_learns_which_sections_give_wanted_text(serve, tmp_path, drop):
    def answer(hit):
        _, section, number = hit.path.split("/")
        if section == "shop":
            return page(ENGLISH)
        n = int(number)
        return linking(japanese(n), *[f"/news/{n + 1}", f"/shop/{n}"] * (n < 20))

    site = serve(fallback=answer)
    scheduled = {}

    class Watching(Noting):
        def requests(self, response):
            for request in super().requests(response):
                scheduled[request.url.removeprefix(site.url)] = request
                yield request
                # The spider's own priority has a part of the shop fetched at once.
                if "/shop/" in request.url:
                    yield request.replace(url=request.url + "0", priority=5, meta={})

    settings = {"LANGFILTER_DROP_RESPONSES": drop, "JOBDIR": str(tmp_path)}
    outcome = await run(Watching, site.url + "/news/0", **STEERED, **settings)
    assert scheduled["/shop/19"].priority < scheduled["/shop/0"].priority - 30
    assert scheduled["/shop/19"].priority < scheduled["/news/20"].priority
    assert set(site.paths) >= set(scheduled)
    assert "scheduler/unserializable" not in outcome.stats


@ensureDeferred
async def test_a_priority_that_the_spider_set_stays(serve):
    class Choosing(Noting):
        def requests(self, response):
            if response.url.endswith("/"):
                yield response.follow("/first", priority=7)
                yield response.follow("/last", priority=-7)
                yield response.follow("/en/")
            if response.url.endswith("/en/"):
                yield response.request.replace(url=response.urljoin("/ja/x"))
            if response.url.endswith("/first"):
                yield response.request.replace(url=response.urljoin("/second"))

    site = serve(fallback=page(ENGLISH))
    priority = (await run(Choosing, site.url + "/", **STEERED)).by_path("priority")
    assert [priority[path] for path in ("/first", "/second", "/last")] == [7, 7, -7]
    assert priority["/ja/x"] > priority["/en/"]


@ensureDeferred
async def test_the_links_of_an_error_page_do_not_jump_the_queue(serve):
    error = Reply(linking(ENGLISH, "/help"), 404)
    site = serve({"/": linking(ENGLISH, "/de/")}, fallback=error)
    outcome = await run(Noting, site.url + "/", HTTPERROR_ALLOW_ALL=True, **STEERED)
    priority = outcome.by_path("priority")
    assert priority["/help"] == priority["/de/"] < 0


@ensureDeferred
async def test_a_crawl_spiders_link_text_counts_when_it_has_changed_the_url(serve):
    class Canonical(CrawlSpider):
        name = "canonical"
        rules = (Rule(LinkExtractor(canonicalize=True), callback="note"),)

        def note(self, response):
            yield {"url": response.url, "priority": response.request.priority}

    links = '<a href="/x?b=1&a=1">日本語</a><a href="/y?b=1&a=1">more</a>'
    site = serve({"/": home(links)}, fallback=page(ENGLISH))
    priority = (await run(Canonical, site.url + "/", **STEERED)).by_path("priority")
    assert priority["/x?a=1&b=1"] > priority["/y?a=1&b=1"]


@ensureDeferred
async def test_depth_priority_is_not_taken_for_the_spiders_choice(serve):
    site = serve({"/": linking(ENGLISH, "/ja/", "/de/")}, fallback=page(ENGLISH))
    priority = (await run(Noting, site.url + "/", DEPTH_PRIORITY=1, **STEERED)).by_path("priority")
    assert priority["/ja/"] > priority["/de/"]


@pytest.mark.parametrize(
    "reply", [Reply(page(ENGLISH), 404), Reply('{"stock": "none at present"}')], ids=["404", "data"]
)
@ensureDeferred
async def test_errors_and_data_for_a_wanted_item_do_not_count_against_a_section(serve, reply):
    site = serve({"/": page(japanese(0)), "/last": page(japanese(1))}, fallback=reply)
    requests = []

    class Asking(scrapy.Spider):
        name = "asking"

        def parse(self, response):
            for n in range(5):
                meta = {"item": {"n": n}} if reply.status == 200 else {}
                yield response.follow(f"/asked/{n}", self.ignore, meta=meta, priority=2)
            yield response.follow("/last", self.compare, priority=1)

        def compare(self, response):
            requests.extend(response.follow_all(["/asked/more", "/fresh/more"], self.ignore))
            yield from requests

        def ignore(self, response):
            pass

    await run(Asking, site.url + "/", **STEERED)
    asked, fresh = requests
    assert asked.priority == fresh.priority < 0


@pytest.mark.parametrize(
    ("settings", "queue"),
    [
        ({}, scrapy.settings.default_settings.SCHEDULER_PRIORITY_QUEUE),
        (STEERED, "scrapy.pqueues.ScrapyPriorityQueue"),
        (STEERED | {"SCHEDULER_PRIORITY_QUEUE": "project.Queue"}, "project.Queue"),
    ],
)
def test_the_queue_orders_across_hosts_unless_the_project_chose_one(settings, queue):
    settings = scrapy.settings.Settings(settings)
    Addon().update_settings(settings)
    assert settings["SCHEDULER_PRIORITY_QUEUE"] == queue


@pytest.mark.parametrize("began_steered", [False, True])
@ensureDeferred
async def test_a_paused_job_resumes_with_every_request(serve, tmp_path, began_steered):
    site = serve(tree(30, wait=0))
    settings = STEERED | {"JOBDIR": str(tmp_path)}
    first = settings | {"LANGFILTER_STEER": began_steered, "CLOSESPIDER_PAGECOUNT": 5}
    await run(Noting, site.url + "/0", **first)
    assert len(site.paths) < 30
    await run(Noting, **settings)
    assert sorted(site.paths) == sorted(site.pages)
