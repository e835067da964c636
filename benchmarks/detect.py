"""CPU from bytes to a verdict, beside Scrapy's decoding and CLD2 in HTML mode."""

import sys
from functools import partial

from benchmarks.data import Example, data_folder, pages, print_table, web_mix
from benchmarks.measure import cost_of, cpu_of
from benchmarks.peers import as_response, cld2
from langfilter import detect

ROUNDS = 5
JUDGES = {
    "langfilter": lambda example: detect(example.content, example.content_type),
    "CLD2": lambda example: cld2(as_response(example).text, is_html=True),
}
FIRST_VERDICT = "import langfilter; langfilter.detect({!r}.encode())"
STARTS = {
    "import scrapy": "import scrapy",
    "A Japanese verdict": FIRST_VERDICT.format("<p>本日は休業いたします。"),
    "A kanji-only verdict": FIRST_VERDICT.format("<p>営業時間案内"),
    "A Mongolian verdict": FIRST_VERDICT.format("<p>Өнөөдөр цаг агаар сайхан байна."),
}


def best_times(examples: list[Example]) -> dict[str, list[float]]:
    best = {name: [float("inf")] * len(examples) for name in JUDGES}
    for _ in range(ROUNDS):
        for name, judge in JUDGES.items():
            times = [cpu_of(partial(judge, example)) for example in examples]
            best[name] = list(map(min, best[name], times))
    return best


def main() -> None:
    folder = data_folder()
    examples = list(pages(folder))
    ours, theirs = best_times(examples).values()
    slowest = len(examples) // 100
    parts = {
        "All pages": (ours, theirs),
        "The web mix": tuple(best_times(web_mix(folder)).values()),
        "The slowest 1% for each": (sorted(ours)[-slowest:], sorted(theirs)[-slowest:]),
    }
    for row in sorted({example.row for example in examples}):
        chosen = [n for n, example in enumerate(examples) if example.row == row]
        parts[row] = [ours[n] for n in chosen], [theirs[n] for n in chosen]
    rows = (
        [
            name,
            *(f"{1000 * sum(x) / len(x):.2f}" for x in pair),
            f"{sum(pair[0]) / sum(pair[1]):.2f}",
        ]
        for name, pair in parts.items()
    )
    print_table(["", "langfilter, ms", "CLD2, ms", "Ratio"], rows)

    starts = {
        name: min(cost_of([sys.executable, "-c", code]).cpu for _ in range(ROUNDS))
        for name, code in STARTS.items()
    }
    rows = (
        [name, f"{1000 * x:.0f}", f"{x / starts['import scrapy']:.2f}"]
        for name, x in starts.items()
    )
    print_table(["A new process", "CPU, ms", "Ratio"], rows)


if __name__ == "__main__":
    main()
