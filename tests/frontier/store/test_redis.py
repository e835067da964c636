"""What only a shared crawl has."""

import json
import pickle

import pytest

from langfilter.errors import LangfilterError
from langfilter.frontier.entries import ForeignData, Outcome
from langfilter.frontier.store.base import LEASE
from tests.frontier.simulation import DAY, HOME, LANGUAGES, MISSING, other, star, wanted

RedisStore = pytest.importorskip("langfilter.frontier.store.redis").RedisStore


def test_two_workers_store_a_text_once(shared_world):
    world, seeds = shared_world, (HOME, "http://b.test/")
    first, second = (world.frontier(*seeds, obey_robots=False) for _ in seeds)
    leases = first.lease(), second.lease()
    visit = world.visit(leases[0], wanted("same"))
    kept = first.review(leases[0], visit)
    early = second.review(leases[1], visit)
    first.finish(leases[0], kept)
    second.finish(leases[1], early)
    world.now += LEASE
    late = second.review(second.lease(), visit)
    outcomes = kept.outcome, early.outcome, late.outcome
    assert outcomes == (Outcome.KEPT, Outcome.POSTPONED, Outcome.DUPLICATE)
    assert second.store.has_texts()


def test_a_worker_refreshes_what_another_has_stored(shared_world):
    world = shared_world
    world.pages = star(3)
    world.crawl()
    world.records, world.current = [], {}
    world.pages |= {f"{HOME}p/0": wanted("changed"), f"{HOME}p/1": MISSING}
    world.now += DAY
    world.crawl(refresh=DAY)
    assert (world.records, world.gone) == ([f"{HOME}p/0"], [f"{HOME}p/1"])


def test_a_return_to_the_text_in_this_workers_folder_is_a_change(shared_world):
    world, folders = shared_world, {"a": {}, "b": {}}
    for text in "aba":
        world.pages, world.current = {HOME: wanted(text)}, folders[text]
        world.crawl(refresh=0)
    assert world.records == [HOME] * 3


def test_a_worker_learns_of_a_site_that_another_has_brought_in(shared_world):
    first, second = (shared_world.frontier(obey_robots=False) for _ in range(2))
    first.redirect(first.lease(), "http://b.test/")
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
        (json.dumps({"version": 3, "languages": ["ja"]}), "newer langfilter"),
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
