"""What a run may fetch, and how it shows the rest."""

from tests.frontier.simulation import HOME, Page, chain, left, other, star, wanted


def test_a_crawl_stays_on_its_sites_unless_it_may_discover(world):
    links = "http://news.a.test/", "http://www.a.test/", "http://not-a.test/"
    world.pages = {HOME: wanted("home", *links)}
    world.crawl()
    assert sorted(world.fetched()) == [HOME, *links[:2]]
    world.crawl(discover=True, refresh=0)
    assert links[2] in world.fetched()


def test_limits_apply_to_what_is_queued_and_can_be_lifted(world):
    world.pages = star(3, folder="a") | star(3, folder="b") | star(3, folder="%E9%A7%85")
    world.pages[HOME].links = list(world.pages)
    world.crawl(most=1)
    frontier = world.crawl(include=("/a/", "/駅/"), exclude=("/0$",))
    assert len(world.fetched()) == 4
    assert left(frontier) == {
        ("matches --exclude", "--exclude"): 3,
        ("does not match --include", "--include"): 2,
    }
    [row] = [row for row in frontier.backlog(str).left if row.command == "--include"]
    assert (row.host, row.examples) == ("a.test", [f"{HOME}b/1", f"{HOME}b/2"])
    assert not left(world.crawl())
    assert sorted(world.records) == sorted(world.pages)


def test_a_seed_is_fetched_unless_it_is_excluded(world):
    world.pages = star(2)
    world.crawl(HOME, "http://b.test/", include=("/p/1",), exclude=(r"b\.test",))
    assert world.fetched() == [HOME, f"{HOME}p/1"]


def test_pages_per_host_count_over_runs_and_schemes(world):
    world.pages = star(9) | star(9, "https://a.test/") | star(9, "http://b.test/")
    seeds = HOME, "https://a.test/", "http://b.test/"
    world.crawl(*seeds, most=3)
    frontier = world.crawl(*seeds, max_pages_per_host=5)
    assert len(world.records) == 10
    assert left(frontier) == {("over --max-pages-per-host", "--max-pages-per-host"): 20}
    world.crawl(*seeds, max_pages_per_host=5, refresh=0)
    assert sorted(world.fetched()) == sorted(world.records)
    assert not left(world.crawl(*seeds))


def test_a_later_run_can_go_deeper(world):
    world.pages = chain(5)
    assert left(world.crawl(max_depth=1)) == {("deeper than --max-depth", "--max-depth"): 1}
    world.crawl(max_depth=3)
    assert world.records == list(world.pages)[:4]


def test_depth_is_that_of_the_shortest_way(world):
    world.pages = chain(5) | {f"{HOME}short": other("short", "/3", takes=1)}
    world.pages[HOME].links = "/1", "/short"
    assert not left(world.crawl(max_depth=3))
    assert sorted(world.records) == sorted(chain(5))


def test_hosts_that_are_no_longer_seeds_are_named(world):
    others = ["http://b.test/", "http://a.test:81/"]
    for home in ("http://moved.test/", *others):
        world.pages |= star(20, home)
    world.pages[HOME] = Page(location="http://moved.test/")
    assert world.crawl(HOME, *others, most=20).strays() == []
    assert world.frontier(HOME).strays() == ["a.test:81", "b.test"]


def test_discovered_hosts_are_left_by_a_run_that_may_not_discover(world):
    world.pages = {HOME: wanted("home", "http://b.test/")}
    assert world.crawl(discover=True, most=1).strays() == []
    frontier = world.crawl()
    assert left(frontier) == {("outside the seeds' sites", "--discover"): 1}
    assert frontier.strays() == ["b.test"]


def test_seeds_that_gave_nothing_are_named_with_the_cause(world):
    world.pages = {
        HOME: other("home", "http://ja.a.test/"),
        "http://ja.a.test/": wanted("ja"),
        "http://b.test/": Page(location="/en"),
        "http://b.test/en": other("b"),
    }
    seeds = HOME, "http://b.test/", "http://a.test:81/"
    assert world.crawl(*seeds).backlog(str).empty_seeds == {
        "http://b.test/": "redirects to http://b.test/en: other language",
        "http://a.test:81/": "missing",
    }
