"""Bad URLs, dead hosts, outages, bans and maintenance pages."""

from email.utils import formatdate
from itertools import pairwise

import pytest

from langfilter.frontier.entries import Failure, Kind
from tests.frontier.simulation import (
    DAY,
    HOME,
    MISSING,
    REFUSED,
    SILENT,
    Page,
    chain,
    left,
    other,
    star,
    wanted,
)

NOTICES = {
    "403": Page(status=403),
    "429": Page(status=429),
    "503": Page(status=503),
    "notice": Page("ただいま混み合っております。"),
    "notice in English": Page("We will be back soon."),
    "notice with the time": lambda url: Page(f"メンテナンス中です。{sum(url.encode())}"),
    "redirect": lambda url: Page("Back soon.") if "sorry" in url else Page(location="/sorry"),
}


def strike_after(world, requests, page, seconds=DAY):
    """After so many requests, answer each one with the same page for a time."""
    ends_at = []

    def override(url):
        if len(world.requests) >= requests and not ends_at:
            ends_at.append(world.now + seconds)
        return page if ends_at and world.now < ends_at[0] else None

    world.override = override


def texts(pages):
    return {url: page.text for url, page in pages.items()}


def test_a_page_gets_three_tries_in_each_of_three_runs(world):
    world.pages = star(3) | {f"{HOME}p/0": Page(status=500)}
    assert left(world.crawl()) == {("failed three times in this run", ""): 1}
    assert (len(world.records), world.fetch_counts()[f"{HOME}p/0"]) == (3, 3)
    for tries in (3, 3, 0):
        frontier = world.crawl()
        assert world.fetched() == [f"{HOME}p/0"] * tries
    assert left(frontier) == {("given up after repeated failures", "--refresh=30d"): 1}
    world.pages = star(3)
    world.crawl(refresh=30 * DAY)
    assert world.fetched() == [f"{HOME}p/0"]


@pytest.mark.parametrize("bad", [Page(status=503), Page(status=403), REFUSED], ids=str)
def test_bad_urls_do_not_cost_a_healthy_host(local_world, bad):
    local_world.pages = star(60) | {f"{HOME}p/{n}": bad for n in range(40)}
    frontier = local_world.crawl(max_time=DAY, delay=0.01)
    assert (len(local_world.records), sum(left(frontier).values())) == (21, 40)
    assert local_world.events == []
    assert local_world.seconds < 70


def test_a_failure_belongs_to_its_scheme(world):
    world.pages = chain(9)
    world.pages[HOME].links = "https://a.test/", "/1"
    world.override = lambda url: url.startswith("https") and Page(failure=Failure.BAD_CERTIFICATE)
    assert left(world.crawl(delay=1)) == {("bad certificate", "--insecure"): 1}
    assert len(world.records) == 9


def test_a_failing_robots_txt_postpones_its_host_until_the_next_run(world):
    world.pages = star(1) | {f"{HOME}robots.txt": Page(status=503)}
    frontier = world.crawl(max_time=DAY)
    gaps = [round(b.start - a.end) for a, b in pairwise(world.requests)]
    assert (gaps, world.fetched()) == ([1, 2, 4, 8], [])
    assert world.events == [(HOME, "host given up", "robots.txt: HTTP 503")]
    assert frontier.backlog(str).empty_seeds == {HOME: "host is failing: robots.txt: HTTP 503"}
    world.pages = star(1)
    world.crawl()
    assert (len(world.records), round(world.seconds)) == (2, 0)


@pytest.mark.parametrize("is_dated", [False, True])
def test_retry_after_holds_for_the_next_run_too(world, is_dated):
    header = formatdate(world.now + 7200, usegmt=True) if is_dated else "7200"
    world.pages = star(2) | {f"{HOME}p/0": Page(status=403, retry_after=header)}
    for _ in range(2):
        assert left(world.crawl(delay=1))["host asks for a long wait", ""] >= 1
    assert world.requests == []
    world.pages = star(2)
    world.now += 7200
    world.crawl()
    assert len(world.records) == 3


def test_a_short_retry_after_is_waited_for(world):
    replies = iter([Page(status=429, retry_after="9"), wanted("home")])
    world.pages = {HOME: lambda url: next(replies)}
    world.crawl()
    assert world.records == [HOME]
    assert world.requests[3].start - world.requests[2].end >= 9


