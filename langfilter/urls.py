"""URLs: the form to fetch, the form that tells two apart, and the site.

Links are read as a browser reads them: https://url.spec.whatwg.org/
"""

import hashlib
import re
from collections.abc import Container
from contextlib import suppress
from functools import cache, lru_cache
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote, urljoin, urlsplit, urlunsplit

from w3lib.encoding import to_unicode
from w3lib.url import canonicalize_url, safe_url_string

if TYPE_CHECKING:
    from tldextract import TLDExtract

_DEFAULT_PORTS = {"http": 80, "https": 443}
_LONGEST = 2083  # Characters. It is also Scrapy's limit.
_BLANKS = "".join(map(chr, range(0x21))) + "\xa0\u3000"
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
# Browsers never send Shift_JIS's rows ED and EE, whose characters come again from FA on:
# https://encoding.spec.whatwg.org/#index-shift_jis-pointer
_LEAD_BYTES = {
    "euc_jp": [*range(0xA1, 0xFF)],
    "cp932": [*range(0x81, 0xA0), *range(0xE0, 0xEB), *range(0xFA, 0xFD)],
}
_CREDENTIALS = re.compile(r"^(\s*[\w+.-]+://)[^/?#]*@")
_HIGH_ESCAPES = re.compile(r"(?:%[89a-f][0-9a-f])+", re.I)
_PORT = re.compile(r":\d+$")
_HOSTNAME = re.compile(r"(?:[a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}|[0-9a-f:.]+")
# Random letters and digits: hexadecimal, or with digits in more places than a slug has them.
_TOKEN = r"(?=[a-z0-9]{16})(?:\d*[a-f]+\d[a-f0-9]*|[a-z]*(?:\d+[a-z]+){3}[a-z0-9]*)"
_NOISE_PARAMETER = re.compile(
    r"(?:utm_\w+|fbclid|[gd]clid|msclkid|yclid|igshid|mc_[ce]id|_ga|_gl|spm|replytocom"
    r"|phpsessid|jsessionid|aspsessionid\w*|cfid|cftoken|zenid|oscsid)=.*"
    # These names may also mean a story's id or a search, so the value must look like a token.
    rf"|(?:s|sid|sess|session|(?:\w+_)?sess(?:ion)?[_-]?id)={_TOKEN}",
    re.I | re.A,
)
# Neither normalizing nor canonicalizing changes such a URL, and those take ten times as long.
_PLAIN = re.compile(
    r"https?://(?:[a-z0-9-]{1,63}\.)*+[a-z]{2,63}(?:/(?!\.)[\w.-]{0,99}){1,15}", re.A
)
_ROUTE = re.compile(r"!?/.")
_KEPT_IN_A_FRAGMENT = "!#$%&'()*+,/:;=?@[]^{|}"
_SESSION_IN_PATH = re.compile(r";(?:jsessionid|phpsessid|sid)=[^/]*|/\(S\(\w+\)\)", re.I)


def normalize(url: str, encoding: str = "utf-8") -> str | None:
    """Return an http or https URL in ASCII, without fragment or password, or else ``None``.

    ``encoding`` is that of the linking page, which browsers use for the query.

    >>> normalize("HTTP://例え.jp:80/駅#top")
    'http://xn--r8jz45g.jp/%E9%A7%85'
    """
    try:
        url = url.partition("#")[0]
        if not url.isascii():
            start, mark, query = url.partition("?")
            url = start + mark + _NOT_ASCII.sub(lambda run: _escaped(run[0], encoding), query)
        parts = urlsplit(safe_url_string(url))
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


def resolve(base: str, href: str, encoding: str = "utf-8") -> str | None:
    r"""Return the normalized URL that a browser would fetch for a link, or else ``None``.

    >>> resolve("http://a.mn/x/y/", "..\\z.html?\\"), resolve("http://a.mn/", "//b.mn/x/../y")
    ('http://a.mn/x/z.html?%5C', 'http://b.mn/y')
    """
    path, mark, query = href.strip(_BLANKS).partition("?")
    try:
        url = normalize(urljoin(base, path.replace("\\", "/") + mark + query), encoding)
    except ValueError:
        return None
    if url and "/." in url:  # urljoin leaves the dots in a link that names its host.
        origin = origin_of(url)
        return urljoin(origin, "/." + url.removeprefix(origin))
    return url


def route_of(url: str) -> str:
    """Return the fragment that names a page of an app, in ASCII, or else ``""``.

    >>> route_of("/#/駅?a=1"), route_of("#!/news"), route_of("/#/"), route_of("/#top")
    ('#/%E9%A7%85?a=1', '#!/news', '', '')
    """
    fragment = url.partition("#")[2].strip(_BLANKS)
    if not _ROUTE.match(fragment) or len(fragment) > _LONGEST:
        return ""
    return "#" + quote(fragment, safe=_KEPT_IN_A_FRAGMENT, errors="replace")


def with_route(url: str) -> str | None:
    """As ``normalize``, for the URL of a record."""
    normalized = normalize(url)
    return normalized and normalized + route_of(url)


def _escaped(text: str, encoding: str) -> str:
    """Escape part of a query. What the encoding lacks is sent as a character reference."""
    if encoding in _LEAD_BYTES:
        codes = _japanese_codes(encoding)
        data = b"".join(codes.get(x) or x.encode(encoding, "xmlcharrefreplace") for x in text)
    else:
        data = text.encode(encoding, "xmlcharrefreplace")
    return quote(data, safe="")


@cache
def _japanese_codes(encoding: str) -> dict[str, bytes]:
    """Invert a browser's decoder, since Python's codecs lack or move characters such as ①."""
    pairs = [bytes([lead, trail]) for lead in _LEAD_BYTES[encoding] for trail in range(0x40, 0xFF)]
    return {to_unicode(pair, encoding): pair for pair in reversed(pairs)}


