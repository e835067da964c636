"""What the user asks of a crawl. The command line is made from it, so it does not load Scrapy."""

import hashlib
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from langfilter.corpus.folder import DEFAULT_SHARD_SIZE
from langfilter.crawl.secrets import command_words
from langfilter.crawl.seeds import read_seeds
from langfilter.crawl.sockets import Sockets
from langfilter.errors import LangfilterError
from langfilter.frontier.explain import LIMITING_FLAGS
from langfilter.frontier.options import LIMITS, Declaration, FrontierOptions, at_least, option
from langfilter.languages import base_tags, parse_languages
from langfilter.robots import AGENT
from langfilter.shell import command_line
from langfilter.units import parse_size
from langfilter.urls import endpoint_of, registered_domain, without_www

if TYPE_CHECKING:
    from scrapy.settings import BaseSettings

_WORKERS = "Several workers"
_BOOLEANS = {"1": True, "true": True, "0": False, "false": False}
_FOR_UNLIMITED_REQUESTS = 256


class Part(NamedTuple):
    """One of several crawls that divide the seeds' sites among them."""

    number: int
    total: int

    @classmethod
    def parse(cls, text: str) -> Self:
        given = re.fullmatch(r"\s*([0-9]+)/([0-9]+)\s*", text)
        if not given or not 1 <= int(given[1]) <= int(given[2]):
            raise ValueError(f"{text!r} is not K/N with K from 1 to N, such as 1/4")
        return cls(int(given[1]), int(given[2]))

    def has(self, seed: str) -> bool:
        """The hash is the same in every release, or a resumed part would change its sites.

        >>> [Part(k, 3).has("https://news.example.mn/") for k in (1, 2, 3)]
        [False, False, True]
        """
        site = registered_domain(without_www(endpoint_of(seed)[0]))
        digest = hashlib.sha256(site.encode()).digest()
        return int.from_bytes(digest[:8]) % self.total == self.number - 1


