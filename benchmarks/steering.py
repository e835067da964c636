"""The share of fetches that are kept on simulated webs, with steering and without."""

from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.data import print_table
from benchmarks.web import Web
from langfilter.urls import host_of
from tests.commands import crawl, records
from tests.web import Site

BUDGET = 2000
WEBS = 3


def measure(seed: int, *flags: str) -> list[str]:
    web = Web(seed)
    with closing(Site(fallback=web.answer)) as site, TemporaryDirectory() as folder:
        limits = "--max-pages", BUDGET, "--max-time", 600, "-s", "DOWNLOAD_TIMEOUT=10"
        scope = site.named("h0.test"), "--discover", "--allow-private"
        crawl(Path(folder), *scope, *limits, *flags, lang="mn", timeout=700)
        articles = [x["url"] for x in records(Path(folder)) if web.is_article(x["url"])]
    fetches = len(site.paths) - site.paths.count("/robots.txt")
    found = f"{len(set(map(host_of, articles)))} of {len(web.wanted)}"
    return [f"{len(articles) / fetches:.0%}", found]


if __name__ == "__main__":
    print_table(
        ["Web", "Kept", "Sites found", "Kept, `--no-focus`", "Sites found, `--no-focus`"],
        ([seed, *measure(seed), *measure(seed, "--no-focus")] for seed in range(1, WEBS + 1)),
    )
