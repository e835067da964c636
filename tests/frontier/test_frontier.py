"""Leases, redirects and robots.txt, on both stores."""

from langfilter import robots
from langfilter.frontier.entries import Failure, Found, Kind
from langfilter.frontier.store.base import LEASE
from tests.frontier.simulation import HOME, MISSING, Page, chain, left, other, star, wanted


def leased_home(world, **options):
    frontier = world.frontier(obey_robots=False, **options)
    lease = frontier.lease()
    assert lease.url == HOME
    return frontier, lease


def test_each_url_is_fetched_once_and_a_finished_crawl_stays_finished(world):
    world.pages = star(9) | {f"{HOME}p/0": wanted(0, "/", "/p/1?utm_source=x", "1")}
    frontier = world.crawl()
    assert sorted(world.fetched()) == sorted(world.current) == sorted(world.pages)
    assert (frontier.store.size(), left(frontier)) == (0, {})
    world.crawl()
    assert world.requests == []


def test_a_crawl_resumes_where_it_stopped(world):
    world.pages = star(9)
    frontier = world.crawl(most=5)
    first = world.fetched()
    assert frontier.store.size() == 10 - len(first)
    assert left(frontier) == {("not reached yet", ""): 10 - len(first)}
    world.crawl()
    assert sorted(first + world.fetched()) == sorted(world.pages)


def test_a_killed_runs_leases_return(world):
    world.pages = chain(3)
    leased_home(world)
    world.crawl()
    assert world.records == list(world.pages)


def test_a_lease_is_another_workers_until_it_lapses(shared_world):
    leased_home(shared_world)
    second = shared_world.frontier(obey_robots=False)
    assert second.lease() is None
    assert 0 < second.seconds_to_wait() <= LEASE
    shared_world.now += LEASE
    assert second.lease().url == HOME


def test_a_renewed_lease_does_not_lapse(shared_world):
    first, _ = leased_home(shared_world)
    second = shared_world.frontier(obey_robots=False)
    for _ in range(int(3 * LEASE)):
        shared_world.now += 1
        assert second.lease() is None
        first.renew_leases()


def test_a_slow_worker_does_not_take_its_own_lease_again(world):
    frontier, _ = leased_home(world)
    world.now += 2 * LEASE
    assert frontier.lease() is None


def test_a_worker_may_finish_a_lease_that_has_lapsed(shared_world):
    first, lease = leased_home(shared_world)
    shared_world.now += LEASE
    second = shared_world.frontier(obey_robots=False)
    shared_world.settle(first, lease, other("home"))
    assert (second.lease(), second.store.size()) == (None, 0)


def test_a_released_url_is_next_again(world):
    frontier, lease = leased_home(world)
    frontier.release(lease)
    assert frontier.lease().url == HOME


def test_a_url_from_another_component_is_queued_in_scope(world):
    frontier = world.frontier()
    frontier.add([Found(f"{HOME}extra"), Found("http://b.test/")])
    assert frontier.store.size() == 2


def test_a_lease_names_the_page_that_linked_to_it(world):
    frontier, lease = leased_home(world)
    world.settle(frontier, lease, other("home", "/a"))
    world.settle(frontier, frontier.lease(), MISSING)  # The probe.
    lease = frontier.lease()
    assert (lease.url, lease.entry.referrer, lease.depth) == (f"{HOME}a", HOME, 1)


def test_only_a_seed_that_moves_brings_in_a_site(world):
    world.pages = {
        HOME: Page(location="http://b.test/"),
        "http://b.test/": wanted("b", "/away", forwards_to="http://d.test/"),
        "http://b.test/away": Page(location="http://c.test/"),
    }
    world.crawl()
    assert world.fetched() == list(world.pages)


def test_a_seed_without_content_may_forward_to_another_site(world):
    world.pages = star(1, "http://b.test/")
    world.pages[HOME] = Page(forwards_to="http://b.test/")
    assert world.crawl().backlog(str).empty_seeds == {}
    assert len(world.records) == 2


def test_redirects_that_set_a_cookie_come_back(world):
    first = iter([Page(location="/"), Page(location="/set"), wanted("home")])
    world.pages = {HOME: lambda url: next(first), f"{HOME}set": Page(location="/")}
    world.crawl()
    assert world.records == [HOME]


