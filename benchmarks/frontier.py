"""The cost of a page in a large frontier and in a tenth of it. Nothing is fetched."""

import multiprocessing
import os
import random
import resource
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.data import print_table
from benchmarks.measure import cpu_of, sentence
from langfilter.frontier.entries import Found, Outcome, Visit
from langfilter.frontier.frontier import Frontier
from langfilter.frontier.options import FrontierOptions
from langfilter.frontier.store.sqlite import SqliteStore

URLS_PER_HOST = 20
STEPS = 20_000


def measure(hosts: int) -> list[float]:
    chance = random.Random(0)
    texts = ["".join(sentence(chance) for _ in range(20)) for _ in range(STEPS)]

    def link(host: int, number: int) -> Found:
        return Found(f"http://host-{host}.test/{chance.choice(['news', 'blog'])}/{number}.html")

    def crawl() -> None:
        for step, text in enumerate(texts):
            lease = frontier.lease()
            assert lease
            visit = Visit(Outcome.KEPT, version=f"{step:016x}", text=text, is_wanted=True)
            new = link(chance.randrange(hosts), URLS_PER_HOST + step)
            frontier.finish(lease, visit, frontier.review(lease, visit), [new])

    with TemporaryDirectory() as folder:
        store = SqliteStore(Path(folder, "frontier.sqlite"))
        options = FrontierOptions(
            languages=frozenset({"ja"}), discover=True, delay=0, obey_robots=False
        )
        frontier = Frontier(store, options)
        for first in range(0, hosts, 50):
            batch = range(first, first + 50)
            frontier.add([link(host, n) for host in batch for n in range(URLS_PER_HOST)])
        microseconds = 1e6 * cpu_of(crawl) / STEPS
        memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
        disk = sum(path.stat().st_size for path in Path(folder).iterdir()) / 1e6
        return [store.size(), hosts, microseconds, memory, disk, len(os.listdir("/dev/fd"))]  # noqa: PTH208


def main() -> None:
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        small, large = pool.map(measure, [5000, 50_000], chunksize=1)
    headings = ["URLs", "Hosts", "CPU a page, µs", "Memory, MB", "Disk, MB", "Open files"]
    print_table(headings, ([f"{value:,.0f}" for value in row] for row in (small, large)))
    print(f"\nRatio: {large[2] / small[2]:.2f}")


if __name__ == "__main__":
    main()
