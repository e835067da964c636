"""Timing, and pages of a known size to time."""

import os
import random
import subprocess
import time
from collections.abc import Callable
from typing import NamedTuple

from tests.commands import environment

_WORDS = (
    "図書館 駅前 来月 仕事 学校 天気 公園 電車 料理 音楽 会社 旅行 写真 病院 市役所 お知らせ "
    "イベント サービス ニュース 子ども"
).split()
_ENDINGS = "について調べました。 を利用できます。 が変わります。 は休みになるそうです。".split()


class Cost(NamedTuple):
    cpu: float
    wall: float


def cpu_of(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def cost_of(*commands: list[str]) -> Cost:
    """Run commands side by side, and return what they used in all."""
    start = time.monotonic()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    children = [subprocess.Popen(command, env=environment(), **quiet) for command in commands]
    cpu = 0.0
    for child in children:
        _, child.returncode, usage = os.wait4(child.pid, 0)
        if child.returncode:
            raise SystemExit(f"failed: {child.args}")
        cpu += usage.ru_utime + usage.ru_stime
    return Cost(cpu, time.monotonic() - start)


def sentence(chance: random.Random) -> str:
    return "の".join(chance.sample(_WORDS, 3)) + chance.choice(_ENDINGS)


def article(number: int, pages: int, size: int = 60_000) -> bytes:
    """A Japanese page with styles, scripts, a menu of 98 links, and two links that lead on."""
    chance = random.Random(number)
    targets = [*(n % pages for n in range(98)), *((2 * number + n) % pages for n in (1, 2))]
    menu = "".join(
        f'<li class="menu-item"><a href="/news/{n}.html">{_WORDS[n % len(_WORDS)]}</a></li>\n'
        for n in targets
    )
    styles = "".join(f".box-{n} {{ margin: {n}px auto; color: #333; }}\n" for n in range(150))
    scripts = "".join(f"window.data{n} = {{id: {n}, on: true}};\n" for n in range(150))
    html = (
        f'<!DOCTYPE html><html><head><meta charset="utf-8"><title>{sentence(chance)}</title>'
        f"<style>{styles}</style><script>{scripts}</script></head>"
        f"<body><nav><ul>{menu}</ul></nav><main>"
    ).encode()
    parts, length = [html], len(html)
    while length < size:
        first, second, third = (sentence(chance) for _ in range(3))
        text = f'<div class="row"><p>{first}<span class="note">{second}</span>{third}</p></div>\n'
        parts.append(text.encode())
        length += len(parts[-1])
    return b"".join([*parts, b"</main><footer>Copyright 2026</footer></body></html>"])
