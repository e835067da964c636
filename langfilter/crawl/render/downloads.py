"""Answering the browser's requests through the crawl's own downloader."""

import asyncio
import logging
from functools import partial
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.defer import maybe_deferred_to_future

from langfilter import robots
from langfilter.addon.responses import headers_of
from langfilter.corpus.non_documents import needs_javascript
from langfilter.crawl.network.failures import diagnose
from langfilter.crawl.render.messages import Answer, Subrequest
from langfilter.crawl.run import Run
from langfilter.frontier.entries import Failure
from langfilter.page import Page
from langfilter.urls import host_of, normalize, origin_of, resolve

logger = logging.getLogger(__name__)


class DataMissing(Exception):
    """A page stayed empty while one of its requests failed, so another try may fill it."""


class _Refused(Exception):
    def __init__(self, cause: str, detail: str = "", *, is_temporary: bool) -> None:
        self.cause, self.detail, self.is_temporary = cause, detail, is_temporary


class Rendering:
    """The browser's requests pass the guard, and keep to robots.txt, the delay and --exclude."""

    def __init__(self, crawler: Crawler, robots_agent: str) -> None:
        from langfilter.crawl.render.renderer import Renderer  # It needs the extra.

        settings = crawler.settings
        self._crawler = crawler
        self._renderer = Renderer(settings.get("LANGFILTER_CHROMIUM") or "", settings["USER_AGENT"])
        self._rules = robots.RulesCache(robots_agent)
        """For origins that the frontier does not crawl, such as those of CDNs."""
        self._robots_downloads: dict[str, asyncio.Task[str]] = {}
        if self._renderer.notice:
            logger.warning("%s", self._renderer.notice)

    async def render(self, run: Run, url: str, page: Page) -> tuple[Page, str | None]:
        """Return the page as its scripts leave it, and the URL that they move on to, if any."""
        failed: list[str] = []
        rendered = await self._renderer.render(url, page, partial(self._answer, run, url, failed))
        page = Page(rendered.html, "text/html; charset=utf-8")
        if failed and not rendered.moved_to and needs_javascript(page):
            raise DataMissing(f"{failed[0]} failed")
        return page, normalize(rendered.moved_to)

    async def close(self) -> None:
        await self._renderer.close()

    async def _answer(
        self, run: Run, page_url: str, failed: list[str], asked: Subrequest
    ) -> Answer | None:
        url = normalize(asked.url)
        if not url or run.frontier.excludes(url):
            return None
        request = Request(url, method=asked.method, headers=asked.headers, body=asked.body)
        try:
            if run.options.obey_robots:
                rules = run.frontier.robots(url) or await self._rules_of(run, url, page_url)
                if not rules.allows(url):
                    raise _Refused("disallowed by robots.txt", is_temporary=False)
            response = await self._download(run, request, page_url)
        except _Refused as refusal:
            if refusal.is_temporary:
                failed.append(url)
            cause = f"for the browser: {refusal.cause}"
            run.folder.count_error(url, cause, refusal.detail, fetched=False)
            return None
        if _is_temporary_error(response):
            failed.append(url)
        return Answer(response.status, headers_of(response), response.body)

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
                raise _Refused(f"robots.txt: HTTP {response.status}", is_temporary=True)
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
            raise _Refused(cause, detail, is_temporary=is_temporary) from None
        run.folder.log_fetch(request.url, response.status, "for the browser", page_url)
        return response


def _is_temporary_error(response: Response) -> bool:
    return response.status >= 500 or response.status == 429
