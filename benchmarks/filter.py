"""`langfilter filter` on a web-like archive, beside FastWARC alone and the usual pipeline."""

import gzip
import json
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.data import Example, data_folder, pages, print_table, web_mix
from benchmarks.measure import Cost, cost_of
from tests.commands import command
from tests.warcs import response

FILES = 12
ROUNDS = 3
MONTHLY_CRAWL = 400e12  # Bytes, uncompressed.
READ = """import sys, fastwarc
for path in sys.argv[1:]:
    for record in fastwarc.ArchiveIterator(open(path, "rb")): record.reader.read()"""

Program = Callable[[list[str], Path], list[str]]


def reading(files: list[str], out: Path) -> list[str]:
    return [sys.executable, "-c", READ, *files]


def ours(language: str, jobs: int = 1) -> Program:
    options = "--lang", language, "--jobs", jobs
    return lambda files, out: command("filter", *files, *options, "--out", out)


def usual(language: str) -> Program:
    program = sys.executable, "-m", "benchmarks.usual_pipeline", language
    return lambda files, out: [*program, str(out / "copies.jsonl"), *files]


def as_records(examples: Iterable[Example]) -> list[bytes]:
    return [
        response(f"/{n}", example.content, f"Content-Type: {example.content_type}")
        for n, example in enumerate(examples)
    ]


def write_archives(folder: Path, records: list[bytes], count: int) -> list[str]:
    folder.mkdir()
    (folder / "0.warc.gz").write_bytes(b"".join(gzip.compress(x, 6) for x in records))
    for number in range(1, count):
        os.link(folder / "0.warc.gz", folder / f"{number}.warc.gz")
    return sorted(map(str, folder.iterdir()))


def cost(program: Program, files: list[str]) -> Cost:
    with TemporaryDirectory() as out:
        return cost_of(program(files, Path(out)))


def best_cost(program: Program, files: list[str]) -> Cost:
    """What two files cost is taken from what all cost. That leaves out start-up and tables."""
    whole, start = ([cost(program, x) for _ in range(ROUNDS)] for x in (files, files[:2]))
    return Cost(*(min(x[n] for x in whole) - min(x[n] for x in start) for n in (0, 1)))


def found(program: Program, wanted: list[Example]) -> str:
    with TemporaryDirectory() as name:
        files = write_archives(Path(name, "archives"), as_records(wanted), 1)
        (out := Path(name, "out")).mkdir()
        cost_of(program(files, out))
        logs = [*out.glob("corpus/*.jsonl"), *out.glob("copies.jsonl")]
        urls = {json.loads(x)["url"] for log in logs for x in log.read_bytes().splitlines()}
    return f"{len(urls)} of {len(wanted)}"


def main() -> None:
    data = data_folder()
    records = as_records(web_mix(data))
    html = [page for page in pages(data) if page.content_type == "text/html"]
    hours_a_second = MONTHLY_CRAWL / (FILES * sum(map(len, records))) / 3600
    with TemporaryDirectory() as folder:
        files = write_archives(Path(folder, "archives"), records, FILES + 2)
        least = best_cost(reading, files).cpu
        rows = [["FastWARC, reading only", "1.0", f"{hours_a_second * least:,.0f}", ""]]
        for language in ("mn", "ja"):
            wanted = [page for page in html if page.label.startswith(language)]
            for name, program in (
                (f"`filter --lang {language}`", ours(language)),
                (f"FastWARC, CLD2 and trafilatura, for {language}", usual(language)),
            ):
                cpu = best_cost(program, files).cpu
                hours = f"{hours_a_second * cpu:,.0f}"
                rows.append([name, f"{cpu / least:.1f}", hours, found(program, wanted)])
        one, two = (best_cost(ours("mn", jobs), files).wall for jobs in (1, 2))
    print_table(["", "CPU, against FastWARC", "Core-hours for 400 TB", "Wanted pages found"], rows)
    print(f"Two jobs are {one / two:.2f} times as fast as one.")


if __name__ == "__main__":
    main()
