"""Letting one page run until it has settled, and taking its HTML."""

import asyncio
import time
from contextlib import suppress

from playwright.async_api import BrowserContext, Error
from playwright.async_api import Page as Tab

from langfilter.corpus.non_documents import needs_javascript
from langfilter.crawl.render import scripts
from langfilter.crawl.render.messages import Limits, Rendered, RenderFailed
from langfilter.crawl.render.network import PageNetwork
from langfilter.page import Page

# In seconds. A page has settled once it has not changed for the quiet time.
_LOOK_EVERY = 0.1
_QUIET_WITH_CONTENT = 0.5
_QUIET_WITHOUT_CONTENT = 3.0  # A timer may still fill the page.
_MOST_SCROLLS = 20


class TabRun:
    def __init__(self, url: str, network: PageNetwork, limits: Limits) -> None:
        self._url = url
        self._network = network
        self._limits = limits
        self._seconds_used = 0.0
        self._latest: bytes | None = None

    async def run(self, context: BrowserContext) -> Rendered:
        """A page that passes a limit fails, unless its content had arrived by then."""
        await context.route("**/*", self._network.handle)
        tab = await context.new_page()
        tab.on("popup", _close)
        settling = asyncio.create_task(self._settle(tab))
        try:
            passed_limit = await self._keep_time(settling)
        finally:
            settling.cancel()
        if passed_limit and not (self._latest and _has_content(self._latest)):
            raise RenderFailed(passed_limit)
        cookies = await self._network.cookies.changes()
        return Rendered(self._latest or b"", self._network.moved_to, cookies)

    async def _keep_time(self, settling: asyncio.Task[None]) -> str:
        """Wait for the page, and return the limit that it passed, if any."""
        started_at = looked_at = time.monotonic()
        while not (await asyncio.wait([settling], timeout=_LOOK_EVERY))[0]:
            now = time.monotonic()
            if not self._network.pending:
                self._seconds_used += now - looked_at
            looked_at = now
            if (
                self._seconds_used > self._limits.seconds
                or now - started_at > self._limits.seconds_in_all
            ):
                return f"it did not settle in {now - started_at:.0f} s"
        settling.result()
        return self._network.passed_limit

    async def _settle(self, tab: Tab) -> None:
        await tab.goto(self._url, wait_until="commit", timeout=0)
        length, changed_at, has_content, scrolls = None, 0.0, False, 0
        while not self._network.passed_limit:
            new_length = await tab.evaluate(scripts.TEXT_LENGTH)
            has_changed, length = new_length != length, new_length
            if has_changed:
                has_content = await self._take_html(tab)
            is_loading = self._network.pending or length == -1
            if not is_loading and scrolls < _MOST_SCROLLS:
                has_changed |= await tab.evaluate(scripts.SCROLL)
                scrolls += 1 if has_changed else 0
            if has_changed or is_loading or self._network.pending:
                changed_at = time.monotonic()
            is_done = has_content or self._network.moved_to
            quiet = _QUIET_WITH_CONTENT if is_done else _QUIET_WITHOUT_CONTENT
            if time.monotonic() - changed_at >= quiet:
                break
            await asyncio.sleep(_LOOK_EVERY)
        await self._take_html(tab)

    async def _take_html(self, tab: Tab) -> bool:
        self._latest = str(await tab.evaluate(scripts.HTML)).encode("utf-8", "replace")
        return _has_content(self._latest)


def _has_content(html: bytes) -> bool:
    page = Page(html, "text/html; charset=utf-8")
    return bool(page.unreadable or (page.text and not needs_javascript(page)))


async def _close(popup: Tab) -> None:
    with suppress(Error):
        await popup.close()
