"""The order of a crawl, and what it leaves as a trap."""

from itertools import count

import pytest

from langfilter.frontier.entries import Found, Hint, Outcome
from langfilter.frontier.steering.hints import Hinter
from tests.frontier.simulation import (
    HOME,
    LANGUAGES,
    MISSING,
    Page,
    chain,
    english,
    japanese,
    left,
    other,
    star,
    wanted,
)

TRAP = "trap: many pages with no new text", "--follow-traps"


def number(url):
    return int("".join(filter(str.isdigit, url.removeprefix(HOME))) or 0)


@pytest.mark.parametrize(
    ("path", "text", "hreflang", "misses", "expected"),
    [
        ("/x", "日本語", "", 9, Hint.STRONG),
        ("/x", "", "ja-JP", 9, Hint.STRONG),
        ("/ja/", "", "", 9, Hint.STRONG),
        ("/x", "おしらせ", "", 1, Hint.STRONG),
        ("/x", "おしらせ", "", 0, Hint.WARM),
        ("/advent-calendar/2019/01/05", "", "", 0, Hint.WARM),
        ("/x", "more", "", 3, Hint.COLD),
        ("/x", "more", "", 4, Hint.FAR),
        ("/x", "English", "", 0, Hint.FAR),
        ("/x", "", "en", 0, Hint.FAR),
        ("/en/", "", "", 0, Hint.FAR),
    ],
)
def test_hints(path, text, hreflang, misses, expected):
    assert Hinter(LANGUAGES).hint(HOME[:-1] + path, text, hreflang, HOME, misses) == expected


def test_steering_learns_which_section_yields(world):
    sections = {"x": other, "y": other, "z": wanted}
    urls = {f"{HOME}{name}/{n}": make for name, make in sections.items() for n in range(30)}
    world.pages = {url: make(url) for url, make in urls.items()} | {HOME: other("home", *urls)}
    world.crawl(most=30, delay=1)
    assert len(world.records) >= 23


def test_spare_requests_do_not_go_to_a_dull_section_while_a_good_one_lasts(world):
    dull = {f"{HOME}x/{n}": other(n) for n in range(60)}
    good = chain(20, f"{HOME}ja/")
    world.pages = dull | good | {HOME: other("home", "/ja/", *dull)}
    world.crawl(most=40)
    assert len(world.records) == 20


def test_a_section_that_repeats_itself_goes_after_one_with_new_text(world):
    copies = {f"{HOME}x/{n}": Page(f"{japanese('copy')}{n}") for n in range(30)}
    world.pages = copies | star(30)
    world.pages[HOME].links = list(world.pages)
    world.crawl(most=30, delay=1)
    assert len(copies.keys() & world.fetched()) <= 4


def test_errors_and_redirects_are_no_evidence(world):
    diary = [f"{HOME}diary/2019/01/{n}" for n in range(30)]
    world.pages = {url: Page(location=f"/{n}") for n, url in enumerate(diary[:10])}
    world.pages |= {url: wanted(url) for url in diary[20:]}
    dull = {f"http://b.test/{n}": other(n) for n in range(30)}
    world.pages |= dull | {HOME: wanted("home", *diary), "http://b.test/": other("b", *dull)}
    world.crawl(HOME, "http://b.test/", delay=1)
    before_the_last_entry = world.fetched()[: world.fetched().index(diary[-1])]
    assert len(dull.keys() & before_the_last_entry) <= 5


@pytest.mark.parametrize(
    "carrier",
    [other("carrier", Found("/x/19", "日本語")), wanted("carrier", "/x/19")],
    ids=["strong hint", "wanted page"],
)
def test_a_queued_link_is_promoted(world, carrier):
    far = [Found(f"/x/{n}", "English") for n in range(20)]
    world.pages = {HOME: other("home", *far, "/carrier"), f"{HOME}carrier": carrier}
    world.fallback = other
    world.crawl(delay=1)
    assert world.fetched()[:3] == [HOME, f"{HOME}carrier", f"{HOME}x/19"]
    assert len(world.fetched()) == 22


def test_a_wanted_page_gives_its_links_another_context(world):
    frontier = world.frontier(obey_robots=False)
    lease = frontier.lease()
    pages = other("a"), wanted("a"), wanted("a")
    visits = [world.visit(lease, page) for page in pages]
    assert len({frontier.link_context(lease, x, frontier.review(lease, x)) for x in visits}) == 3


def test_a_host_without_the_language_waits_but_does_not_starve(local_world):
    dull = {f"http://b.test/{n}": other(n) for n in range(100)}
    local_world.pages = star(200) | dull | {"http://b.test/": other("b", *dull)}
    local_world.crawl(HOME, "http://b.test/", most=200, delay=1)
    assert 5 <= len(dull.keys() & local_world.fetched()) <= 12


def test_promising_hosts_take_turns(local_world):
    homes = [f"http://h{n}.test/" for n in range(6)]
    for home in homes:
        local_world.pages |= star(100, home)
    local_world.crawl(*homes, most=120, concurrency=4)
    assert all(sum(url.startswith(home) for url in local_world.records) >= 10 for home in homes)


