"""Scoring verdicts against labels, at the chosen thresholds and at others."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from langfilter.detection.detector import Detector
from langfilter.detection.mongolian.words import CYRILLIC_WRITING, UNICODE_WRITING
from langfilter.languages import CYRILLIC, JAPANESE, LANGUAGES, TRADITIONAL, Script
from langfilter.page import Page
from langfilter.verdict import Verdict

ANY = "all"
BANDS = (0.0, 0.5, 0.7, 0.9, 0.99)

_JAPANESE_STEPS = (-0.3, -0.15, 0.0, 0.15, 0.3)
_MONGOLIAN_STEPS = (-0.4, -0.2, -0.1, 0.0, 0.1)


@dataclass
class Score:
    right: int = 0
    wrong: int = 0
    missed: int = 0

    @property
    def precision(self) -> float | None:
        return self.right / (self.right + self.wrong) if self.right + self.wrong else None

    @property
    def recall(self) -> float | None:
        return self.right / (self.right + self.missed) if self.right + self.missed else None

    def count(self, language: str, meant: set[str], found: str | None) -> None:
        is_claimed = found is not None and language in (ANY, found)
        if is_claimed and found in meant:
            self.right += 1
        else:
            if is_claimed:
                self.wrong += 1
            if language in meant or (language == ANY and meant):
                self.missed += 1


@dataclass
class Trial:
    """One other value for one threshold, and how one language would score with it."""

    language: str
    option: str
    value: float
    detector: Detector
    score: Score


class Evaluation:
    def __init__(self, detector_options: dict[str, Any]) -> None:
        self._detector = Detector(**detector_options)
        self.documents = 0
        self.scores = {language: Score() for language in (*LANGUAGES, ANY)}
        self.confusions: Counter[tuple[str, str]] = Counter()
        """By label and wrong answer."""
        self.bands: dict[float, Score] = defaultdict(Score)
        """By the least confidence of each band."""
        self.trials = []
        for language, option, value in self._other_thresholds():
            changed: dict[str, Any] = {**detector_options, option: value}
            self.trials.append(Trial(language, option, value, Detector(**changed), Score()))

    def add(self, label: str, page: Page) -> Verdict | None:
        """Score a page. Return its verdict if that is wrong."""
        verdict = self._detector.judge(page, quick=False)
        meant, found = _narrowed(languages_meant(label), verdict), verdict.language
        self.documents += 1
        for language, score in self.scores.items():
            score.count(language, meant, found)
        if found:
            self.bands[band_of(verdict.confidence)].count(ANY, meant, found)
        for trial in self.trials:
            can_differ = trial.language == ANY or verdict.script == LANGUAGES[trial.language].script
            answer = trial.detector.judge(page).language if can_differ else found
            trial.score.count(trial.language, meant, answer)
        if found in meant or not (found or meant):
            return None
        self.confusions[label, found or str(verdict.reason)] += 1
        return verdict

    def _other_thresholds(self) -> list[tuple[str, str, float]]:
        others = [(ANY, "min_confidence", value) for value in BANDS]
        base = self._detector.japanese_threshold
        others += [(JAPANESE, "japanese_threshold", base + step) for step in _JAPANESE_STEPS]
        for writing in (UNICODE_WRITING, CYRILLIC_WRITING):
            base = self._detector.matcher.threshold(writing)
            others += [
                (writing.language, "mongolian_threshold", base + x) for x in _MONGOLIAN_STEPS
            ]
        return others


def band_of(confidence: float) -> float:
    return max(least for least in BANDS if least <= confidence)


def _narrowed(meant: set[str], verdict: Verdict) -> set[str]:
    """The label "mn" stands for whichever script the text is in."""
    if len(meant) < 2:
        return meant
    return {TRADITIONAL if verdict.script == Script.MONGOLIAN else CYRILLIC}


def languages_meant(label: str) -> set[str]:
    """Return the verdicts that agree with a label. For another language there are none.

    >>> languages_meant("ja-JP"), languages_meant("khk_Cyrl"), languages_meant("mnc-Mong")
    ({'ja'}, {'mn-Cyrl'}, set())
    """
    name, *subtags = re.split("[-_ ]", label.lower())
    named = {tag for tag, language in LANGUAGES.items() if name in language.labels}
    return {tag for tag in named if tag.partition("-")[2].lower() in subtags} or named