def test_a_loop_of_redirects_ends_and_is_shown(world):
    world.pages = {HOME: Page(location="/a"), f"{HOME}a": Page(location="/")}
    frontier = world.crawl()
    assert world.fetched() == [HOME, f"{HOME}a", HOME]
    assert "redirect loop" in frontier.backlog(str).empty_seeds[HOME]


def test_an_endless_chain_of_redirects_ends(world):
    world.fallback = lambda url: Page(location=f"/{len(world.requests)}")
    assert left(world.crawl()) == {("given up after repeated failures", "--refresh=30d"): 1}
    assert len(world.fetched()) == 11


def test_robots_rules_are_followed_through_a_redirect_and_expire(world):
    world.pages = star(2) | {
        f"{HOME}robots.txt": Page(location="/r"),
        f"{HOME}r": Page("User-agent: *\nDisallow: /p/0"),
    }
    frontier = world.crawl()
    assert world.fetched() == [HOME, f"{HOME}p/1"]
    assert [event[:2] for event in world.events] == [(f"{HOME}p/0", "disallowed by robots.txt")]
    assert left(frontier) == {("disallowed by robots.txt", None): 1}
    assert not frontier.robots(HOME).allows(f"{HOME}p/0")
    assert frontier.robots("http://b.test/") is None

    del world.pages[f"{HOME}r"]
    world.crawl()
    assert world.requests == []
    world.now += robots.MAX_AGE
    world.crawl()
    assert world.fetched() == [f"{HOME}p/0"]


def test_the_robots_agent_chooses_the_rules(world):
    world.pages = star(1) | {f"{HOME}robots.txt": Page("User-agent: mine\nDisallow: /p/")}
    world.crawl(robots_agent="mine")
    assert world.fetched() == [HOME]


def test_a_named_sitemap_may_be_on_another_host_and_its_pages_may_not(world):
    world.pages = {
        HOME: other("home"),
        f"{HOME}robots.txt": Page("Sitemap: http://cdn.test/index.xml"),
        "http://cdn.test/index.xml": Page(links=[Found("/map.xml", kind=Kind.SITEMAP)]),
        "http://cdn.test/map.xml": Page(links=[f"{HOME}a", "http://cdn.test/b"]),
    }
    assert not left(world.crawl())
    assert world.fetched() == [HOME, f"{HOME}a"]


def test_pdfs_and_office_files_are_counted_once_and_only_pdfs_can_be_asked_for(world):
    files = "/a.PDF", "/b.docx?v=2"
    world.pages = {HOME: wanted("home", *files, "/a"), f"{HOME}a": wanted("a", *files)}
    office = {("office file, which langfilter does not read", None): 1}
    assert left(world.crawl()) == {("PDF", "--pdf"): 1} | office
    assert world.fetched() == [HOME, f"{HOME}a"]
    assert left(world.crawl(pdf=True)) == office
    assert world.fetched() == [f"{HOME}a.PDF"]


def test_pages_that_need_javascript_wait_for_a_run_that_renders(world):
    world.pages = star(12)
    shells = [f"{HOME}p/{n}" for n in range(12)]
    world.pages |= dict.fromkeys(shells, Page("Loading", needs_javascript=True))
    world.pages[shells[0]] = wanted("a teaser", needs_javascript=True)
    for _ in range(2):
        assert left(world.crawl()) == {("needs JavaScript", "--render"): 12}
    assert world.requests == []
    world.pages = star(12)
    assert not left(world.crawl(render=True))
    assert world.current == {url: page.text for url, page in world.pages.items()}


def test_a_page_that_fails_to_render_is_tried_once_a_run_and_spares_its_host(world):
    broken = {f"{HOME}p/{n}": Page(failure=Failure.NOT_RENDERED) for n in range(9)}
    world.pages = star(9) | broken
    for _ in range(2):
        assert left(world.crawl(render=True)) == {("the browser failed on it", ""): 9}
        assert [url for url in world.fetched() if url != HOME] == list(broken)
        assert world.seconds < 1
