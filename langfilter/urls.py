"""Web addresses: the form to fetch, and the form that tells two apart."""

import hashlib
import re
from contextlib import suppress
from urllib.parse import urlsplit, urlunsplit

from w3lib.url import canonicalize_url, safe_url_string

_DEFAULT_PORTS = {"http": 80, "https": 443}
_LONGEST = 2083
_HOSTNAME = re.compile(r"(?:[a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}|[0-9a-f:.]+")
_NOISE_PARAMETER = re.compile(
    r"(?:utm_\w+|fbclid|[gd]clid|msclkid|yclid|igshid|mc_[ce]id|_ga|_gl|spm|replytocom"
    r"|\w*sess(?:ion)?[_-]?id\w*|cfid|cftoken|zenid|oscsid)=.*"
    # These also name stories and searches, so the value must look like a token.
    r"|(?:s|sid|sess|session)=(?=[\w-]*\d)(?=[\w-]*[a-z])[\w-]{16,}",
    re.I | re.A,
)
_SESSION_IN_PATH = re.compile(r";(?:jsessionid|phpsessid|sid)=[^/]*|/\(S\(\w+\)\)", re.I)


def normalize(url: str, encoding: str = "utf-8") -> str | None:
    """Return an http or https address in ASCII, without fragment or password, or else ``None``.

    ``encoding`` is that of the linking page, which browsers use for the query.

    >>> normalize("HTTP://例え.jp:80/駅#top")
    'http://xn--r8jz45g.jp/%E9%A7%85'
    """
    try:
        url = url.partition("#")[0]
        if not url.isascii():
            address, mark, query = url.partition("?")
            url = address + mark + query.encode(encoding, "xmlcharrefreplace").decode(encoding)
        parts = urlsplit(safe_url_string(url, encoding))
        hostname, port = (parts.hostname or "").removesuffix("."), parts.port
    except (ValueError, LookupError):
        return None
    if parts.scheme not in _DEFAULT_PORTS or not _HOSTNAME.fullmatch(hostname):
        return None
    host = f"[{hostname}]" if ":" in hostname else hostname
    if port and port != _DEFAULT_PORTS[parts.scheme]:
        host += f":{port}"
    url = urlunsplit((parts.scheme, host, parts.path or "/", parts.query, ""))
    return url if len(url) <= _LONGEST else None


def without_noise(url: str) -> str:
    """Drop tracking parameters and session ids.

    >>> without_noise("http://a.mn/x;jsessionid=1?utm_source=b&sid=7")
    'http://a.mn/x?sid=7'
    """
    address, _, query = url.partition("?")
    query = "&".join(part for part in query.split("&") if not _NOISE_PARAMETER.fullmatch(part))
    return _SESSION_IN_PATH.sub("", address) + (f"?{query}" if query else "")


def url_id(url: str) -> str:
    """Return a hash of the canonical address."""
    # Archives hold addresses that no parser takes. They stand for themselves.
    with suppress(ValueError):
        url = canonicalize_url(without_noise(normalize(url) or url))
    return hashlib.sha256(url.encode("utf-8", "replace")).hexdigest()[:32]


def host_of(url: str) -> str:
    """Return the host of a normalized address, with its port unless that is the default."""
    return url.partition("://")[2].partition("/")[0]


def endpoint_of(url: str) -> tuple[str, int]:
    parts = urlsplit(url)
    return parts.hostname or "", parts.port or _DEFAULT_PORTS[parts.scheme]
