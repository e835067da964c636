"""A long crawl of many loopback hosts, a fifth of them dead or slow: ``[FETCHES [HOSTS]]``.

It shows whether memory levels off, and whether CPU time for a page stays flat. Each host has an
address of its own under 127.0.0.0/8, which needs Linux.
"""

import asyncio
import random
import resource
import socket
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.data import print_table
from benchmarks.measure import sentence
from tests.commands import command, environment, summary
from tests.texts import page

FETCHES, HOSTS = 200_000, 2000
ROWS = 10
SLOW_SECONDS = 5
# Of twenty hosts, one refuses connections, one never answers and two are slow.
TEMPERS = ["refuses", "silent", "slow", "slow", *["prompt"] * 16]


def body_of(host: int, number: int) -> bytes:
    """An endless site: a menu, four links that lead on, and about 1,000 characters of text."""
    chance = random.Random(f"{host}/{number}")
    targets = [*range(20), *range(4 * number + 1, 4 * number + 5)]
    menu = "".join(f'<li><a href="/part{n % 5}/{n}">記事</a>' for n in targets)
    text = "".join(f"<p>{''.join(sentence(chance) for _ in range(5))}" for _ in range(10))
    return page(f"<nav><ul>{menu}</ul></nav><main>{text}</main>", sentence(chance)).encode()


class Web:
    def __init__(self) -> None:
        self.answered = 0
        self._held: list[object] = []

    async def add_host(self, host: int) -> str:
        listener = socket.socket()
        listener.bind((f"127.1.{host // 250}.{host % 250 + 1}", 0))
        self._held.append(listener)
        if TEMPERS[host % len(TEMPERS)] != "refuses":
            self._held.append(await asyncio.start_server(partial(self._serve, host), sock=listener))
        return "http://{}:{}/part0/0".format(*listener.getsockname())

    async def _serve(
        self, host: int, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        temper = TEMPERS[host % len(TEMPERS)]
        with suppress(OSError, EOFError, asyncio.CancelledError):
            while head := await reader.readuntil(b"\r\n\r\n"):
                if temper == "silent":
                    continue
                await asyncio.sleep(SLOW_SECONDS * (temper == "slow"))
                name = head.split()[1].rpartition(b"/")[2]
                body = body_of(host, int(name)) if name.isdigit() else b""
                lines = b"HTTP/1.1 %d -\r\nContent-Type: text/html\r\nContent-Length: %d\r\n\r\n"
                writer.write(lines % (200 if body else 404, len(body)) + body)
                self.answered += bool(body)
                if b"Connection: close" in head:
                    break
        writer.close()


async def soak(fetches: int, hosts: int, folder: Path) -> None:
    web = Web()
    (folder / "seeds.txt").write_text("\n".join([await web.add_host(n) for n in range(hosts)]))
    arguments = "--seeds", folder / "seeds.txt", "--lang", "ja", "--out", folder / "out"
    limits = "--max-pages", fetches, "--max-time", "2h"
    crawl = await asyncio.create_subprocess_exec(
        *command("crawl", *arguments, *limits), env=environment(), stdout=sys.stderr
    )
    process, rows, pages, cpu = psutil.Process(crawl.pid), [], 0, 0.0
    while crawl.returncode is None:
        # Failures count as fetches too, so the last row comes a little early.
        if web.answered >= 0.97 * fetches * (len(rows) + 1) / ROWS:
            used, memory = sum(process.cpu_times()[:2]), process.memory_info().rss
            each = 1000 * (used - cpu) / (web.answered - pages)
            pages, cpu = web.answered, used
            rows.append([f"{pages:,}", f"{memory / 1e6:.0f}", f"{each:.2f}"])
            print(*rows[-1], file=sys.stderr)
        await asyncio.sleep(0.2)
    if crawl.returncode or summary(folder / "out")["last_run"]["stopped"] != "max-pages":
        raise SystemExit("the crawl stopped early")
    print_table(["Pages", "Memory, MB", "CPU a page, ms"], rows)


def main() -> None:
    fetches, hosts = [*map(int, sys.argv[1:]), *(FETCHES, HOSTS)[len(sys.argv) - 1 :]]
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 2 * hosts + 2000), most_files))
    with TemporaryDirectory() as folder:
        asyncio.run(soak(fetches, hosts, Path(folder)))


if __name__ == "__main__":
    main()
