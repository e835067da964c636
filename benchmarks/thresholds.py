"""How N, the S2 floors and the Japanese threshold do on text that training never saw."""

import random
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from benchmarks.data import Example, data_folder, folds, lines, print_table, running_text
from benchmarks.held_out import rivals_trained_on, without_each_rival
from corpora.build import profile
from corpora.kanji import kanji_table
from corpora.sources import Source
from langfilter import Detector
from langfilter.detection.mongolian.matcher import Match, Matcher
from langfilter.detection.mongolian.words import CYRILLIC_WRITING, UNICODE_WRITING, WRITINGS

SIZES = (500, 2000, 10_000, 30_000)
FLOORS = (0.0, 0.08, 0.15, 0.25, 0.35)
JAPANESE_THRESHOLDS = (0.7, 0.85, 1.0, 1.15, 1.3)


def passes(match: Match, floor: float) -> bool:
    return replace(match, threshold=match.profile.s1 - floor).is_mongolian


def scrambled(text: str) -> str:
    """Keep the spaces and shuffle the letters, as a font with its own code chart does."""
    letters = list(text.replace(" ", ""))
    random.Random(0).shuffle(letters)
    return "".join(" " if character == " " else letters.pop() for character in text)


def share(outcomes: Iterable[bool]) -> str:
    outcomes = list(outcomes)
    return f"{100 * sum(outcomes) / len(outcomes):.1f}"


def mongolian(sources: list[Source]) -> None:
    right: dict[tuple[str, int], list[Match]] = defaultdict(list)
    wrong: dict[tuple[str, int], list[Match]] = defaultdict(list)
    for training, test in folds(sources):
        rivals, examples = rivals_trained_on(training), list(lines(test))
        for n in SIZES:
            matcher = Matcher(
                [profile(training, writing, n) for writing in WRITINGS], rivals=rivals
            )
            for _, label, text, _ in examples:
                if label == UNICODE_WRITING.language:
                    right[label, n].append(matcher.match_traditional(text))
                    wrong[label, n].append(matcher.match_traditional(scrambled(text)))
                elif label == CYRILLIC_WRITING.language:
                    right[label, n].append(matcher.match_cyrillic(text))

    profiles = {n: profile(sources, CYRILLIC_WRITING, n) for n in SIZES}
    for rivals, examples in without_each_rival(sources):
        texts = [example.content for example in examples]
        for n in SIZES:
            wrong["mn-Cyrl", n] += map(Matcher([profiles[n]], rivals=rivals).match_cyrillic, texts)

    def cell(key: tuple[str, int], floor: float) -> str:
        found, refused = (
            (passes(m, floor) for m in right[key]),
            (not passes(m, floor) for m in wrong[key]),
        )
        return f"{share(found)} / {share(refused)}"

    rows = ([*key, *(cell(key, floor) for floor in FLOORS)] for key in sorted(right))
    print_table(["Found / refused, %", "N", *(f"Floor {floor}" for floor in FLOORS)], rows)


def japanese(sources: list[Source]) -> None:
    totals: dict[str, list[tuple[Example, float]]] = defaultdict(list)
    for training, test in folds(sources):
        detector = Detector()
        detector.kanji_table = kanji_table(training)
        for example in lines(test):
            if "ja found" in example.row or "Chinese" in example.row:
                verdict = detector.detect_text(example.content)
                totals[example.row].append((example, verdict.prior + verdict.ratio))
    rows = (
        [row, *(share((v > x) == bool(e.language) for e, v in found) for x in JAPANESE_THRESHOLDS)]
        for row, found in sorted(totals.items())
    )
    print_table(["Japanese threshold", *JAPANESE_THRESHOLDS], rows)


if __name__ == "__main__":
    text = running_text(data_folder())
    mongolian(text)
    japanese(text)
