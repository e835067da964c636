"""CPU a page for whole crawls of loopback sites. Start-up is measured apart, and left out."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.data import data_folder, pages, print_table
from benchmarks.measure import article, cost_of
from langfilter import read_page
from langfilter.text import sentences
from tests.commands import command
from tests.web import Reply, Site

ROUNDS = 3
ITEMS_IN_JSON = 100

Pages = Callable[[int], dict[str, object]]
"""Returns a site of so many pages, all of which ``/`` leads to."""
Command = Callable[[str, Path], list[str]]


def spider(name: str, *extra: str) -> Command:
    program = [sys.executable, "-m", "benchmarks.spiders", name]
    return lambda url, out: [*program, url, str(out / "feed.jsonl"), *extra]


def crawl(url: str, out: Path) -> list[str]:
    return command("crawl", url, "--lang", "ja", "--out", out, "--delay", 0, "--max-time", 300)


def generated(count: int) -> dict[str, object]:
    return {f"/news/{n}.html": article(n, count) for n in range(count)} | {"/": article(0, count)}


def listed(bodies: list[bytes], ending: str, content_type: str) -> Pages:
    def site(count: int) -> dict[str, object]:
        replies = (Reply(body, content_type=content_type) for body in cycle(bodies))
        found = {f"/{n}.{ending}": reply for n, reply in enumerate(islice(replies, count))}
        return {**found, "/": Reply(" ".join(found), content_type="text/plain")}

    return site


def real_sites(folder: Path) -> Iterator[tuple[str, Pages, int]]:
    """Yield each site's name, its pages, and how many of them to crawl."""
    html = [page for page in pages(folder) if page.content_type == "text/html"]
    japanese, english = ([x.content for x in html if x.label == label] for label in ("ja", "en"))
    yield "Japanese pages", listed(japanese, "html", "text/html"), 2 * len(japanese)
    yield "English pages", listed(english, "html", "text/html"), 10 * len(english)
    said = (each for body in english for each in sentences(read_page(body).text) if len(each) > 40)
    rows = ({"id": n, "price": n % 90, "text": text} for n, text in enumerate(cycle(said)))
    bodies = [json.dumps([*islice(rows, ITEMS_IN_JSON)]).encode() for _ in range(20)]
    name = f"English JSON with {ITEMS_IN_JSON} items"
    # The short crawl must meet every body, or a table that one of them loads is no start-up.
    yield name, listed(bodies, "json", "application/json"), 10 * len(bodies)


def best_costs(site_of: Pages, count: int, commands: list[Command]) -> list[float]:
    best = [float("inf")] * len(commands)
    with closing(Site(site_of(count))) as site:
        for number in [*range(len(best))] * ROUNDS:
            with TemporaryDirectory() as name:
                out = Path(name)
                cpu = cost_of(commands[number](site.url + "/", out)).cpu
                files = [*out.glob("feed.jsonl"), *out.glob("corpus/*.jsonl")]
                written = sum(file.read_bytes().count(b"\n") for file in files)
            if written < 0.97 * count:  # A few of the real pages only forward.
                raise SystemExit(f"only {written} of {count} pages were written")
            best[number] = min(best[number], cpu)
    return best


def cost_a_page(site: Pages, count: int, commands: list[Command]) -> list[float]:
    """Return the milliseconds that each command takes for one more page."""
    few = count // 10
    costs = zip(
        best_costs(site, few, commands), best_costs(site, few + count, commands), strict=True
    )
    return [1000 * (many - some) / count for some, many in costs]


def main() -> None:
    tagging = [spider("selecting", *extra) for extra in ([], ["addon"], ["py3langid"])]
    rows = []
    for name, site, count in real_sites(data_folder()):
        plain, *others = cost_a_page(site, count, tagging)
        rows.append([name, f"{plain:.2f}", *(f"{each / plain:.2f}" for each in others)])
    print_table(
        ["A selector spider on", "CPU a page, ms", "With the add-on", "With py3langid"], rows
    )

    rows = []
    for pair in (
        {
            "A link-following spider": spider("following"),
            "The same with the add-on": spider("following", "addon"),
        },
        {"CrawlSpider, CLD2 and a feed": spider("cld2"), "langfilter crawl": crawl},
    ):
        costs = cost_a_page(generated, 1000, [*pair.values()])
        rows += [
            [x, f"{ms:.2f}", f"{ms / costs[0]:.2f}"] for x, ms in zip(pair, costs, strict=True)
        ]
    print_table(["", "CPU a page, ms", "Ratio"], rows)


if __name__ == "__main__":
    main()
