"""What it costs to bring the corpus of a simulated news site up to date."""

import random
import shutil
import time
import zlib
from collections import Counter
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.data import print_table
from benchmarks.measure import sentence
from tests.commands import crawl, records
from tests.web import Hit, Reply, Site, linking

STORIES = 5000
SECTIONS = 10
PER_LIST = 20
NEW = CHANGED = STORIES // 100
BUDGET = 0.05


class NewsSite:
    """Stories link to their neighbours, and each section has pages of lists, newest first."""

    def __init__(self, *, has_sitemap: bool) -> None:
        self._has_sitemap = has_sitemap
        self.dates = dict.fromkeys(range(STORIES), "2026-01-01")
        self.changed: set[int] = set()
        self.bodies: Counter[str] = Counter()

    def publish(self) -> None:
        self.changed = set(random.Random(0).sample(range(STORIES), CHANGED))
        now = datetime.now(UTC).isoformat(timespec="seconds")
        self.dates |= dict.fromkeys([*self.changed, *range(STORIES, STORIES + NEW)], now)

    def answer(self, hit: Hit) -> Reply:
        if not (body := self._body(hit.path, f"http://{hit.headers['Host']}")):
            return Reply(status=404)
        etag = f'"{zlib.crc32(body.encode())}"'
        if hit.headers.get("If-None-Match") == etag:
            return Reply(status=304)
        self.bodies[hit.path] += 1
        return Reply(body, headers={"ETag": etag})

    def _body(self, path: str, origin: str) -> str:
        menu = [f"/list/{section}/0" for section in range(SECTIONS)]
        match path.split("/")[1:]:
            case [""]:
                return linking("ニュース", *menu, *_paths(sorted(self.dates)[-10:]))
            case ["list", section, number]:
                stories = [
                    n for n in sorted(self.dates, reverse=True) if n % SECTIONS == int(section)
                ]
                shown, later = stories[int(number) * PER_LIST :][:PER_LIST], int(number) + 1
                more = [f"/list/{section}/{later}"] * (later * PER_LIST < len(stories))
                return linking("一覧", *menu, *_paths(shown), *more)
            case ["story", number] if (n := int(number)) in self.dates:
                chance = random.Random(f"{n}{n in self.changed}")
                related = [n - SECTIONS, random.Random(n).randrange(n + 1)] * (n >= SECTIONS)
                return linking("".join(sentence(chance) for _ in range(8)), *menu, *_paths(related))
            case ["sitemap.xml"] if self._has_sitemap:
                rows = (
                    f"<url><loc>{origin}/story/{n}</loc><lastmod>{date}</lastmod></url>"
                    for n, date in self.dates.items()
                )
                return f"<urlset>{''.join(rows)}</urlset>"
        return ""


def _paths(stories: list[int]) -> list[str]:
    return [f"/story/{n}" for n in stories]


def measure(*, has_sitemap: bool) -> list[object]:
    news = NewsSite(has_sitemap=has_sitemap)
    with closing(Site(fallback=news.answer)) as site, TemporaryDirectory() as folder:

        def run(out: Path, *flags: object) -> tuple[int, set[int]]:
            """Return the number of requests, and the stories that got a record."""
            known = len(records(out))
            site.hits.clear()
            news.bodies.clear()
            crawl(out, site.url, "--max-time", 1200, *flags, timeout=1300)
            urls = (record["url"].partition("/story/")[2] for record in records(out)[known:])
            return len(site.hits), set(map(int, filter(None, urls)))

        full, _ = run(quick := Path(folder, "quick"))
        shutil.copytree(quick, whole := Path(folder, "whole"))
        time.sleep(2)
        news.publish()
        _, found = run(quick, "--refresh", "1s", "--max-pages", int(BUDGET * full) - 1)
        _, recorded = run(whole, "--refresh", "1s")
    new = set(range(STORIES, STORIES + NEW))
    bodies = sum(count for path, count in news.bodies.items() if path.startswith("/story/"))
    shares = len(found & new) / NEW, len(found & news.changed) / CHANGED
    return [full, *(f"{share:.0%}" for share in shares), len(recorded), bodies]


if __name__ == "__main__":
    print_table(
        [
            "Site",
            "Requests of a full crawl",
            f"New stories found with {BUDGET:.0%} of them",
            "Changed ones found",
            "Records of a full refresh",
            "Stories that it downloads",
        ],
        [["With a sitemap", *measure(has_sitemap=True)], ["Without", *measure(has_sitemap=False)]],
    )
