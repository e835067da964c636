from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Option

from langfilter.cli.terminal import language_of, print_line, show_table
from langfilter.corpus.report import REPORT, write_report
from langfilter.errors import LangfilterError

EXAMPLE = "langfilter demo --out demo/"


def run(
    out: Annotated[
        Path | None, Option("--out", "-o", metavar="DIR", help="Keep the corpus and report there.")
    ] = None,
) -> None:
    """Crawl a small bundled site on this machine, and show what was kept and why."""
    from langfilter.demo import crawl_demo_site

    if out and out.is_dir() and any(out.iterdir()):
        raise LangfilterError(f"{out} is not empty: choose a new folder for --out")
    with TemporaryDirectory() as scratch:
        visits = crawl_demo_site(out or Path(scratch))
    rows = [
        ("kept" if is_kept else "dropped", path, language_of(v), v.encoding or "", v.rule)
        for path, v, is_kept in sorted(visits, key=lambda visit: (not visit.is_kept, visit.path))
    ]
    show_table(["", "page", "verdict", "encoding", "why"], rows)
    kept = sum(visit.is_kept for visit in visits)
    print_line()
    print_line(
        f"Crawled {len(visits)} pages on loopback: kept {kept}, dropped {len(visits) - kept}."
    )
    if out:
        write_report([out], out / REPORT)
        print_line(f"Report: {out / REPORT}")
    print_line("Next: langfilter crawl URL --lang mn --out out/")
