"""What the user asks of a crawl."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from langfilter.addon.settings import parse_boolean
from langfilter.corpus.folder import DEFAULT_SHARD_SIZE
from langfilter.crawl.seeds import read_seeds
from langfilter.errors import LangfilterError
from langfilter.units import parse_duration, parse_size
from langfilter.verdict import parse_languages


@dataclass(frozen=True)
class CrawlOptions:
    seeds: list[str]
    languages: frozenset[str]
    out: Path
    discover: bool = False
    focus: bool = True
    delay: float | None = None
    """In place of the DOWNLOAD_DELAY setting."""
    max_depth: int | None = None
    max_pages: int | None = None
    max_time: float | None = None
    max_text: int | None = None
    shard_size: int = DEFAULT_SHARD_SIZE
    warc: bool = False
    contact: str = ""
    allow_private: bool = False
    verify: bool = True
    redis: str = field(default="", repr=False)
    crawl_name: str = ""

    def __post_init__(self) -> None:
        if self.crawl_name and not self.redis:
            raise LangfilterError("--name names a shared crawl: give --redis too")

    @property
    def shared_name(self) -> str:
        """The name under which workers find each other."""
        identity = " ".join(sorted({*self.seeds, *self.languages}))
        return self.crawl_name or hashlib.sha256(identity.encode()).hexdigest()[:12]

    @classmethod
    def from_spider_arguments(cls, arguments: dict[str, str]) -> Self:
        """Read the ``-a NAME=VALUE`` pairs of ``scrapy crawl``."""
        given = dict(arguments)
        urls, file = given.pop("urls", "").replace(",", " ").split(), given.pop("seeds", None)
        if "lang" not in given or "out" not in given:
            raise LangfilterError("give -a urls=URL,URL or -a seeds=FILE, -a lang=... -a out=DIR")
        seeds = read_seeds(urls, Path(file) if file else None)
        languages = parse_languages(given.pop("lang"))
        values = {}
        for name, value in given.items():
            if name not in _READERS:
                raise LangfilterError(f"unknown argument {name}: use {', '.join(_READERS)}")
            try:
                values[name] = _READERS[name](value)
            except ValueError as error:
                raise LangfilterError(f"-a {name} is wrong: {error}") from None
        return cls(seeds, languages, **values)


_READERS: dict[str, Callable[[str], Any]] = {
    "out": Path,
    "delay": float,
    "max_time": parse_duration,
    **dict.fromkeys(["max_depth", "max_pages"], int),
    **dict.fromkeys(["max_text", "shard_size"], parse_size),
    **dict.fromkeys(["contact", "redis", "crawl_name"], str),
    **dict.fromkeys(["discover", "focus", "warc", "allow_private", "verify"], parse_boolean),
}
