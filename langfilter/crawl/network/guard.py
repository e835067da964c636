"""Keeping the crawl away from the machine that it runs on, and from its network."""

from collections.abc import Callable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any, Self

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from twisted.internet.defer import TimeoutError
from twisted.internet.error import DNSLookupError

from langfilter.caches import LruCache
from langfilter.crawl.network.resolver import PinningResolver
from langfilter.crawl.options import CrawlOptions
from langfilter.urls import endpoint_of

# These carry an IPv4 address in their last four bytes: NAT64, mapped and compatible addresses.
# See https://www.iana.org/assignments/iana-ipv6-special-registry/
_IPV4_CARRIERS = [ip_network(prefix) for prefix in ("64:ff9b::/96", "::ffff:0:0/96", "::/96")]
_LOCAL_NAT64 = ip_network("64:ff9b:1::/48")
_MOST_REMEMBERED = 10_000


class PrivateAddress(IgnoreRequest):
    pass


def is_public(text: str) -> bool:
    """
    >>> [is_public(each) for each in ("::ffff:127.0.0.1", "64:ff9b::7f00:1", "fe80::1%eth0")]
    [False, False, False]
    """
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        if address.is_site_local or address in _LOCAL_NAT64:
            return False
        if any(address in carrier for carrier in _IPV4_CARRIERS):
            address = IPv4Address(address.packed[-4:])
        else:
            address = address.sixtofour or address
    return address.is_global and not address.is_multicast


class AddressGuard:
    """A downloader middleware. Every hop is a request of its own, so every hop comes here.

    It looks at the request's URL, so behind a proxy it checks the target.
    """

    def __init__(
        self,
        options: CrawlOptions,
        timeout: float,
        admit: Callable[[Request, str], None] = lambda request, address: None,
    ) -> None:
        """:param admit: Is told a request's IP address, and may raise to hold the request back."""
        self._allow_private = options.allow_private
        self._seeds = {endpoint_of(seed) for seed in {*options.seeds} - options.found_seeds}
        self._timeout = timeout
        self._admit = admit
        self._known_only_to_proxy: LruCache[str, bool] = LruCache(_MOST_REMEMBERED)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        spider: Any = crawler.spider
        return cls(spider.options, crawler.settings.getfloat("DNS_TIMEOUT"), spider.admit)

    async def process_request(self, request: Request, spider: Spider | None = None) -> None:
        hostname, port = endpoint_of(request.url)
        is_allowed = self._allow_private or (hostname, port) in self._seeds
        may_be_unknown = is_allowed and request.meta.get("proxy")
        if may_be_unknown and hostname in self._known_only_to_proxy:
            return
        resolver = PinningResolver.installed()
        timeout = min(self._timeout, request.meta.get("download_timeout", self._timeout))
        try:
            addresses = await resolver.look_up(hostname, timeout)
        except (DNSLookupError, TimeoutError):
            if not may_be_unknown:
                raise
            self._known_only_to_proxy[hostname] = True
            return
        private = [each for each in addresses if not is_public(each)]
        if private and not is_allowed:
            raise PrivateAddress(f"{hostname} is at {private[0]}")
        resolver.pin(hostname, addresses)
        # DNS gives a server's addresses in any order, so the lowest one stands for the server.
        self._admit(request, min(addresses))
