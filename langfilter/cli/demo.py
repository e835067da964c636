import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Option

from langfilter.cli.export import EXAMPLE as EXPORT_EXAMPLE
from langfilter.cli.export import show_funnel
from langfilter.cli.terminal import language_of, print_line, show_table
from langfilter.corpus.report import REPORT, write_report
from langfilter.errors import LangfilterError
from langfilter.export.options import ExportOptions

EXAMPLE = "langfilter demo --out demo/"

_DATASET = "dataset"
_MIN_CHARS = 40  # The site's pages have only a sentence or two.


def run(
    out: Annotated[
        Path | None, Option("--out", "-o", metavar="DIR", help="Keep the results there.")
    ] = None,
) -> None:
    from langfilter.demo import crawl_demo_site
    from langfilter.export.run import export

    if out and out.is_dir() and any(out.iterdir()):
        raise LangfilterError(f"{out} is not empty: choose a new folder for --out")
    options = ExportOptions(min_chars=_MIN_CHARS)
    with TemporaryDirectory() as scratch:
        folder, dataset = out or Path(scratch, "out"), Path(scratch, _DATASET)
        pages = crawl_demo_site(folder)
        funnel = export([folder], dataset, options)
        shutil.move(dataset, folder)
    rows = [
        ("kept" if is_kept else "dropped", path, language_of(v), v.encoding or "", v.rule)
        for path, v, is_kept in sorted(pages, key=lambda page: (not page.is_kept, page.path))
    ]
    show_table(["", "page", "verdict", "encoding", "why"], rows)
    kept = sum(page.is_kept for page in pages)
    print_line()
    print_line(f"Crawled {len(pages)} pages on loopback: kept {kept}, dropped {len(pages) - kept}.")
    print_line()
    print_line(f"Then langfilter export --min-chars {_MIN_CHARS} made a clean data set:")
    show_funnel(funnel, options)
    if out:
        write_report([out], out / REPORT)
        print_line(f"Report: {out / REPORT}")
        print_line(f"Data set: {out / _DATASET}")
    print_line("Next: langfilter crawl URL --lang mn --out out/")
    print_line(f"      {EXPORT_EXAMPLE}")
