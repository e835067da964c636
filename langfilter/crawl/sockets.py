"""Sharing out the sockets that the system lets one process have."""

import sys
from contextlib import suppress
from typing import NamedTuple

# Scrapy's event loop waits with select(), and Python builds that for so many sockets on Windows.
_ON_WINDOWS = 512
_ASKED_FOR = 10_240  # The most that macOS grants.
_FOR_OTHER_USES = 64  # The folder's files, name lookups, Redis and the browser.


class Sockets(NamedTuple):
    for_requests: int
    kept_alive: int
    """Twisted keeps a connection for four minutes after its last answer."""

    @classmethod
    def available(cls) -> "Sockets":
        """This also raises the limit on open files, as far as the system allows."""
        usable = max(_limit() - _FOR_OTHER_USES, _FOR_OTHER_USES)
        return cls(usable - usable // 3, usable // 3)


def _limit() -> int:
    if sys.platform == "win32":
        return _ON_WINDOWS
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 < soft < _ASKED_FOR:
        with suppress(ValueError, OSError):
            wanted = min(hard, _ASKED_FOR) if hard > 0 else _ASKED_FOR
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            return wanted
    return soft if soft > 0 else _ASKED_FOR
