"""Main text, headlines and dates against gold, on pages that the model was not trained on.

It fails if a figure is below its floor. With ``--peer`` it also runs trafilatura.
"""

import argparse
import re
import sys
import time
from collections import Counter
from collections.abc import Callable
from statistics import fmean

from benchmarks.data import data_folder, print_table
from corpora.content_labels import Gold, is_held_out, read_gold
from langfilter import read_page

# A little below the figures in docs/main-text.md.
FLOORS = {
    "ja-mn": {"F1": 0.95, "Recall": 0.96, "Headlines": 0.85, "Dates": 0.90},
    "trafilatura": {"F1": 0.93, "Recall": 0.95},
    "wcxb-dev": {"F1": 0.865, "Recall": 0.91},
}
COLUMNS = ["Precision", "Recall", "F1", "Headlines", "Dates"]

Found = tuple[str, str, str]


def ours(body: bytes, _: str) -> Found:
    page = read_page(body)
    return page.text, page.title, page.published


def trafilatura(_: bytes, source: str) -> Found:
    from trafilatura import extract

    return extract(source, include_comments=False) or "", "", ""


def squeezed(text: str) -> str:
    return "".join(text.split())


def count(gold: Gold, text: str) -> tuple[int, int, int]:
    """Return how much is rightly kept, wrongly kept and lost: in words, or else in snippets."""
    if "text" in gold:
        right, found = (Counter(re.findall(r"\w+", x.lower())) for x in (gold["text"], text))
        return (right & found).total(), (found - right).total(), (right - found).total()
    text = squeezed(text)
    kept, leaked = (sum(squeezed(x) in text for x in gold[key]) for key in ("with", "without"))
    return kept, leaked, len(gold["with"]) - kept


def rates(kept: int, leaked: int, lost: int) -> tuple[float, ...]:
    if not kept:
        return (0.0 if leaked or lost else 1.0,) * 3
    return kept / (kept + leaked), kept / (kept + lost), 2 * kept / (2 * kept + leaked + lost)


def score(golds: list[Gold], found: list[Found]) -> dict[str, float]:
    """Use each set's own measure: the mean of its pages for words, and their sum for snippets."""
    counts = [count(gold, text) for gold, (text, _, _) in zip(golds, found, strict=True)]
    if "text" in golds[0]:
        figures = [fmean(each) for each in zip(*(rates(*page) for page in counts), strict=True)]
    else:
        figures = list(rates(*map(sum, zip(*counts, strict=True))))
    for at, key in enumerate(("title", "date"), 1):
        pairs = [(gold[key], x[at]) for gold, x in zip(golds, found, strict=True) if gold.get(key)]
        figures.append(fmean(squeezed(right) == squeezed(given) for right, given in pairs))
    return dict(zip(COLUMNS, figures, strict=True))


def run(
    extractors: list[Callable[[bytes, str], Found]], bodies: list[bytes]
) -> tuple[list[list[Found]], list[float]]:
    """Take the extractors in turn on each page, so that they share the machine's load."""
    found: list[list[Found]] = [[] for _ in extractors]
    seconds = [0.0] * len(extractors)
    for number, body in enumerate([bodies[0], *bodies]):
        source = re.sub(r"^\s*<\?xml[^>]*>", "", read_page(body).source)
        for at, extract in enumerate(extractors):
            start, result = time.process_time(), extract(body, source)
            if number:  # The first round loads modules and tables.
                seconds[at] += time.process_time() - start
                found[at].append(result)
    return found, seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="the folder that holds main-text/ and pages/")
    parser.add_argument("--peer", action="store_true")
    arguments = parser.parse_args()
    folder = data_folder(arguments.data)
    extractors = {"langfilter": ours} | ({"trafilatura": trafilatura} if arguments.peer else {})
    rows, misses = [], []
    for name, floors in FLOORS.items():
        pages = [page for page in read_gold(folder, name) if is_held_out(name, page[0])]
        golds, bodies = map(list, zip(*pages, strict=True))
        found, seconds = run(list(extractors.values()), bodies)
        scores = [score(golds, each) for each in found]
        for tool, figures, cpu in zip(extractors, scores, seconds, strict=True):
            cells = [f"{x:.3f}" if x else "" for x in figures.values()]
            rows.append([name, len(pages), tool, *cells, f"{1000 * cpu / len(pages):.1f}"])
        misses += [
            f"{name}: {figure} is {scores[0][figure]:.3f}, below {floor}"
            for figure, floor in floors.items()
            if scores[0][figure] < floor
        ]
    print_table(["Set", "Pages", "Tool", *COLUMNS, "CPU, ms"], rows)
    if misses:
        sys.exit("\n".join(misses))


if __name__ == "__main__":
    main()
