"""`langfilter export` on made-up crawls of three sizes, and beside datatrove's MinHash steps.

Give the largest number of records as an argument. The default, a million, needs 12 GB of disk.
"""

import random
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from benchmarks.data import print_table
from langfilter.processes import core_count
from tests.commands import command, environment
from tests.export.folders import article, record, write_folder

BESIDE_DATATROVE = 20_000
RECORDS_IN_A_SHARD = 5_000
LINES = 16


def crawl(count: int) -> Iterator[Any]:
    """Half is one site. Each site repeats four lines, and a tenth of the pages are copies."""
    chance = random.Random(1)
    for number in range(count):
        site = chance.randrange(count // 200) if number % 2 else 0
        lang = "mn-Cyrl" if number % 3 == 0 else "ja"
        original = number - 3 * chance.randrange(number // 3 + 1) if number % 10 == 0 else number
        parts = article(original, LINES, lang), article(f"site {site}", 4, lang)
        url = f"https://site-{site}.example/{number}"
        yield record(url, f"No. {number}", *parts, lang=lang, title=f"No. {number}")


def write_crawl(folder: Path, count: int) -> Path:
    records = crawl(count)
    for shard in range(-(-count // RECORDS_IN_A_SHARD)):
        write_folder(folder, islice(records, RECORDS_IN_A_SHARD), shard=shard)
    return folder


def run_datatrove(folder: Path, work: Path) -> None:
    """Its four steps, with a regular expression in place of its far slower word tokenizers."""
    import xxhash
    from datatrove.executor import LocalPipelineExecutor
    from datatrove.pipeline.dedup import minhash
    from datatrove.pipeline.readers import JsonlReader
    from datatrove.pipeline.writers import JsonlWriter
    from datatrove.utils.word_tokenizers import WordTokenizer

    class Runs(WordTokenizer):
        word_tokenize = sent_tokenize = span_tokenize = staticmethod(
            re.compile(r"[ぁ-ん]+|[^ぁ-ん\s]+").findall
        )

    reader = JsonlReader(str(folder / "corpus"))
    signatures, buckets, ids, out = (str(work / name) for name in ("s", "b", "i", "out"))
    signing = minhash.MinhashDedupSignature(signatures, language=Runs())
    # Its default hash. datatrove 0.10 passes it a str, which xxhash 4 refuses.
    signing._hash_func = lambda text: xxhash.xxh64_intdigest(text.encode())
    cores = core_count()
    for number, (tasks, *steps) in enumerate(
        [
            (cores, reader, signing),
            (minhash.MinhashConfig.num_buckets, minhash.MinhashDedupBuckets(signatures, buckets)),
            (1, minhash.MinhashDedupCluster(buckets, ids)),
            (cores, reader, minhash.MinhashDedupFilter(ids), JsonlWriter(out)),
        ]
    ):
        logs = str(work / f"logs-{number}")
        LocalPipelineExecutor(steps, tasks, cores, logs, start_method="fork").run()


def watch(arguments: list[str]) -> tuple[float, float, float]:
    """Return a command's seconds, its CPU seconds, and the peak MB of all its processes."""
    start, before, peak = time.monotonic(), psutil.Process().cpu_times(), 0
    quiet = subprocess.DEVNULL
    with psutil.Popen(arguments, env=environment(), stdout=quiet, stderr=quiet) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.05)
    if process.returncode:
        raise SystemExit(f"failed: {arguments}")
    after = psutil.Process().cpu_times()
    cpu = after.children_user + after.children_system - before.children_user
    return time.monotonic() - start, cpu - before.children_system, peak / 1e6


def main(largest: int) -> None:
    rows = []
    for count in sorted({min(BESIDE_DATATROVE, largest), largest // 10, largest}):
        with TemporaryDirectory() as scratch:
            folder = write_crawl(Path(scratch, "crawl"), count)
            runs = {"export": command("export", folder, "--out", Path(scratch, "set"))}
            if count == min(BESIDE_DATATROVE, largest):
                runs["datatrove"] = [sys.executable, "-m", __spec__.name, str(folder), scratch]
            for name, arguments in runs.items():
                rows.append([name, f"{count:,}", *(f"{x:,.1f}" for x in watch(arguments))])
    print_table(["", "Records", "Seconds", "CPU seconds", "Peak MB"], rows)


if __name__ == "__main__":
    if len(sys.argv) == 3:
        run_datatrove(*map(Path, sys.argv[1:]))
    else:
        main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
