"""The accuracy table, and how often verdicts are right in each band of confidence.

It fails if a row of langfilter's is below its floor.
"""

import argparse
import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from benchmarks import data
from benchmarks.data import Example, print_table
from benchmarks.held_out import trained_on, without_each_rival
from corpora.sources import Source
from langfilter import Detector, Verdict
from langfilter.detection.evaluation import BANDS, band_of
from langfilter.detection.mongolian.matcher import Matcher
from langfilter.forms.traditional import LETTERS
from langfilter.languages import TRADITIONAL
from tests.texts import cases

LEFT_OUT = "Lines: a Cyrillic rival left out of training refused"
NOISE = "Texts of 50 words: shuffled traditional letters refused"
# In percent, a little under what was last measured. They hold for the held-out figure, where a
# row has one. The order is the table's.
FLOORS = {
    "Pages: ja found": 99.3,
    "Pages: mn-Cyrl found": 100,
    "Pages: mn-Mong found": 92.8,
    "Pages: others refused": 99.8,
    "Hard cases right": 100,
    "Kanji only: ja found": 96,
    "Kanji only: Chinese refused": 99,
    "Kanji-only lines of main content: ja found": 87,
    "Kanji-only lines of main content: Chinese refused": 99.5,
    "Kanji-only lines of whole pages: ja found": 92.5,
    "Kanji-only lines of whole pages: Chinese refused": 99.3,
    "Lines: ja found": 99.7,
    "Lines: Chinese, Korean refused": 99.8,
    "Lines: mn-Mong (unicode) found": 99.8,
    "Lines: mn-Mong (menksoft) found": 99.5,
    "Lines: mn-Mong (zcode) found": 99.5,
    "Lines: Manchu, Xibe, Todo refused": 99.7,
    "Lines: mn-Cyrl found": 99.5,
    "Lines: mn-Cyrl (Arial Mon) found": 100,
    "Lines: Buryat, Kalmyk refused": 99.5,
    "Lines: other Cyrillic refused": 99.9,
    NOISE: 95,
    LEFT_OUT: 98.8,
    "Lines: 14 unknown Cyrillic languages refused": 100,
}

_LETTER = re.compile(f"[{LETTERS}]")

Judged = list[tuple[Example, Verdict]]


def judge(detector: Detector, examples: Iterable[Example]) -> Judged:
    def verdict(example: Example) -> Verdict:
        if isinstance(example.content, str):
            return detector.detect_text(example.content)
        return detector.detect(example.content, example.content_type)

    return [(example, verdict(example)) for example in examples]


def judge_left_out(sources: list[Source]) -> Judged:
    judged, detector = [], Detector()
    for rivals, examples in without_each_rival(sources):
        detector.matcher = Matcher(rivals=rivals)
        judged += judge(detector, (example._replace(row=LEFT_OUT) for example in examples))
    return judged


def shuffled(sources: list[Source]) -> Iterator[Example]:
    """The words keep their lengths, and the text its letters."""
    chance = random.Random(0)
    for source in sources:
        words = " ".join(source.texts).split()[: 50 * 50] if source.label == TRADITIONAL else []
        for start in range(0, len(words) - 49, 50) if source.form == "unicode" else ():
            text = " ".join(words[start : start + 50])
            letters = _LETTER.findall(text)
            chance.shuffle(letters)
            yield Example(NOISE, None, _LETTER.sub(lambda _, left=letters: left.pop(), text))


def rates(answers: Iterable[tuple[Example, str | None]]) -> dict[str, float]:
    rows = defaultdict(list)
    for example, answer in answers:
        rows[example.row].append(answer == example.language)
    return {row: 100 * sum(right) / len(right) for row, right in rows.items()}


def verdict_rates(judged: Judged) -> dict[str, float]:
    return rates((example, verdict.language) for example, verdict in judged)


def band_rates(judged: Judged) -> list[str]:
    bands: dict[float, list[bool]] = {least: [] for least in BANDS}
    for example, verdict in judged:
        if verdict.language:
            bands[band_of(verdict.confidence)].append(verdict.language == example.language)
    return [f"{sum(x) / len(x):.1%} of {len(x):,}" if x else "none" for x in bands.values()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--no-peers", action="store_true", help="measure langfilter alone")
    arguments = parser.parse_args()
    folder = data.data_folder(arguments.folder)

    sources, saved = data.running_text(folder), list(data.pages(folder))
    hard = [Example("Hard cases right", c["label"], c["body"], c["content_type"]) for c in cases()]
    bodies = [*saved, *hard]
    texts = [*data.kanji_lines(saved), *data.lines(sources)]
    examples = [*bodies, *texts, *data.arial_mon(folder), *data.unknown_cyrillic(folder)]
    examples += shuffled(sources)
    judged, left_out = judge(Detector(), examples), judge_left_out(sources)
    held_out = []
    for training, test in data.folds(sources):
        held_out += judge(trained_on(training), data.lines(test))

    columns = {"langfilter": verdict_rates(judged), "Held out": verdict_rates(held_out + left_out)}
    if not arguments.no_peers:
        from benchmarks.peers import peers

        published = Detector(japanese_method="published")
        not_mongolian = (body for body in bodies if "Pages: mn" not in body.row)
        columns["As published"] = verdict_rates(judge(published, not_mongolian))
        columns |= {name: rates((x, peer(x)) for x in examples) for name, peer in peers().items()}

    sizes = Counter(example.row for example, _ in judged + left_out)
    cells = {
        row: [f"{column[row]:.1f}%" if row in column else "" for column in columns.values()]
        for row in FLOORS
    }
    print_table(["", "n", *columns], ([row, f"{sizes[row]:,}", *cells[row]] for row in FLOORS))
    bands = zip(BANDS, band_rates(judged[: len(bodies)]), band_rates(held_out), strict=True)
    print_table(["Confidence from", "Pages and cases right", "Held-out lines right"], bands)

    scores = columns["langfilter"] | columns["Held out"]
    if low := [row for row, floor in FLOORS.items() if scores[row] < floor]:
        sys.exit("\n".join(f"{row}: {scores[row]:.2f}% is below {FLOORS[row]}%" for row in low))


if __name__ == "__main__":
    main()
