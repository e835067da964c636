import importlib.util
import os
import shutil
import subprocess
from contextlib import ExitStack, closing

import pytest

from tests.commands import wait_until
from tests.web import Site, free_port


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


class RedisServer:
    password = "open-sesame"

    def __init__(self, folder):
        self._folder = folder
        self.port = free_port()
        self.url = f"redis://:{self.password}@127.0.0.1:{self.port}"

    def start(self):
        import redis

        options = f"--bind 127.0.0.1 --port {self.port} --requirepass {self.password} "
        options += "--appendonly yes --loglevel warning"
        self._process = subprocess.Popen(["redis-server", *options.split()], cwd=self._folder)
        self.client = redis.from_url(self.url)

        def answers():
            try:
                return self.client.ping()
            except redis.RedisError:
                return False

        wait_until(answers)

    def stop(self):
        self._process.terminate()
        self._process.wait()


@pytest.fixture
def redis_server(tmp_path):
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not installed")
    if not importlib.util.find_spec("scrapy_redis"):
        pytest.skip("the redis extra is not installed")
    server = RedisServer(tmp_path)
    server.start()
    yield server
    server.stop()
