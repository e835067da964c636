"""What langfilter knows about a Scrapy response: its page, its verdict, and how it was fetched."""

from datetime import UTC, datetime
from weakref import WeakKeyDictionary

from scrapy.http import Response

from langfilter.corpus.recording import Capture
from langfilter.page import Page
from langfilter.verdict import Verdict

VERDICT_KEY = "langfilter"

_pages: WeakKeyDictionary[Response, Page] = WeakKeyDictionary()


def page_of(response: Response) -> Page:
    """Return a response as langfilter reads it, without decoding or parsing it twice."""
    if response not in _pages:
        content_type = response.headers.get("Content-Type") or b""
        _pages[response] = Page(response.body, content_type.decode("latin-1"))
    return _pages[response]


def share_page(original: Response, copy: Response) -> None:
    """Let a repaired copy give the page that was read from the original."""
    _pages[copy] = page_of(original)


def response_verdict(response: Response) -> Verdict | None:
    """Return the downloader middleware's verdict, or ``None`` if it has not seen the response."""
    data = response.request.meta.get(VERDICT_KEY) if response.request else None
    return Verdict.from_dict(data) if data else None


def headers_of(response: Response) -> list[tuple[str, str]]:
    return [
        (name.decode("latin-1"), value.decode("latin-1"))
        for name, values in response.headers.items()
        for value in values
    ]


def capture_of(response: Response, site_opt_out: str = "") -> Capture:
    """Describe a response that has just arrived, for ``record_or_drop``."""
    return Capture(
        url=response.url,
        fetched_at=datetime.now(UTC),
        status=response.status,
        headers=headers_of(response),
        site_opt_out=site_opt_out,
    )
