from itertools import pairwise

import pytest

from tests.frontier.simulation import HOME, Page, star, wanted


def least_gap(requests):
    return min(b.start - a.end for a, b in pairwise(requests))


def most_at_once(requests):
    return max(sum(x.start <= each.start < x.end for x in requests) for each in requests)


def test_a_delay_runs_from_a_response_to_the_next_request(world):
    world.pages = star(5)
    world.crawl(delay=2)
    assert 2 <= least_gap(world.requests) < 2.01


def test_a_longer_crawl_delay_wins(world):
    world.pages = star(5) | {f"{HOME}robots.txt": Page("User-agent: *\nCrawl-delay: 7")}
    world.crawl(delay=2)
    assert least_gap(world.requests) >= 7


def test_without_a_delay_a_host_gets_several_requests_at_once(world):
    world.pages = star(20)
    world.crawl(host_concurrency=3)
    assert most_at_once(world.requests) == 3


def test_twins_share_a_delay_and_take_turns(world):
    homes = HOME, "https://a.test/", "http://www.a.test/"
    for home in homes:
        world.pages |= star(10, home)
    world.crawl(*homes, delay=1, most=27)
    assert least_gap(world.requests) >= 1
    assert world.seconds < 1.2 * len(world.requests)
    assert all(sum(url.startswith(home) for url in world.records) >= 5 for home in homes)


def test_another_port_is_another_host(world):
    world.crawl(HOME, "http://a.test:81/", delay=1)
    assert most_at_once(world.requests) == 2


@pytest.mark.parametrize(
    ("world", "takes"), [("shared_world", 0.01), ("local_world", 3)], indirect=["world"]
)
def test_an_address_gets_four_at_once_and_five_in_a_delay(world, takes):
    homes = [f"http://h{n}.a.test/" for n in range(20)]
    world.fallback = lambda url: wanted(url, "/1", "/2", "/3", takes=takes)
    world.ip_address_of = lambda host: "192.0.2.1"
    world.crawl(*homes, delay=1, most=50)
    starts = [request.start for request in world.requests]
    assert most_at_once(world.requests) == 4
    assert min(b - a for a, b in zip(starts, starts[5:], strict=False)) >= 1
    assert world.seconds <= 1.3 * (20 / 5 + 50 * max((1 + takes) / 5, takes / 4)) + takes
    assert len(set(homes) & set(world.records)) >= 12


def test_a_delay_holds_across_workers(shared_world):
    workers = [shared_world.frontier(HOME, "https://a.test/", delay=1) for _ in range(2)]
    lease = workers[0].lease()
    assert workers[1].lease() is None
    shared_world.now += 5
    shared_world.settle(workers[0], lease, Page())
    shared_world.now += 0.9
    assert workers[1].lease() is None
    shared_world.now += 0.2
    assert workers[1].lease()


def test_a_redirected_robots_txt_keeps_the_delay_of_its_target(world):
    world.pages = star(4, "http://b.test/")
    world.pages[f"{HOME}robots.txt"] = Page(location="http://b.test/rules")
    world.crawl(HOME, "http://b.test/", delay=1)
    assert "http://b.test/rules" in world.fetch_counts()
    assert least_gap([each for each in world.requests if "b.test" in each.url]) >= 1


def test_a_request_without_a_lease_keeps_the_delay_too(world):
    frontier = world.frontier(delay=2)
    assert frontier.take_turn(f"{HOME}app.js") == 0
    assert frontier.take_turn("https://www.a.test/api") == 2
    assert frontier.lease() is None
    world.now += 2
    assert frontier.lease()
