"""Cyrillic Mongolian against the languages that share its letters and many of its words."""

from functools import cache, lru_cache
from pathlib import Path

from langfilter.detection.ngrams import NgramTable
from langfilter.detection.sampling import Vote, likelihood

RIVALS_TABLE = Path(__file__).parent / "data" / "rivals.tsv"

ALPHABET = "абвгдеёжзийклмноөпрстуүфхцчшщъыьэюя"

_ALPHABET = dict.fromkeys(map(ord, ALPHABET))
# In nats. This is what refuses languages that the table has never seen, such as Tajik.
_FOREIGN_LETTER = 5.0
_BURDEN_OF_PROOF = 1.0
_NATS_PER_LOG_ODDS = 3.0
_LONGEST_WORD = 40


def trigrams(word: str) -> list[str]:
    """
    >>> trigrams("ном")
    ['_но', 'ном', 'ом_']
    """
    padded = f"_{word}_"
    return [padded[at : at + 3] for at in range(len(word))]


class Rivals:
    def __init__(self, table: NgramTable) -> None:
        self._table = table
        self._scores = lru_cache(maxsize=20_000)(lambda word: table.scores(trigrams(word)))

    def vote(self, words: list[str]) -> Vote:
        """Return how likely some words are to be Mongolian rather than any rival."""
        letters = "".join(words)
        scores = b"".join([self._scores(word[:_LONGEST_WORD]) for word in words])
        evidence = self._table.margin(scores) - _FOREIGN_LETTER * len(letters.translate(_ALPHABET))
        return Vote(likelihood((evidence - _BURDEN_OF_PROOF) / _NATS_PER_LOG_ODDS), len(letters))


@cache
def shipped_rivals() -> Rivals:
    return Rivals(NgramTable.load(RIVALS_TABLE))
