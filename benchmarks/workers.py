"""Two workers beside one, and what a page and an address cost Redis."""

import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from scrapy.settings import Settings

from benchmarks.data import print_table
from benchmarks.measure import article, cost_of
from langfilter.crawl.options import CrawlOptions
from langfilter.frontier.entries import Entry
from langfilter.frontier.frontier import Frontier
from langfilter.frontier.redis import RedisStore
from tests.commands import command, crawl_arguments, records
from tests.redis_server import RedisServer
from tests.web import Hit, Reply, Site

HOSTS = 20
PAGES = 100
LATENCY = 0.3
QUEUED_HOSTS, QUEUED_PER_HOST = 2000, 100


def crawl_with(workers: int, redis: RedisServer, latency: float) -> list[str]:
    bodies = [article(n, PAGES) for n in range(PAGES)]

    def answer(hit: Hit) -> Reply:
        if not hit.path.startswith("/news/"):
            return Reply(status=404)
        body = bodies[int(hit.path[6:-5])]
        return Reply(body.replace(b"<main>", f"<main>{hit.headers['Host']}".encode()), wait=latency)

    redis.client.flushall()
    redis.client.config_resetstat()
    before = redis.client.info()
    with closing(Site(fallback=answer)) as site, TemporaryDirectory() as folder:
        seeds = [site.named(f"h{n}.test") + "/news/0.html" for n in range(HOSTS)]
        outs = [Path(folder, str(n)) for n in range(workers)]
        cost_of(*(command(*crawl_arguments(out, *seeds, "--redis", redis.url)) for out in outs))
        pages = len(records(*outs))
    after, seconds = redis.client.info(), site.hits[-1].time - site.hits[0].time

    def per_page(*names: str) -> float:
        return sum(after[name] - before[name] for name in names) / pages

    return [
        f"{pages / seconds:.0f}",
        f"{per_page('total_commands_processed'):.0f}",
        f"{per_page('total_net_input_bytes', 'total_net_output_bytes') / 1000:.1f}",
        f"{1000 * per_page('used_cpu_user', 'used_cpu_sys'):.2f}",
    ]


def memory(redis: RedisServer) -> None:
    def used() -> float:
        time.sleep(1)  # Redis resizes its tables in the background.
        return redis.client.info()["used_memory"] / (QUEUED_HOSTS * QUEUED_PER_HOST)

    redis.client.flushall()
    options = CrawlOptions([], frozenset(), Path(), discover=True, redis=redis.url)
    frontier, empty = Frontier(RedisStore.connect(options, Settings()), options, delay=0), used()
    for host in range(QUEUED_HOSTS):
        url = f"https://www.host-{host}.test/news/2026/a-story-with-a-usual-address-"
        frontier.add([Entry(f"{url}{n}.html") for n in range(QUEUED_PER_HOST)])
    queued = used()
    redis.client.delete(*redis.client.keys("*:lane:*"))
    print(f"\nBytes an address: {queued - empty:.0f} queued, {used() - empty:.0f} once fetched.")


def main() -> None:
    with TemporaryDirectory() as folder:
        redis = RedisServer(folder)
        redis.start()
        try:
            rows = ([x, n, *crawl_with(n, redis, x)] for x in (LATENCY, 0) for n in (1, 2))
            headings = "Pages a second", "Commands a page", "kB a page", "Redis CPU a page, ms"
            print_table(["Server's wait, s", "Workers", *headings], rows)
            memory(redis)
        finally:
            redis.stop()


if __name__ == "__main__":
    main()
