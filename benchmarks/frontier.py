"""The cost of a push and a pop in a large frontier and in a tenth of it. Nothing is fetched."""

import multiprocessing
import os
import random
import resource
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.data import print_table
from benchmarks.measure import cpu_of
from langfilter.crawl.options import CrawlOptions
from langfilter.frontier.entries import Entry, Hint
from langfilter.frontier.frontier import Frontier
from langfilter.frontier.sqlite import SqliteStore

ADDRESSES_PER_HOST = 20
STEPS = 20_000


def measure(hosts: int) -> list[float]:
    chance = random.Random(0)

    def entry(host: int, number: int) -> Entry:
        url = f"http://host-{host}.test/{chance.choice(['news', 'blog'])}/{number}.html"
        return Entry(url, hint=chance.choice([Hint.WARM, Hint.COLD]))

    def push_and_pop() -> None:
        for step in range(STEPS):
            frontier.add([entry(chance.randrange(hosts), ADDRESSES_PER_HOST + step)])
            claim = frontier.claim()
            assert claim
            frontier.finish(claim)

    with TemporaryDirectory() as folder:
        store = SqliteStore(Path(folder, "frontier.sqlite"))
        options = CrawlOptions([], frozenset(), Path(folder), discover=True)
        frontier = Frontier(store, options, delay=0, obey_robots=False)
        for first in range(0, hosts, 50):
            batch = range(first, first + 50)
            frontier.add([entry(host, n) for host in batch for n in range(ADDRESSES_PER_HOST)])
        microseconds = 1e6 * cpu_of(push_and_pop) / STEPS
        memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
        disk = sum(path.stat().st_size for path in Path(folder).iterdir()) / 1e6
        return [store.size(), hosts, microseconds, memory, disk, len(os.listdir("/dev/fd"))]  # noqa: PTH208


def main() -> None:
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        small, large = pool.map(measure, [5000, 50_000], chunksize=1)
    headings = ["Addresses", "Hosts", "Push and pop, µs", "Memory, MB", "Disk, MB", "Open files"]
    print_table(headings, ([f"{value:,.0f}" for value in row] for row in (small, large)))
    print(f"\nRatio: {large[2] / small[2]:.2f}")


if __name__ == "__main__":
    main()
