"""Several workers beside one, and what a page and a URL cost Redis."""

import multiprocessing
import random
import secrets
import socket
import time
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from benchmarks.data import print_table
from benchmarks.measure import article, cost_of, sentence
from langfilter.corpus.notices import Sketch
from langfilter.frontier.entries import Found, Kind, Lease, Outcome, Visit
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
ROUND_TRIP = 0.002
SECONDS = 12
OPTIONS = FrontierOptions(languages=frozenset({"ja"}), discover=True, delay=0, obey_robots=False)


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


def keep(frontier: Frontier, lease: Lease, links: Iterable[str] = ()) -> None:
    """Take in a page that has a new text, without fetching it."""
    text = sentence(random.Random(lease.url))
    sketch, etag = Sketch(lease.entry.key % 2**32, 9000), f'"{lease.entry.key:x}"'
    visit = Visit(
        Outcome.KEPT, "", f"{secrets.token_hex(8)} html 0.0", sketch, text, True, etag=etag
    )
    frontier.finish(lease, visit, frontier.review(lease, visit), map(Found, links))


def fill(redis: RedisServer) -> Frontier:
    redis.client.flushall()
    frontier = Frontier(RedisStore.connect(redis.url, "filled", OPTIONS.languages), OPTIONS)
    frontier.start(f"https://www.host-{host}.test/news/" for host in range(QUEUED_HOSTS))
    for lease in [*iter(frontier.lease, None)]:
        pages = range(QUEUED_PER_HOST)
        keep(frontier, lease, (f"{lease.url}2026/a-story-with-a-usual-url-{n}.html" for n in pages))
    return frontier


def delay_traffic(listener: socket.socket, port: int) -> None:
    """Stand between the workers and Redis, as a network does."""

    def serve(client: socket.socket) -> None:
        server = socket.create_connection(("127.0.0.1", port))
        for end in (client, server):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        Thread(target=pass_on, args=(client, server, ROUND_TRIP)).start()
        Thread(target=pass_on, args=(server, client, 0)).start()

    def pass_on(source: socket.socket, target: socket.socket, wait: float) -> None:
        while data := source.recv(1 << 16):
            time.sleep(wait)
            target.sendall(data)

    while True:
        serve(listener.accept()[0])


def pages_of_one_worker(url: str) -> int:
    random.seed()
    frontier = Frontier(RedisStore.connect(url, "filled", OPTIONS.languages), OPTIONS)
    end, pages = time.monotonic() + SECONDS, 0
    while time.monotonic() < end:
        if lease := frontier.lease():
            keep(frontier, lease)
            pages += lease.kind == Kind.PAGE
    return pages


def far_from_redis(redis: RedisServer) -> None:
    """Only the frontier runs, so that the round trips are the limit and the cores are not."""
    listener = socket.create_server(("127.0.0.1", 0))
    url = redis.url.replace(str(redis.port), str(listener.getsockname()[1]))
    network = multiprocessing.Process(target=delay_traffic, args=(listener, redis.port))
    network.start()
    try:
        rates = {}
        for workers in (1, 2, 6):
            frontier = fill(redis)
            for _ in range(2 * QUEUED_HOSTS):  # Each host gets its probe.
                keep(frontier, frontier.lease())
            with multiprocessing.Pool(workers) as pool:
                rates[workers] = sum(pool.map(pages_of_one_worker, [url] * workers)) / SECONDS
    finally:
        network.terminate()
    print(f"\nWith {1000 * ROUND_TRIP:g} ms to Redis and back:")
    rows = ([n, f"{rate:.0f}", f"{rate / rates[1]:.1f}"] for n, rate in rates.items())
    print_table(["Workers", "Pages a second", "Ratio"], rows)


def memory(redis: RedisServer) -> None:
    def used() -> float:
        time.sleep(1)  # Redis resizes its tables in the background.
        return redis.client.info()["used_memory"] / (QUEUED_HOSTS * QUEUED_PER_HOST)

    redis.client.flushall()
    empty = used()
    frontier = fill(redis)
    queued = used()
    while lease := frontier.lease():
        keep(frontier, lease)
    print(f"\nBytes a URL: {queued - empty:.0f} queued, {used() - empty:.0f} once kept.")


def main() -> None:
    with TemporaryDirectory() as folder:
        redis = RedisServer(folder)
        redis.start()
        try:
            rows = ([x, n, *crawl_with(n, redis, x)] for x in (LATENCY, 0) for n in (1, 2))
            headings = "Pages a second", "Commands a page", "kB a page", "Redis CPU a page, ms"
            print_table(["Server's wait, s", "Workers", *headings], rows)
            far_from_redis(redis)
            memory(redis)
        finally:
            redis.stop()


if __name__ == "__main__":
    main()
