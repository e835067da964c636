"""Answering the browser's requests through the crawl's own downloader."""

import asyncio
import logging
import re
from collections.abc import Iterable
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.defer import maybe_deferred_to_future

from langfilter import robots
from langfilter.addon.responses import headers_of
from langfilter.corpus.non_documents import needs_javascript
from langfilter.crawl.network.cookies import SiteCookies
from langfilter.crawl.network.failures import diagnose
from langfilter.crawl.options import CrawlOptions
from langfilter.crawl.render.messages import Answer, Cookie, Subrequest
from langfilter.crawl.run import Run
from langfilter.frontier.entries import Failure
from langfilter.page import Page
from langfilter.urls import host_of, normalize, origin_of, registered_domain, resolve

logger = logging.getLogger(__name__)


_TRACKER = re.compile(
    r"analytics|telemetry|matomo|piwik|adserver"
    r"|[/._-](?:ads?|advert\w*|banners?|beacon|collect|counter|gtag|gtm|pixel|track(?:er|ing)?)(?:[/.?_-]|$)",
    re.IGNORECASE,
)


class DataMissing(Exception):
    """A request that a page needs has failed, so another try may show more."""


class _NotFetched(Exception):
    def __init__(self, cause: str, detail: str = "", *, is_temporary: bool) -> None:
        self.cause, self.detail, self.is_temporary = cause, detail, is_temporary


class Rendering:
    """The browser's requests pass the guard, and keep to robots.txt, the delay and --exclude."""

    def __init__(self, crawler: Crawler, options: CrawlOptions) -> None:
        from langfilter.crawl.render.renderer import Renderer  # It needs the extra.

        settings = crawler.settings
        self._crawler = crawler
        program = settings.get("LANGFILTER_CHROMIUM") or ""
        self._renderer = Renderer(
            program, settings["USER_AGENT"], languages=options.tags_to_ask_for
        )
        self._rules = robots.RulesCache(options.robots_agent)
        """For origins that the frontier does not crawl, such as those of CDNs."""
        self._robots_downloads: dict[str, asyncio.Task[str]] = {}
        if self._renderer.warning:
            logger.warning("%s", self._renderer.warning)

    async def render(self, run: Run, url: str, page: Page) -> tuple[Page, str | None]:
        """Return the page as its scripts leave it, and the URL that they move on to, if any."""
        failed: list[str] = []
        answer = partial(self._answer, run, url, failed)
        rendered = await self._renderer.render(url, page, answer, self._cookies_for(url))
        self._take_cookies(url, rendered.cookies)
        page = Page(rendered.html, "text/html; charset=utf-8")
        if rendered.moved_to or not needs_javascript(page):  # An empty page may need any of them.
            failed = [each for each in failed if is_own_content(url, each)]
        if failed:
            raise DataMissing(f"{failed[0]} failed")
        return page, normalize(rendered.moved_to)

    async def close(self) -> None:
        await self._renderer.close()

    def _take_cookies(self, page_url: str, set_by_scripts: Iterable[Cookie]) -> None:
        if jars := self._crawler.get_downloader_middleware(SiteCookies):
            jars.take_from_scripts(page_url, set_by_scripts)

    def _cookies_for(self, page_url: str) -> list[Cookie]:
        jars = self._crawler.get_downloader_middleware(SiteCookies)
        return jars.for_scripts(page_url) if jars else []

    async def _answer(
        self, run: Run, page_url: str, failed: list[str], asked: Subrequest
    ) -> Answer | None:
        self._take_cookies(page_url, asked.cookies)
        url = normalize(asked.url)
        if not url or run.frontier.excludes(url):
            return None
        request = Request(url, method=asked.method, headers=asked.headers, body=asked.body)
        try:
            if run.options.obey_robots:
                rules = run.frontier.robots(url) or await self._rules_of(run, url, page_url)
                if not rules.allows(url):
                    raise _NotFetched("disallowed by robots.txt", is_temporary=False)
            response = await self._download(run, request, page_url)
        except _NotFetched as refusal:
            if refusal.is_temporary:
                failed.append(url)
            cause = f"for the browser: {refusal.cause}"
            run.folder.count_error(url, cause, refusal.detail, fetched=False)
            return None
        if _is_temporary_error(response):
            failed.append(url)
        return Answer(
            response.status, headers_of(response), response.body, self._cookies_for(page_url)
        )

    async def _rules_of(self, run: Run, url: str, page_url: str) -> robots.Rules:
        origin, downloads = origin_of(url), self._robots_downloads
        if rules := self._rules.get(origin):
            return rules
        if origin not in downloads:  # Requests that come together wait for the same download.
            downloads[origin] = asyncio.create_task(self._robots_text(run, origin, page_url))
            downloads[origin].add_done_callback(lambda _: downloads.pop(origin))
        return self._rules.parse(origin, await asyncio.shield(downloads[origin]))

    async def _robots_text(self, run: Run, origin: str, page_url: str) -> str:
        url: str | None = f"{origin}/robots.txt"
        for _ in range(robots.MOST_REDIRECTS + 1):
            if not url:
                break
            response = await self._download(run, Request(url), page_url)
            if _is_temporary_error(response):
                raise _NotFetched(f"robots.txt: HTTP {response.status}", is_temporary=True)
            if 200 <= response.status < 300:
                return robots.rules_text(response.body)
            location = (response.headers.get("Location") or b"").decode("latin-1")
            url = resolve(url, location) if location else None
        return ""

    async def _download(self, run: Run, request: Request, page_url: str) -> Response:
        while wait := run.frontier.take_turn(request.url):
            await asyncio.sleep(wait)
        request.meta.update(download_slot=host_of(request.url), dont_redirect=True)
        engine: Any = self._crawler.engine
        try:
            if hasattr(engine, "download_async"):
                response: Response = await engine.download_async(request)
            else:
                response = await maybe_deferred_to_future(engine.download(request))
        except Exception as error:
            failure, cause, detail = diagnose(error)
            run.folder.log_fetch(request.url, 0, cause, page_url, detail)
            is_temporary = failure is not Failure.PRIVATE_ADDRESS
            raise _NotFetched(cause, detail, is_temporary=is_temporary) from None
        run.folder.log_fetch(request.url, response.status, "for the browser", page_url)
        return response


def is_own_content(page_url: str, url: str) -> bool:
    """Whether a page's request goes to its own site, and is no tracker or advertisement.

    >>> urls = "//api.a.mn/posts", "//a.mn/ads/1.js", "//cdn.b.mn/app.js"
    >>> [is_own_content("https://news.a.mn/", f"https:{url}") for url in urls]
    [True, False, False]
    """
    page, other = urlsplit(page_url), urlsplit(url)
    sites = {(registered_domain(each.hostname or ""), each.port) for each in (page, other)}
    name = other.path if other.netloc == page.netloc else f"/{other.netloc}{other.path}"
    return len(sites) == 1 and not _TRACKER.search(name)


def _is_temporary_error(response: Response) -> bool:
    return response.status >= 500 or response.status in (408, 429)
