"""`langfilter filter` on a web-like archive, beside FastWARC reading it and doing nothing."""

import gzip
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.data import data_folder, print_table, web_mix
from benchmarks.measure import Cost, cost_of
from tests.commands import command
from tests.warcs import response

FILES = 12
ROUNDS = 3
MONTHLY_CRAWL = 400e12  # Bytes, uncompressed.
READ = """import sys, fastwarc
for path in sys.argv[1:]:
    for record in fastwarc.ArchiveIterator(open(path, "rb")): record.reader.read()"""


def write_archives(folder: Path, records: list[bytes], count: int) -> list[str]:
    folder.mkdir()
    (folder / "0.warc.gz").write_bytes(b"".join(gzip.compress(x, 6) for x in records))
    for number in range(1, count):
        os.link(folder / "0.warc.gz", folder / f"{number}.warc.gz")
    return sorted(map(str, folder.iterdir()))


def cost(files: list[str], options: str) -> Cost:
    """Without options it is FastWARC's."""
    if not options:
        return cost_of([sys.executable, "-c", READ, *files])
    with TemporaryDirectory() as out:
        return cost_of(command("filter", *files, *options.split(), "--out", out))


def main() -> None:
    records = [
        response(f"/{n}", example.content, f"Content-Type: {example.content_type}")
        for n, example in enumerate(web_mix(data_folder()))
    ]
    runs = ["", *(f"--lang {lang} --jobs {jobs}" for lang in ("mn", "ja") for jobs in (1, 2))]
    with TemporaryDirectory() as folder:
        # What two files cost is taken from what all cost. That leaves out start-up and tables.
        files = write_archives(Path(folder, "archives"), records, FILES + 2)
        rounds = [{x: (cost(files, x), cost(files[:2], x)) for x in runs} for _ in range(ROUNDS)]

    def best(run: str, measure: str) -> float:
        whole, start = (min(getattr(each[run][n], measure) for each in rounds) for n in (0, 1))
        return whole - start

    size = FILES * sum(map(len, records))
    rows = [
        [
            f"`{run}`" if run else "FastWARC, reading only",
            f"{best(run, 'cpu') / best('', 'cpu'):.1f}",
            f"{best(run.replace('--jobs 2', '--jobs 1'), 'wall') / best(run, 'wall'):.2f}",
            f"{MONTHLY_CRAWL / size * best(run, 'cpu') / 3600:,.0f}",
        ]
        for run in runs
    ]
    print_table(
        ["", "CPU, against FastWARC", "Speed, against one job", "Core-hours for 400 TB"], rows
    )


if __name__ == "__main__":
    main()
