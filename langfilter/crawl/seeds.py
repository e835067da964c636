"""Seeds, and the sites that they name."""

import re
from collections.abc import Iterable
from pathlib import Path

from langfilter.errors import LangfilterError
from langfilter.urls import host_of, normalize

_COMMENT = re.compile(r"(?:^|\s)#.*")
_SCHEME = re.compile(r"[\w+-]*://")
# A lone word is more likely a column's heading than a host.
_HOST = re.compile(r"localhost$|.+:\d+$|\[|\d+(?:\.\d+){3}$|.+\.[a-z][\w-]+$")
_MOST_NAMED_LINES = 5


def parse_seed(text: str) -> str | None:
    """Return the address that a person meant, or ``None``.

    A bare domain gets http: a site that has https redirects there, and many old ones have none.

    >>> parse_seed("example.mn/news"), parse_seed("localhost:8000"), parse_seed("news")
    ('http://example.mn/news', 'http://localhost:8000/', None)
    """
    if _SCHEME.match(text):
        return normalize(text)
    url = normalize(f"http://{text}")
    return url if url and "@" not in text.partition("/")[0] and _HOST.match(host_of(url)) else None


def read_seeds(urls: Iterable[str], file: Path | None) -> list[str]:
    given = [(repr(url), url) for url in urls]
    if file:
        try:
            lines = file.read_text(encoding="utf-8-sig").splitlines()
        except UnicodeDecodeError:
            raise LangfilterError(f"{file} is not UTF-8: save it as UTF-8") from None
        for number, line in enumerate(lines, 1):
            if text := _COMMENT.sub("", line).strip():
                given.append((f"{file} line {number} ({text[:60]!r})", text))

    seeds = {name: None if re.search(r"\s", text) else parse_seed(text) for name, text in given}
    if wrong := [name for name, seed in seeds.items() if seed is None]:
        more = f" and {len(wrong) - _MOST_NAMED_LINES} more" * (len(wrong) > _MOST_NAMED_LINES)
        raise LangfilterError(
            f"not an http or https address: {', '.join(wrong[:_MOST_NAMED_LINES])}{more}. "
            "Give one address a line, such as https://example.mn/"
        )
    if not seeds:
        raise LangfilterError("there is nothing to crawl: give a URL, or --seeds FILE with some")
    return list(dict.fromkeys(filter(None, seeds.values())))


def site_of(host: str) -> str:
    """
    >>> site_of("www.example.mn:8080")
    'example.mn'
    """
    return re.sub(r":\d+$", "", host).removeprefix("www.")


def is_within(host: str, sites: set[str]) -> bool:
    """Whether a host is one of the sites, or a subdomain of one."""
    name = site_of(host)
    while name and name not in sites:
        name = name.partition(".")[2]
    return bool(name)
