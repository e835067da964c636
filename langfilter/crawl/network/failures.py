"""Naming the ways in which a download fails."""

import re
import socket
import ssl
from typing import NamedTuple

from scrapy.exceptions import IgnoreRequest

from langfilter.crawl.network.bodies import CutBody
from langfilter.crawl.network.guard import PrivateAddress
from langfilter.frontier.entries import Failure

UNEXPECTED = "error in a middleware"
PROXY_REFUSED = "the proxy wants a password (HTTP 407)"

_NETWORK_ERRORS = (ConnectionError, TimeoutError, socket.gaierror, ssl.SSLError)
_NETWORK_PACKAGES = ("twisted", "OpenSSL", "service_identity", "idna", "scrapy", "h2", "httpx")


class Diagnosis(NamedTuple):
    failure: Failure
    cause: str
    """A few words, under which it is counted."""
    detail: str


def is_too_large(error: BaseException) -> bool:
    """Scrapy cancels an oversized download, and ignores a body that inflates past the limit."""
    is_inflated = isinstance(error, IgnoreRequest) and "DOWNLOAD_MAXSIZE" in str(error)
    return is_inflated or "Cancelled" in type(error).__name__


def diagnose(error: BaseException) -> Diagnosis:
    """Go by names and messages, since the classes differ among versions of Scrapy and Twisted."""
    name, chain = type(error).__name__, f"{error!r} {error.__cause__!r}"
    message = str(error) or name
    if isinstance(error, PrivateAddress):
        return Diagnosis(Failure.PRIVATE_ADDRESS, "private address", message)
    if "TunnelError" in chain and re.search(r"\b407\b", chain):
        return Diagnosis(Failure.PROXY_REFUSED, PROXY_REFUSED, "")
    if isinstance(error, CutBody):
        return Diagnosis(Failure.BROKEN, "cut body", message)
    if problem := _certificate_problem(chain):
        return Diagnosis(Failure.BAD_CERTIFICATE, "bad certificate", problem)
    if "Timeout" in name or "TimedOut" in name:
        return Diagnosis(Failure.NO_ANSWER, "timeout", message)
    if "ParseError" in chain or name in ("BadGzipFile", "error", "ZstdError"):
        return Diagnosis(Failure.BROKEN, "unreadable response", message)
    package = type(error).__module__.partition(".")[0]
    if package in _NETWORK_PACKAGES or type(error) is OSError or isinstance(error, _NETWORK_ERRORS):
        return Diagnosis(Failure.NO_ANSWER, "connection failed", message)
    return Diagnosis(Failure.BROKEN, UNEXPECTED, repr(error))


def _certificate_problem(message: str) -> str | None:
    if "VerificationError" in message or "CertificateError" in message:
        return "the certificate is for another host"
    if "MissingIssuer" in message:
        return "the server sends no intermediate certificate, or its authority is unknown"
    if "certificate verify failed" in message:
        return "the certificate is self-signed, expired or from an unknown authority"
    return None
