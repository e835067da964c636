"""Time and memory on large and broken pages: a verdict, and then the text."""

import tracemalloc

from benchmarks.data import print_table
from benchmarks.measure import article, cpu_of
from langfilter import Detector, Page
from langfilter.page import SIZE_LIMIT
from langfilter.page.parsing.tree import MOST_TAGS, MOST_TAGS_WITH_STRUCTURE
from tests.texts import CHINESE, JAPANESE, MENKSOFT, MONGOLIAN

TAGS = 100_000
FULL = SIZE_LIMIT - 1000
MEGABYTE = 1_000_000
PROSE = {"Mongolian": MONGOLIAN, "Menksoft": MENKSOFT, "Chinese": CHINESE}
BROKEN = [
    *(tag * TAGS for tag in ("<div>", "<b>", "<table><tr><td>", "<b><i></b></i>", "<p><a href=x>")),
    *(tag * TAGS for tag in ("<div>" + JAPANESE[:9], "<div></span>", "<nav>", "<script>")),
    *("<div>" * count + "</p>" * count for count in (MOST_TAGS // 2 - 9, TAGS, FULL // 9)),
    f"<p>{JAPANESE[:9]}" * (MOST_TAGS_WITH_STRUCTURE // 2 - 10),
    *(unit * (FULL // len(unit)) for unit in ("<!--", "<a ", "<", "&#", '<a b="', "<p>a")),
    *(
        unit * (FULL // len(unit))
        for unit in ("<![CDATA[", "<a href=x>a</a>", "<title>", "<&", "<rt>", "<rt ")
    ),
]


def read(body: bytes) -> str:
    page = Page(body)
    Detector().judge(page)
    return page.text


def peak_memory(body: bytes) -> int:
    tracemalloc.start()
    read(body)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def large_pages(size: int) -> dict[str, bytes]:
    japanese = article(0, 100, size)
    bodies = {
        "Japanese": japanese,
        "Shift_JIS": article(0, 100, size * 4 // 3).decode().encode("cp932"),
    }
    for name, text in PROSE.items():
        paragraph = f"<p>{text * 3}</p>\n".encode()
        bodies[name] = paragraph * (size // len(paragraph))
    return bodies


def main() -> None:
    rows = []
    small, large = large_pages(MEGABYTE), large_pages(10 * MEGABYTE)
    for name in small:
        pair = small[name], large[name]
        times = [min(cpu_of(lambda body=body: read(body)) for _ in range(3)) for body in pair]
        peaks = [peak_memory(body) / MEGABYTE for body in pair]
        rows.append([name, *(f"{1000 * x:.0f}" for x in times), *(f"{x:.0f}" for x in peaks)])
    print_table(["", "1 MB, ms", "10 MB, ms", "1 MB, heap MB", "10 MB, heap MB"], rows)

    bodies = [f"<html><p>{JAPANESE}</p>{markup}".encode() for markup in BROKEN]
    times = [cpu_of(lambda body=body: read(body)) for body in bodies]
    slowest = sorted(zip(times, BROKEN, strict=True), reverse=True)[:4]
    rows = [[f"`{markup[:24]}`…", f"{seconds:.2f}"] for seconds, markup in slowest]
    print_table([f"The slowest of {len(BROKEN)} broken pages", "Seconds"], rows)


if __name__ == "__main__":
    main()
