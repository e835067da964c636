import importlib.util
import os
import shutil
from contextlib import ExitStack, closing

import pytest

from tests.redis_server import RedisServer
from tests.web import Site


def pytest_sessionfinish(session):
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped")
    if skipped and os.environ.get("LANGFILTER_TESTS_MUST_RUN"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture
def serve():
    with ExitStack() as sites:
        yield lambda *args, **kwargs: sites.enter_context(closing(Site(*args, **kwargs)))


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def redis_server(tmp_path):
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not installed")
    if not importlib.util.find_spec("redis"):
        pytest.skip("the redis extra is not installed")
    server = RedisServer(tmp_path)
    server.start()
    yield server
    server.stop()
