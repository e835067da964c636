"""The one path from an answer to what a folder logs: a record, or the reason for making none."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple
from urllib.parse import quote

from langfilter.conversion import to_unicode
from langfilter.corpus.logs import Absence
from langfilter.corpus.non_documents import (
    FEED,
    FORM,
    ONLY_BOILERPLATE,
    SOFT_404,
    is_form,
    reason_if_no_content,
)
from langfilter.corpus.notices import Sketch, sketch_of, sketch_of_redirect
from langfilter.corpus.records import Record, text_digest
from langfilter.corpus.source_code import reason_if_code
from langfilter.errors import OnePage
from langfilter.languages import JAPANESE
from langfilter.page import Page
from langfilter.page.parsing.document import refresh_href
from langfilter.page.parsing.formats import Format
from langfilter.pdf.reader import PdfPage
from langfilter.robots import NOINDEX, directives, opt_out_of_response
from langfilter.text import size_of, squeeze
from langfilter.units import timestamp
from langfilter.urls import resolve, url_id, without_noise
from langfilter.verdict import Policy, Reason, Verdict

PARTIAL = "partial content"
MOVED = "moved"
MISSING_STATUSES = (404, 410, 451)

_PRINTABLE = bytes(range(0x20, 0x7F))
_PERMANENT_REDIRECTS = (301, 308)
_LONGEST_FORWARDING_PAGE = 750  # In the letters of ``size_of``.


class Capture(NamedTuple):
    """How a page was obtained."""

    url: str = ""
    fetched_at: datetime | None = None
    status: int = 200
    headers: Sequence[tuple[str, str]] = ()
    title: str = ""
    """For plain text whose title came with it."""
    site_opt_out: str = ""
    """The signal with which the site's robots.txt opts this URL out of training."""

    def header(self, name: str) -> str:
        return next((value for key, value in self.headers if key.lower() == name), "")

    @property
    def is_redirect(self) -> bool:
        return 300 <= self.status < 400 and self.status != 304 and bool(self.header("location"))

    def absence(self, reason: str, sketch: Sketch | None = None, moved_to: str = "") -> Absence:
        time = timestamp(self.fetched_at) if self.fetched_at else ""
        return Absence(without_noise(self.url), time, reason, moved_to, sketch or Sketch())


class Dropped(NamedTuple):
    url: str
    reason: str
    verdict: Verdict | None = None
    text: str = ""
    """The start of the page's text, for the report."""
    absence: Absence | None = None
    """``None`` if the answer says nothing about the URL's text, as an error does."""


def record_or_drop(
    page: Page, verdict: Verdict, capture: Capture, languages: frozenset[str]
) -> Record | Dropped:
    """Duplicates are not told here: the output folder knows them."""
    if dropped := dropped_by_status(capture):
        return dropped
    with OnePage() as work:
        if verdict.reason is not Reason.FAULT:
            return _record_or_drop(page, verdict, capture, languages)
    return Dropped(without_noise(capture.url), Reason.FAULT.value, text=work.fault or verdict.rule)


def _record_or_drop(
    page: Page, verdict: Verdict, capture: Capture, languages: frozenset[str]
) -> Record | Dropped:
    url = without_noise(capture.url)
    if isinstance(page, PdfPage) and (unread := page.unread):
        absence = capture.absence(unread.value) if unread.shows_no_text else None
        return Dropped(url, unread.value, absence=absence)
    if reason := _reason_if_no_page(page, capture):
        return Dropped(url, reason, absence=capture.absence(reason))
    if reason := _reason_to_drop(page, verdict, capture, languages):
        excerpt = "" if reason == NOINDEX else page.excerpt
        return Dropped(url, reason, verdict, excerpt, absence_of_page(page, capture, reason))
    if target := _forwarding_target(page, capture):
        return Dropped(url, MOVED, verdict, page.excerpt, capture.absence(MOVED, moved_to=target))

    text = page.text if page.body else page.source
    standard = text if verdict.language == JAPANESE else to_unicode(text)
    opt_out = opt_out_of_response(capture.url, capture.headers, page.document.meta)
    return Record(
        id=url_id(url) if url else text_digest(text).hex(),
        url=url,
        fetched_at=timestamp(capture.fetched_at) if capture.fetched_at else "",
        lang=verdict.language or "",
        lang_confidence=float(verdict.confidence),
        encoding=verdict.encoding or "",
        form=verdict.form or "",
        title=capture.title or page.title,
        text=text,
        text_unicode="" if standard == text else standard,
        published_at=page.published and f"{page.published}T00:00:00.000Z",
        canonical_url=_canonical_url(page, capture.url),
        lang_share=float(verdict.share),
        opt_out=opt_out or capture.site_opt_out,
        source_format=page.format.value if page.body or page.format is Format.PDF else "",
        link_share=round(page.link_share, 3),
    )


