"""What the user asks of a crawl."""

import hashlib
import math
import re
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from scrapy.settings import BaseSettings

from langfilter.addon.settings import parse_boolean
from langfilter.corpus.folder import DEFAULT_SHARD_SIZE
from langfilter.crawl.seeds import read_seeds
from langfilter.errors import LangfilterError
from langfilter.frontier.explain import LIMITS
from langfilter.frontier.options import FrontierOptions
from langfilter.languages import parse_languages
from langfilter.robots import AGENT
from langfilter.units import parse_duration, parse_size

_FOR_UNLIMITED_REQUESTS = 256
_SECRET = re.compile(
    r"(://[^/:@\s]*:)[^/\s]*(?=@)|([?&]password=)[^&]*"
    r"|^((?:--set=|-s)?\w*(?:PASS|SECRET|TOKEN|_KEY|_PARAMS|_HEADERS)\w*=).*",
    re.S,
)


@dataclass(frozen=True)
class CrawlOptions:
    seeds: list[str]
    languages: frozenset[str]
    out: Path
    discover: bool = False
    focus: bool = True
    follow_traps: bool = False
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    refresh: float | None = None
    render: bool = False
    delay: float | None = None
    """In place of the DOWNLOAD_DELAY setting."""
    max_depth: int | None = None
    """In place of the DEPTH_LIMIT setting."""
    max_pages: int | None = None
    max_pages_per_host: int | None = None
    max_time: float | None = None
    max_text: int | None = None
    shard_size: int = DEFAULT_SHARD_SIZE
    warc: bool = False
    contact: str = ""
    allow_private: bool = False
    verify: bool = True
    redis: str = field(default="", repr=False)
    crawl_name: str = ""
    arguments: tuple[str, ...] = field(default=(), repr=False)
    """The same as words after ``langfilter crawl``, for the commands that fetch what was left."""

    def __post_init__(self) -> None:
        if self.crawl_name and not self.redis:
            raise LangfilterError("--name names a shared crawl: give --redis too")
        for name, patterns in (("--include", self.include), ("--exclude", self.exclude)):
            for pattern in patterns:
                try:
                    re.compile(pattern)
                except re.error as error:
                    raise LangfilterError(
                        f"{name} {pattern!r} is not a regular expression ({error}): mend it"
                    ) from None

    @property
    def shared_name(self) -> str:
        """The name under which workers find each other."""
        identity = " ".join(sorted({*self.seeds, *self.languages}))
        return self.crawl_name or hashlib.sha256(identity.encode()).hexdigest()[:12]

    def for_frontier(self, settings: BaseSettings) -> FrontierOptions:
        """Add what the user may also have asked for in Scrapy's settings."""
        delay = settings.getfloat("DOWNLOAD_DELAY") if self.delay is None else self.delay
        if not 0 <= delay < math.inf:
            raise LangfilterError(f"a delay is 0 or more seconds, not {delay}")
        depth_limit = settings.getint("DEPTH_LIMIT") or None
        return FrontierOptions(
            self.languages,
            discover=self.discover,
            focus=self.focus,
            follow_traps=self.follow_traps,
            include=self.include,
            exclude=self.exclude,
            refresh=self.refresh,
            render=self.render,
            delay=delay,
            concurrency=settings.getint("CONCURRENT_REQUESTS") or _FOR_UNLIMITED_REQUESTS,
            host_concurrency=settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"),
            obey_robots=settings.getbool("ROBOTSTXT_OBEY"),
            robots_agent=settings.get("ROBOTSTXT_USER_AGENT") or AGENT,
            max_depth=depth_limit if self.max_depth is None else self.max_depth,
            max_time=self.max_time,
            max_pages_per_host=self.max_pages_per_host,
        )

    @classmethod
    def from_spider_arguments(cls, arguments: dict[str, str]) -> Self:
        """Read the ``-a NAME=VALUE`` pairs of ``scrapy crawl``."""
        given = dict(arguments)
        urls, file = given.pop("urls", "").replace(",", " ").split(), given.pop("seeds", None)
        if "lang" not in given or "out" not in given:
            raise LangfilterError("give -a urls=URL,URL or -a seeds=FILE, -a lang=... -a out=DIR")
        words = [*urls, *(["--seeds", file] if file else []), "--lang", given["lang"]]
        languages = parse_languages(given.pop("lang"))
        seeds = read_seeds(urls, Path(file) if file else None, languages)
        values = {}
        for name, value in given.items():
            if name not in _READERS:
                raise LangfilterError(f"unknown argument {name}: use {', '.join(_READERS)}")
            try:
                values[name] = _READERS[name](value)
            except ValueError as error:
                raise LangfilterError(f"-a {name} is wrong: {error}") from None
            words += _as_words(name, value)
        return cls(seeds, languages, **values, arguments=tuple(words))


def parse_age(text: str) -> float:
    """Read the value of ``--refresh``, where 0 means everything.

    >>> parse_age("0"), parse_age("0s"), parse_age("1d")
    (0.0, 0.0, 86400.0)
    """
    return 0.0 if re.fullmatch(r"0+(?:\.0+)?[smhd]?", text.strip()) else parse_duration(text)


def command_with(arguments: Sequence[str], option: str) -> str:
    """Return the user's command with a limit lifted or a flag added, and with no password.

    >>> command_with(["a.mn", "--max-depth", "2", "--redis=redis://:x@h"], "--max-depth")
    "langfilter crawl a.mn '--redis=redis://:***@h'"
    """
    words = list(arguments)
    if option in LIMITS:
        pairs = zip(["", *words], words, strict=False)
        words = [x for before, x in pairs if option not in (before, x.partition("=")[0])]
    elif option and option not in words:
        words.append(option)
    hidden = [_SECRET.sub(r"\1\2\3***", word) for word in words]
    return shlex.join(["langfilter", "crawl", *hidden])


def _as_words(name: str, value: str) -> list[str]:
    flag = _FLAGS.get(name, f"--{name.replace('_', '-')}")
    if _READERS[name] is not parse_boolean:
        return [flag, value]
    return [flag] if parse_boolean(value) != getattr(CrawlOptions, name) else []


_FLAGS = {"crawl_name": "--name", "focus": "--no-focus", "verify": "--insecure"}
_READERS: dict[str, Callable[[str], Any]] = {
    "out": Path,
    "delay": float,
    "max_time": parse_duration,
    "refresh": parse_age,
    **dict.fromkeys(["include", "exclude"], lambda pattern: (pattern,)),
    **dict.fromkeys(["max_depth", "max_pages", "max_pages_per_host"], int),
    **dict.fromkeys(["max_text", "shard_size"], parse_size),
    **dict.fromkeys(["contact", "redis", "crawl_name"], str),
    **dict.fromkeys(["discover", "focus", "follow_traps", "render"], parse_boolean),
    **dict.fromkeys(["warc", "allow_private", "verify"], parse_boolean),
}
