"""Deciding what a response is: a failure, a redirect, a list of URLs, or a page for the corpus."""

import asyncio
from collections.abc import Iterator
from functools import partial
from urllib.parse import quote

from scrapy.exceptions import IgnoreRequest
from scrapy.http import Headers, Response

from langfilter import robots
from langfilter.addon.responses import VERDICT_KEY, capture_of, page_of
from langfilter.addon.settings import Config
from langfilter.corpus.non_documents import PDF, needs_javascript, reason_if_notice
from langfilter.corpus.recording import Dropped, record_or_drop
from langfilter.corpus.records import Record, text_digest
from langfilter.corpus.stats import DUPLICATE
from langfilter.crawl.leases import NOT_NEEDED, STORED, UNCHANGED, Attempt, Leases
from langfilter.crawl.links.pages import LinkReader, forwarded_to
from langfilter.crawl.links.sitemaps import is_named_like_a_sitemap, may_be_a_sitemap, read_sitemap
from langfilter.crawl.network.failures import diagnose, is_too_large
from langfilter.crawl.network.guard import PrivateAddress
from langfilter.crawl.render.downloads import DataMissing, Rendering
from langfilter.crawl.render.messages import RenderFailed
from langfilter.crawl.run import Run
from langfilter.frontier.entries import Failure, Found, Kind, Lease, Outcome, Visit
from langfilter.page import Page
from langfilter.page.parsing.formats import Format
from langfilter.robots import NOINDEX
from langfilter.urls import resolve, url_id
from langfilter.verdict import Reason, Verdict

_PRINTABLE = bytes(range(0x20, 0x7F))
_SITEMAP = "sitemap"
_IGNORED = "ignored by a middleware"
_OUTCOMES = {304: Outcome.UNCHANGED, 404: Outcome.MISSING, 410: Outcome.MISSING}


