"""Deciding what became of a fetch, and telling the corpus and then the frontier."""

import zlib
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from urllib.parse import quote

from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from langfilter.addon.downloader import page_of, verdict_of
from langfilter.corpus.records import Record, make_record, text_digest
from langfilter.corpus.stats import DUPLICATE
from langfilter.corpus.warc import RawResponse
from langfilter.crawl.guard import PrivateAddress
from langfilter.crawl.links import LinkReader, refresh_target, resolve
from langfilter.crawl.run import Run
from langfilter.detection.policy import Policy
from langfilter.frontier import robots
from langfilter.frontier.entries import Claim, Entry, Hint, Kind
from langfilter.frontier.frontier import Gain
from langfilter.frontier.hints import is_calendar, is_trap
from langfilter.frontier.politeness import PATIENCE, retry_after
from langfilter.frontier.steering import shape_of
from langfilter.frontier.store import TextStatus
from langfilter.page.directives import directives
from langfilter.urls import url_id, without_noise
from langfilter.verdict import Reason

BAD_CERTIFICATE = "bad certificate"
PRIVATE_ADDRESS = "private address"
LONG_WAIT = "host asks for a long wait"

_MOST_HOPS = 10
_OVERLOADED = (429, 503)
# One page may fail on a healthy host, so such a failure counts less against the host.
_PAGE_STRIKE = 0.5
_WAIT_FOR_OTHER_WORKER = 2.0
_PRINTABLE = bytes(range(0x20, 0x7F))


