"""The crawl's handle on the browser."""

import asyncio
import sys
from collections.abc import Coroutine, Sequence
from threading import Thread
from typing import Any, TypeVar

from langfilter.crawl.render.messages import (
    Answer,
    Cookie,
    Downloader,
    Limits,
    Rendered,
    RenderFailed,
    Subrequest,
)
from langfilter.errors import missing_extra
from langfilter.page import Page

with missing_extra("render"):
    from playwright.async_api import Error

    from langfilter.crawl.render.browser import Chromium, find_chromium, runs_as_root
    from langfilter.crawl.render.cookies import PageCookies
    from langfilter.crawl.render.network import PageNetwork, script_cache
    from langfilter.crawl.render.tab import TabRun

_PAGES_AT_ONCE = 4
_SECONDS_TO_OPEN = 60

_T = TypeVar("_T")


class Renderer:
    """Playwright runs in a thread of its own: on Windows, Scrapy's loop cannot start processes.

    :param program: The path of Chromium, or "" to look for one.
    :param languages: The tags that the browser says it prefers.
    """

    def __init__(
        self,
        program: str = "",
        user_agent: str | None = None,
        limits: Limits | None = None,
        languages: Sequence[str] = (),
    ) -> None:
        self.warning = (
            "Chromium's sandbox is off: it cannot start as root." if runs_as_root() else ""
        )
        self._limits = limits or Limits()
        self._cache = script_cache()
        self._turns = asyncio.Semaphore(_PAGES_AT_ONCE)
        if sys.platform == "win32":
            self._loop: asyncio.AbstractEventLoop = asyncio.ProactorEventLoop()
        else:
            self._loop = asyncio.new_event_loop()
        Thread(target=self._loop.run_forever, name="render", daemon=True).start()
        program = asyncio.run_coroutine_threadsafe(find_chromium(program), self._loop).result()
        self._chromium = Chromium(program, user_agent, languages, self._limits.memory_bytes)

    async def render(
        self, url: str, page: Page, fetch: Downloader, cookies: Sequence[Cookie] = ()
    ) -> Rendered:
        """Run a fetched page. ``fetch`` is called in the caller's event loop."""
        callers_loop = asyncio.get_running_loop()

        async def fetch_there(request: Subrequest) -> Answer | None:
            return await _run_in(callers_loop, fetch(request))

        return await _run_in(self._loop, self._render(url, page, fetch_there, cookies))

    async def close(self) -> None:
        await _run_in(self._loop, self._close())
        self._loop.call_soon_threadsafe(self._loop.stop)

    async def _close(self) -> None:
        await self._chromium.close()
        # Playwright's handlers for the requests of closed pages wait for ever.
        left = asyncio.all_tasks() - {asyncio.current_task()}
        for task in left:
            task.cancel()
        await asyncio.gather(*left, return_exceptions=True)

    async def _render(
        self, url: str, page: Page, fetch: Downloader, cookies: Sequence[Cookie]
    ) -> Rendered:
        try:
            async with self._turns:
                context = await asyncio.wait_for(self._chromium.open_context(), _SECONDS_TO_OPEN)
                network = PageNetwork(
                    url, page, fetch, PageCookies(context), self._cache, self._limits
                )
                try:
                    await network.cookies.show(cookies)
                    visit = TabRun(url, network, self._limits).run(context)
                    seconds = _SECONDS_TO_OPEN + self._limits.seconds_in_all
                    return await asyncio.wait_for(visit, seconds)
                finally:
                    network.close()
                    await self._chromium.close_context(context)
        except TimeoutError:
            raise RenderFailed("the browser did not answer") from None
        except Error as error:
            raise RenderFailed(error.message.partition("\n")[0]) from None


async def _run_in(loop: asyncio.AbstractEventLoop, work: Coroutine[Any, Any, _T]) -> _T:
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, loop))
