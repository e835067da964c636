"""Main text, headlines and dates against gold.

The sites are split three ways, and each part's text is found by a model that was trained on the
other two. It fails if a figure is below its floor. With ``--peer`` it also runs trafilatura.
"""

import argparse
import re
import sys
import time
from collections import Counter
from collections.abc import Callable
from statistics import fmean

from benchmarks.data import data_folder, print_table
from corpora.content import train, training_examples
from corpora.content_labels import Gold, fold_of, read_gold, site_of, unlabelled
from langfilter import read_page
from langfilter.page.content.model import Model
from langfilter.page.content.selection import main_blocks

FOLDS = 3
# A little below the figures in docs/main-text.md.
FLOORS = {
    "whole-sites": {"F1": 0.97, "Recall": 0.96, "Headlines": 0.92, "Dates": 0.90},
    "ja-mn": {"F1": 0.955, "Recall": 0.98, "Headlines": 0.88, "Dates": 0.92},
    "trafilatura": {"F1": 0.94, "Recall": 0.965},
    "wcxb-dev": {"F1": 0.861, "Recall": 0.90},
}
COLUMNS = ["Precision", "Recall", "F1", "Headlines", "Dates"]

Found = tuple[str, str, str]


def ours(body: bytes, _: str) -> Found:
    page = read_page(body)
    return page.text, page.title, page.published


def held_out_text(gold: Gold, body: bytes, models: list[Model]) -> str:
    page = read_page(body)
    if not page.document.has_boilerplate:
        return page.text
    site, layout, headline, genre, *_ = unlabelled(site_of(gold), page.document)
    blocks = main_blocks(layout, headline, genre, models[fold_of(site, FOLDS)])
    return "\n".join(block.text for block in blocks or layout.blocks)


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
    parser.add_argument("data", help="the folder that holds main-text/, sites/ and pages/")
    parser.add_argument("--peer", action="store_true")
    arguments = parser.parse_args()
    folder = data_folder(arguments.data)
    extractors = {"langfilter": ours} | ({"trafilatura": trafilatura} if arguments.peer else {})
    examples = training_examples(folder)
    models = [
        Model(train([x for x in examples if fold_of(x.site, FOLDS) != fold]))
        for fold in range(FOLDS)
    ]
    del examples  # Or the garbage collector would walk them on the extractors' time.
    rows, misses = [], []
    for name, floors in FLOORS.items():
        golds, bodies = map(list, zip(*read_gold(folder, name), strict=True))
        found, seconds = run(list(extractors.values()), bodies)
        shipped = score(golds, found[0])  # It was trained on these sites, so it is only checked.
        found[0] = [
            (held_out_text(gold, body, models), title, day)
            for gold, body, (_, title, day) in zip(golds, bodies, found[0], strict=True)
        ]
        scores = [score(golds, each) for each in found]
        for tool, figures, cpu in zip(extractors, scores, seconds, strict=True):
            cells = [f"{x:.3f}" if x else "" for x in figures.values()]
            rows.append([name, len(golds), tool, *cells, f"{1000 * cpu / len(golds):.1f}"])
        misses += [
            f"{name}: {figure} of the {model} model is {figures[figure]:.3f}, below {floor}"
            for model, figures in (("held-out", scores[0]), ("shipped", shipped))
            for figure, floor in floors.items()
            if figures[figure] < floor
        ]
    print_table(["Set", "Pages", "Tool", *COLUMNS, "CPU, ms"], rows)
    if misses:
        sys.exit("\n".join(misses))


if __name__ == "__main__":
    main()
