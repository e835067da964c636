"""What only a shared crawl has."""

import json
import pickle
from contextlib import nullcontext

import pytest

from langfilter.errors import LangfilterError
from langfilter.frontier.entries import ForeignData, Found
from tests.frontier.simulation import DAY, HOME, LANGUAGES, MISSING, Page, other, star, wanted

RedisStore = pytest.importorskip("langfilter.frontier.store.redis").RedisStore


def test_a_worker_refreshes_what_another_has_stored(shared_world):
    world = shared_world
    world.pages = star(3)
    world.crawl()
    world.records, world.current = [], {}
    world.pages |= {f"{HOME}p/0": wanted("changed"), f"{HOME}p/1": MISSING}
    world.now += DAY
    world.crawl(refresh=DAY)
    assert world.records == [f"{HOME}p/0"]


def test_workers_do_not_all_want_the_same_host(shared_world):
    seeds = [f"http://h{n}.test/" for n in range(64)]
    frontier = shared_world.frontier(*seeds)
    first = []
    for _ in range(5):
        lease = frontier.lease()
        first.append(lease.origin)
    assert first != sorted(seed.rstrip("/") for seed in seeds)[:5]


@pytest.mark.parametrize(
    "key",
    [
        *"urls origins scope robots notes turns due priorities".split(),
        "origins:http://a.test",
        "lanes:http://a.test:*",
    ],
)
@pytest.mark.parametrize("is_between_runs", [False, True])
def test_a_lost_key_is_an_error(shared_world, redis_client, key, is_between_runs):
    world = shared_world
    world.pages = star(9)
    frontier = world.crawl(most=4)
    assert redis_client.delete(*redis_client.keys(f"langfilter:test:{key}"))
    with pytest.raises(LangfilterError, match=r"has lost|cannot use Redis"):
        if is_between_runs:
            world.crawl()
        else:
            while lease := frontier.lease():
                world.settle(frontier, lease, MISSING)
            frontier.seconds_to_wait()


@pytest.mark.parametrize(
    ("limit", "policy", "is_refused"),
    [("1gb", "allkeys-lru", True), (0, "allkeys-lru", False), ("1gb", "volatile-lru", False)],
)
def test_a_redis_that_may_evict_our_keys_is_refused(
    running_redis, redis_client, limit, policy, is_refused
):
    redis_client.config_set("maxmemory", limit, "maxmemory-policy", policy)
    try:
        with pytest.raises(LangfilterError, match="may evict") if is_refused else nullcontext():
            RedisStore.connect(running_redis.url, "test", LANGUAGES).close()
    finally:
        redis_client.config_set("maxmemory", 0, "maxmemory-policy", "noeviction")


def test_a_worker_learns_of_a_site_that_another_has_brought_in(shared_world):
    first, second = (shared_world.frontier(obey_robots=False) for _ in range(2))
    shared_world.settle(first, first.lease(), Page(location="http://b.test/"))
    shared_world.settle(first, first.lease(), other("b", "/next"))
    shared_world.settle(first, first.lease(), MISSING)  # The probe.
    assert second.lease().url == "http://b.test/next"


def test_a_transaction_runs_again_if_another_worker_was_first(shared_world):
    first, second = (shared_world.frontier(obey_robots=False) for _ in range(2))
    read_lane, taken = first.store.read_lane, []

    def read_lane_too_late(*arguments):
        keys = read_lane(*arguments)
        taken.append(second.lease())
        return keys

    first.store.read_lane = read_lane_too_late
    assert (first.lease(), taken[0].url) == (None, HOME)


def test_a_url_in_a_lane_that_another_worker_has_just_made(shared_world, monkeypatch):
    """This worker has read the host without that lane, and then reads the URL."""
    ours, theirs = shared_world.frontier(HOME), shared_world.frontier(HOME)
    links, read_rows, size = [Found(f"{HOME}new/page")], ours.store.read_rows, ours.store.size()

    def read_rows_late(keys):
        theirs.add(links)
        monkeypatch.undo()
        return read_rows(keys)

    monkeypatch.setattr(ours.store, "read_rows", read_rows_late)
    ours.add(links)
    assert ours.store.size() == size + 1


def test_an_error_with_no_other_worker_behind_it_is_raised(shared_world):
    store = shared_world.frontier(HOME).store
    with pytest.raises(IndexError):
        store.transact(lambda changes: changes.host(HOME.rstrip("/")).queues.lane_at(99))


@pytest.mark.parametrize("is_started_anew", [False, True])
def test_redis_that_comes_back_empty_is_an_error(shared_world, redis_client, is_started_anew):
    frontier = shared_world.frontier()
    lease = frontier.lease()
    redis_client.flushall()
    if is_started_anew:
        shared_world.frontier()
    for step in (frontier.seconds_to_wait, lambda: frontier.release(lease)):
        with pytest.raises(LangfilterError, match="came back empty"):
            step()


@pytest.mark.parametrize(
    ("stored", "message"),
    [
        (json.dumps({"version": 4, "languages": ["ja"]}), "newer langfilter"),
        (json.dumps({"version": 1, "languages": ["mn-Cyrl"]}), "other languages"),
        ("[]", "not langfilter's"),
    ],
)
def test_another_crawl_of_that_name_is_left_alone(running_redis, redis_client, stored, message):
    redis_client.set("langfilter:test:crawl", stored)
    with pytest.raises(LangfilterError, match=message):
        RedisStore.connect(running_redis.url, "test", LANGUAGES)
    assert redis_client.get("langfilter:test:crawl").decode() == stored


def test_nothing_is_unpickled(shared_world, redis_client):
    frontier = shared_world.frontier()
    for key in redis_client.hkeys("langfilter:test:urls"):
        redis_client.hset("langfilter:test:urls", key, pickle.dumps([HOME], protocol=0))
    with pytest.raises(ForeignData):
        frontier.lease()


def test_a_wrong_url_is_refused_without_its_password():
    with pytest.raises(LangfilterError, match="no Redis address") as error:
        RedisStore.connect("redis://:se/cret@127.0.0.1:1", "test", LANGUAGES)
    assert "cret" not in str(error.value)