class ResponseReader:
    def __init__(
        self, run: Run, attempts: Leases, config: Config, rendering: Rendering | None
    ) -> None:
        self._config = config
        self._run = run
        self._attempts = attempts
        self._rendering = rendering
        self._frontier = run.frontier
        self._folder = run.folder
        self._languages = run.options.languages
        self._links = LinkReader(run.frontier.covers)

    async def answered(self, attempt: Attempt, response: Response) -> Record | None:
        """End the attempt, or leave on it a visit, which ends when the spider's output has."""
        lease, status = attempt.lease, response.status
        attempt.status = status
        location = _header(response, "Location") if 300 <= status < 400 and status != 304 else ""
        is_robots = lease.kind == Kind.ROBOTS
        if (failure := Failure.of_status(status)) and not (is_robots and status == 403):
            retry_after = _header(response, "Retry-After")
            self._attempts.fail(attempt, failure, f"HTTP {status}", retry_after=retry_after)
        elif location:
            self._archive(attempt)
            self._attempts.redirect(attempt, resolve(response.url, location))
        elif is_robots:
            self._robots(attempt, response)
        elif self._run.has_enough_text:
            self._attempts.release(attempt, NOT_NEEDED)
        elif not 200 <= status < 300:
            outcome = _OUTCOMES.get(status, Outcome.SKIPPED)
            reason = UNCHANGED if outcome is Outcome.UNCHANGED else f"HTTP {status}"
            if lease.kind == Kind.SITEMAP:  # Most were only guessed.
                reason = _SITEMAP
            self._review(attempt, Visit(outcome, reason), response)
        elif not self._sitemap(attempt, response):
            return await self._page(attempt, response)
        return None

    def unanswered(self, attempt: Attempt, error: BaseException) -> None:
        if attempt.lease.kind != Kind.ROBOTS and is_too_large(error):
            self._skip(attempt, Reason.TOO_LARGE.value)
        elif self._run.seconds_left <= 0:
            self._attempts.release(attempt, NOT_NEEDED)
        elif isinstance(error, PrivateAddress) or not isinstance(error, IgnoreRequest):
            self._attempts.fail(attempt, *diagnose(error))
        elif attempt.lease.kind == Kind.ROBOTS:
            self._attempts.fail(attempt, Failure.BROKEN, _IGNORED, str(error))
        else:
            self._skip(attempt, _IGNORED)

    def _skip(self, attempt: Attempt, reason: str) -> None:
        self._review(attempt, Visit(Outcome.SKIPPED, reason))
        self._attempts.settle(attempt)  # A failed download has no output to wait for.

    def _robots(self, attempt: Attempt, response: Response) -> None:
        text = robots.rules_text(response.body) if 200 <= response.status < 300 else ""
        rules = robots.Rules(text, self._run.frontier_options.robots_agent)
        sitemaps = [resolve(f"{attempt.lease.origin}/", href) for href in rules.sitemaps]
        self._attempts.store_robots(attempt, text, rules.crawl_delay, [*filter(None, sitemaps)])

    def _sitemap(self, attempt: Attempt, response: Response) -> bool:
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
        self._review(attempt, Visit(Outcome.LISTING, _SITEMAP), response)
        return True

    async def _page(self, attempt: Attempt, response: Response) -> Record | None:
        lease, page = attempt.lease, page_of(response)
        if page.unreadable or "download_stopped" in response.flags:
            is_pdf = "pdf" in (page.content_type or "").lower() or page.body.startswith(b"%PDF")
            reason = PDF if is_pdf else (page.unreadable or Reason.NOT_TEXT).value
            self._review(attempt, Visit(Outcome.SKIPPED, reason), response)
            return None

        capture = capture_of(response, lease.opt_out)
        asked = robots.directives(capture.headers, page.document.meta)
        if NOINDEX not in asked:
            self._archive(attempt)
        is_shell = NOINDEX not in asked and lease.kind != Kind.PROBE and needs_javascript(page)
        target, is_rendered = None, False
        if is_shell and self._rendering:
            if not (rendered := await self._render(self._rendering, attempt, response.url, page)):
                return None
            page, target = rendered
            asked |= robots.directives(capture.headers, page.document.meta)
            is_shell, is_rendered = False, True

        verdict = self._config.detector.judge(page)
        response.meta[VERDICT_KEY] = verdict.to_dict()
        result = record_or_drop(page, verdict, capture, self._languages)
        attempt.dropped = result if isinstance(result, Dropped) else None
        visit = self._visit(result, page, verdict, asked)
        visit = visit._replace(needs_javascript=is_shell, is_feed=page.format is Format.FEED)
        # The validators of a rendered page say nothing about what its scripts fetch.
        visit = self._review(attempt, visit, None if is_rendered else response)

        refresh, has_content = _header(response, "Refresh"), not attempt.dropped
        target = target or forwarded_to(response.url, page, refresh, has_content=has_content)
        is_dead_end = self._config.drop_responses and lease.depth and not visit.is_wanted
        follows = robots.NOFOLLOW not in asked and not is_dead_end
        # A reference back to the attempt would keep the page's tree alive until a collection.
        attempt.read_links = partial(self._leads, lease, visit, response.url, page, target, follows)
        return result if visit.outcome in STORED and not isinstance(result, Dropped) else None

    async def _render(
        self, rendering: Rendering, attempt: Attempt, url: str, page: Page
    ) -> tuple[Page, str | None] | None:
        try:
            async with asyncio.timeout(
                self._run.seconds_left if self._run.options.max_time else None
            ):
                return await rendering.render(self._run, url, page)
        except RenderFailed as error:
            self._attempts.fail(attempt, Failure.NOT_RENDERED, "render failed", str(error))
        except DataMissing as error:
            self._attempts.fail(attempt, Failure.BROKEN, "rendered empty", str(error))
        except TimeoutError:
            self._attempts.release(attempt, NOT_NEEDED)
        return None

    def _visit(
        self, result: Record | Dropped, page: Page, verdict: Verdict, asked: set[str]
    ) -> Visit:
        if isinstance(result, Dropped):
            is_wanted = verdict.language in self._languages
            is_foreign = verdict.language or verdict.reason is Reason.ANOTHER_LANGUAGE
            if NOINDEX in asked:
                outcome = Outcome.NOINDEX
            elif page.format is Format.FEED:
                outcome = Outcome.LISTING
            elif is_wanted or not is_foreign or (page.document.frames and reason_if_notice(page)):
                outcome = Outcome.NO_CONTENT
            else:
                outcome = Outcome.OTHER_LANGUAGE
            return Visit(outcome, result.reason, page.full_text, is_wanted)

        digest = text_digest(result["text"])
        if self._folder.holder_of(digest) is None:
            outcome, reason = Outcome.KEPT, ""
        elif digest == self._folder.digest_of(result["id"]):
            outcome, reason = Outcome.UNCHANGED, UNCHANGED
        else:
            outcome, reason = Outcome.DUPLICATE, DUPLICATE
        return Visit(outcome, reason, result["text"], is_wanted=True, digest=digest)

    def _review(self, attempt: Attempt, visit: Visit, response: Response | None = None) -> Visit:
        headers = response.headers if response else Headers()
        visit = visit._replace(
            has_record=self._folder.digest_of(url_id(attempt.lease.url)) is not None,
            etag=(headers.get("ETag") or b"").decode("latin-1"),
            last_modified=(headers.get("Last-Modified") or b"").decode("latin-1"),
        )
        attempt.visit = self._frontier.review(attempt.lease, visit)
        return attempt.visit

    def _leads(
        self, lease: Lease, visit: Visit, url: str, page: Page, target: str | None, follows: bool
    ) -> Iterator[Found]:
        if target:
            yield Found(target, is_redirect=True)
        if follows:
            context = self._frontier.link_context(lease, visit)
            # The frontier may ignore these links, so they must not count as given.
            is_passing = visit.outcome in (Outcome.PROBED, Outcome.POSTPONED)
            yield from self._links.links(url, page, None if is_passing else context)

    def _archive(self, attempt: Attempt) -> None:
        if self._run.warc and attempt.raw and attempt.lease.kind == Kind.PAGE:
            self._run.warc.write(attempt.lease.url, attempt.raw)


def _header(response: Response, name: str) -> str:
    # Bytes outside ASCII, as in a Shift_JIS Location, are passed on as they came.
    return quote(next(iter(response.headers.getlist(name)), b""), safe=_PRINTABLE)
