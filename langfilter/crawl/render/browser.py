"""One Chromium process: found, started when first needed, watched, and started again if it dies."""

import asyncio
import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil
from playwright.async_api import Browser, BrowserContext, Error, Playwright, async_playwright

from langfilter.crawl.render.scripts import stating_languages
from langfilter.errors import LangfilterError

# Playwright shows us a page's HTTP requests, but not WebSockets, preconnects, WebRTC or the
# browser's own calls. So no name or IP address resolves, no proxy is used, and WebRTC, which
# needs neither, gets no UDP.
_NO_NETWORK = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
]
_FRUGAL = ["--disable-gpu", "--blink-settings=imagesEnabled=false", "--disable-remote-fonts"]
_WATCH_EVERY = 0.2  # Seconds.
_SECONDS_TO_CLOSE = 10


def runs_as_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


async def find_chromium(setting: str) -> str:
    """Return the program that a setting names, the one on the PATH, or Playwright's own."""
    if setting:
        if found := shutil.which(setting):
            return found
        raise LangfilterError(f"LANGFILTER_CHROMIUM = {setting!r} is no program: check the path")
    if found := shutil.which("chromium") or shutil.which("chromium-browser"):
        return found
    async with async_playwright() as playwright:
        if Path(own := playwright.chromium.executable_path).exists():
            return own
    raise LangfilterError(
        "--render needs Chromium: install the chromium package, or run playwright install chromium"
    )


class Chromium:
    def __init__(
        self, program: str, user_agent: str | None, languages: Sequence[str], memory_bytes: int
    ) -> None:
        self._program = program
        self._user_agent = user_agent
        self._languages = list(languages)
        self._memory_bytes = memory_bytes
        self._starting = asyncio.Lock()
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None
        self._process: psutil.Process | None = None
        self._watcher: asyncio.Task[None] | None = None
        self._open_contexts = 0

    async def open_context(self) -> BrowserContext:
        """Return a context that shares no storage with any other."""
        async with self._starting:
            if not (self._browser and self._browser.is_connected()):
                self._browser = await self._start()
        context = await self._browser.new_context(
            user_agent=self._user_agent,
            locale=next(iter(self._languages), None),
            service_workers="block",
            accept_downloads=False,
        )
        if len(self._languages) > 1:
            await context.add_init_script(stating_languages(self._languages))
        self._open_contexts += 1
        return context

    async def close_context(self, context: BrowserContext) -> None:
        self._open_contexts -= 1
        try:
            await asyncio.wait_for(context.close(), _SECONDS_TO_CLOSE)
        except TimeoutError:
            self._kill()
        except Error:
            pass  # The browser has died, and the context with it.

    async def close(self) -> None:
        if self._watcher:
            self._watcher.cancel()
        if self._browser:
            with suppress(Error, TimeoutError):
                await asyncio.wait_for(self._browser.close(), _SECONDS_TO_CLOSE)
        self._kill()
        if self._playwright:
            await self._playwright.stop()

    async def _start(self) -> Browser:
        self._kill()
        self._playwright = self._playwright or await async_playwright().start()
        browser = await self._playwright.chromium.launch(
            executable_path=self._program,
            args=[*_NO_NETWORK, *_FRUGAL],
            chromium_sandbox=not runs_as_root(),
            handle_sigint=False,  # After Ctrl-C the crawl finishes the pages under way.
        )
        session = await browser.new_browser_cdp_session()
        processes = (await session.send("SystemInfo.getProcessInfo"))["processInfo"]
        [pid] = [each["id"] for each in processes if each["type"] == "browser"]
        self._process = psutil.Process(pid)
        self._watcher = self._watcher or asyncio.create_task(self._watch_memory())
        return browser

    async def _watch_memory(self) -> None:
        """V8's own limit leaves out buffers and the DOM. Each page has a process of its own."""
        while True:
            await asyncio.sleep(_WATCH_EVERY)
            for process in self._processes() if self._open_contexts else []:
                with suppress(psutil.Error):
                    if process.memory_info().rss > self._memory_bytes:
                        process.kill()

    def _kill(self) -> None:
        for process in self._processes():
            with suppress(psutil.Error):
                process.kill()

    def _processes(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            if self._process:
                return [self._process, *self._process.children(recursive=True)]
        return []