@pytest.mark.parametrize("delay", [0, 1])
@pytest.mark.parametrize("notice", NOTICES)
def test_a_ban_or_a_notice_uses_up_no_url(world, notice, delay):
    world.pages = star(36)
    strike_after(world, 8, NOTICES[notice])
    frontier = world.crawl(delay=delay)
    assert len(world.requests) <= 8 + 22
    assert any(reason.startswith("host is failing") for reason, _ in left(frontier))
    world.override = lambda url: None
    assert not left(world.crawl(delay=delay))
    assert world.requests[0].start - world.began_at <= delay + 0.01
    assert world.current == texts(world.pages)


def test_a_host_that_has_yielded_well_gets_a_minute_for_its_rate_limit(local_world):
    local_world.pages = star(40)
    strike_after(local_world, 30, NOTICES["429"], seconds=60)
    assert not left(local_world.crawl())


def test_a_ban_may_outlast_many_runs(world):
    world.pages = star(8)
    strike_after(world, 4, NOTICES["403"])
    for _ in range(6):
        world.crawl()
    world.override = lambda url: None
    world.crawl()
    assert world.current == texts(world.pages)


@pytest.mark.parametrize("notice", ["403", "notice", "notice with the time"])
def test_a_short_ban_or_notice_is_outlasted_in_the_run(local_world, notice):
    world = local_world
    world.pages = star(30)
    strike_after(world, 8, NOTICES[notice], seconds=12)
    assert not left(world.crawl(delay=1))
    assert world.current == texts(world.pages)


@pytest.mark.parametrize("notice", ["403", "notice", "notice with the time"])
def test_a_section_under_maintenance_is_kept_for_the_next_run(local_world, notice):
    world = local_world
    world.pages = star(30)
    world.override = lambda url: "/p/" in url and NOTICES[notice]
    assert sum(left(world.crawl()).values()) == 30
    world.override = lambda url: None
    world.crawl()
    assert world.current == texts(world.pages)


@pytest.mark.parametrize("notice", ["notice", "notice in English"])
def test_a_notice_that_is_over_before_the_check_costs_no_page(local_world, notice):
    world = local_world
    world.pages = star(30)
    world.override = lambda url: 8 <= len(world.requests) < 13 and NOTICES[notice]
    assert not left(world.crawl(delay=1))
    assert world.current == texts(world.pages)


def test_a_seed_under_maintenance_is_tried_again(world):
    world.pages = star(2)
    world.override = lambda url: url == HOME and NOTICES["notice with the time"]
    world.crawl()
    world.override = lambda url: None
    world.crawl()
    assert world.current == texts(world.pages)


def test_a_few_copies_of_a_page_are_no_notice(world):
    world.pages = star(9) | {f"{HOME}p/{n}": wanted("copy") for n in range(7)}
    assert not left(world.crawl())
    assert len(world.records) == 4


def test_a_sites_answer_to_any_url_makes_no_record(world):
    world.pages = star(2)
    world.pages[HOME].links = [f"/old/{n}" for n in range(11)] + list(world.pages)
    world.fallback = lambda url: Page(f"{url.removeprefix(HOME[:-1])} はございません。")
    assert not left(world.crawl())
    assert world.current == texts(world.pages)


@pytest.mark.parametrize("discover", [False, True])
@pytest.mark.parametrize("origin", ["http://a.test", "http://news.a.test"])
def test_a_soft_404_makes_no_record_when_it_is_the_first_wanted_page(world, origin, discover):
    world.pages = {HOME: other("home", f"{origin}/old/1", f"{origin}/old/2", f"{origin}/real")}
    world.pages[f"{origin}/real"] = wanted("real")
    world.fallback = lambda url: Page(f"{url} はございません。")
    assert not left(world.crawl(discover=discover))
    assert world.records == [f"{origin}/real"]
    assert len(world.fetched()) == 4 + (discover and "news" in origin)


def test_a_site_may_answer_any_url_with_its_home_page(world):
    world.pages = {f"{HOME}start": wanted("start", "/", "/x")}
    world.fallback = wanted("home")
    world.crawl(f"{HOME}start")
    assert world.records == [f"{HOME}start", HOME]