def readable(url: str) -> str:
    """Show a URL's UTF-8 as letters. It is for people, and not for fetching.

    >>> readable("http://a.jp/%E9%A7%85%2F%89w"), readable("http://a.jp/%E2%80%AE")
    ('http://a.jp/駅%2F%89w', 'http://a.jp/%E2%80%AE')
    """

    def decoded(run: re.Match[str]) -> str:
        text = unquote(run[0])
        return text if text.isprintable() and "\ufffd" not in text else run[0]

    return _HIGH_ESCAPES.sub(decoded, url)


def without_credentials(url: str) -> str:
    """
    >>> without_credentials("http://me@a.mn:pw@b.mn/@you")
    'http://b.mn/@you'
    """
    return _CREDENTIALS.sub(r"\1", url, count=1) if "@" in url else url


def without_noise(url: str) -> str:
    """Drop credentials, tracking parameters and session ids.

    >>> without_noise("http://a.mn/x;jsessionid=1?utm_source=b&sid=7")
    'http://a.mn/x?sid=7'
    """
    url, mark, fragment = without_credentials(url).partition("#")
    start, _, query = url.partition("?")
    query = "&".join(part for part in query.split("&") if not _NOISE_PARAMETER.fullmatch(part))
    return _SESSION_IN_PATH.sub("", start) + (f"?{query}" if query else "") + mark + fragment


@lru_cache(maxsize=256)  # One fetch asks for the same id several times.
def url_id(url: str) -> str:
    """Return a hash of the canonical URL."""
    # Archives hold URLs that no parser takes. Those are hashed as they are.
    with suppress(ValueError):
        if not _PLAIN.fullmatch(url):
            url = canonicalize_url(without_noise(normalize(url) or url)) + route_of(url)
    return hashlib.sha256(url.encode("utf-8", "replace")).hexdigest()[:32]


def host_of(url: str) -> str:
    """Return the host of a normalized URL, with its port unless that is the default."""
    return url.partition("://")[2].partition("/")[0]


def origin_of(url: str) -> str:
    """
    >>> origin_of("https://a.mn:8443/x?y")
    'https://a.mn:8443'
    """
    return f"{url.partition(':')[0]}://{host_of(url)}"


def target_of(url: str) -> str:
    """Return the path and the query.

    >>> target_of("https://a.mn:8443/x?y")
    '/x?y'
    """
    return "/" + url.partition("//")[2].partition("/")[2]


def endpoint_of(url: str) -> tuple[str, int]:
    """Return the name and the port to connect to."""
    parts = urlsplit(url)
    return parts.hostname or "", parts.port or _DEFAULT_PORTS[parts.scheme]


def without_www(host: str) -> str:
    """Return the name that a host shares with its ``www.`` twin, which is the same server."""
    return host.removeprefix("www.")


@lru_cache(maxsize=16)  # Each step of an export asks for a record's site several times.
def host_without_www(url: str) -> str:
    """Return the same for a record's URL, which may be in any form, or be a path.

    >>> host_without_www("https://user@WWW.example.mn:8080/a"), host_without_www("pages/a.html")
    ('example.mn:8080', '')
    """
    try:
        return without_www(urlsplit(url).netloc.rpartition("@")[2].lower())
    except ValueError:
        return ""


def site_of(host: str) -> str:
    """Drop the port, and ``www.`` unless that would leave a public suffix.

    >>> site_of("www.example.mn:8080"), site_of("www.ne.jp")
    ('example.mn', 'www.ne.jp')
    """
    name = _PORT.sub("", host)
    bare = without_www(name)
    return name if bare == name or "." not in bare or is_public_suffix(bare) else bare


def is_within(host: str, sites: Container[str]) -> bool:
    """Whether a host is one of the sites, or a subdomain of one that is no public suffix."""
    name = _PORT.sub("", host)
    if name in sites or without_www(name) in sites:
        return True
    while name := name.partition(".")[2]:
        if name in sites:
            return not is_public_suffix(name)
    return False


def is_on_site_of(page_url: str, url: str) -> bool:
    """Whether a URL is on a page's site or one of its subdomains, at the same port.

    >>> is_on_site_of("http://www.a.mn/", "https://api.a.mn/")
    True
    >>> is_on_site_of("http://www.gov.mn/", "http://other.gov.mn/")
    False
    """
    page_host, host = host_of(page_url), host_of(url)
    has_same_port = _PORT.findall(page_host) == _PORT.findall(host)
    return has_same_port and is_within(host, {site_of(page_host)})


@lru_cache(maxsize=10_000)
def registered_domain(hostname: str) -> str:
    """Return the name that one owner holds, which bounds where a cookie may go.

    >>> registered_domain("a.b.example.co.jp"), registered_domain("a.b.test")
    ('example.co.jp', 'b.test')
    """
    parts = _suffix_list()(hostname)
    if parts.suffix:
        return f"{parts.domain}.{parts.suffix}"
    return hostname if parts.ipv4 or parts.ipv6 else ".".join(hostname.split(".")[-2:])


@lru_cache(maxsize=10_000)
def is_public_suffix(name: str) -> bool:
    """Whether unrelated owners have names under it, as under ``ne.jp`` or ``github.io``.

    The list is https://publicsuffix.org/
    """
    parts = _suffix_list()(name)
    return bool(parts.suffix and not parts.domain)


@cache
def _suffix_list() -> "TLDExtract":
    from tldextract import TLDExtract  # It is slow to import, and only crawls need it.

    # With no URLs it reads the list that it bundles, and downloads nothing.
    return TLDExtract(cache_dir=None, suffix_list_urls=(), include_psl_private_domains=True)
