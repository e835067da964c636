"""From a page or a sitemap to the frontier entries that it leads to."""

import re
from collections.abc import Callable, Iterable
from itertools import islice
from urllib.parse import urljoin
from xml.sax.saxutils import unescape

from scrapy.linkextractors import IGNORED_EXTENSIONS
from w3lib.encoding import resolve_encoding

from langfilter.corpus.gzips import inflate_start
from langfilter.frontier.entries import Entry, Hint, Kind
from langfilter.frontier.hints import Hinter, is_trap
from langfilter.page import Page
from langfilter.page.document import Link
from langfilter.urls import host_of, normalize, without_noise

SITEMAP_SIZE = 50 * 1024 * 1024

_MOST_LINKS = 50_000  # The sitemap protocol's limit.
_MOST_REMEMBERED = 300_000
_LONGEST_REFRESH = 100
_NOT_PAGES = tuple(f".{each}" for each in {*IGNORED_EXTENSIONS, "gz", "woff", "woff2"} - {"rss"})
_REFRESH = re.compile(r"""\s*(\d{0,9})[\d.]*\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.I)
# A pattern, since real sitemaps have bare ampersands and cut ends that a parser would stop at.
_LOCATION = re.compile(r"<(?:\w+:)?(?<!image:)(?<!video:)loc>\s*+(?:<!\[CDATA\[)?([^<\]]++)")


def resolve(base: str, href: str, encoding: str = "utf-8") -> str | None:
    try:
        return normalize(urljoin(base, href.strip()), encoding)
    except ValueError:
        return None


def refresh_target(url: str, page: Page) -> str | None:
    match = _REFRESH.match(page.document.refresh)
    if not match or int(match[1] or 0) > _LONGEST_REFRESH:
        return None
    return resolve(url, match[2], _query_encoding(page))


class LinkReader:
    def __init__(
        self, languages: frozenset[str], covers: Callable[[str], bool], *, by_depth: bool
    ) -> None:
        self._hinter = Hinter(languages)
        self._covers = covers
        self._by_depth = by_depth
        self._remembered: set[int] = set()

    def of_page(self, source: Entry, page: Page, *, is_wanted: bool) -> list[Entry]:
        base = resolve(source.url, page.document.base) if page.document.base else None
        base = base or source.url
        links = self._unseen(page.document.links[:_MOST_LINKS], base, source.depth)
        misses = 0 if is_wanted else source.misses + 1
        return self._entries(
            links, base, source.url, source.depth + 1, misses, _query_encoding(page)
        )

    def of_sitemap(self, source: Entry, body: bytes) -> list[Entry]:
        if body.startswith(b"\x1f\x8b"):
            body = inflate_start(body, SITEMAP_SIZE)
        text = body.decode("utf-8-sig", "replace").lstrip()
        if text.startswith("<"):
            found = [match[1] for match in islice(_LOCATION.finditer(text), _MOST_LINKS)]
            urls = [unescape(url, {"&apos;": "'", "&quot;": '"', "&#38;": "&"}) for url in found]
        else:
            urls = [line for line in text.splitlines() if line.startswith("http")][:_MOST_LINKS]
        if "<sitemapindex" in text[:4096]:
            return self.sitemaps(source.url, urls, hops=source.hops + 1)
        # Listed pages count as one link from a site's home page.
        return self._entries(map(Link, urls), source.url, "", depth=1, misses=1)

    def sitemaps(self, base: str, hrefs: Iterable[str], hops: int = 0) -> list[Entry]:
        entries = []
        for url in filter(None, (resolve(base, href) for href in hrefs)):
            is_named = self._hinter.hint(url, Link(url), "", misses=1) is Hint.STRONG
            hint = Hint.STRONG if is_named else Hint.SITEMAP
            entries.append(Entry(url, Kind.SITEMAP, hint, depth=1, hops=hops))
        return entries

    def _unseen(self, links: list[Link], base: str, depth: int) -> list[Link]:
        """Drop the links that earlier pages had, which are most, before any work is spent."""
        if len(self._remembered) > _MOST_REMEMBERED:
            self._remembered.clear()
        scheme, _, rest = base.partition("//")
        origin = scheme + rest.partition("/")[0]
        folder = base.partition("?")[0].rpartition("/")[0]
        level = depth if self._by_depth else 0
        unseen = []
        for link in links:
            first = link.href[:1]
            if first == "/" or link.href.startswith(("http://", "https://")):
                context = origin
            else:
                context = folder if first.isalnum() or first == "." else base
            if first != "#" and (key := hash((context, link, level))) not in self._remembered:
                self._remembered.add(key)
                unseen.append(link)
        return unseen

    def _entries(
        self,
        links: Iterable[Link],
        base: str,
        source: str,
        depth: int,
        misses: int,
        encoding: str = "utf-8",
    ) -> list[Entry]:
        found: dict[str, Entry] = {}
        for link in links:
            url = resolve(base, link.href, encoding)
            if not url or not self._covers(host_of(url)):
                continue
            url = without_noise(url)
            if is_trap(url) or url.partition("?")[0].lower().endswith(_NOT_PAGES):
                continue
            hint = self._hinter.hint(url, link, source, misses)
            if url not in found or hint < found[url].hint:
                crossed = misses if host_of(url) == host_of(base) else 0
                found[url] = Entry(url, Kind.PAGE, hint, depth, crossed)
        return list(found.values())


def _query_encoding(page: Page) -> str:
    encoding = page.encoding
    if encoding == "ascii":
        encoding = resolve_encoding(page.declared_encoding or "utf-8")
    return "utf-8" if not encoding or encoding.startswith(("utf-", "repl", "x-")) else encoding
