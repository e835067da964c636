"""Deciding what a response is: a failure, a redirect, a list of URLs, or a page for the corpus."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial

from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from langfilter import robots
from langfilter.addon.responses import VERDICT_KEY, capture_of, page_of
from langfilter.addon.settings import Config
from langfilter.corpus.index import LineKind
from langfilter.corpus.non_documents import FORM, needs_javascript, reason_if_no_content
from langfilter.corpus.notices import sketch_of
from langfilter.corpus.recording import (
    MISSING_STATUSES,
    Capture,
    Dropped,
    dropped_by_status,
    record_or_drop,
    redirect_target,
)
from langfilter.corpus.records import Record, version_of
from langfilter.crawl.leases import Attempt, Leases, Refusal
from langfilter.crawl.links.pages import LinkReader, forwarded_to
from langfilter.crawl.links.sitemaps import is_named_like_a_sitemap, may_be_a_sitemap, read_sitemap
from langfilter.crawl.network.failures import PROXY_REFUSED, UNEXPECTED, diagnose, is_too_large
from langfilter.crawl.network.guard import PrivateAddress
from langfilter.crawl.network.proxies import UnusableProxy
from langfilter.crawl.render.downloads import DataMissing, Rendering
from langfilter.crawl.render.messages import RenderFailed
from langfilter.crawl.run import Run
from langfilter.frontier.entries import NO_TEXT, Failure, Kind, Outcome, Visit
from langfilter.frontier.outcomes import Action, Decision
from langfilter.page import Page
from langfilter.page.parsing.formats import Format
from langfilter.pdf import MOST_SECONDS, Unread
from langfilter.pdf.reader import PdfPage, is_pdf, read_pdf
from langfilter.robots import NOINDEX
from langfilter.urls import resolve, route_of, url_id
from langfilter.verdict import Reason, Verdict

logger = logging.getLogger(__name__)

_FEW_WORDS = 60
_PDFS_AT_ONCE = 4
_SITEMAP = "sitemap"
_IGNORED = "ignored by a middleware"


class ResponseReader:
    def __init__(
        self, run: Run, leases: Leases, config: Config, rendering: Rendering | None
    ) -> None:
        self._config = config
        self._run = run
        self._leases = leases
        self._rendering = rendering
        self._frontier = run.frontier
        self._folder = run.folder
        self._languages = run.options.languages
        self._links = LinkReader(run.frontier.covers)
        self._pdf_readers = asyncio.Semaphore(_PDFS_AT_ONCE)
        self._shown_errors: set[type] = set()

    async def answered(self, attempt: Attempt, response: Response) -> Record | None:
        """End the attempt, or leave on it a visit, which ends when the spider's output has."""
        lease, status = attempt.lease, response.status
        attempt.status = status
        capture = capture_of(response, lease.opt_out)._replace(fetched_at=self._run.now())
        if route := route_of(lease.url):  # No server sees it.
            capture = capture._replace(url=capture.url.partition("#")[0] + route)
        is_robots = lease.kind == Kind.ROBOTS
        if status == 407 and response.meta.get("proxy"):
            self._leases.fail(attempt, Failure.PROXY_REFUSED, PROXY_REFUSED)
        elif lease.kind == Kind.TDMREP:
            self._reservations(attempt, response, capture)
        elif (failure := Failure.of_status(status)) and not (is_robots and status == 403):
            retry_after = capture.header("retry-after")
            self._leases.fail(attempt, failure, f"HTTP {status}", retry_after=retry_after)
        elif is_robots and capture.is_redirect:
            self._leases.redirect_robots(attempt, redirect_target(capture))
        elif is_robots:
            self._robots(attempt, response)
        elif capture.is_redirect:
            self._archive(attempt)
            attempt.dropped = dropped_by_status(capture)
            target = redirect_target(capture) or ""
            target += route if target else ""
            self._review(attempt, Visit(Outcome.REDIRECT, target=target), capture)
        elif self._run.has_enough_text:
            self._leases.release(attempt, Refusal.NOT_NEEDED)
        elif not 200 <= status < 300:
            self._no_page(attempt, capture)
        elif not self._sitemap(attempt, response, capture):
            return await self._page(attempt, response, capture)
        return None

    def unanswered(self, attempt: Attempt, error: BaseException, trace: Callable[[], str]) -> None:
        if isinstance(error, UnusableProxy):
            self._leases.release(attempt, Refusal.NOT_NEEDED)
            self._run.failure = str(error)
        elif not attempt.lease.is_for_rules and is_too_large(error):
            reason = Unread.TOO_LARGE if attempt.may_be_pdf else Reason.TOO_LARGE
            self._skip(attempt, Visit(Outcome.SKIPPED, reason.value, NO_TEXT))
        elif self._run.seconds_left <= 0:
            self._leases.release(attempt, Refusal.NOT_NEEDED)
        elif isinstance(error, PrivateAddress) or not isinstance(error, IgnoreRequest):
            diagnosis = diagnose(error)
            if diagnosis.cause == UNEXPECTED and type(error) not in self._shown_errors:
                self._shown_errors.add(type(error))
                logger.error("Cannot fetch %s:\n%s", attempt.lease.url, trace())
            self._leases.fail(attempt, *diagnosis)
        elif attempt.lease.is_for_rules:
            self._leases.fail(attempt, Failure.BROKEN, _IGNORED, str(error))
        else:
            self._skip(attempt, Visit(Outcome.SKIPPED, _IGNORED))

    def _no_page(self, attempt: Attempt, capture: Capture) -> None:
        lease, status = attempt.lease, capture.status
        attempt.dropped = dropped_by_status(capture)
        if status == 304:
            visit = Visit(Outcome.UNCHANGED)
        else:
            outcome = Outcome.MISSING if status in MISSING_STATUSES else Outcome.SKIPPED
            visit = Visit(outcome, f"HTTP {status}")
        if lease.kind == Kind.SITEMAP:  # Most were only guessed.
            visit = visit._replace(reason=_SITEMAP)
        visit, _ = self._review(attempt, visit, capture)
        if visit.outcome is Outcome.MISSING and (visit.logged or lease.entry.has_text):
            self._archive(attempt)  # So that filtering the archive withdraws the page too.

    def _skip(self, attempt: Attempt, visit: Visit) -> None:
        self._review(attempt, visit, Capture(attempt.lease.url, status=0))
        self._leases.settle(attempt)  # A failed download has no output to wait for.

    def _robots(self, attempt: Attempt, response: Response) -> None:
        text = robots.rules_text(response.body) if 200 <= response.status < 300 else ""
        rules = robots.Rules(text, self._run.options.robots_agent)
        sitemaps = [resolve(f"{attempt.lease.origin}/", href) for href in rules.sitemaps]
        self._leases.store_robots(attempt, text, rules.crawl_delay, [*filter(None, sitemaps)])

    def _reservations(self, attempt: Attempt, response: Response, capture: Capture) -> None:
        target = redirect_target(capture)
        if target and target.endswith(robots.TDMREP):
            self._leases.redirect_robots(attempt, target)
        elif Failure.of_status(capture.status):
            self._leases.store_reservations(attempt, None)
        else:
            body = response.body if capture.status == 200 else b""
            text = robots.reservations_text(body)
            if not text and b'"tdm-reservation"' in body and b"<html" not in body.lower():
                self._folder.count_error(response.url, "unreadable tdmrep.json", fetched=False)
            self._leases.store_reservations(attempt, text)

    def _sitemap(self, attempt: Attempt, response: Response, capture: Capture) -> bool:
        """Read a response that is a sitemap, or that stands where one was expected."""
        lease = attempt.lease
        is_expected = may_be_a_sitemap(lease) or (not lease.depth and lease.url.endswith(".txt"))
        listed = read_sitemap(response.url, response.body, is_expected=is_expected)
        if listed is None:
            if lease.kind != Kind.SITEMAP:
                return False
            page = page_of(response)
            is_feed = page.format is Format.FEED
            is_stand_in = lease.url.endswith(".xml") or is_named_like_a_sitemap(lease.url)
            if self._frontier.covers(lease.host) and (is_feed or not is_stand_in):
                return False  # Others may link to it as a page, and it is fetched only once.
            listed = list(self._links.links(response.url, page, None)) if is_feed else []
        attempt.read_links = listed.copy
        self._review(attempt, Visit(Outcome.LISTING, _SITEMAP), capture)
        return True

    async def _page(self, attempt: Attempt, response: Response, capture: Capture) -> Record | None:
        lease, page = attempt.lease, page_of(response)
        if page.unreadable is Reason.FAULT:
            self._leases.fail(attempt, Failure.BROKEN, Reason.FAULT.value)
            return None
        is_stopped = "download_stopped" in response.flags
        is_labelled_pdf = "pdf" in (page.content_type or "").lower()
        if is_pdf(page.body) or (is_stopped and is_labelled_pdf):
            if not (read := await self._pdf(attempt, page.body, capture)):
                return None
            page = read
        elif page.unreadable or is_stopped:
            reason = (page.unreadable or Reason.NOT_TEXT).value
            self._review(attempt, Visit(Outcome.SKIPPED, reason, NO_TEXT), capture)
            return None

        asked = robots.directives(capture.headers, page.document.meta)
        if NOINDEX not in asked:
            self._archive(attempt)
        verdict = self._config.detector.judge_for(page, self._languages)
        # Finding the main content of a foreign page would be most of its cost.
        is_unread = not (page.is_content_read or self._rendering or _is_nearly_empty(page))
        is_shell = NOINDEX not in asked and not is_unread and needs_javascript(page)
        target, is_rendered = None, False
        is_route = bool(page.body and route_of(lease.url))
        if (is_shell or is_route) and self._rendering and lease.kind != Kind.PROBE:
            if not (rendered := await self._render(self._rendering, attempt, capture.url, page)):
                return None
            page, target = rendered
            asked |= robots.directives(capture.headers, page.document.meta)
            is_shell, is_rendered = False, True
            verdict = self._config.detector.judge_for(page, self._languages)
        response.meta[VERDICT_KEY] = verdict.to_dict()
        result = record_or_drop(page, verdict, capture, self._languages)
        attempt.dropped = result if isinstance(result, Dropped) else None
        if attempt.dropped and attempt.dropped.reason == Reason.FAULT:
            self._leases.fail(attempt, Failure.BROKEN, Reason.FAULT.value, attempt.dropped.text)
            return None
        refresh, has_content = capture.header("refresh"), not attempt.dropped
        visit = self._visit(result, page, verdict, asked)._replace(
            target=target
            or forwarded_to(response.url, page, refresh, has_content=has_content)
            or "",
            is_feed=page.format is Format.FEED,
            needs_javascript=is_shell,
            is_rendered=is_rendered,
            is_pdf=page.format is Format.PDF,
            says_nofollow=robots.NOFOLLOW in asked,
        )
        visit, decision = self._review(attempt, visit, capture)

        is_dead_end = self._config.drop_responses and lease.depth and not visit.is_wanted
        if not (visit.says_nofollow or is_dead_end):
            context = self._frontier.link_context(lease, visit, decision)
            attempt.read_links = partial(self._links.links, response.url, page, context)
        is_to_log = decision.action is Action.LOG_TEXT
        return result if is_to_log and not isinstance(result, Dropped) else None

    async def _pdf(self, attempt: Attempt, body: bytes, capture: Capture) -> Page | None:
        """Return its text as a page, or else leave a visit that says why there is none."""
        entry, page = attempt.lease.entry, PdfPage(unread=Unread.NOT_ASKED)
        if self._run.options.pdf:
            self._frontier.note_answered(attempt.lease)
            async with self._pdf_readers:
                seconds = min(MOST_SECONDS, self._run.seconds_left)
                page = await asyncio.to_thread(read_pdf, body, seconds)
        if not (unread := page.unread):
            return page
        if unread is Unread.TOO_SLOW and self._run.seconds_left <= 0:
            self._leases.release(attempt, Refusal.NOT_NEEDED)
            return None
        # Without --pdf, only a page that this crawl has seen turn into a PDF loses its record.
        has_no_text = unread.shows_no_text or (unread is Unread.NOT_ASKED and entry.version)
        visit = Visit(Outcome.SKIPPED, unread.value, NO_TEXT if has_no_text else "", is_pdf=True)
        if not has_no_text:
            capture = capture._replace(headers=())  # With validators, a refresh would get 304.
        self._review(attempt, visit, capture)
        return None

    async def _render(
        self, rendering: Rendering, attempt: Attempt, url: str, page: Page
    ) -> tuple[Page, str | None] | None:
        try:
            async with asyncio.timeout(
                self._run.seconds_left if self._run.options.max_time else None
            ):
                return await rendering.render(self._run, url, page)
        except RenderFailed as error:
            self._leases.fail(attempt, Failure.NOT_RENDERED, "render failed", str(error))
        except DataMissing as error:
            self._leases.fail(attempt, Failure.BROKEN, "rendered in part", str(error))
        except TimeoutError:
            self._leases.release(attempt, Refusal.NOT_NEEDED)
        return None

    def _visit(
        self, result: Record | Dropped, page: Page, verdict: Verdict, asked: set[str]
    ) -> Visit:
        if isinstance(result, Dropped):
            is_wanted = verdict.language in self._languages
            is_foreign = verdict.language or verdict.reason is Reason.ANOTHER_LANGUAGE
            if NOINDEX in asked:
                outcome = Outcome.NOINDEX
            elif result.reason == FORM:
                outcome = Outcome.FORM
            elif page.format is Format.FEED:
                outcome = Outcome.LISTING
            elif is_wanted or not is_foreign or _only_holds_frames(page):
                outcome = Outcome.NO_CONTENT
            else:
                outcome = Outcome.OTHER_LANGUAGE
            text = page.full_text if page.is_content_read else page.document.text
            return Visit(outcome, result.reason, text=text, is_wanted=is_wanted)

        text = result["text"]
        return Visit(
            Outcome.KEPT,
            # The export ranks by the last two, so their change needs a line as well.
            version=f"{version_of(result)} {result['source_format']} {result['link_share']}",
            sketch=sketch_of(result["url"], text),
            text=text,
            is_wanted=True,
            is_copy=self._folder.has_text(text),
        )

    def _review(self, attempt: Attempt, visit: Visit, capture: Capture) -> tuple[Visit, Decision]:
        """Add to a visit what its headers and the folder say, and have the frontier decide."""
        lease = attempt.lease
        if absence := attempt.dropped and attempt.dropped.absence:
            visit = visit._replace(version=NO_TEXT, sketch=absence.sketch)
        # Validators say nothing about what a page's scripts fetch.
        if 200 <= capture.status < 300 and not (visit.needs_javascript or visit.is_rendered):
            etag, last_modified = capture.header("etag"), capture.header("last-modified")
            visit = visit._replace(etag=etag, last_modified=last_modified)
        latest = self._folder.latest(url_id(lease.url))
        logged = latest.sketch if latest and latest.kind is not LineKind.GONE else None
        attempt.visit = visit = visit._replace(signals=_signals_of(capture), logged=logged)
        attempt.decision = decision = self._frontier.review(lease, visit)
        return visit, decision

    def _archive(self, attempt: Attempt) -> None:
        lease = attempt.lease
        if self._run.warc and attempt.raw and lease.kind == Kind.PAGE and not route_of(lease.url):
            self._run.warc.write(lease.url, attempt.raw)


def _is_nearly_empty(page: Page) -> bool:
    return len(page.document.text.split(None, _FEW_WORDS)) <= _FEW_WORDS


def _only_holds_frames(page: Page) -> bool:
    return bool(page.document.frames and _is_nearly_empty(page) and reason_if_no_content(page))


def _signals_of(capture: Capture) -> str:
    asked = robots.directives(capture.headers, {}) & {NOINDEX, robots.NOFOLLOW}
    opt_out = robots.opt_out_of_response(capture.url, capture.headers, {})
    return " ".join(filter(None, [*sorted(asked), opt_out, capture.site_opt_out]))
