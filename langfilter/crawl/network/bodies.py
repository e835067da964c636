"""Telling a body that was cut from one whose Content-Length was wrong."""

import re
import zlib

from scrapy import Request, Spider
from scrapy.http import Response

from langfilter.caches import LruCache

GZIP_START = b"\x1f\x8b"

_LAST_TAG = re.compile(rb"</(?:html|body|urlset|sitemapindex|rss|feed|rdf:rdf)\s*>", re.I)
_TAIL = 512  # Bytes. Comments and scripts often follow the last tag.
_STEP = 1 << 20
_MOST_INFLATED = 64 * _STEP
_MOST_REMEMBERED = 1000


class CutBody(Exception):
    pass


def looks_whole(body: bytes) -> bool:
    """Whether a body, as it was sent, shows its own end."""
    if body.startswith(GZIP_START):
        return _ends_as_gzip(body)
    return bool(_LAST_TAG.search(body[-_TAIL:]))


class CutBodies:
    """A downloader middleware, which turns a cut body into a failure, so that it is tried again."""

    def __init__(self) -> None:
        self._first_tries: LruCache[str, int] = LruCache(_MOST_REMEMBERED)

    def process_response(
        self, request: Request, response: Response, spider: Spider | None = None
    ) -> Response:
        body = response.body
        is_gzip = body.startswith(GZIP_START)
        # Without a length ("partial"), only gzip can tell that something is missing.
        is_short = "dataloss" in response.flags or ("partial" in response.flags and is_gzip)
        if not is_short or not 200 <= response.status < 300 or looks_whole(body):
            return response
        # A body that ends twice at the same place, after a tag or a line, is whole.
        if not is_gzip and body.endswith((b">", b"\n")):
            if self._first_tries.get(request.url) == hash(body):
                return response
            self._first_tries[request.url] = hash(body)
        raise CutBody(f"the connection closed after {len(body):,} bytes")


def _ends_as_gzip(data: bytes) -> bool:
    stream = zlib.decompressobj(wbits=31)
    try:
        for _ in range(_MOST_INFLATED // _STEP):
            if not stream.decompress(data, _STEP) or stream.eof:
                return stream.eof
            data = stream.unconsumed_tail
    except zlib.error:
        return False
    return True  # The size limit refuses it later.
