"""A mock resolver: names under .test are on loopback, and no other name exists."""

from twisted.internet.address import IPv4Address
from twisted.internet.interfaces import IHostnameResolver
from zope.interface import implementer


@implementer(IHostnameResolver)
class MockResolver:
    def __init__(self, reactor=None, answers=None):
        self._reactor = reactor
        self._answers = answers or {}

    @classmethod
    def from_crawler(cls, crawler, reactor):
        return cls(reactor)

    def install_on_reactor(self):
        self._reactor.installNameResolver(self)

    def resolveHostName(self, resolutionReceiver, hostName, portNumber=0, *args, **kwargs):
        is_local = hostName.endswith(".test") or hostName == "127.0.0.1"
        resolutionReceiver.resolutionBegan(None)
        for address in self._answers.get(hostName, ["127.0.0.1"] * is_local):
            resolutionReceiver.addressResolved(IPv4Address("TCP", address, portNumber))
        resolutionReceiver.resolutionComplete()
