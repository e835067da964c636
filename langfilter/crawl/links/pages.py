"""The links of a page or a feed, with those that its scripts hold as plain strings."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator

from w3lib.encoding import resolve_encoding

from langfilter.caches import LruCache
from langfilter.crawl.links.sitemaps import is_named_like_a_sitemap
from langfilter.frontier.entries import Found, Kind
from langfilter.page import Page
from langfilter.page.parsing.document import Link, refresh_href
from langfilter.url_kinds import file_ending
from langfilter.urls import host_of, origin_of, resolve, route_of

_MOST_REMEMBERED = 100_000
# Endings such as .js, .py and .au are left out, because pages are named after them.
_FILE_ENDINGS = frozenset(
    "7z aac aiff apk avi avif bmp bz2 cab dmg eot exe flac flv gif gz heic ico iso jpeg jpg lzh "
    "m4a m4v mid mkv mov mp3 mp4 mpeg mpg msi ogg otf png psd rar svg swf tar tgz tif tiff ttf "
    "wav webm webp wma wmv woff woff2 xz zip zst".split()
)

# A whole string: one that is joined to something else is only part of a URL.
_STRING = r"""(?P<quote>\\?["'`])(?P<url>{})(?P=quote)(?!\s*+\+)"""
_ANY_URL = _STRING.format(r"""(?=[\w-]*+[\\/.:?])(?:[^\s"'`<>\\{}]|\\/){1,2000}+""")
_PAGE_NAME = _STRING.format(
    r"""[\w./:~%-]{0,500}\w\.(?:s?html?|php|aspx?|jsp|cgi)(?:[?#][^\s"'`<>\\{}]{0,1500}+)?"""
)
_MOVES = re.compile(
    rf"location(?<!\wlocation)(?:(?:\.href)?\s*+=|\.(?:assign|replace)\s*+\()\s*+{_ANY_URL}"
)
_OPENS = re.compile(rf"window\.open\s*+\(\s*+{_ANY_URL}")
# Sites wrap window.open in functions of their own, such as MM_openBrWindow('map.html').
_PASSES_A_PAGE = re.compile(rf"\(\s*+{_PAGE_NAME}")
_SENDS_DATA = re.compile(r"(?:post|ajax|fetch|beacon|getjson|\.get|\.load)\s*$", re.I)
_READS_A_MENU = re.compile(r"(?:location|open)[^;]{0,100}?\bvalue\b")
_OPTION = re.compile(
    r"""<option\s[^<>]{0,200}?value=["']?(?=(?:https?:|\.{0,2})/|[^"'\s<>]{1,200}\.(?:s?htm|php))"""
    r"""([^"'\s<>]+)""",
    re.I,
)


class LinkReader:
    def __init__(self, covers: Callable[[str], bool]) -> None:
        self._covers = covers
        self._given: LruCache[int, bool] = LruCache(_MOST_REMEMBERED)

    def links(self, url: str, page: Page, context: Hashable | None) -> Iterator[Found]:
        """Yield the links in scope, less those that an earlier page had in the same context."""
        document, encoding = page.document, _query_encoding(page)
        base = document.base_url(url.partition("#")[0])
        hrefs = script_redirects(document.scripts) + script_links(document.scripts)
        hrefs += jump_menu_links(document.scripts, page.source)
        links: Iterable[Link] = [*document.links, *map(Link, hrefs)]
        if context is not None:
            links = self._unseen(links, base, context)
        for link in links:
            target = resolve(base, link.href, encoding)
            if not target or not self._covers(host_of(target)):
                continue
            if (kind := kind_of(target)) is not None:
                found = Found(target, link.text, link.hreflang, kind, is_nofollow=link.is_nofollow)
                yield found
                if (route := route_of(link.href)) and (document.has_scripts or target != base):
                    yield found._replace(url=target + route)

    def _unseen(self, links: Iterable[Link], base: str, context: Hashable) -> Iterator[Link]:
        """Most links are repeats, so they go before any work is spent on them."""
        origin, folder = origin_of(base), base.partition("?")[0].rpartition("/")[0]
        for link in links:
            first = link.href[:1]
            if first == "/" or link.href.startswith(("http://", "https://")):
                start = origin
            else:
                start = folder if first.isalnum() or first == "." else base
            key = hash((start, link, context))
            if (first != "#" or route_of(link.href)) and key not in self._given:
                self._given[key] = True
                yield link


def kind_of(url: str) -> Kind | None:
    """Guess from its name what a URL holds. ``None`` is for files that are not worth a request."""
    if is_named_like_a_sitemap(url):
        return Kind.SITEMAP
    return None if file_ending(url) in _FILE_ENDINGS else Kind.PAGE


def forwarded_to(url: str, page: Page, refresh_header: str, *, has_content: bool) -> str | None:
    """Return where a page sends its reader: by a refresh, or by a lone script or frame."""
    document, base, encoding = page.document, page.document.base_url(url), _query_encoding(page)
    for start, refresh in ((url, refresh_header), (base, document.refresh)):
        if href := refresh_href(refresh):
            return resolve(start, href, encoding)

    hrefs = [] if has_content else [*document.frames, *script_redirects(document.scripts)]
    if not hrefs:
        return None
    # With links to other pages, it is a page that embeds something, or has a button.
    targets: set[str] = set()
    for href in (*hrefs, *(link.href for link in document.links)):
        if (target := resolve(base, href, encoding)) and target != url:
            targets.add(target)
        if len(targets) > 1:
            return None
    return next(iter(targets), None)


def _query_encoding(page: Page) -> str:
    encoding = page.encoding
    if encoding == "ascii":
        encoding = resolve_encoding(page.declared_encoding or "utf-8")
    return "utf-8" if not encoding or encoding.startswith(("utf-", "repl", "x-")) else encoding


def script_redirects(scripts: Iterable[str]) -> list[str]:
    """Return the hrefs that scripts set as the window's location.

    >>> script_redirects(["location.href = '/top/'; location = '/p' + n"])
    ['/top/']
    """
    return [_href(match) for script in scripts for match in _MOVES.finditer(script)]


def script_links(scripts: Iterable[str]) -> list[str]:
    """Return the hrefs that scripts open in other ways."""
    hrefs: list[str] = []
    for script in scripts:
        hrefs += map(_href, _OPENS.finditer(script))
        for match in _PASSES_A_PAGE.finditer(script):
            if not _SENDS_DATA.search(script, max(0, match.start() - 20), match.start()):
                hrefs.append(_href(match))
    return hrefs


def jump_menu_links(scripts: Iterable[str], markup: str) -> list[str]:
    """Return the values of options that look like hrefs, if a script goes to such values."""
    is_used = any(_READS_A_MENU.search(script) for script in scripts)
    return [value.replace("&amp;", "&") for value in _OPTION.findall(markup)] if is_used else []


def _href(match: re.Match[str]) -> str:
    return match["url"].replace("\\/", "/")
