"""How many published PDFs give the right text, and at what cost. It fails below its floor.

Usage: python -m benchmarks.pdfs DATA
"""

import json
import os
import sys
from pathlib import Path

from benchmarks.data import data_folder
from langfilter.corpus.recording import Capture, Dropped, record_or_drop
from langfilter.detection.detector import Detector
from langfilter.languages import ALL
from langfilter.pdf.reader import read_pdf

FLOOR = 0.85


def faults_of(row: dict, body: bytes, detector: Detector) -> tuple[str, list[str]]:
    """Return what became of a file, and what is wrong with that."""
    page = read_pdf(body)
    result = record_or_drop(page, detector.judge(page), Capture(), ALL)
    if isinstance(result, Dropped):
        return result.reason, ["no record"] if row["label"] in ALL else []
    text = result["text_unicode"] or result["text"]
    faults = [] if result["lang"] == row["label"] else [f"taken for {result['lang']}"]
    faults += [f"lacks {each!r}" for each in row.get("with", []) if each not in text]
    faults += [f"has {each!r}" for each in row.get("without", []) if each in text]
    return f"{result['lang']}: {result['title']}", faults


def main(data: Path) -> int:
    rows = list(map(json.loads, (data / "pdfs.jsonl").read_text("utf-8").splitlines()))
    detector, right, wrongly_kept = Detector(), 0, 0
    before = os.times()
    for row in rows:
        outcome, faults = faults_of(row, (data / "pdfs" / row["file"]).read_bytes(), detector)
        print(f"{row['file']:<28} {outcome}", *faults, sep="\n    ")
        right += row["label"] in ALL and not faults
        wrongly_kept += row["label"] not in ALL and bool(faults)
    seconds = sum(os.times()[:4]) - sum(before[:4])
    ours = sum(row["label"] in ALL for row in rows)
    pages = sum(row["pages"] or 0 for row in rows)
    print(f"\nRight: {right} of {ours}. Records from the other {len(rows) - ours}: {wrongly_kept}.")
    print(
        f"CPU: {1000 * seconds / pages:.1f} ms a page, for {pages} pages in {len(rows)} processes."
    )
    return int(right < FLOOR * ours or wrongly_kept > 0)


if __name__ == "__main__":
    sys.exit(main(data_folder()))
