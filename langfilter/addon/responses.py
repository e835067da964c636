"""What langfilter knows about a Scrapy response: its page, its verdict, and how it was fetched."""

from datetime import UTC, datetime
from weakref import WeakKeyDictionary

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from langfilter.addon.settings import Config
from langfilter.addon.stats import count
from langfilter.corpus.recording import Capture
from langfilter.errors import OnePage
from langfilter.page import Page
from langfilter.verdict import Verdict

VERDICT_KEY = "langfilter"

_pages: WeakKeyDictionary[Response, Page] = WeakKeyDictionary()
_verdicts: WeakKeyDictionary[Response, Verdict] = WeakKeyDictionary()


def page_of(response: Response) -> Page:
    """Return a response as langfilter reads it, without decoding or parsing it twice."""
    if response not in _pages:
        _pages[response] = Page(response.body, content_type_of(response))
    return _pages[response]


def main_text_of(response: Response, crawler: Crawler) -> str:
    with OnePage():
        return page_of(response).text
    count(crawler, "responses/text_not_read")
    return ""


def judge(response: Response, config: Config) -> Verdict:
    """Judge a response once, however many components ask."""
    if response not in _verdicts:
        page = page_of(response)
        _verdicts[response] = config.detector.detect_page(page)
        # Scrapy keeps a response until all its items are done. Tags alone do not need its tree.
        if not (config.text_field or config.corpus or config.steer):
            page.release_tree()
    return _verdicts[response]


def share_reading(original: Response, repaired: Response) -> None:
    """Let a repaired copy give the page and the verdict of the original."""
    _pages[repaired], _verdicts[repaired] = _pages[original], _verdicts[original]


def response_verdict(response: Response) -> Verdict | None:
    """Return the downloader middleware's verdict, or ``None`` if it has not seen the response."""
    data = response.request.meta.get(VERDICT_KEY) if response.request else None
    return Verdict.from_dict(data) if data else None


def content_type_of(response: Response) -> str:
    return (response.headers.get("Content-Type") or b"").decode("latin-1")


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


def is_media(request: Request) -> bool:
    """Whether a media pipeline made the request. It marks them all in these two ways."""
    return request.callback is NO_CALLBACK and (
        "handle_httpstatus_all" in request.meta or "handle_httpstatus_list" in request.meta
    )


def robots_url_of(request: Request) -> str | None:
    """Return the URL of the robots.txt that a request is for, as it was before any redirect."""
    url: str = request.meta.get("redirect_urls", [request.url])[0]
    return url if url.split("/", 3)[3:] == ["robots.txt"] else None