def dropped_by_status(capture: Capture) -> Dropped | None:
    """Tell a response that is an error, a redirect or a fragment of its page."""
    status = capture.status
    if 200 <= status < 300 and (status != 206 or _is_whole_range(capture)):
        return None
    reason, absence = PARTIAL if status == 206 else f"HTTP {status}", None
    if status in MISSING_STATUSES:
        absence = capture.absence(reason)
    elif target := redirect_target(capture):
        sketch = None if status in _PERMANENT_REDIRECTS else sketch_of_redirect(target)
        # A redirect to the same page only sets a cookie, or respells the URL.
        if url_id(target) != url_id(capture.url):
            absence = capture.absence(MOVED, sketch, target)
    return Dropped(without_noise(capture.url), reason, absence=absence)


def redirect_target(capture: Capture) -> str | None:
    """Bytes outside ASCII, as in a Shift_JIS ``Location``, are passed on as they came."""
    if not capture.is_redirect:
        return None
    return resolve(capture.url, quote(capture.header("location"), _PRINTABLE, "latin-1", "replace"))


def absence_of_page(page: Page, capture: Capture, reason: str) -> Absence:
    """Describe a page that made no record, so that it can be told from a notice."""
    if page.unreadable:
        return capture.absence(reason)
    if target := _forwarding_target(page, capture):
        return capture.absence(MOVED, moved_to=target)
    text = page.text if page.is_content_read else squeeze(page.document.text)
    sketch = sketch_of(capture.url, text)
    return capture.absence(
        reason, sketch._replace(may_be_notice=False) if reason == SOFT_404 else sketch
    )


def _reason_to_drop(
    page: Page, verdict: Verdict, capture: Capture, languages: frozenset[str]
) -> str | None:
    reason = Policy(languages, keep_unknown=False).reason_to_drop(verdict)
    # Text without bytes was extracted by another tool, and is taken as it is.
    if page.body and reason in (None, Reason.TOO_LITTLE_TEXT):
        reason = _reason_if_no_document(page, capture, reason)
    if not reason and NOINDEX in directives(capture.headers, page.document.meta):
        return NOINDEX
    return reason


def _forwarding_target(page: Page, capture: Capture) -> str | None:
    """Return where a page that says little else sends its reader."""
    href = refresh_href(capture.header("refresh")) or refresh_href(page.document.refresh)
    target = href and resolve(page.document.base_url(capture.url), href)
    if not target or url_id(target) == url_id(capture.url):
        return None
    return target if size_of(page.text) <= _LONGEST_FORWARDING_PAGE else None


def _reason_if_no_page(page: Page, capture: Capture) -> str | None:
    if capture.url.startswith("http") and capture.url.endswith("/robots.txt"):
        return "robots.txt"
    return FEED if page.body and not page.unreadable and page.format is Format.FEED else None


def _is_whole_range(capture: Capture) -> bool:
    """Some archivers ask for ``bytes=0-``, and get all of a page with status 206."""
    last, _, length = capture.header("content-range").removeprefix("bytes 0-").partition("/")
    with suppress(ValueError):
        return int(last) + 1 == int(length)
    return False


def _reason_if_no_document(page: Page, capture: Capture, unwanted: str | None) -> str | None:
    if is_form(page, capture.url):
        return FORM
    reason = reason_if_code(page, capture.url) or reason_if_no_content(page)
    is_just_empty = unwanted and reason == ONLY_BOILERPLATE
    return unwanted if is_just_empty or not reason else reason


def _canonical_url(page: Page, url: str) -> str:
    if not (href := page.document.canonical.strip()):
        return ""
    return without_noise(resolve(page.document.base_url(url), href) or "")
