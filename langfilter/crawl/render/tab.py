"""Letting one page run until it has settled, and taking its HTML."""

import asyncio
import time
from contextlib import suppress

from playwright.async_api import BrowserContext, Error
from playwright.async_api import Page as Tab

from langfilter.corpus.non_documents import needs_javascript
from langfilter.crawl.render.messages import Limits, Rendered, RenderFailed
from langfilter.crawl.render.network import PageNetwork
from langfilter.page import SIZE_LIMIT, Page

# In seconds. A page has settled once it has not changed for the quiet time.
_LOOK_EVERY = 0.1
_QUIET_WITH_CONTENT = 0.5
_QUIET_WITHOUT_CONTENT = 3.0  # A timer may still fill the page.
_LENGTH = "document.readyState == 'loading' ? -1 : document.documentElement.textContent.length"
# Scripts have run, so a reader does not see what is in noscript.
_HTML = f"""() => {{
    document.querySelectorAll("noscript").forEach((element) => element.remove());
    return ("<!DOCTYPE html>" + document.documentElement.outerHTML).slice(0, {SIZE_LIMIT + 1});
}}"""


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
        return Rendered(self._latest or b"", self._network.moved_to)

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
        length, changed_at, has_content = None, 0.0, False
        while not self._network.passed_limit:
            new_length = await tab.evaluate(_LENGTH)
            if new_length != length:
                has_content = await self._take_html(tab)
            if new_length != length or self._network.pending or new_length == -1:
                length, changed_at = new_length, time.monotonic()
            is_done = has_content or self._network.moved_to
            quiet = _QUIET_WITH_CONTENT if is_done else _QUIET_WITHOUT_CONTENT
            if time.monotonic() - changed_at >= quiet:
                break
            await asyncio.sleep(_LOOK_EVERY)
        await self._take_html(tab)

    async def _take_html(self, tab: Tab) -> bool:
        self._latest = str(await tab.evaluate(_HTML)).encode("utf-8", "replace")
        return _has_content(self._latest)


def _has_content(html: bytes) -> bool:
    page = Page(html, "text/html; charset=utf-8")
    return bool(page.unreadable or (page.text and not needs_javascript(page)))


async def _close(popup: Tab) -> None:
    with suppress(Error):
        await popup.close()
