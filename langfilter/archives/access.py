"""Keeping to the rules of a server of archives, with all jobs together.

Common Crawl's rate limiter answers 403, and its bucket 503: https://status.commoncrawl.org/
"""

import json
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from math import inf
from pathlib import Path

from filelock import FileLock

from langfilter.errors import LangfilterError
from langfilter.robots import user_agent
from langfilter.units import retry_after
from langfilter.urls import host_of, without_credentials

PUBLIC_URL = "https://data.commoncrawl.org"
REFUSALS = (403, 429, 503)
_PUBLIC = re.compile(r"https?://(?:[^/]*[.@])?commoncrawl\.org\.?(?::\d+)?(?:/|$)", re.I)

# In seconds.
PUBLIC_GAP = 0.11  # Ten requests a second, with room for the network's jitter.
FIRST_PAUSE, LONGEST_PAUSE = 2.0, 120.0
PATIENCE = 600.0
_GAP_AFTER_A_REFUSAL = 1.0
_LONGEST_NAP = 0.5  # Another job may lengthen the pause, or give up.

_between_threads = threading.Lock()


class Refused(LangfilterError):
    """The server wants no more requests for now, so the run must not go on to other files."""


class OutOfTime(Exception):
    pass


@dataclass
class _Pace:
    next_at: float = 0.0
    paused_until: float = 0.0
    last_pause: float = 0.0
    refused_since: float = 0.0
    gave_up: str = ""


@dataclass
class Access:
    """How one run makes its requests.

    :param base_url: A refusal from this host, or from Common Crawl's, pauses the run.
    :param shared_file: Where several processes keep their pace. Threads need none.
    """

    base_url: str = ""
    agent: str = field(default_factory=user_agent)
    shared_file: Path | None = None
    deadline: float = inf
    _pace: _Pace = field(default_factory=_Pace)

    def is_paced(self, url: str) -> bool:
        is_under_base = "://" in self.base_url and host_of(url) == host_of(self.base_url)
        return is_under_base or is_public(url)

    def wait_for_turn(self, url: str) -> None:
        while self.is_paced(url):
            with self._changing() as pace:
                now = time.time()
                if pace.gave_up:
                    raise Refused(pace.gave_up)
                if (wait := max(pace.next_at, pace.paused_until) - now) <= 0:
                    usual = PUBLIC_GAP if is_public(url) else 0.0
                    pace.next_at = now + (_GAP_AFTER_A_REFUSAL if pace.last_pause else usual)
                    return
            if now >= self.deadline:
                raise OutOfTime
            time.sleep(min(wait, _LONGEST_NAP))

    def note_answer(self, url: str) -> None:
        if self.is_paced(url):
            with self._changing() as pace:
                # An answer that was under way when the pause began does not end it.
                if pace.last_pause and time.time() >= pace.paused_until:
                    pace.last_pause = pace.refused_since = pace.next_at = 0.0

    def note_refusal(self, url: str, status: int, retry_after_header: str) -> None:
        with self._changing() as pace:
            now = time.time()
            if now >= pace.paused_until:
                pace.last_pause = min(LONGEST_PAUSE, 2 * pace.last_pause or FIRST_PAUSE)
                pace.paused_until = now + pace.last_pause
            pace.paused_until = max(pace.paused_until, now + retry_after(retry_after_header, now))
            pace.refused_since = pace.refused_since or now
            if pace.paused_until - pace.refused_since > PATIENCE:
                minutes = (pace.paused_until - pace.refused_since) / 60
                pace.gave_up = (
                    f"{host_of(without_credentials(url))} refuses requests (HTTP {status}) for "
                    f"{minutes:,.0f} minutes or more, which is how a rate limit shows. What was "
                    "read is kept: run the same command later to resume"
                )

    @contextmanager
    def _changing(self) -> Iterator[_Pace]:
        if not (path := self.shared_file):
            with _between_threads:
                yield self._pace
            return
        with FileLock(path.with_suffix(".lock")):
            pace = _Pace(**json.loads(path.read_bytes())) if path.exists() else _Pace()
            yield pace
            path.write_text(json.dumps(asdict(pace)), "ascii")


def is_public(url: str) -> bool:
    return bool(_PUBLIC.match(url))
