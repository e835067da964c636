"""The links of a page or a feed."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator

from w3lib.encoding import resolve_encoding

from langfilter.crawl.links.scripts import jump_menu_links, script_links, script_redirects
from langfilter.crawl.links.sitemaps import is_named_like_a_sitemap
from langfilter.frontier.entries import Found, Kind
from langfilter.page import Page
from langfilter.page.document import Link
from langfilter.urls import host_of, origin_of, resolve

_MOST_REMEMBERED = 100_000
_LONGEST_REFRESH = 100
_REFRESH = re.compile(r"""\s*(\d{0,9})[\d.]*\s*[;,\s]\s*(?:url\s*=\s*)?(["']?)(.+)""", re.I | re.S)
# Endings such as .js, .py and .au are left out, because pages are named after them.
_FILE_ENDINGS = frozenset(
    "7z aac aiff apk avi avif bmp bz2 cab dmg doc docx eot epub exe flac flv gif gz heic ico iso "
    "jpeg jpg jtd lzh m4a m4v mid mkv mov mp3 mp4 mpeg mpg msi odp ods odt ogg otf pdf png ppt "
    "pptx psd rar svg swf tar tgz tif tiff ttf wav webm webp wma wmv woff woff2 xls xlsm xlsx xz "
    "zip zst".split()
)
_PAGE_ABOUT_A_FILE = re.compile(r"/(?:wiki|tags?|topics?|blob)/|(?::|%3A)[^/]*$", re.I)


class LinkReader:
    def __init__(self, covers: Callable[[str], bool]) -> None:
        self._covers = covers
        self._remembered: set[int] = set()

    def links(self, url: str, page: Page, context: Hashable | None) -> Iterator[Found]:
        """Yield the links in scope, less those that an earlier page had in the same context."""
        document, base, encoding = page.document, _base(url, page), _query_encoding(page)
        hrefs = script_redirects(document.scripts) + script_links(document.scripts)
        hrefs += jump_menu_links(document.scripts, page.source)
        links: Iterable[Link] = [*document.links, *map(Link, hrefs)]
        if context is not None:
            links = self._unseen(links, base, context)
        for link in links:
            target = resolve(base, link.href, encoding)
            if target and self._covers(host_of(target)) and (kind := kind_of(target)) is not None:
                yield Found(target, link.text, link.hreflang, kind)

    def _unseen(self, links: Iterable[Link], base: str, context: Hashable) -> Iterator[Link]:
        """Most links are repeats, so they go before any work is spent on them."""
        if len(self._remembered) > _MOST_REMEMBERED:
            self._remembered.clear()
        origin, folder = origin_of(base), base.partition("?")[0].rpartition("/")[0]
        for link in links:
            first = link.href[:1]
            if first == "/" or link.href.startswith(("http://", "https://")):
                start = origin
            else:
                start = folder if first.isalnum() or first == "." else base
            if first != "#" and (key := hash((start, link, context))) not in self._remembered:
                self._remembered.add(key)
                yield link


def kind_of(url: str) -> Kind | None:
    """Guess from its name what a URL holds. ``None`` is for files that are not worth a request."""
    path = url.partition("?")[0].removeprefix(origin_of(url))
    if is_named_like_a_sitemap(url):
        return Kind.SITEMAP
    ending = path.rpartition(".")[2].lower()
    if ending not in _FILE_ENDINGS or _PAGE_ABOUT_A_FILE.search(path):
        return Kind.PAGE
    return Kind.PDF if ending == "pdf" else None


def forwarded_to(url: str, page: Page, refresh_header: str, *, has_content: bool) -> str | None:
    """Return where a page sends its reader: by a refresh, or by a lone script or frame."""
    document, base, encoding = page.document, _base(url, page), _query_encoding(page)
    for start, refresh in ((url, refresh_header), (base, document.refresh)):
        if (match := _REFRESH.match(refresh)) and int(match[1] or 0) <= _LONGEST_REFRESH:
            return resolve(start, match[3].partition(match[2] or "\0")[0], encoding)

    if has_content or not (hrefs := [*document.frames, *script_redirects(document.scripts)]):
        return None
    # With links to other pages, it is a page that embeds something, or has a button.
    targets: set[str] = set()
    for href in (*hrefs, *(link.href for link in document.links)):
        if (target := resolve(base, href, encoding)) and target != url:
            targets.add(target)
        if len(targets) > 1:
            return None
    return next(iter(targets), None)


def _base(url: str, page: Page) -> str:
    return (page.document.base and resolve(url, page.document.base)) or url


def _query_encoding(page: Page) -> str:
    encoding = page.encoding
    if encoding == "ascii":
        encoding = resolve_encoding(page.declared_encoding or "utf-8")
    return "utf-8" if not encoding or encoding.startswith(("utf-", "repl", "x-")) else encoding
