"""What Scrapy does not do with the environment's proxies."""

from typing import Self
from urllib.request import getproxies, proxy_bypass

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, NotConfigured
from scrapy.utils.httpobj import urlparse_cached


class UnusableProxy(IgnoreRequest):
    pass


class EnvironmentProxies:
    """A downloader middleware. It adds ``all_proxy``, and refuses a proxy that is not HTTP."""

    def __init__(self) -> None:
        self._proxies = getproxies()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("HTTPPROXY_ENABLED") or not getproxies():
            raise NotConfigured
        return cls()

    def process_request(self, request: Request, spider: Spider | None = None) -> None:
        url = urlparse_cached(request)
        name = url.scheme if url.scheme in self._proxies else "all"
        proxy = self._proxies.get(name)
        if not proxy or "proxy" in request.meta or proxy_bypass(url.hostname or ""):
            return
        scheme, has_scheme, _ = proxy.lower().partition("://")
        if has_scheme and scheme not in ("http", "https"):
            raise UnusableProxy(
                f"{name}_proxy names a {scheme} proxy, and only HTTP proxies can be used: "
                "name one, or unset it"
            )
        if name == "all":
            request.meta["proxy"] = proxy if has_scheme else f"http://{proxy}"
