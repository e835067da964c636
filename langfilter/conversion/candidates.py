"""The spellings that one typed word may have, and what each costs before its neighbours count.

A cost says how unlikely something is, in tenths of a nat.
"""

from dataclasses import dataclass
from functools import lru_cache
from operator import ne

from langfilter.conversion.letter_model import LetterModel
from langfilter.conversion.shapes import align
from langfilter.conversion.tables import APART, JOINED, KnownWord, Tables, bare, fingerprint
from langfilter.conversion.words import UNICODE, Form, in_house_style, with_plain_diphthongs

CACHE_SIZE = 25_000  # Words. When all the caches are full, a process takes 200 MB.

# Fitted to held-out sources, both clean and with look-alike letters swapped.
_NEW_WORD = 25
# The most that a dictionary's spelling costs. After loose typing 1.2% are changed, and not 5.1%.
_DICTIONARY_WORD = 150
_RARE_WORD = 130  # It was seen a few times, so it says as little about its shape as a guess.
_TYPO = 30
_CHANGED_LETTER, _MOST_CHANGES = 4, 3
_JOINED_BUT_NO_SUFFIX = 30
_NEVER = 1000
# Native Menksoft has the codes of u and ü for o and ö about as often as not. It has t for a first
# d, and d for a later t. Other codes are right nine times in ten.
_VAGUE_FIRST, _VAGUE_LATER = "ᠤᠦᠲ", "ᠤᠦᠳ"
_VAGUE_CODE, _TELLING_CODE = 5, 20
# The letter model is often wrong, so against it the typed letters count this many times more.
_DOUBT_OF_A_GUESS = 3


@dataclass(slots=True)
class Candidates:
    spellings: list[str]
    costs: list[int]
    clues: dict[str, list[int]]
    is_typo: bool = False
    """Whether the typed spelling is far less likely than another."""


class Lexicon:
    """The table of words, and the letter model for the shapes that it lacks."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._letters = LetterModel(tables)
        self._entry = lru_cache(CACHE_SIZE)(self._look_up)

    def knows(self, shape: str) -> bool:
        return shape in self._tables.words

    def candidates(self, form: Form, shape: str, typed: str, is_joined: bool) -> Candidates:
        spellings, costs, clues = self._entry(shape)
        if not spellings or spellings == [typed]:
            return Candidates(spellings, costs, clues)
        doubt = (
            1
            if self.knows(shape) and (form is not UNICODE or costs[0] < _RARE_WORD)
            else _DOUBT_OF_A_GUESS
        )
        limit = costs[0] + doubt * _TYPO
        letters = list(map(bare, spellings))
        if typed and typed not in letters and (glyphs := align(typed, shape)):
            spellings, letters = [*spellings, typed], [*letters, typed]
            costs = [*costs, _NEW_WORD + self._letters.cost(glyphs)]
        if form is UNICODE and typed in letters and self._is_in_dictionary(typed):
            at, costs = letters.index(typed), costs.copy()
            costs[at] = min(costs[at], _DICTIONARY_WORD)
        is_typo = typed not in letters or costs[letters.index(typed)] > limit
        totals = []
        for spelling, other, cost in zip(spellings, letters, costs, strict=True):
            if form is not UNICODE:
                cost += _NEVER if spelling[0] == APART else doubt * _against_codes(typed, other)
            elif other != typed:
                # Never turn a plausible spelling into one that a second run would take for a typo.
                cost += _NEVER if cost > limit and not is_typo else doubt * _distance(typed, other)
            if is_joined and spelling[0] != JOINED:
                cost += _JOINED_BUT_NO_SUFFIX
            totals.append(cost)
        return Candidates(spellings, totals, clues, is_typo)

    def _is_in_dictionary(self, letters: str) -> bool:
        return fingerprint(with_plain_diphthongs(letters)) in self._tables.dictionary

    def _look_up(self, shape: str) -> KnownWord:
        if row := self._tables.words.get(shape):
            return KnownWord.parse(row)
        found = self._letters.spellings(shape)
        spellings = [in_house_style(letters, shape) for _, letters in found]
        return KnownWord(spellings, [_NEW_WORD + cost for cost, _ in found], {})


def _distance(typed: str, letters: str) -> int:
    changes = sum(map(ne, typed, letters)) if len(typed) == len(letters) else _MOST_CHANGES
    return _CHANGED_LETTER * min(changes, _MOST_CHANGES)


def _against_codes(typed: str, letters: str) -> int:
    if len(typed) != len(letters):
        return _TELLING_CODE + _VAGUE_CODE
    return sum(
        _VAGUE_CODE if named in (_VAGUE_LATER if at else _VAGUE_FIRST) else _TELLING_CODE
        for at, named in enumerate(typed)
        if named != letters[at]
    )
