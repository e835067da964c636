"""Detectors that were trained without the text that they are then tried on."""

from collections.abc import Iterator

from benchmarks.data import Example, lines
from corpora.build import CYRILLIC_LANGUAGES, profile, rivals_table
from corpora.kanji import kanji_table
from corpora.sources import Source
from langfilter import Detector
from langfilter.detection.mongolian.matcher import Matcher
from langfilter.detection.mongolian.rivals import Rivals
from langfilter.detection.mongolian.words import CYRILLIC_WRITING, WRITINGS
from langfilter.detection.ngrams import NgramTable


def trained_on(sources: list[Source]) -> Detector:
    detector = Detector()
    detector.kanji_table = kanji_table(sources)
    profiles = [profile(sources, writing) for writing in WRITINGS]
    detector.matcher = Matcher(profiles, rivals=rivals_trained_on(sources))
    return detector


def rivals_trained_on(sources: list[Source]) -> Rivals:
    return Rivals(rivals_table(sources), profile(sources, CYRILLIC_WRITING).weights)


def without_each_rival(sources: list[Source]) -> Iterator[tuple[Rivals, list[Example]]]:
    """Yield the lines of each Cyrillic rival, with a check that knows only the other rivals."""
    table, words = rivals_table(sources), profile(sources, CYRILLIC_WRITING).weights
    for at, unseen in enumerate(CYRILLIC_LANGUAGES[1:], 1):
        # Each language's column is counted from its own text alone.
        rows = {gram: row[:at] + row[at + 1 :] for gram, row in table.rows.items()}
        others = NgramTable([each for each in table.languages if each != unseen], rows)
        yield Rivals(others, words), list(lines(s for s in sources if s.label == unseen))
