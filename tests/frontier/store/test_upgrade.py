"""The files under stored/ are what a release left when it was killed. Never rewrite them.

Its crawl had fetched ``/``, ``/done`` and ``/promoted``, and had tried ``/broken`` once. It was
fetching ``/hangs``, and held ``/deep`` back for its depth.
"""

import json
import sqlite3
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

import pytest

from langfilter.frontier.entries import Kind
from langfilter.frontier.explain import explain_url
from tests.frontier.simulation import DAY, MISSING, left, wanted

STORED = Path(__file__).parent / "stored" / "0.1.0"
HOME = "http://old.test/"
DONE = [HOME, f"{HOME}done", f"{HOME}promoted"]
WAITING = sorted(HOME + path for path in ("broken", "hangs", "waits", "2019/01/", "deep"))
STORED_AT = 1_798_691_500


class Killed(BaseException):
    pass


@pytest.fixture
def old(world, request, tmp_path):
    if request.node.callspec.id.startswith("sqlite"):
        with closing(sqlite3.connect(tmp_path / "frontier.sqlite")) as database:
            database.executescript((STORED / "frontier.sql").read_text(encoding="utf-8"))
    else:
        for line in (STORED / "redis.jsonl").read_text(encoding="utf-8").splitlines():
            words = (word.encode("latin-1") for word in json.loads(line))
            request.getfixturevalue("redis_client").execute_command(*words)
    world.now = STORED_AT
    world.pages = {url: wanted(url, *DONE) for url in DONE + WAITING}
    return world


def test_a_half_done_crawl_resumes_with_nothing_lost_or_fetched_again(old):
    frontier = old.crawl(HOME)
    assert sorted(old.fetched()) == WAITING
    assert old.fetched(Kind.SITEMAP) == [f"{HOME}sitemap.xml"]
    assert old.fetched(Kind.ROBOTS) == []
    assert left(frontier) == {("disallowed by robots.txt", None): 1}
    assert frontier.backlog(str).empty_seeds == {}
    old.crawl(HOME)
    assert old.requests == []


def test_a_kill_at_any_step_of_the_migration_loses_nothing(old, monkeypatch):
    """Each run is killed one step later than the last, so steps are also done twice."""
    monkeypatch.setattr("langfilter.frontier.store.base.BATCH", 2)
    open_store = old.open_store

    def open_doomed_store(clock):
        store, steps = open_store(clock), count()
        transact = store.transact

        def transact_and_die(work):
            result = transact(work)
            if next(steps) == last_step:
                raise Killed
            return result

        store.transact = transact_and_die
        return store

    old.open_store = open_doomed_store
    for last_step in range(7):  # noqa: B007
        with suppress(Killed):
            old.frontier(HOME)
    old.open_store = open_store
    old.crawl(HOME)
    assert sorted(old.fetched()) == WAITING


def test_a_parameter_that_the_release_stripped_names_a_new_page(old):
    old.pages[f"{HOME}hangs"].links += ("/done?session_id=3",)
    old.crawl(HOME)
    assert f"{HOME}done?session_id=3" in old.fetched()


def test_a_refresh_starts_from_the_seeds_and_the_records(old):
    old.pages = {url: wanted(url) for url in DONE} | {f"{HOME}done": MISSING}
    old.pages[HOME].links = ["/promoted"]
    records = [(f"{HOME}done", STORED_AT - 60)]
    old.current[f"{HOME}done"] = "Its record."
    old.crawl(HOME, refresh=DAY, records=records)
    assert f"{HOME}done" not in old.fetched()
    old.now += DAY
    old.crawl(HOME, refresh=DAY, records=records)
    assert {HOME, f"{HOME}done"} <= set(old.fetched())
    assert f"{HOME}promoted" in old.current
    assert old.gone == [f"{HOME}done"]


def test_version_1_is_explained_without_a_change(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "frontier.sqlite")) as database:
        database.executescript((STORED / "frontier.sql").read_text(encoding="utf-8"))
    before = path.read_bytes()
    states = [dict(explain_url(path, HOME + end))["State"] for end in ("done", "waits", "other")]
    assert [state.split()[0] for state in states] == ["fetched", "not", "never"]
    assert path.read_bytes() == before
