"""Scrapy's HTTP handler, made to accept what browsers accept.

Scrapy, Twisted and pyOpenSSL have no public way to change how a response is parsed or whose
certificates are trusted. So every use of their private names is in this module.
"""
# mypy: allow-untyped-calls

import inspect
import re
import ssl
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

import certifi
import scrapy
import twisted
from OpenSSL import SSL, crypto
from scrapy.core.downloader import contextfactory
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.settings import default_settings
from twisted.internet.interfaces import IOpenSSLClientConnectionCreator
from twisted.internet.ssl import Certificate, optionsForClientTLS, trustRootFromCertificates
from twisted.web.client import HTTPConnectionPool
from twisted.web.iweb import IPolicyForHTTPS
from zope.interface import implementer

from langfilter.crawl.network.bodies import looks_whole
from langfilter.errors import LangfilterError


class UntestedVersions(LangfilterError):
    def __init__(self, missing: str) -> None:
        super().__init__(
            f"the crawl cannot run on Scrapy {scrapy.__version__} with Twisted "
            f"{twisted.__version__} ({missing}). It is tested on Scrapy 2.13.4 with Twisted 25.5, "
            "and on Scrapy 2.19 with Twisted 26.10: install those, or upgrade langfilter"
        )


try:
    from twisted.web._newclient import (
        STATUS,
        HTTP11ClientProtocol,
        HTTPClientParser,
        HTTPParser,
        ParseError,
        TransportProxyProducer,
    )
    from twisted.web.client import _HTTP11ClientFactory
    from twisted.web.http import _ChunkedTransferDecoder, _IdentityTransferDecoder
except ImportError as error:
    raise UntestedVersions(str(error)) from None

_PRIVATE_ATTRIBUTES: dict[Any, list[str]] = {
    HTTP11DownloadHandler: ["_pool", "_contextFactory"],
    HTTPConnectionPool: ["_factory"],
    _HTTP11ClientFactory: ["_quiescentCallback"],
    HTTP11ClientProtocol: ["_parser"],
    HTTPParser: ["_partialHeader", "allHeadersReceived", "switchToBodyMode"],
    TransportProxyProducer: ["_producer"],
    SSL.Connection: ["_ssl", "_lib"],
    HTTPClientParser: ["_transferDecoders"],
    _ChunkedTransferDecoder: ["_buffer", "_start", "_dataReceived_CHUNK_LENGTH"],
    _IdentityTransferDecoder: ["contentLength"],
}
# Before Scrapy had settings for TLS versions, its public ``tls_ciphers`` was all that is needed.
_HAS_TLS_VERSIONS = hasattr(default_settings, "DOWNLOAD_TLS_MIN_VERSION")

_LONGEST_HEAD = 256 * 1024  # Bytes, as in Chromium.
_COST_OF_A_LINE = 100  # Bytes. Older Twisted takes quadratic time over many short lines.
_SILENCE_AT_THE_END = 2.0  # Seconds.
_STATUS = re.compile(rb"\s*HTTP/?\s*(1\.0)?\S*\s+(\d{3})", re.I)
_HEADER = re.compile(rb"([\w!#$%&'*+.^`|~-]+)[ \t]*:(.*)", re.S)
_PADDED_CHUNK_SIZE = re.compile(rb"[ \t]*([0-9a-fA-F]+)[ \t]+(?=[;\r])")
# https://docs.openssl.org/3.0/man3/SSL_CTX_set_options/
_LEGACY_SERVER_CONNECT = 0x4
_PEM = re.compile(rb"-----BEGIN CERTIFICATE-----.+?-----END CERTIFICATE-----", re.S)


def check_private_names() -> None:
    """Stop if one is gone. To set an attribute that nothing reads any more would be no error."""
    for cls, names in _PRIVATE_ATTRIBUTES.items():
        methods = filter(inspect.isfunction, vars(cls).values())
        used = {name for method in methods for name in method.__code__.co_names}
        for name in names:
            if name not in used and not hasattr(cls, name):
                raise UntestedVersions(f"{cls.__name__} has no {name}")
    policy = getattr(contextfactory, "_ScrapyClientContextFactory", None)
    if _HAS_TLS_VERSIONS and not hasattr(policy, "_get_cert_options_kwargs"):
        raise UntestedVersions("its context factory has no _get_cert_options_kwargs")


class BrowserLikeHandler(HTTP11DownloadHandler):
    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Any:
        handler: Any = super().from_crawler(crawler)
        handler._pool._factory = _ClientFactory
        is_users_own = crawler.settings.getpriority("DOWNLOADER_CLIENTCONTEXTFACTORY")
        if crawler.settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES") and not is_users_own:
            handler._contextFactory = _VerifyingPolicy(handler._contextFactory)
        return handler


