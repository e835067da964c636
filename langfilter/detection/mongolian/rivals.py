"""Cyrillic Mongolian against the languages that share its letters and many of its words.

Words must pass two tests. Their letters must fit Mongolian better than ten similar languages that
a table knows. And enough of them must be known Mongolian words, which rules out other languages.
"""

from collections.abc import Container, Iterable
from functools import cache, lru_cache
from pathlib import Path

from langfilter.detection.mongolian.profile import shipped_profile
from langfilter.detection.mongolian.words import CYRILLIC_WRITING
from langfilter.detection.ngrams import NgramTable
from langfilter.detection.sampling import Vote, likelihood

RIVALS_TABLE = Path(__file__).parent / "data" / "rivals.tsv"
ALPHABET = "абвгдеёжзийклмноөпрстуүфхцчшщъыьэюя"

_WITHOUT_ALPHABET = dict.fromkeys(map(ord, ALPHABET))
_LONGEST_WORD = 40

# Against the known rivals, in nats. Fitted to held-out lines.
_FOREIGN_LETTER = -5.0
_PRIOR_AGAINST = 1.0
_NATS_PER_LOG_ODDS = 3.0

# Against any other language, in log odds. Fitted by logistic regression to held-out Mongolian,
# and to each rival with that rival left out of the table.
_KNOWN_WORD = 1.7
_PLAUSIBLE_WORD = -0.3  # A name, or a word with a known ending.
_STRANGE_WORD = -1.4
_STRANGE_LETTER = -3.5
_PRIOR_IN_FAVOUR = 1.7
_ENDING = 4  # Letters.


def trigrams(word: str) -> list[str]:
    """
    >>> trigrams("ном")
    ['_но', 'ном', 'ом_']
    """
    padded = f"_{word}_"
    return [padded[at : at + 3] for at in range(len(word))]


class Rivals:
    def __init__(self, table: NgramTable, known_words: Iterable[str]) -> None:
        self._table = table
        self._scores = lru_cache(maxsize=20_000)(lambda word: table.scores(trigrams(word)))
        self._known_words = frozenset(known_words)
        self._known_endings = frozenset(word[-_ENDING:] for word in self._known_words)

    def knowing(self, words: Iterable[str]) -> "Rivals":
        """Return the same check, with more words that are not strange."""
        return Rivals(self._table, self._known_words.union(words))

    def vote(self, words: list[str], names: Container[str] = ()) -> Vote:
        """Return how likely some words are to be Mongolian rather than any other language.

        Those of them that are ``names`` may be strange in any language.
        """
        letters = "".join(words)
        foreign = len(letters.translate(_WITHOUT_ALPHABET))
        scores = b"".join([self._scores(word[:_LONGEST_WORD]) for word in words])
        evidence = self._table.margin(scores) + _FOREIGN_LETTER * foreign - _PRIOR_AGAINST
        familiarity = (
            sum([self._familiarity(word, names) for word in words]) + _STRANGE_LETTER * foreign
        )
        log_odds = min(evidence / _NATS_PER_LOG_ODDS, familiarity + _PRIOR_IN_FAVOUR)
        return Vote(likelihood(log_odds), len(letters))

    def _familiarity(self, word: str, names: Container[str]) -> float:
        if word in self._known_words:
            return _KNOWN_WORD
        is_plausible = word[-_ENDING:] in self._known_endings or word in names
        return _PLAUSIBLE_WORD if is_plausible else _STRANGE_WORD


@cache
def shipped_rivals() -> Rivals:
    return Rivals(NgramTable.load(RIVALS_TABLE), shipped_profile(CYRILLIC_WRITING).weights)