class Visits:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._frontier = run.frontier
        self._folder = run.folder
        self._policy = Policy(run.options.languages, keep_unknown=False)
        self._links = LinkReader(
            run.options.languages, run.frontier.covers, by_depth=run.options.max_depth is not None
        )

    def answered(self, claim: Claim, response: Response, raw: RawResponse | None) -> Record | None:
        entry, status = claim.entry, response.status
        location = _header(response, "Location") if 300 <= status < 400 else ""
        target = resolve(entry.url, location) if location else None
        if status >= 500 or status in (408, 429):
            self._failed(claim, f"HTTP {status}", "", response)
        elif entry.kind == Kind.ROBOTS:
            self._robots(claim, response, target)
        elif self._run.has_enough_text:
            self._frontier.release(claim)
        elif location:
            self._folder.count_dropped(entry.url, "redirect")
            self._redirect(claim, target)
        elif entry.kind == Kind.SITEMAP:
            self._sitemap(claim, response)
        elif not 200 <= status < 300:
            self._folder.count_error(entry.url, f"HTTP {status}", fetched=True)
            self._frontier.finish(claim)
        else:
            return self._page(claim, response, raw)
        return None

    def unanswered(self, claim: Claim, error: BaseException) -> None:
        url, detail = claim.entry.url, repr(error)
        if isinstance(error, PrivateAddress):
            self._set_aside(claim, PRIVATE_ADDRESS, str(error))
        elif self._run.seconds_left <= 0:
            self._frontier.release(claim)
        elif cause := certificate_problem(error):
            self._set_aside(claim, BAD_CERTIFICATE, cause)
        elif claim.entry.kind != Kind.ROBOTS and _is_too_large(error):
            self._folder.count_dropped(url, Reason.TOO_LARGE.value)
            self._frontier.finish(claim)
        else:
            is_timeout = "Timeout" in type(error).__name__
            self._failed(claim, "timeout" if is_timeout else "connection failed", detail)

    def crashed(self, claim: Claim, error: Exception) -> None:
        """Let go of an address that this program cannot handle, or it would be held for ever."""
        self._folder.count_error(claim.entry.url, "internal error", repr(error), fetched=True)
        self._frontier.fail(claim, _PAGE_STRIKE)

    def _set_aside(self, claim: Claim, cause: str, detail: str) -> None:
        self._folder.count_error(claim.entry.url, cause, detail, fetched=False)
        self._frontier.release(claim, set_host_aside=True)

    def _failed(
        self, claim: Claim, cause: str, detail: str, response: Response | None = None
    ) -> None:
        is_robots = claim.entry.kind == Kind.ROBOTS
        is_host_wide = is_robots or (response.status in _OVERLOADED if response else False)
        wait = retry_after(_header(response, "Retry-After")) if response else 0.0
        label = f"robots.txt: {cause}" if is_robots else cause
        self._folder.count_error(claim.entry.url, label, detail, fetched=not is_robots)
        self._note_long_wait(claim, "Retry-After", wait)
        if self._frontier.fail(claim, 1.0 if is_host_wide else _PAGE_STRIKE, wait):
            self._folder.count_error(claim.entry.url, "host given up", label, fetched=False)

    def _note_long_wait(self, claim: Claim, source: str, seconds: float) -> None:
        if seconds > PATIENCE:
            detail = f"{source} asks for {seconds:,.0f} s"
            self._folder.count_error(claim.entry.url, LONG_WAIT, detail, fetched=False)

    def _robots(self, claim: Claim, response: Response, target: str | None) -> None:
        if target and claim.entry.hops < robots.MOST_REDIRECTS:
            self._frontier.redirect_robots(claim, target)
            return
        # A 4xx, or a redirect that leads nowhere, means that there are no rules.
        text = robots.rules_text(response.body) if 200 <= response.status < 300 else ""
        rules, origin = robots.Rules(text), f"{claim.lane}://{claim.host}"
        guess = Entry(f"{origin}/sitemap.xml", Kind.SITEMAP, Hint.GUESS, depth=1)
        sitemaps = self._links.sitemaps(origin, rules.sitemaps)
        if not sitemaps and self._run.options.focus:
            sitemaps = [guess]
        self._note_long_wait(claim, "Crawl-delay", rules.crawl_delay)
        self._frontier.store_robots(claim, text, rules.crawl_delay, sitemaps)

    def _sitemap(self, claim: Claim, response: Response) -> None:
        entries: list[Entry] = []
        if response.status == 200 and claim.entry.hops < _MOST_HOPS:
            with suppress(zlib.error):
                entries = self._links.of_sitemap(claim.entry, response.body)
        self._folder.count_dropped(claim.entry.url, "sitemap")
        self._frontier.finish(claim, entries)

    def _redirect(self, claim: Claim, target: str | None) -> None:
        moved = _moved(claim.entry, target)
        if moved and target and url_id(target) == url_id(claim.entry.url):
            # The server insists on a spelling, such as a session id, that counts as seen.
            self._frontier.repeat(claim, moved._replace(url=target))
            return
        self._frontier.finish(claim, [moved] if moved else [])

    def _page(self, claim: Claim, response: Response, raw: RawResponse | None) -> Record | None:
        entry, page, verdict = claim.entry, page_of(response), verdict_of(response)
        if verdict is None or "download_stopped" in response.flags:
            self._folder.count_dropped(entry.url, Reason.NOT_TEXT.value)
            self._frontier.finish(claim)
            return None
        asked = directives([*_headers(response, "X-Robots-Tag"), *page.document.robots])
        if raw and self._run.warc and "noindex" not in asked:
            self._run.warc.write(entry.url, raw)

        record = gain = None
        if reason := "noindex" if "noindex" in asked else self._policy.reason_to_drop(verdict):
            self._folder.count_dropped(entry.url, reason, verdict, page.text)
        else:
            record = make_record(
                without_noise(entry.url), datetime.now(UTC), page.title, page.text, verdict
            )
            if (gain := self._store(record)) is None:
                self._frontier.release(claim, wait=_WAIT_FOR_OTHER_WORKER)
                return None

        is_wanted = self._policy.wants(verdict)
        links = [] if "nofollow" in asked else self._links.of_page(entry, page, is_wanted=is_wanted)
        if moved := _moved(entry, refresh_target(entry.url, page)):
            # A seed with content of its own has not moved, so it brings in no new site.
            links.append(moved._replace(hint=max(moved.hint, Hint.STRONG)) if is_wanted else moved)
        self._frontier.finish(claim, links, gain)
        return record if gain and gain.is_new else None

    def _store(self, record: Record) -> Gain | None:
        """Write a record unless it is known. Return ``None`` if it is too early to tell."""
        digest = text_digest(record["text"])
        if self._folder.has_text(digest) or self._folder.has_address(record):
            status = TextStatus.STORED
        else:
            status = self._frontier.store.reserve_text(digest, record["id"])
        if status is TextStatus.BEING_STORED:
            return None
        if status is TextStatus.STORED:
            self._folder.count_dropped(record["url"], DUPLICATE, text=record["text"])
            return Gain(digest, is_new=False)
        self._folder.append(record, digest, sync=True)
        return Gain(digest, True, None if is_calendar(record["url"]) else shape_of(record["text"]))


def _moved(entry: Entry, target: str | None) -> Entry | None:
    if target is None or entry.hops >= _MOST_HOPS or is_trap(target):
        return None
    return entry._replace(url=without_noise(target), hops=entry.hops + 1, tries=0, was_taken=False)


def _header(response: Response, name: str) -> str:
    return next(iter(_headers(response, name)), "")


def _headers(response: Response, name: str) -> Iterable[str]:
    # Bytes outside ASCII, as in a Shift_JIS Location, are passed on as they came.
    return (quote(value, safe=_PRINTABLE) for value in response.headers.getlist(name))


def _is_too_large(error: BaseException) -> bool:
    # Scrapy cancels an oversized download, and ignores a body that inflates past the limit.
    return isinstance(error, IgnoreRequest) or "Cancelled" in type(error).__name__


def certificate_problem(error: BaseException) -> str | None:
    text = f"{error!r} {error.__cause__!r}"
    if "certificate verify failed" in text:
        return "the certificate is self-signed, expired or from an unknown authority"
    if "VerificationError" in text or "CertificateError" in text:
        return "the certificate is for another host"
    return None