@pytest.mark.parametrize("site", [star, chain])
@pytest.mark.parametrize("silence", [SILENT, REFUSED, Page(status=502)], ids=str)
def test_an_outage_is_waited_out_within_the_time_limit(local_world, site, silence):
    world = local_world
    world.pages = site(20)
    strike_after(world, 6, silence, seconds=3600)
    frontier = world.crawl(max_time=7 * DAY)
    assert (world.current, left(frontier), frontier.outage) == (texts(world.pages), {}, None)
    assert max(b.start - a.start for a, b in pairwise(world.requests)) <= 60
    assert any("a.test has stopped answering" in sentence for sentence in world.outages)


def test_without_a_time_limit_an_outage_is_waited_for_15_minutes(world):
    world.pages = star(20)
    strike_after(world, 7, REFUSED)
    assert left(world.crawl()) == {("host is failing: no answer", ""): 17}
    assert 900 <= world.seconds <= 960


def test_a_host_that_was_first_asked_in_an_outage_is_not_given_up(local_world):
    local_world.pages = star(20) | star(1, "http://b.test/")
    local_world.pages[HOME].links += ("http://b.test/",)
    strike_after(local_world, 3, REFUSED, seconds=300)
    assert not left(local_world.crawl(discover=True, delay=1))


def test_one_dead_host_does_not_keep_a_long_run_alive(local_world):
    local_world.pages = star(20) | star(100, "http://b.test/")
    local_world.override = lambda url: url.startswith(f"{HOME}p/") and REFUSED
    local_world.pages[HOME] = lambda url: REFUSED if local_world.records else star(20)[HOME]
    local_world.crawl(HOME, "http://b.test/", delay=1, max_time=7 * DAY)
    assert 900 <= local_world.seconds <= 1000


def test_hosts_that_never_answer_starve_nobody(local_world):
    world = local_world
    dead = [f"http://dead{n}.test/" for n in range(200)]
    live = [f"http://live{n}.test/" for n in range(20)]
    for home in live:
        world.pages |= star(30, home)
    world.override = lambda url: "dead" in url and SILENT
    frontier = world.crawl(*dead, *live, delay=1, max_time=13)
    assert left(frontier)["host is failing: robots.txt: no answer", ""] == 200
    assert len(world.records) >= 20 * 10
    assert len(world.fetched(Kind.ROBOTS)) == 220


def test_slow_hosts_starve_nobody(local_world):
    world = local_world
    slow = [f"http://slow{n}.test/" for n in range(8)]
    world.pages = star(60)
    world.override = lambda url: HOME in url and world.pages.get(url, MISSING)
    world.fallback = lambda url: wanted(
        url, *(f"/{len(world.requests)}-{n}" for n in "ab"), takes=20
    )
    world.crawl(*slow, HOME, concurrency=2, delay=1, max_time=80)
    assert world.current.keys() >= world.pages.keys()


def test_the_requests_at_once_are_bounded(world):
    frontier = world.frontier(*(f"http://h{n}.test/" for n in range(30)), concurrency=2)
    leases = list(iter(frontier.lease, None))
    assert len(leases) == 16
    for lease in leases:
        world.settle(frontier, lease, other("no rules"))
    assert [lease.kind for lease in iter(frontier.lease, None)].count(Kind.TDMREP) == 2


def test_a_worker_that_lags_does_not_take_every_host_for_a_slow_one(local_world):
    homes = [f"http://h{n}.test/" for n in range(4)]
    local_world.override = lambda url: wanted(url, *(f"/{n}" for n in range(9)), takes=3)
    local_world.crawl(*homes, concurrency=2, obey_robots=False)
    late = local_world.requests[len(homes) :]
    assert max(sum(x.start <= each.start < x.end for x in late) for each in late) == 2


def test_a_page_that_timed_out_with_408_is_tried_again(world):
    replies = iter([Page(status=408), wanted("home")])
    world.pages = {HOME: lambda url: next(replies)}
    world.crawl()
    assert world.records == [HOME]


def test_a_host_that_was_given_up_gets_another_try_after_an_hour(local_world):
    world, other_home = local_world, "http://b.test/"
    world.pages = star(1) | star(80, other_home)
    back_at = world.now + 600
    world.override = lambda url: HOME in url and world.now < back_at and Page(status=503)
    world.crawl(HOME, other_home, delay=60)
    times = [request.start for request in world.requests if HOME in request.url]
    assert 3600 <= max(later - earlier for earlier, later in pairwise(times)) < 3700
    assert world.current == texts(world.pages)
