"""Answering a page's requests through the crawl's downloader, or refusing them."""

import asyncio
from contextlib import suppress
from urllib.parse import urljoin

from playwright.async_api import Error, Request, Route

from langfilter.caches import LruCache
from langfilter.crawl.render.cookies import PageCookies
from langfilter.crawl.render.messages import Answer, Downloader, Limits, Subrequest
from langfilter.page import Page
from langfilter.urls import is_on_site_of, normalize

# Frames are left out too: the crawl follows them as links. A worker's script is "other".
_FETCHED_KINDS = frozenset({"script", "xhr", "fetch", "other"})
_REDIRECTS = frozenset({301, 302, 303, 307, 308})
_MOST_HOPS = 5
_LARGEST_POST = 100_000  # Bytes.
_CACHE_BYTES = 50_000_000
_BYTES_OF_AN_ENTRY = 2000  # Its URL and headers.
# The downloader writes these itself, or has already acted on them.
_OWN_REQUEST_HEADERS = (
    "accept-", "connection", "content-length", "cookie", "host", "if-", "proxy-", "sec-",
    "user-agent",
)  # fmt: skip
_OWN_RESPONSE_HEADERS = (
    "alt-svc", "content-encoding", "content-length", "link", "set-cookie", "transfer-encoding",
)  # fmt: skip


def script_cache() -> LruCache[str, Answer]:
    """A site's pages share their scripts, and each fetch costs the host's delay."""
    return LruCache(_CACHE_BYTES, weigh=lambda script: len(script.body) + _BYTES_OF_AN_ENTRY)


class PageNetwork:
    """All the network that one page has."""

    def __init__(
        self,
        url: str,
        page: Page,
        fetch: Downloader,
        cookies: PageCookies,
        cache: LruCache[str, Answer],
        limits: Limits,
    ) -> None:
        self.pending: set[asyncio.Task[Answer | None]] = set()
        self.moved_to = ""
        self.passed_limit = ""
        self._url = url
        self._document: str | None = page.source
        self._fetch = fetch
        self.cookies = cookies
        self._cache = cache
        self._limits = limits
        self._requests = self._bytes = 0

    async def handle(self, route: Route) -> None:
        with suppress(Error):  # The page may be closed by now.
            if (answer := await self._answer(route.request)) is None:
                await route.abort("aborted")  # With this code the browser shows no error page.
            else:
                headers = _without(_OWN_RESPONSE_HEADERS, dict(answer.headers))
                await route.fulfill(status=answer.status, headers=headers, body=answer.body)

    def close(self) -> None:
        """Withdraw the requests that still wait for their host."""
        self.passed_limit = self.passed_limit or "it is closed"
        for download in self.pending:
            download.cancel()

    async def _answer(self, request: Request) -> Answer | None:
        if request.is_navigation_request():
            return self._navigate(request)
        if request.resource_type == "stylesheet":  # Some loaders give up if one fails.
            return Answer(200, [("content-type", "text/css")], b"")
        if request.resource_type not in _FETCHED_KINDS:
            return None
        is_script = request.resource_type == "script"
        if is_script and (cached := self._cache.get(request.url)):
            return cached
        headers = _without(_OWN_REQUEST_HEADERS, request.headers)
        body = request.post_data_buffer or b""
        asked = Subrequest(request.url, request.method, headers, body)
        download = asyncio.create_task(self._follow(asked))
        self.pending.add(download)
        await asyncio.wait([download])
        self.pending.remove(download)
        answer = None if download.cancelled() else download.result()
        if is_script and answer and answer.status == 200:
            answer = self._cache[request.url] = _in_utf_8(answer)
        return answer

    def _navigate(self, request: Request) -> Answer | None:
        """Show the page that the crawl has fetched, once, and stay on it."""
        if self._document is not None:
            body, self._document = self._document.encode("utf-8", "replace"), None
            return Answer(200, [("content-type", "text/html; charset=utf-8")], body)
        if request.frame.parent_frame is None and request.method == "GET":
            self.moved_to = self.moved_to or request.url
        return None

    async def _follow(self, request: Subrequest) -> Answer | None:
        """Follow redirects here, because the browser would follow them without asking."""
        for _ in range(1 + _MOST_HOPS):
            if (url := normalize(request.url)) is None or not self._may_send(request, url):
                return None
            self._requests += 1
            changes = await self.cookies.changes()
            if (answer := await self._fetch(request._replace(url=url, cookies=changes))) is None:
                return None
            await self.cookies.show(answer.cookies)
            self._bytes += len(answer.body)
            if answer.status not in _REDIRECTS:
                return answer
            if (moved := _redirected(request, answer)) is None:
                return None
            request = moved
        return None

    def _may_send(self, request: Subrequest, url: str) -> bool:
        if self._requests >= self._limits.requests:
            self.passed_limit = f"it made over {self._limits.requests} requests"
        elif self._bytes >= self._limits.download_bytes:
            self.passed_limit = f"it loaded over {self._limits.download_bytes:,} bytes"
        if self.passed_limit:
            return False
        # Some sites ask their own API for content by POST. Nothing else may change a server.
        if request.method == "POST":
            return is_on_site_of(self._url, url) and len(request.body) <= _LARGEST_POST
        return request.method in ("GET", "HEAD")


def _redirected(request: Subrequest, answer: Answer) -> Subrequest | None:
    try:
        url = urljoin(request.url, answer.header("location"))
    except ValueError:
        return None
    request = request._replace(url=url, headers=_without(("authorization",), request.headers))
    return request if answer.status in (307, 308) else request._replace(method="GET", body=b"")


def _without(names: tuple[str, ...], headers: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in headers.items() if not name.lower().startswith(names)}


def _in_utf_8(script: Answer) -> Answer:
    """A legacy page's scripts are in its encoding, but the browser gets the page as UTF-8."""
    content_type = script.header("content-type")
    with suppress(UnicodeDecodeError):
        script.body.decode()
        return script
    headers = _without(("content-type",), dict(script.headers))
    headers["content-type"] = "text/javascript; charset=utf-8"
    source = Page(script.body, content_type).source
    return Answer(script.status, list(headers.items()), source.encode("utf-8", "replace"))