class _ClientFactory(_HTTP11ClientFactory):
    noisy = False

    def buildProtocol(self, addr: Any) -> Any:
        return _Client(self._quiescentCallback)


class _Client(HTTP11ClientProtocol):
    def request(self, request: Any) -> Any:
        answer = super().request(request)
        if self._parser:  # Twisted names the class of the parser in its code.
            self._parser.__class__ = _Parser
        return answer


class _Chunks(_ChunkedTransferDecoder):
    def _dataReceived_CHUNK_LENGTH(self) -> bool:
        if padded := _PADDED_CHUNK_SIZE.match(self._buffer):
            self._buffer[: padded.end()], self._start = padded[1], 0
        return super()._dataReceived_CHUNK_LENGTH()


class _Parser(HTTPClientParser):
    """Skips the header lines that it cannot read, and takes Content-Length only as a hint.

    That is more lenient than the standard: https://www.rfc-editor.org/rfc/rfc9112#section-6.3
    """

    MAX_LENGTH = _LONGEST_HEAD
    _transferDecoders = {b"chunked": _Chunks}  # noqa: RUF012
    _head_size = 0
    transport: Any

    def lineReceived(self, line: bytes) -> None:
        self._head_size += len(line) + _COST_OF_A_LINE
        if self._head_size > _LONGEST_HEAD:
            raise ParseError("the headers are too long", b"")
        line = line.rstrip(b"\r")
        if self.state == STATUS:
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
        if isinstance(decoder, _IdentityTransferDecoder):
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
        self._scrapys_policy = scrapys_policy

    def creatorForNetloc(self, hostname: bytes, port: int) -> Any:
        if _HAS_TLS_VERSIONS:
            options = self._scrapys_policy._get_cert_options_kwargs()
        else:
            options = {"acceptableCiphers": self._scrapys_policy.tls_ciphers}
        creator = optionsForClientTLS(
            hostname.decode("ascii"), trustRoot=_trusted_roots(), extraCertificateOptions=options
        )
        return _ConnectionCreator(creator)


@implementer(IOpenSSLClientConnectionCreator)
class _ConnectionCreator:
    def __init__(self, verifying: Any) -> None:
        self._verifying = verifying

    def clientConnectionForTLS(self, tlsProtocol: Any) -> Any:
        connection = self._verifying.clientConnectionForTLS(tlsProtocol)
        # Old servers do not announce secure renegotiation. Browsers still talk to them.
        set_tls_options(connection, _LEGACY_SERVER_CONNECT)
        connection.__class__ = _Connection
        return connection


def set_tls_options(connection: Any, options: int) -> int:
    """Return all that are set. pyOpenSSL 25 has no public method for this."""
    return int(vars(SSL)["_lib"].SSL_set_options(connection._ssl, options))


class MissingIssuer(SSL.Error):
    pass


class _Connection(SSL.Connection):
    def do_handshake(self) -> None:
        """OpenSSL has one message for all bad certificates. Browsers mend this one themselves."""
        try:
            super().do_handshake()
        except SSL.Error as error:
            if "certificate verify failed" in str(error):
                [*chain] = self.get_peer_cert_chain(as_cryptography=True) or ()
                is_current = chain and chain[0].not_valid_after_utc > datetime.now(UTC)
                if is_current and len(chain) == 1 and chain[0].issuer != chain[0].subject:
                    raise MissingIssuer(*error.args) from None
            raise


@cache
def _trusted_roots() -> Any:
    """Mozilla's roots, since OpenSSL finds none on Windows and macOS, and those that it finds."""
    system = ssl.get_default_verify_paths()
    files = [Path(name) for name in (certifi.where(), system.cafile) if name]
    if system.capath:
        # OpenSSL reads only the files that are named by a hash: https://docs.openssl.org/3.0/man1/openssl-rehash/
        files += Path(system.capath).glob("????????.[0-9]")
    pems = set()
    for file in files:
        with suppress(OSError):  # Such folders often hold links to files that are gone.
            pems.update(_PEM.findall(file.read_bytes()))
    certificates = []
    for pem in pems:
        with suppress(crypto.Error):
            certificates.append(Certificate.loadPEM(pem))
    return trustRootFromCertificates(certificates)


def _reactor() -> Any:
    from twisted.internet import reactor  # Importing it any sooner would install the wrong one.

    return reactor
