"""Keeping what a page's scripts see of its cookies in step with the downloader's jar."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress

from playwright.async_api import BrowserContext, Error

from langfilter.crawl.render.messages import Cookie


class PageCookies:
    def __init__(self, context: BrowserContext) -> None:
        self._context = context
        self._known: set[Cookie] = set()
        self._turn = asyncio.Lock()

    async def changes(self) -> list[Cookie]:
        """Return what scripts have set or deleted since the last call."""
        async with self._turn:
            before, self._known = self._known, await self._read()
            deleted = (cookie._replace(value=None) for cookie in before - self._known)
            return [*deleted, *(self._known - before)]

    async def show(self, cookies: Iterable[Cookie]) -> None:
        async with self._turn:
            for cookie in set(cookies) - self._known:
                name, value, domain, path, secure = cookie
                with suppress(Error):  # The browser refuses some that the jar takes.
                    await self._context.add_cookies(
                        [
                            {
                                "name": name,
                                "value": value or "",
                                "domain": domain,
                                "path": path,
                                "secure": secure,
                            }
                        ]
                    )
                    self._known = {x for x in self._known if x.place != cookie.place} | {cookie}

    async def _read(self) -> set[Cookie]:
        return {
            Cookie(each["name"], each["value"], each["domain"], each["path"], each["secure"])
            for each in await self._context.cookies()
        }
