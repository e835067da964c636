"""Cookies, in memory, for their own site and one run.

Scrapy's middleware keeps every site's cookies for ever, and may download the public suffix list.
The rules for a cookie are those of https://www.rfc-editor.org/rfc/rfc6265
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Self

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.http.cookies import CookieJar
from scrapy.utils.httpobj import urlparse_cached

from langfilter.crawl.render.messages import Cookie
from langfilter.frontier.steering.hints import names_other_language
from langfilter.urls import endpoint_of, registered_domain

_MOST_SITES = 2000
_MOST_IN_A_JAR = 100
_HTTP_ONLY = ("HttpOnly", "httponly", "HTTPOnly", "Httponly", "HTTPONLY", "httpOnly")


class SiteCookies:
    """A downloader middleware."""

    def __init__(self) -> None:
        self._jars = lru_cache(maxsize=_MOST_SITES)(lambda *site: CookieJar())

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("COOKIES_ENABLED"):
            raise NotConfigured
        return cls()

    def process_request(self, request: Request, spider: Spider | None = None) -> None:
        if jar := self._jar_for(request):
            jar.add_cookie_header(request)

    def process_response(
        self, request: Request, response: Response, spider: Spider | None = None
    ) -> Response:
        if b"Set-Cookie" in response.headers:
            jar = self._jar_for(request)
            if len(jar) > _MOST_IN_A_JAR:
                jar.clear()
            jar.extract_cookies(response, request)
        return response

    def for_scripts(self, url: str) -> list[Cookie]:
        """Return the cookies that the scripts of a page may read."""
        has_dot = "." in endpoint_of(url)[0]  # Python adds ".local" to the other names.
        return [
            Cookie(
                x.name,
                x.value or "",
                x.domain if has_dot else x.domain.removesuffix(".local"),
                x.path,
                x.secure,
            )
            for x in self._jar_for(Request(url))
            if not (x.is_expired() or any(map(x.has_nonstandard_attr, _HTTP_ONLY)))
        ]

    def take_from_scripts(self, url: str, cookies: Iterable[Cookie]) -> None:
        if headers := list(map(_as_header, cookies)):
            self.process_response(Request(url), Response(url, headers={"Set-Cookie": headers}))

    def _jar_for(self, request: Request) -> CookieJar:
        # A visit to /lang/en must not switch the rest of the site to English.
        url, is_foreign = urlparse_cached(request), names_other_language(request.url)
        return self._jars(registered_domain(url.hostname or ""), url.port, is_foreign)


def _as_header(cookie: Cookie) -> str:
    parts = [f"{cookie.name}={cookie.value or ''}", f"Path={cookie.path}"]
    parts += [f"Domain={cookie.domain}"] if cookie.domain.startswith(".") else []
    parts += ["Secure"] if cookie.is_secure else []
    return "; ".join([*parts, "Max-Age=0"] if cookie.value is None else parts)
