"""Counting words into a profile."""

import heapq
from collections import Counter
from collections.abc import Iterable

from langfilter.detection.mongolian.profile import Profile
from langfilter.detection.mongolian.words import (
    CYRILLIC_WRITING,
    WRITINGS,
    Writing,
    cyrillic_words,
    traditional_words,
    traditional_writing,
)

DEFAULT_N = 10_000  # Three times as many find hardly more, in benchmarks.thresholds.
ADVISED_WORDS = 1_000_000


class WordCounts:
    """Term and document frequencies in one writing."""

    def __init__(self, writing: Writing) -> None:
        self.writing = writing
        self.words = 0
        self.documents = 0
        self._tf: Counter[str] = Counter()
        self._df: Counter[str] = Counter()

    def add(self, document: Counter[str]) -> None:
        if document:
            self.words += document.total()
            self.documents += 1
            self._tf.update(document)
            self._df.update(document.keys())

    def profile(self, n: int = DEFAULT_N) -> Profile:
        """F is the harmonic mean of a word's term frequency and document frequency.

        Only F on rates can be compared with S2. But on rates the document frequency hardly changes
        the order, so words are ranked by F on counts.
        """
        tf, df = self._tf, self._df
        top = heapq.nsmallest(n, tf, key=lambda word: (-_harmonic_mean(tf[word], df[word]), word))
        weights = {
            word: round(_harmonic_mean(tf[word] / self.words, df[word] / self.documents), 8)
            for word in top
        }
        return Profile(self.writing, weights, self.writing.floor, self.words, self.documents)


def count_words(documents: Iterable[Iterable[str]]) -> dict[Writing, WordCounts]:
    """Count every writing in documents, each given as pieces of text, in one pass."""
    counts = {writing: WordCounts(writing) for writing in WRITINGS}
    for pieces in documents:
        found: dict[Writing, Counter[str]] = {writing: Counter() for writing in WRITINGS}
        for text in pieces:
            found[CYRILLIC_WRITING].update(cyrillic_words(text))
            if words := traditional_words(text):
                writing = traditional_writing(words)
                found[writing].update(writing.words(text))
        for writing, document in found.items():
            counts[writing].add(document)
    return counts


def _harmonic_mean(a: float, b: float) -> float:
    return 2 * a * b / (a + b)
