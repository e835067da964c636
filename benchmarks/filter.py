"""`langfilter filter` on a WARC of saved pages, beside warcio reading it and doing nothing."""

import gzip
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.data import data_folder, pages, print_table
from benchmarks.measure import cost_of
from tests.commands import command
from tests.warcs import response

COPIES = 12
READ = """import sys, warcio
for record in warcio.ArchiveIterator(open(sys.argv[1], "rb")): record.content_stream().read()"""


def main() -> None:
    records = [
        response(f"/{n}", example.content, f"Content-Type: {example.content_type}")
        for n, example in enumerate(pages(data_folder()))
    ]
    megabytes = COPIES * sum(map(len, records)) / 1e6
    with TemporaryDirectory() as folder:
        (archive := Path(folder, "pages.warc.gz")).write_bytes(
            b"".join(map(gzip.compress, records)) * COPIES
        )
        runs = {"warcio alone": [sys.executable, "-c", READ, str(archive)]}
        for language in ("mn", "ja"):
            for jobs in (1, 2):
                options = "--lang", language, "--jobs", jobs
                out = Path(folder, f"{language}-{jobs}")
                runs["`{} {} {} {}`".format(*options)] = command(
                    "filter", archive, *options, "-o", out
                )
        costs = {name: cost_of(run) for name, run in runs.items()}
    alone = costs["warcio alone"].wall
    rows = ([k, f"{megabytes / x.wall:.0f}", f"{alone / x.wall:.2f}"] for k, x in costs.items())
    print_table([f"{megabytes:.0f} MB once unzipped", "MB/s", "Ratio"], rows)


if __name__ == "__main__":
    main()
