"""The one path from a page and its verdict to a record, or to the reason for making none."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from langfilter.conversion import to_unicode
from langfilter.corpus.non_documents import ONLY_BOILERPLATE, PDF, reason_if_notice
from langfilter.corpus.records import Record, text_digest
from langfilter.corpus.source_code import reason_if_code
from langfilter.languages import JAPANESE
from langfilter.page import Page
from langfilter.robots import NOINDEX, directives, opt_out_of_response
from langfilter.units import timestamp
from langfilter.urls import resolve, url_id, without_noise
from langfilter.verdict import Policy, Reason, Verdict

PARTIAL = "partial content"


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

    def header_values(self, name: str) -> list[str]:
        return [value for key, value in self.headers if key.lower() == name]


class Dropped(NamedTuple):
    url: str
    reason: str
    verdict: Verdict | None = None
    text: str = ""
    """The start of the page's text, for the report."""


def record_or_drop(
    page: Page, verdict: Verdict, capture: Capture, languages: frozenset[str]
) -> Record | Dropped:
    """Duplicates are not told here: the output folder knows them."""
    url = without_noise(capture.url)
    if reason := reason_if_not_whole(capture) or _reason_if_no_page(page, capture):
        return Dropped(url, reason)
    unwanted = Policy(languages, keep_unknown=False).reason_to_drop(verdict)
    # Text without bytes was extracted by another tool, and is taken as it is.
    if page.body and unwanted in (None, Reason.TOO_LITTLE_TEXT):
        unwanted = _reason_if_no_document(page, capture, unwanted)
    if unwanted:
        return Dropped(url, unwanted, verdict, page.excerpt)
    if NOINDEX in directives(capture.headers, page.document.meta):
        return Dropped(url, NOINDEX, verdict)

    text = page.text if page.body else page.source
    standard = text if verdict.language == JAPANESE else to_unicode(text)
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
        opt_out=opt_out_of_response(capture.url, capture.headers, page.document.meta)
        or capture.site_opt_out,
    )


def reason_if_not_whole(capture: Capture) -> str | None:
    """Tell a response that is an error, a redirect or a fragment of its page."""
    if not 200 <= capture.status < 300:
        return f"HTTP {capture.status}"
    return PARTIAL if capture.status == 206 and not _is_whole_range(capture) else None


def _reason_if_no_page(page: Page, capture: Capture) -> str | None:
    if capture.url.startswith("http") and capture.url.endswith("/robots.txt"):
        return "robots.txt"
    return PDF if page.body.startswith(b"%PDF-") else None


def _is_whole_range(capture: Capture) -> bool:
    """Some archivers ask for ``bytes=0-``, and get all of a page with status 206."""
    for value in capture.header_values("content-range"):
        last, _, length = value.strip().removeprefix("bytes 0-").partition("/")
        with suppress(ValueError):
            return int(last) + 1 == int(length)
    return False


def _reason_if_no_document(page: Page, capture: Capture, unwanted: str | None) -> str | None:
    reason = reason_if_code(page, capture.url) or reason_if_notice(page)
    is_just_empty = unwanted and reason == ONLY_BOILERPLATE
    return unwanted if is_just_empty or not reason else reason


def _canonical_url(page: Page, url: str) -> str:
    if not (href := page.document.canonical.strip()):
        return ""
    return without_noise(resolve(page.document.base_url(url), href) or "")
