"""CPU a page for whole crawls of a loopback site. Start-up is measured apart, and left out."""

import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.data import print_table
from benchmarks.measure import article, cost_of
from tests.commands import command
from tests.web import Site

FEW, MANY = 100, 1100
ROUNDS = 3
PAIRS = [
    ("A link-following spider", "The same with the add-on"),
    ("CrawlSpider, CLD2 and a feed", "langfilter crawl"),
]


def commands(url: str, out: Path) -> list[list[str]]:
    spider, feed = [sys.executable, "-m", "benchmarks.spiders"], str(out / "feed.jsonl")
    return [
        [*spider, "following", url, feed],
        [*spider, "following", url, feed, "addon"],
        [*spider, "cld2", url, feed],
        command("crawl", url, "--lang", "ja", "--out", out, "--delay", 0, "--max-time", 300),
    ]


def outputs(out: Path) -> list[Path]:
    return [*out.glob("feed.jsonl"), *out.glob("corpus/*.jsonl")]


def best_costs(count: int) -> list[float]:
    best = [float("inf")] * 4
    with closing(Site({f"/news/{n}.html": article(n, count) for n in range(count)})) as site:
        for number in [*range(len(best))] * ROUNDS:
            with TemporaryDirectory() as folder:
                cpu = cost_of(commands(site.url + "/news/0.html", Path(folder))[number]).cpu
                written = sum(x.read_bytes().count(b"\n") for x in outputs(Path(folder)))
            if written < count:
                raise SystemExit(f"only {written} of {count} pages were written")
            best[number] = min(best[number], cpu)
    return best


def main() -> None:
    costs = zip(best_costs(FEW), best_costs(MANY), strict=True)
    each = [1000 * (many - few) / (MANY - FEW) for few, many in costs]
    rows = []
    for names, pair in zip(PAIRS, (each[:2], each[2:]), strict=True):
        rows += [[x, f"{ms:.2f}", f"{ms / pair[0]:.2f}"] for x, ms in zip(names, pair, strict=True)]
    print_table(["", "CPU a page, ms", "Ratio"], rows)


if __name__ == "__main__":
    main()
