import importlib.util
import os
import shutil
from contextlib import ExitStack, closing
from tempfile import TemporaryDirectory

import pytest
from hypothesis import HealthCheck, settings

from langfilter.processes import core_count
from tests.redis_server import RedisServer
from tests.web import Site

# A property test gives the same result in every run, however busy the machine is.
settings.register_profile(
    "steady",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("steady")


def pytest_configure(config):
    # Hundreds of tests start a process. Compiling the package in each takes minutes.
    if os.environ.pop("PYTHONDONTWRITEBYTECODE", None):
        os.environ.setdefault("PYTHONPYCACHEPREFIX", str(config.rootpath / ".bytecode_cache"))


def pytest_xdist_auto_num_workers():
    """Many tests wait for a server or a delay, so one more worker keeps the cores busy."""
    return core_count() + 1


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


@pytest.fixture
def ray_on_loopback(tmp_path):
    pytest.importorskip("ray")
    # Without this file Ray asks cloud metadata addresses where it is, even with statistics off.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("{}")
    with TemporaryDirectory() as short_enough_for_sockets:
        yield {
            "HOME": str(tmp_path),
            "USERPROFILE": str(tmp_path),
            "RAY_TMPDIR": short_enough_for_sockets,
            "RAY_ADDRESS": "local",
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_worker_niceness": "0",  # By default the tests beside it starve its workers.
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # On Linux too, this means loopback only.
        }
