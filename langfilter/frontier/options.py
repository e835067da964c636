"""What a run asks of the frontier.

Each option is declared once, here or in ``crawl.options``. The command line and the arguments of
``scrapy crawl`` are both made from these declarations.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from langfilter.robots import AGENT
from langfilter.units import parse_duration

DEFAULT_DELAY = 1.0
SCOPE = "Scope"
LIMITS = "Limits for each run"

_LEASES_PER_PROMPT_ONE = 9


class Declaration(NamedTuple):
    """How an option is given. A boolean one is a flag that turns its default around."""

    help: str
    parse: Callable[[str], Any] = str
    metavar: str = ""
    panel: str = ""
    flag: str = ""
    """In place of the one that its name gives."""
    setting: str = ""
    """The Scrapy setting that counts if the option is not given."""
    environment: str = ""


def option(default: Any, help: str, *more: Any, **named: Any) -> Any:
    return field(default=default, metadata={Declaration: Declaration(help, *more, **named)})


def at_least(least: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.strip().isdecimal() or int(text) < least:
            raise ValueError(f"{text!r} is not a whole number from {least} on")
        return int(text)

    return parse


def parse_age(text: str) -> float:
    """Read the value of ``--refresh``, where 0 means everything.

    >>> parse_age("0"), parse_age("0s"), parse_age("1d")
    (0.0, 0.0, 86400.0)
    """
    return 0.0 if re.fullmatch(r"0+(?:\.0+)?[smhd]?", text.strip()) else parse_duration(text)


@dataclass(frozen=True, kw_only=True, repr=False)
class FrontierOptions:
    languages: frozenset[str]
    refresh: float | None = option(
        None, "Also fetch again what is older, such as 1d.", parse_age, "AGE"
    )
    render: bool = option(False, "Open pages that need JavaScript in Chromium.")
    pdf: bool = option(False, "Also read PDF files.")
    focus: bool = option(
        True, "Take turns among the hosts, whatever they give.", flag="--no-focus/--focus"
    )

    delay: float | None = option(
        None,
        "The least wait between requests to a host (default 1).",
        float,
        "SECONDS",
        setting="DOWNLOAD_DELAY",
    )

    discover: bool = option(False, "Leave the seeds' sites.", panel=SCOPE)
    include: tuple[str, ...] = option(
        (), "Fetch only URLs that match one of these.", str, "REGEX", SCOPE
    )
    exclude: tuple[str, ...] = option(
        (), "Fetch no URL that matches one of these.", str, "REGEX", SCOPE
    )
    max_pages_per_host: int | None = option(
        None, "Fetches from one host, in all runs together.", at_least(1), "N", SCOPE
    )
    follow_traps: bool = option(False, "Also fetch what looks endless or useless.", panel=SCOPE)
    follow_nofollow: bool = option(False, "Also follow links with rel=nofollow.", panel=SCOPE)

    max_depth: int | None = option(
        None, "Links from a seed, which is at 0.", at_least(0), "N", LIMITS, setting="DEPTH_LIMIT"
    )
    max_time: float | None = option(None, "Such as 90s, 12h or 7d.", parse_duration, "TIME", LIMITS)

    # These come from Scrapy's settings.
    concurrency: int = 32
    """Requests at once to hosts that answer promptly."""
    host_concurrency: int = 8
    """Requests at once to one host, when there is no delay."""
    obey_robots: bool = True
    robots_agent: str = AGENT
    sockets: int | None = None
    """The most requests at once that the system allows."""

    @property
    def delay_seconds(self) -> float:
        return DEFAULT_DELAY if self.delay is None else self.delay

    @property
    def most_leases(self) -> int:
        """Requests at once, with those that wait for new, slow and dead hosts."""
        most = _LEASES_PER_PROMPT_ONE * self.concurrency
        return min(most, self.sockets or most)
