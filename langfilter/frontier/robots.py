"""robots.txt, as in RFC 9309."""

import math
import re
from collections.abc import Iterator
from urllib.parse import quote

from protego import Protego

from langfilter.corpus.opt_out import PREFERENCE_NAMES, preference_against_training
from langfilter.page.directives import AGENT
from langfilter.urls import origin_of

MAX_AGE = 86400.0
MOST_REDIRECTS = 5

_PARSED_BYTES = 512 * 1024
_ASCII = bytes(range(0x80))
_USER_AGENT = re.compile(r"user[ -]?agent", re.I)
_VERSION = re.compile(r"^([ \t]*user[ -]?agent[ \t]*:[ \t]*[\w-]+)/.*", re.I | re.M)
_SITEMAP = re.compile(r"site-?maps?", re.I)
_HIGH_ESCAPE = re.compile(r"%([89a-f][0-9a-f])", re.I)


def rules_text(body: bytes) -> str:
    """Return the file in ASCII. Other bytes are escaped as in a URL, whatever their encoding."""
    if len(body) > _PARSED_BYTES:
        body = body[:_PARSED_BYTES].rpartition(b"\n")[0]
    return quote(body.removeprefix(b"\xef\xbb\xbf"), safe=_ASCII)


class Rules:
    """What one robots.txt says to one robot. ``agent`` is its name, or its whole user agent."""

    def __init__(self, text: str, agent: str = AGENT) -> None:
        text = _VERSION.sub(r"\1", "\n".join(quote(text, safe=_ASCII).splitlines()))
        self._agent = agent
        self._parsed = Protego.parse(_bytes_kept_apart(text))
        self._preferences = self._read_preferences(text)
        self.sitemaps = [url for name, url in _fields(text) if url and _SITEMAP.fullmatch(name)]

    def allows(self, url: str) -> bool:
        return self._parsed.can_fetch(_bytes_kept_apart(url), self._agent)

    @property
    def crawl_delay(self) -> float:
        delay = self._parsed.crawl_delay(self._agent) or 0.0
        return max(0.0, delay) if math.isfinite(delay) else 0.0

    def opt_out(self, url: str) -> str:
        """Return the signal with which the file opts a URL out of training, or ``""``."""
        return preference_against_training(self._preferences, url.removeprefix(origin_of(url)))

    def _read_preferences(self, text: str) -> list[tuple[str, str]]:
        """Return the lines that stand before every group, and those of this robot's group."""
        groups: dict[str, list[tuple[str, str]]] = {"": []}
        names = re.findall(r"[\w-]+", self._agent.lower())
        agents, is_group_open = [""], False
        for name, value in _fields(text):
            if _USER_AGENT.fullmatch(name):
                agents = [*agents, value.lower()] if is_group_open else [value.lower()]
                groups.setdefault(value.lower(), [])
                is_group_open = True
            elif not _SITEMAP.fullmatch(name):
                is_group_open = False
                if name.lower() in PREFERENCE_NAMES:
                    for agent in {"", "*", *names}.intersection(agents):
                        groups[agent].append((name, value))
        ours = max(groups.keys() & names, key=len, default="*")
        return groups[""] + groups.get(ours, [])


def _fields(text: str) -> Iterator[tuple[str, str]]:
    for line in text.splitlines():
        name, colon, value = line.partition("#")[0].partition(":")
        if colon:
            yield name.strip(), value.strip()


def _bytes_kept_apart(text: str) -> str:
    """Protego reads escapes as UTF-8, and all that are not as one character.

    So each escaped byte outside ASCII becomes a character of its own, in rules and URLs alike.
    """
    return _HIGH_ESCAPE.sub(lambda match: chr(0xE000 + int(match[1], 16)), text)
