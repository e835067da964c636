"""robots.txt, as in RFC 9309."""

import math

from protego import Protego

from langfilter.page.directives import AGENT

MAX_AGE = 86400.0
MOST_REDIRECTS = 5

_PARSED_BYTES = 512 * 1024


def rules_text(body: bytes) -> str:
    if len(body) > _PARSED_BYTES:
        body = body[:_PARSED_BYTES].rpartition(b"\n")[0]
    return body.decode("utf-8-sig", "replace")


class Rules:
    def __init__(self, text: str) -> None:
        self._parsed = Protego.parse(text)

    def allows(self, url: str) -> bool:
        return self._parsed.can_fetch(url, AGENT)

    @property
    def crawl_delay(self) -> float:
        delay = self._parsed.crawl_delay(AGENT) or 0.0
        return max(0.0, delay) if math.isfinite(delay) else 0.0

    @property
    def sitemaps(self) -> list[str]:
        return list(self._parsed.sitemaps)
