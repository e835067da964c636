"""A crawl changes nothing on a site, and leaves the kinds of URL that give nothing."""

import pytest

from langfilter.frontier.entries import Found, Kind, Outcome
from tests.frontier.simulation import HOME, MISSING, Page, left, other, star, wanted

BARREN = "trap: URLs of its pattern give nothing", "--follow-traps"
NOFOLLOW = "only nofollow links lead to it", "--follow-nofollow"
NOINDEX = wanted("history", outcome=Outcome.NOINDEX)


def site(world, pattern, answer, count=60):
    urls = [HOME + pattern.format(n) for n in range(count)]
    world.pages = dict.fromkeys(urls, answer) | {HOME: wanted("home", *urls)}
    return urls


@pytest.mark.parametrize("way_in", ["link", "redirect", "seed", "sitemap", "feed"])
def test_an_action_is_fetched_only_if_the_user_or_the_site_lists_it(world, way_in):
    edit = f"{HOME}page?do=edit"
    world.pages = {HOME: wanted("home", edit, "/feed", "/away"), edit: wanted("edit")}
    world.pages |= {
        "redirect": {f"{HOME}away": Page(location=edit)},
        "sitemap": {f"{HOME}sitemap.xml": Page(links=[edit])},
        "feed": {f"{HOME}feed": Page(links=[edit], outcome=Outcome.LISTING)},
    }.get(way_in, {})
    world.crawl()
    if way_in == "seed":
        world.crawl(HOME, edit)
    assert (edit in world.current) == (way_in not in ("link", "redirect"))


def test_an_action_that_was_fetched_before_is_withdrawn_and_not_asked_for(world, monkeypatch):
    world.pages = {HOME: wanted("home", "/reply/7"), f"{HOME}reply/7": wanted("form")}
    with monkeypatch.context() as older_release:
        older_release.setattr("langfilter.frontier.scope.names_an_action", lambda url: False)
        world.crawl()
    world.crawl(refresh=0)
    assert (world.fetched(), world.gone) == ([HOME], [f"{HOME}reply/7"])


def test_a_nofollow_link_waits_for_a_plain_one_or_the_option(world):
    marked = [Found(f"/{name}", is_nofollow=True) for name in "ab"]
    world.pages = {HOME: wanted("home", *marked, "/c"), f"{HOME}c": wanted("c", "/a")}
    assert left(world.crawl()) == {NOFOLLOW: 1}
    assert world.fetched() == [HOME, f"{HOME}c", f"{HOME}a"]
    assert not left(world.crawl(follow_nofollow=True))


@pytest.mark.parametrize(
    ("pattern", "answer", "most"),
    [
        ("w?title={}&action=history", NOINDEX, 17),
        ("old/{}", MISSING, 17),
        ("members/{}", wanted("log in first", "/"), 46),
        ("members/{}", Page(location="/enter"), 46),
    ],
)
def test_a_pattern_that_gives_nothing_is_left(local_world, pattern, answer, most):
    urls = site(local_world, pattern, answer)
    assert left(local_world.crawl(delay=1))[BARREN] >= len(urls) - most - 1
    assert len(set(urls) & set(local_world.fetched())) >= most


def test_feeds_of_comments_are_left_and_come_last_in_a_refresh(local_world):
    world, posts = local_world, [f"{HOME}post-{n}/" for n in range(40)]
    world.pages = {HOME: wanted("home", *posts)} | {url: wanted(url, "feed/") for url in posts}
    world.pages |= {f"{url}feed/": Page(links=[url], outcome=Outcome.LISTING) for url in posts}
    assert left(world.crawl(delay=1)) == {BARREN: 23}
    world.crawl(delay=1, refresh=0)
    assert sorted(world.fetched()[1:41]) == sorted(posts)
    assert len(world.fetched()) <= 41 + 3


@pytest.mark.parametrize(
    "what_saves_it", ["a text", "a draw", "copies", "a sitemap", "links", "a language"]
)
def test_a_pattern_stays_open(local_world, what_saves_it):
    world = local_world
    urls = site(world, "a/{}", MISSING)
    if what_saves_it == "a text":
        world.pages[urls[0]] = wanted("first")
    elif what_saves_it == "a draw":
        world.pages |= {url: wanted(url) for url in urls[20:]}
    elif what_saves_it == "copies":
        world.pages = star(60) | {url: wanted(f"{HOME}p/{n}") for n, url in enumerate(urls)}
        world.pages[HOME].links += tuple(urls)
    elif what_saves_it == "a sitemap":
        world.pages[f"{HOME}sitemap.xml"] = Page(links=urls)
    elif what_saves_it == "links":
        for n, url in enumerate(urls):
            world.pages[url] = wanted(n, f"/story/{n}", outcome=Outcome.NOINDEX)
            world.pages[f"{HOME}story/{n}"] = wanted(f"story {n}")
    else:
        world.pages |= dict.fromkeys(urls, other("the same in English"))
    assert BARREN not in left(world.crawl(delay=1))
    assert set(urls) <= set(world.fetched())


def test_a_refresh_tries_a_few_urls_of_a_pattern_and_opens_it_for_a_text(world):
    urls = site(world, "a/{}", NOINDEX)
    world.crawl(delay=1)
    world.crawl(delay=1)
    assert world.requests == []
    world.crawl(delay=1, refresh=0)
    assert len(world.fetched()) == 1 + 3
    world.pages |= {url: wanted(url) for url in urls}
    assert not left(world.crawl(delay=1, refresh=0))
    assert world.current.keys() == world.pages.keys()


def test_many_names_on_one_server_give_pages_from_the_start(local_world):
    homes = [f"http://blog{n}.test/" for n in range(200)]
    local_world.ip_address_of = lambda host: "192.0.2.1"
    local_world.pages = {home: wanted(home) for home in homes}
    local_world.crawl(*homes, delay=1, max_time=15)
    assert len(local_world.records) >= 15


@pytest.mark.parametrize("discover", [False, True])
def test_reservations_are_read_before_the_first_record_and_in_each_refresh(world, discover):
    news = "http://news.a.test/"
    world.pages = {HOME: other("home", news), news: wanted("news")}
    for refresh in (None, 0):
        world.crawl(discover=discover, refresh=refresh)
        asked = [x.kind for x in world.requests if news in x.url and x.kind != Kind.SITEMAP]
        assert asked.count(Kind.TDMREP) == 1
        assert asked[-1] == Kind.PAGE
    assert world.records == [news]
