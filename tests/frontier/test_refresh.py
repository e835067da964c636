import pytest

from langfilter.frontier.entries import Found, Kind, Outcome
from tests.frontier.simulation import DAY, HOME, MISSING, REFUSED, Page, left, other, star, wanted
from tests.frontier.test_health import NOTICES, strike_after, texts

FIRST = f"{HOME}p/0"


def refresh(world, days=1, **options):
    world.now += days * DAY
    world.records.clear()
    return world.crawl(refresh=DAY, **options)


def test_only_what_is_older_than_the_age_is_fetched_again(world):
    world.pages = star(3)
    world.crawl()
    refresh(world, days=0.9)
    assert world.requests == []
    refresh(world, days=0.1)
    assert (sorted(world.fetched()), world.records) == (sorted(world.pages), [])


def test_validators_spare_the_bodies_that_have_not_changed(world):
    world.pages = {url: wanted(url, *page.links, etag="1") for url, page in star(3).items()}
    world.crawl()
    for version in "23":
        world.pages[FIRST] = wanted(version, etag=version)
        refresh(world, days=2)
        assert [each.url for each in world.requests if each.status == 200] == [FIRST]
        assert world.records == [FIRST]


def test_a_page_may_return_to_an_earlier_text(world):
    for text in "aba":
        world.pages = {HOME: wanted(text)}
        refresh(world)
        assert (world.records, world.current) == ([HOME], texts(world.pages))


def test_a_page_that_never_changes_waits_longer_each_time(world):
    world.pages = star(2)
    days = {url: [] for url in world.pages}
    for day in range(13):
        world.pages[FIRST] = wanted(day)
        refresh(world)
        for url in world.fetched():
            days[url].append(day)
    assert days == {HOME: list(range(13)), FIRST: list(range(13)), f"{HOME}p/1": [0, 1, 3, 6, 10]}


@pytest.mark.parametrize(
    "now", [MISSING, other("now"), wanted(FIRST, outcome=Outcome.NOINDEX), Page(location="/p/1")]
)
def test_a_page_is_gone_once_and_may_come_back(world, now):
    world.pages = star(2)
    world.crawl()
    world.pages[FIRST] = now
    for _ in range(2):
        refresh(world)
        assert world.gone == [FIRST]
    world.pages = star(2)
    refresh(world, days=9)
    assert world.current == texts(world.pages)


@pytest.mark.parametrize("after", [0, 5])
@pytest.mark.parametrize("trouble", [*NOTICES.values(), REFUSED], ids=[*NOTICES, "outage"])
def test_trouble_changes_and_removes_nothing(world, trouble, after):
    world.pages = star(12)
    world.crawl()
    world.requests = []
    strike_after(world, after, trouble, seconds=2 * DAY)
    refresh(world)
    assert (world.gone, world.records) == ([], [])
    world.override = lambda url: None
    world.pages[f"{HOME}p/11"] = wanted("changed")
    assert not left(refresh(world, days=0))
    assert world.current == texts(world.pages)


def test_a_much_shorter_text_is_believed_the_second_time(world):
    world.pages = star(2)
    world.crawl()
    world.pages[FIRST] = Page("短くなりました。")
    refresh(world)
    assert (world.fetch_counts()[FIRST], world.current) == (2, texts(world.pages))


def test_a_rendered_record_outlives_a_refresh_that_does_not_render(world):
    world.pages = {HOME: wanted("rendered", is_rendered=True)}
    world.crawl(render=True)
    world.pages = {HOME: Page("Loading", needs_javascript=True)}
    refresh(world)
    assert world.gone == []