TOKENS = count()
TRAPS = {
    "hit counter": lambda url: Page(
        f"{japanese('a')}\nあなたは{next(TOKENS)}人目です",
        [f"/?uid={next(TOKENS):x}q" for _ in range(3)],
    ),
    "weeks": lambda url: Page(
        f"第{number(url)}週の予定はありません。",
        [f"/week/{number(url) + 1}", *(f"/day/{number(url)}?of={n}" for n in "abc")],
    ),
    "facets": lambda url: Page(
        f"{japanese(url, 8)}\n{japanese('list', 200)}",
        [f"/shop?c={next(TOKENS)}&s={n}" for n in range(4)],
    ),
    "folders": lambda url: Page(
        japanese("a"), [f"/{english(next(TOKENS))[:9]}/".replace(" ", "")] * 2
    ),
    "empty calendar": lambda url: Page(
        links=[f"/c?month={number(url) + 1}"], outcome=Outcome.NO_CONTENT
    ),
    "calendar in English": lambda url: Page(
        f"No events in {number(url)}", [f"/c?y={number(url) + 1}"]
    ),
}


@pytest.mark.parametrize("focus", [True, False])
@pytest.mark.parametrize("trap", TRAPS)
def test_a_trap_is_left_and_the_site_is_not(local_world, trap, focus):
    local_world.pages = chain(20)
    local_world.pages[HOME].links += ("/trap", "/missing")
    local_world.pages[f"{HOME}missing"] = MISSING
    local_world.fallback = lambda url: MISSING if "missing" in url else TRAPS[trap](url)
    frontier = local_world.crawl(focus=focus, most=400)
    assert chain(20).keys() <= set(local_world.records)
    assert len(local_world.fetched()) <= 22 + 135
    assert {(why[:5], option) for why, option in left(frontier)} == {("trap:", "--follow-traps")}


def test_a_token_on_every_link_costs_few_fetches(local_world):
    def page(url):
        n = number(url.partition("?")[0])
        paths = *(f"/menu/{each}" for each in range(200, 210)), f"/story/{min(n + 1, 60)}"
        return Page(
            f"{japanese(n)}{next(TOKENS)}", [f"{path}?uid={next(TOKENS)}" for path in paths]
        )

    local_world.fallback = lambda url: MISSING if "missing" in url else page(url)
    local_world.crawl(most=1000)
    assert len({url.partition("?")[0] for url in local_world.records}) == 71
    assert len(local_world.fetched()) <= 71 + 135


@pytest.mark.parametrize("name", ["id", "page"])
@pytest.mark.parametrize("focus", [True, False])
def test_a_trap_does_not_crowd_out_stories_of_the_same_script(local_world, name, focus):
    def trap(url):
        links = (f"/index.php?page=shop&c={next(TOKENS)}" for _ in range(12))
        return MISSING if "missing" in url else Page(japanese("shop"), list(links))

    urls = [HOME, *(f"{HOME}index.php?{name}={n}" for n in range(30))]
    shop = "/index.php?page=shop"
    local_world.pages = {url: wanted(url, shop, *urls[n + 1 : n + 2]) for n, url in enumerate(urls)}
    local_world.fallback = trap
    assert {option for _, option in left(local_world.crawl(focus=focus))} == {"--follow-traps"}
    assert set(urls) <= set(local_world.records)


def test_a_trap_stays_left_until_it_is_asked_for(world):
    world.pages = {f"{HOME}{n}": Page(f"第{n}回です。", [f"/{n + 1}"]) for n in range(100)}
    assert left(world.crawl(f"{HOME}0")) == {TRAP: 1}
    world.crawl(f"{HOME}0")
    assert world.requests == []
    assert not left(world.crawl(f"{HOME}0", follow_traps=True))
    assert world.current.keys() == world.pages.keys()


def test_a_repeating_path_is_left_until_it_is_asked_for(world):
    world.pages = {HOME: wanted("home", "/x/y/x/y/x/y/")}
    assert left(world.crawl()) == {("trap: the path repeats itself", "--follow-traps"): 1}
    world.crawl(follow_traps=True)
    assert world.fetched() == [f"{HOME}x/y/x/y/x/y/"]


def dull_list():
    pages = {f"{HOME}x/{n}": Page(f"第{n}回です。{japanese('form', 400)}") for n in range(150)}
    return pages | {HOME: Page(links=list(pages), outcome=Outcome.NO_CONTENT)}


def pages_of_a_list():
    pages = {HOME: wanted("home", "/page/0")}
    for n in range(120):
        pages[f"{HOME}page/{n}"] = Page(f"第{n}頁です。", [f"/page/{n + 1}", f"/story/{n}"])
        pages[f"{HOME}story/{n}"] = wanted(n)
    return pages


def a_template_with_names():
    def page(n):
        return Page(f"{japanese('form', 200)}\n{japanese(n, 8)}", [f"/?id={n + 1}"])

    return {f"{HOME}?id={n}": page(n) for n in range(150)} | {HOME: wanted("home", "/?id=0")}


def a_long_way_in_english():
    pages = {f"{HOME}{n}": Page(english("same"), [f"/{n + 1}"]) for n in range(150)}
    return pages | {HOME: other("home", "/0"), f"{HOME}150": wanted("end")}


@pytest.mark.parametrize(
    "site", [dull_list, pages_of_a_list, a_template_with_names, a_long_way_in_english]
)
@pytest.mark.parametrize("focus", [True, False])
def test_a_dull_site_is_no_trap(local_world, site, focus):
    local_world.pages = site()
    assert not left(local_world.crawl(focus=focus))
    assert local_world.pages.keys() <= set(local_world.fetched())