@dataclass(frozen=True, kw_only=True, repr=False)  # The address of Redis may hold a password.
class CrawlOptions(FrontierOptions):
    seeds: list[str]
    found_seeds: frozenset[str] = frozenset()
    """Those that the user has not written. The guard does not trust their hosts."""
    out: Path
    contact: str = option("", "Your e-mail or URL, for the user agent.", str, "TEXT")
    warc: bool = option(False, "Also keep the raw responses.")
    shard_size: int = option(
        DEFAULT_SHARD_SIZE, "The largest size of a corpus file (default 100MB).", parse_size, "SIZE"
    )
    allow_private: bool = option(False, "Let links and redirects lead to private addresses.")
    verify: bool = option(True, "Do not verify certificates.", flag="--insecure")

    max_pages: int | None = option(None, "Fetches, robots.txt aside.", at_least(1), "N", LIMITS)
    max_text: int | None = option(None, "Such as 500MB.", parse_size, "SIZE", LIMITS)

    part: Part | None = option(
        None,
        "Crawl only the sites of part K of N. Parts share nothing.",
        Part.parse,
        "K/N",
        _WORKERS,
    )
    redis: str = option(
        "", "Share the crawl there.", str, "URL", _WORKERS, environment="LANGFILTER_REDIS"
    )
    crawl_name: str = option(
        "", "Of the shared crawl. Default: from the seeds.", str, "TEXT", _WORKERS, flag="--name"
    )

    arguments: tuple[str, ...] = field(default=())
    """The same as words after ``langfilter crawl``, for the commands that fetch what was left."""

    def __post_init__(self) -> None:
        if self.crawl_name and not self.redis:
            raise LangfilterError("--name names a shared crawl: give --redis too")
        if self.part and self.discover:
            raise LangfilterError(
                "--part cannot be used with --discover, since every part would find the same "
                "sites: use --redis to share such a crawl"
            )
        if not 0 <= self.delay_seconds < math.inf:
            raise LangfilterError(f"a delay is 0 or more seconds, not {self.delay}")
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

    @property
    def tags_to_ask_for(self) -> list[str]:
        return sorted({*self.languages, *base_tags(self.languages)})

    def with_settings(self, settings: "BaseSettings") -> Self:
        """Add what the user has asked for in Scrapy's settings, as far as the system allows."""
        depth_limit = settings.getint("DEPTH_LIMIT") or None
        concurrency = settings.getint("CONCURRENT_REQUESTS") or _FOR_UNLIMITED_REQUESTS
        sockets = Sockets.available().for_requests
        return replace(
            self,
            delay=settings.getfloat("DOWNLOAD_DELAY") if self.delay is None else self.delay,
            max_depth=depth_limit if self.max_depth is None else self.max_depth,
            concurrency=min(concurrency, sockets // 2),  # New and slow hosts need room too.
            sockets=sockets,
            host_concurrency=settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"),
            obey_robots=settings.getbool("ROBOTSTXT_OBEY"),
            robots_agent=settings.get("ROBOTSTXT_USER_AGENT") or AGENT,
        )

    @classmethod
    def from_command_line(
        cls,
        urls: Sequence[str],
        seeds_file: Path | None,
        languages: frozenset[str],
        out: Path,
        given: Mapping[str, Any],
        arguments: Sequence[str],
    ) -> Self:
        """:param given: By name, each a text, a list of texts, or whether its flag is there."""
        values = {name: DECLARED[name].read(x) for name, x in given.items()}
        named, found = read_seeds(urls, seeds_file, languages)
        # Without --render, the page that holds an app's route is all that can be fetched.
        named = [each for url in named for each in (url.partition("#")[0], url)]
        part = values.get("part")
        return cls(
            seeds=[x for x in dict.fromkeys([*named, *found]) if not part or part.has(x)],
            found_seeds=frozenset(found) - {*named},
            languages=languages,
            out=out,
            arguments=tuple(command_words(arguments, urls)),
            **values,
        )

    @classmethod
    def from_spider_arguments(cls, arguments: Mapping[str, str]) -> Self:
        """Read the ``-a NAME=VALUE`` pairs of ``scrapy crawl``."""
        texts = dict(arguments)
        urls, file = texts.pop("urls", "").replace(",", " ").split(), texts.pop("seeds", None)
        if "lang" not in texts or "out" not in texts:
            raise LangfilterError("give -a urls=URL,URL or -a seeds=FILE, -a lang=... -a out=DIR")
        lang, out = texts.pop("lang"), str(texts.pop("out"))
        words = [*urls, *(["--seeds", file] if file else []), "--lang", lang, "--out", out]
        given: dict[str, Any] = {}
        for name, text in texts.items():
            if not (declared := DECLARED.get(name)):
                raise LangfilterError(f"unknown argument {name}: use {', '.join(DECLARED)}")
            if not declared.is_flag:
                given[name] = [text] if declared.is_repeated else str(text)
                words += [declared.flag, str(text)]
            elif (value := _BOOLEANS.get(str(text).lower())) is None:
                raise LangfilterError(f"-a {name} is wrong: {text!r} is not true or false")
            elif value != declared.default:
                given[name] = True
                words.append(declared.flag)
        seeds_file = Path(file) if file else None
        return cls.from_command_line(
            urls, seeds_file, parse_languages(lang), Path(out), given, words
        )


class DeclaredOption(NamedTuple):
    name: str
    default: Any
    declaration: Declaration

    @property
    def flags(self) -> str:
        return self.declaration.flag or f"--{self.name.replace('_', '-')}"

    @property
    def flag(self) -> str:
        return self.flags.partition("/")[0]

    @property
    def is_flag(self) -> bool:
        return isinstance(self.default, bool)

    @property
    def is_repeated(self) -> bool:
        return isinstance(self.default, tuple)

    def read(self, given: Any) -> Any:
        if self.is_flag:
            return self.default != given
        try:
            parse = self.declaration.parse
            return tuple(map(parse, given)) if self.is_repeated else parse(given)
        except ValueError as error:
            raise LangfilterError(f"{self.flag} is wrong: {error}") from None


DECLARED = {
    each.name: DeclaredOption(each.name, each.default, each.metadata[Declaration])
    for each in fields(CrawlOptions)
    if each.metadata
}


def command_with(arguments: Sequence[str], flag: str) -> str:
    """Return the user's command with a limit lifted or a flag added.

    >>> command_with(["a.mn", "--max-depth", "2", "-s", "DEPTH_LIMIT=1"], "--max-depth")
    'langfilter crawl a.mn'
    """
    words = list(arguments)
    if flag in LIMITING_FLAGS:
        words = list(_without_limit(words, flag))
    elif flag and flag not in words:
        words.append(flag)
    return command_line(["langfilter", "crawl", *words])


def _without_limit(words: list[str], flag: str) -> Iterator[str]:
    """Leave out an option, and the ``-s`` setting that stands for it, however they are spelled."""
    [setting] = [each.declaration.setting for each in DECLARED.values() if each.flag == flag]
    as_one_word = (f"{flag}=", *([f"--set={setting}=", f"-s{setting}="] if setting else []))
    pairs = zip(words, [*words[1:], ""], strict=False)
    for word, following in pairs:
        sets_it = setting and word in ("-s", "--set") and following.startswith(f"{setting}=")
        if word == flag or sets_it:
            next(pairs, None)  # Its value.
        elif not word.startswith(as_one_word):
            yield word
