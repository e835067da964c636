"""The one path from a page and its verdict to a record, or to the reason for making none."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from langfilter.corpus.records import Record, make_record
from langfilter.detection.policy import Policy
from langfilter.page import Page
from langfilter.page.directives import directives
from langfilter.urls import without_noise
from langfilter.verdict import Verdict

NOINDEX = "noindex"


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


def robot_directives(page: Page, capture: Capture) -> set[str]:
    """Return what the headers and the meta tags ask of robots, such as ``nofollow``."""
    return directives([*capture.header_values("x-robots-tag"), *page.document.robots])


def record_or_drop(
    page: Page, verdict: Verdict, capture: Capture, languages: frozenset[str]
) -> Record | Dropped:
    url = without_noise(capture.url)
    if not 200 <= capture.status < 300:
        return Dropped(url, f"HTTP {capture.status}")
    if url.startswith("http") and url.endswith("/robots.txt"):
        return Dropped(url, "robots.txt")
    if reason := Policy(languages, keep_unknown=False).reason_to_drop(verdict):
        return Dropped(url, reason, verdict, page.excerpt)
    if NOINDEX in robot_directives(page, capture):
        return Dropped(url, NOINDEX, verdict)
    # Text that came without bytes was extracted by another tool, and is kept as it is.
    text = page.text if page.body else page.source
    return make_record(url, capture.fetched_at, capture.title or page.title, text, verdict)
