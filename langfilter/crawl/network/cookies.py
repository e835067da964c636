"""Cookies, in memory, for their own site and one run.

Scrapy's middleware keeps every site's cookies for ever, and may download the public suffix list.
The rules for a cookie are those of https://www.rfc-editor.org/rfc/rfc6265
"""

from functools import lru_cache
from typing import Self

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.http.cookies import CookieJar
from scrapy.utils.httpobj import urlparse_cached

from langfilter.frontier.steering.hints import names_other_language
from langfilter.urls import registered_domain

_MOST_SITES = 2000
_MOST_IN_A_JAR = 100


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

    def _jar_for(self, request: Request) -> CookieJar:
        # A visit to /lang/en must not switch the rest of the site to English.
        url, is_foreign = urlparse_cached(request), names_other_language(request.url)
        return self._jars(registered_domain(url.hostname or ""), url.port, is_foreign)
