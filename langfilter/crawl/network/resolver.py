"""Name resolution in which a connection goes to the very addresses that the guard checked.

Scrapy's resolvers do not promise that. They also keep an answer for ever, and either lack IPv6
or, in 2.13, remember a name's first port.
"""

import time
from contextlib import suppress
from ipaddress import ip_address
from typing import Any, Self

from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.address import IPv4Address, IPv6Address
from twisted.internet.defer import Deferred
from twisted.internet.error import DNSLookupError
from twisted.internet.interfaces import IHostnameResolver, IResolutionReceiver
from zope.interface import implementer

from langfilter.caches import LruCache

_MOST_PINS = 10_000
_FRESH_FOR = 3600.0  # Seconds.


class SystemResolver:
    """For Scrapy's resolver setting: leaves Twisted's own ``getaddrinfo`` resolver in place."""

    @classmethod
    def from_crawler(cls, crawler: Any, reactor: Any) -> Self:
        return cls()

    def install_on_reactor(self) -> None:
        pass


@implementer(IHostnameResolver)
class PinningResolver:
    """Answers for pinned names, and passes the others on to the resolver that it replaced."""

    def __init__(self, reactor: Any) -> None:
        self._reactor = reactor
        self._pins: LruCache[str, tuple[float, list[str]]] = LruCache(_MOST_PINS)
        self._inner = reactor.installNameResolver(self)

    @classmethod
    def installed(cls) -> "PinningResolver":
        from twisted.internet import reactor

        current = reactor.nameResolver
        return current if isinstance(current, cls) else cls(reactor)

    async def look_up(self, hostname: str, timeout: float) -> list[str]:
        if (pin := self._pins.get(hostname)) and time.monotonic() < pin[0]:
            return pin[1]
        with suppress(ValueError):
            return [str(ip_address(hostname))]
        receiver = _Receiver()
        self._inner.resolveHostName(receiver, hostname)
        answer = receiver.done.addTimeout(timeout, self._reactor)
        if addresses := await maybe_deferred_to_future(answer):
            return addresses
        raise DNSLookupError(hostname)

    def pin(self, hostname: str, addresses: list[str]) -> None:
        now = time.monotonic()
        stale_at, _ = self._pins.get(hostname) or (now, [])
        self._pins[hostname] = stale_at if now < stale_at else now + _FRESH_FOR, addresses

    def resolveHostName(
        self, resolutionReceiver: Any, hostName: str, portNumber: int = 0, *args: Any, **kwargs: Any
    ) -> Any:
        if (pin := self._pins.get(_in_ascii(hostName))) is None:
            return self._inner.resolveHostName(
                resolutionReceiver, hostName, portNumber, *args, **kwargs
            )
        resolutionReceiver.resolutionBegan(None)
        for address in pin[1]:
            kind = IPv6Address if ":" in address else IPv4Address
            resolutionReceiver.addressResolved(kind("TCP", address, portNumber))
        resolutionReceiver.resolutionComplete()
        return None


def _in_ascii(hostname: str) -> str:
    """Twisted asks for an international name in its Unicode form.

    >>> _in_ascii("例え.test")
    'xn--r8jz45g.test'
    """
    labels = hostname.split(".")
    return ".".join(x if x.isascii() else f"xn--{x.encode('punycode').decode()}" for x in labels)


@implementer(IResolutionReceiver)
class _Receiver:
    def __init__(self) -> None:
        self.done: Deferred[list[str]] = Deferred()
        self._addresses: list[str] = []

    def resolutionBegan(self, resolutionInProgress: Any) -> None:
        pass

    def addressResolved(self, address: Any) -> None:
        self._addresses.append(address.host)

    def resolutionComplete(self) -> None:
        if not self.done.called:
            self.done.callback(self._addresses)
