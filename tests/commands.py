"""Running langfilter as users do, in a process of its own."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from langfilter.crawl import settings

ROOT = Path(__file__).parent.parent
[_RESOLVER_SETTING] = [name for name in dir(settings) if name.endswith("DNS_RESOLVER")]
MOCK_RESOLVER = ["-s", f"{_RESOLVER_SETTING}=tests.resolver.MockResolver"]
needs_posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX")


def limiting(resource_name, most):
    """Return a ``preexec_fn`` that sets one of the limits of the ``resource`` module."""
    resource = pytest.importorskip("resource")
    return lambda: resource.setrlimit(getattr(resource, resource_name), (most, most))


def environment(**more):
    inherited = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
    # No test needs the system's certificates, and to load them takes a tenth of a short crawl.
    own = {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1", "SSL_CERT_FILE": os.devnull}
    return inherited | own | more


def command(*arguments):
    return [sys.executable, "-m", "langfilter", *map(str, arguments)]


def langfilter(*arguments, env=None, timeout=90, **options):
    return subprocess.run(
        command(*arguments),
        capture_output=True,
        encoding="utf-8",
        env=environment(**env or {}),
        timeout=timeout,
        **options,
    )


def crawl_arguments(out, *arguments, lang="ja"):
    """Later options win, so a test can still set its own delay and time limit."""
    defaults = ["--lang", lang, "--out", out, "--delay", 0, "--max-time", 80, *MOCK_RESOLVER]
    return ["crawl", *defaults, *arguments]


def crawl(out, *arguments, lang="ja", **options):
    return langfilter(*crawl_arguments(out, *arguments, lang=lang), **options)


def start_crawl(out, *arguments):
    return subprocess.Popen(
        command(*crawl_arguments(out, *arguments)),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        env=environment(),
    )


def records(*folders):
    shards = [shard for folder in folders for shard in sorted(folder.glob("corpus/*.jsonl"))]
    return [json.loads(line) for shard in shards for line in shard.read_bytes().splitlines()]


def kept_paths(*folders):
    return sorted("/" + record["url"].split("/", 3)[3] for record in records(*folders))


def summary(folder):
    return json.loads((folder / "summary.json").read_bytes())


def fetches(folder):
    return [json.loads(line) for line in (folder / "fetches.jsonl").read_bytes().splitlines()]


def outcomes(folder):
    """Return what last became of each path, by the fetch log."""
    return {"/" + fetch["url"].split("/", 3)[3]: fetch["outcome"] for fetch in fetches(folder)}


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.005)


def assert_refused(result, *words):
    """A mistake gets one line on standard error, which names the cause."""
    assert result.returncode != 0
    [line] = result.stderr.splitlines()
    assert line.startswith("langfilter: ")
    for word in words:
        assert str(word) in line
