"""Two workers beside one, and what a page and a URL cost Redis."""

import secrets
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.data import print_table
from benchmarks.measure import article, cost_of
from langfilter.frontier.entries import Found, Outcome, Visit
from langfilter.frontier.frontier import Frontier
from langfilter.frontier.options import FrontierOptions
from langfilter.frontier.store.redis import RedisStore
from tests.commands import command, crawl_arguments, records
from tests.redis_server import RedisServer
from tests.web import Hit, Reply, Site

HOSTS = 20
PAGES = 100
LATENCY = 0.3
QUEUED_HOSTS, QUEUED_PER_HOST = 200, 100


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
    options = FrontierOptions(frozenset({"ja"}), discover=True, delay=0, obey_robots=False)
    frontier = Frontier(RedisStore.connect(redis.url, "memory", options.languages), options)
    empty = used()
    frontier.start(f"https://www.host-{host}.test/news/" for host in range(QUEUED_HOSTS))
    for lease in [*iter(frontier.lease, None)]:
        links = (
            f"{lease.url}2026/a-story-with-a-usual-url-{n}.html" for n in range(QUEUED_PER_HOST)
        )
        frontier.finish(lease, Visit(Outcome.NO_CONTENT), map(Found, links))
    queued = used()
    while lease := frontier.lease():
        etag = f'"{lease.entry.key:x}"'
        frontier.finish(lease, Visit(Outcome.KEPT, digest=secrets.token_bytes(16), etag=etag))
    print(f"\nBytes a URL: {queued - empty:.0f} queued, {used() - empty:.0f} once kept.")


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