def test_sources_and_hubs_go_first_and_then_what_they_lead_to(world):
    stories = [f"{HOME}story/{n}" for n in range(30)]
    world.pages = {url: wanted(url) for url in stories} | {
        HOME: wanted("home", "/list", "/feed"),
        f"{HOME}list": wanted("list", *stories),
        f"{HOME}feed": Page(outcome=Outcome.LISTING),
        f"{HOME}new/0": wanted(0),
        f"{HOME}new/1": wanted(1),
    }
    world.crawl()
    world.pages[f"{HOME}list"].links += ("/new/0",)
    world.pages[f"{HOME}feed"].links += ("/new/1",)
    refresh(world, most=6, delay=1)
    assert sorted(world.records) == [f"{HOME}new/0", f"{HOME}new/1"]


def test_lastmod_puts_changed_pages_first_and_spares_the_others(world):
    def publish(dates):
        links = [Found(url, lastmod=date) for url, date in dates.items()]
        world.pages[f"{HOME}sitemap.xml"] = Page(links=links, takes=1)

    world.pages = star(20)
    dates = dict.fromkeys(list(world.pages)[1:], world.now - 9 * DAY)
    publish(dates)
    world.crawl()
    late, backdated, unlisted = (f"{HOME}p/{n}" for n in (19, 18, 0))
    del dates[unlisted]
    publish(dates | {late: world.now + 60, backdated: world.now - DAY})
    refresh(world)
    assert world.fetched() == [HOME, backdated, late, unlisted]
    assert world.fetched(Kind.SITEMAP) == [f"{HOME}sitemap.xml"]


def test_a_refresh_that_was_cut_short_goes_on(world):
    world.pages = star(9)
    world.crawl()
    world.pages = {url: wanted(f"new {url}") for url in world.pages}
    refresh(world, most=4)
    first = world.fetched()
    refresh(world, days=0)
    assert sorted(first + world.fetched()) == sorted(world.pages)
    assert world.current == texts(world.pages)


@pytest.mark.parametrize(("days", "is_fetched"), [(29, False), (31, True)])
def test_lastmod_is_trusted_for_only_30_days(world, days, is_fetched):
    world.pages = star(1)
    world.pages[f"{HOME}sitemap.xml"] = Page(links=[Found(FIRST, lastmod=world.now - DAY)])
    world.crawl()
    refresh(world, days=days)
    assert (FIRST in world.fetched()) == is_fetched


def test_a_refresh_of_everything_does_not_trust_lastmod(world):
    world.pages = star(1)
    world.pages[f"{HOME}sitemap.xml"] = Page(links=[Found(FIRST, lastmod=world.now - DAY)])
    world.crawl()
    world.pages[FIRST] = wanted("changed in silence")
    world.crawl(refresh=0)
    assert world.current[FIRST] == world.pages[FIRST].text


def test_a_page_that_robots_txt_now_disallows_is_withdrawn_until_it_is_allowed(world):
    world.pages = {url: wanted(url, *page.links, etag="1") for url, page in star(2).items()}
    world.crawl()
    world.override = lambda url: "robots" in url and Page("User-agent: *\nDisallow: /p/0")
    world.crawl(refresh=0)
    assert world.gone == [FIRST]
    world.override = lambda url: None
    world.crawl(refresh=0)
    assert world.current == texts(world.pages)


def test_a_page_that_became_the_sites_soft_404_is_withdrawn(world):
    world.pages = star(14)
    world.crawl()
    deleted = [f"{HOME}p/{n}" for n in range(12)]
    world.pages = {url: page for url, page in world.pages.items() if url not in deleted}
    world.fallback = lambda url: Page("そのページはございません。")
    world.crawl(refresh=0)
    assert (sorted(world.gone), world.current) == (sorted(deleted), texts(world.pages))


def test_pages_that_change_only_their_figures_are_updated(world):
    def price(yen):
        return Page(f"本日の値段は{yen}円です。")

    world.pages = star(12) | {f"{HOME}p/{n}": price(n) for n in range(12)}
    world.crawl()
    world.pages |= {f"{HOME}p/{n}": price(100 + n) for n in range(12)}
    assert not left(world.crawl(refresh=0))
    assert world.current == texts(world.pages)
