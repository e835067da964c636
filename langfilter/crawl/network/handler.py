"""Scrapy's HTTP handler, made to accept what browsers accept.

Twisted has no public way to change how it parses a response or whom it trusts, so every use of
its private names is in this module.
"""
# mypy: allow-untyped-calls

import re
import ssl
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import certifi
from OpenSSL import crypto
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from twisted.internet.interfaces import IOpenSSLClientConnectionCreator
from twisted.internet.ssl import optionsForClientTLS
from twisted.web import _newclient, client, http
from twisted.web.iweb import IPolicyForHTTPS
from zope.interface import implementer

from langfilter.crawl.network.bodies import looks_whole

from twisted.internet._sslverify import IOpenSSLTrustRoot  # isort: skip

_LONGEST_HEAD = 256 * 1024  # As in Chromium.
_COST_OF_A_LINE = 100  # Older Twisted takes quadratic time over many short lines.
_SILENCE_AT_THE_END = 2.0
_STATUS = re.compile(rb"\s*HTTP/?\s*(1\.0)?\S*\s+(\d{3})", re.I)
_HEADER = re.compile(rb"([\w!#$%&'*+.^`|~-]+)[ \t]*:(.*)", re.S)
_PEM = re.compile(rb"-----BEGIN CERTIFICATE-----.+?-----END CERTIFICATE-----", re.S)


class BrowserLikeHandler(HTTP11DownloadHandler):
    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Any:
        handler: Any = super().from_crawler(crawler)
        handler._pool._factory = _ClientFactory
        is_users_own = crawler.settings.getpriority("DOWNLOADER_CLIENTCONTEXTFACTORY")
        if crawler.settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES") and not is_users_own:
            handler._contextFactory = _VerifyingPolicy(handler._contextFactory)
        return handler


class _ClientFactory(client._HTTP11ClientFactory):
    noisy = False

    def buildProtocol(self, addr: Any) -> Any:
        return _Client(self._quiescentCallback)


class _Client(_newclient.HTTP11ClientProtocol):
    def request(self, request: Any) -> Any:
        answer = super().request(request)
        if self._parser:  # Twisted names the class of the parser in its code.
            self._parser.__class__ = _Parser
        return answer


class _Parser(_newclient.HTTPClientParser):
    """Skips the header lines that it cannot read, and takes Content-Length only as a hint."""

    MAX_LENGTH = _LONGEST_HEAD
    _head_size = 0
    transport: Any

    def lineReceived(self, line: bytes) -> None:
        self._head_size += len(line) + _COST_OF_A_LINE
        if self._head_size > _LONGEST_HEAD:
            raise _newclient.ParseError("the headers are too long", b"")
        line = line.rstrip(b"\r")
        if self.state == _newclient.STATUS:
            if status := _STATUS.match(line):
                line = b"HTTP/%s %s" % (status[1] or b"1.1", status[2])
            elif not line.strip():
                return
        elif line and not (line[:1] in b" \t" and self._partialHeader):
            if not (header := _HEADER.match(line.lstrip())):
                return
            line = b"%s:%s" % header.groups()
        super().lineReceived(line)

    def allHeadersReceived(self) -> None:
        headers = self.connHeaders
        codings = b",".join(headers.getRawHeaders(b"Transfer-Encoding", []))
        lengths = set(re.split(rb"[\s,]+", b",".join(headers.getRawHeaders(b"Content-Length", []))))
        headers.removeHeader(b"Transfer-Encoding")
        headers.removeHeader(b"Content-Length")
        if b"chunked" in codings.lower():
            headers.addRawHeader(b"Transfer-Encoding", b"chunked")
        elif len(lengths) == 1 and (length := lengths.pop()).isdigit():
            headers.addRawHeader(b"Content-Length", length)
        super().allHeadersReceived()

    def switchToBodyMode(self, decoder: Any) -> None:
        if isinstance(decoder, http._IdentityTransferDecoder):
            decoder = _Body(decoder, self.transport._producer)
        super().switchToBodyMode(decoder)


class _Body:
    """Reads on past a length that is too short, and does not wait for one that is too long."""

    def __init__(self, decoder: Any, transport: Any) -> None:
        self._decoder = decoder
        self._transport = transport
        self._pieces: list[bytes] = []
        self._has_overrun = False
        self._timer: Any = None

    def dataReceived(self, data: bytes) -> None:
        awaited = self._decoder.contentLength
        if awaited is not None and data[awaited:].strip():
            self._decoder.contentLength, self._has_overrun = None, True
        self._stop_timer()
        if awaited is None or len(data) < awaited or self._has_overrun:
            self._pieces.append(data)
            self._timer = _reactor().callLater(_SILENCE_AT_THE_END, self._hang_up_if_whole)
        self._decoder.dataReceived(data)

    def noMoreData(self) -> None:
        self._stop_timer()
        self._pieces.clear()
        self._decoder.noMoreData()

    def _hang_up_if_whole(self) -> None:
        if self._has_overrun or looks_whole(b"".join(self._pieces)):
            self._transport.loseConnection()

    def _stop_timer(self) -> None:
        if self._timer and self._timer.active():
            self._timer.cancel()


@implementer(IPolicyForHTTPS)
class _VerifyingPolicy:
    def __init__(self, scrapys_policy: Any) -> None:
        # The ciphers and TLS versions of the settings, in the Scrapy versions that can tell them.
        self._options = getattr(scrapys_policy, "_get_cert_options_kwargs", dict)

    def creatorForNetloc(self, hostname: bytes, port: int) -> IOpenSSLClientConnectionCreator:
        creator: IOpenSSLClientConnectionCreator = optionsForClientTLS(
            hostname.decode("ascii"), trustRoot=_roots(), extraCertificateOptions=self._options()
        )
        return creator


@implementer(IOpenSSLTrustRoot)
class _Roots:
    """Mozilla's roots, since OpenSSL finds none on Windows and macOS, and those that it finds."""

    def __init__(self) -> None:
        system = ssl.get_default_verify_paths()
        self._folder = system.capath
        files = filter(None, [certifi.where(), system.cafile])
        self._certificates = []
        for pem in {pem for file in files for pem in _PEM.findall(Path(file).read_bytes())}:
            with suppress(crypto.Error):
                self._certificates.append(crypto.load_certificate(crypto.FILETYPE_PEM, pem))

    def _addCACertsToContext(self, context: Any) -> None:
        store = context.get_cert_store()
        for certificate in self._certificates:
            store.add_cert(certificate)
        if self._folder:
            context.load_verify_locations(None, self._folder)


@cache
def _roots() -> Any:
    return _Roots()


def _reactor() -> Any:
    from twisted.internet import reactor  # Importing it any sooner would install the wrong one.

    return reactor
