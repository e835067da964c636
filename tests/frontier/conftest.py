import random
import shutil
from contextlib import ExitStack, closing

import pytest

from langfilter.frontier.store.sqlite import SqliteStore
from tests.frontier.simulation import LANGUAGES, World
from tests.redis_server import RedisServer


@pytest.fixture(autouse=True)
def same_chances():
    """A shared crawl picks by chance among the hosts that are due."""
    random.seed(0)


@pytest.fixture(scope="package")
def running_redis(tmp_path_factory):
    pytest.importorskip("redis")
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not installed")
    server = RedisServer(tmp_path_factory.mktemp("redis"), is_durable=False)
    server.start()
    yield server
    server.stop()


@pytest.fixture
def redis_client(running_redis):
    running_redis.client.flushall()
    return running_redis.client


@pytest.fixture
def local_world(tmp_path):
    """For long crawls that test a rule which does not depend on the store."""
    with ExitStack() as stores:
        path = tmp_path / "frontier.sqlite"
        yield World(lambda clock: stores.enter_context(closing(SqliteStore(path, clock))))


@pytest.fixture
def shared_world(running_redis, redis_client):
    from redis import Redis

    from langfilter.frontier.store.redis import RedisStore

    with closing(Redis.from_url(running_redis.url, decode_responses=True)) as client:
        yield World(lambda clock: RedisStore(client, "test", LANGUAGES, clock))


@pytest.fixture(params=["local_world", "shared_world"], ids=["sqlite", "redis"])
def world(request):
    return request.getfixturevalue(request.param)
