"""Finding near-duplicates, by MinHash on character shingles."""

import unicodedata
from collections.abc import Iterator
from functools import cache

import numpy as np
from rensa import RMinHash

from langfilter.detection.mongolian.words import traditional_words
from langfilter.export.arrays import HASH_MULTIPLIER, Array, first_of_group, starts_group
from langfilter.export.steps.captures import NO_TWIN
from langfilter.languages import LANGUAGES

SIMILARITY = 0.75
"""The least share of shingles that two near-duplicates have in common. The estimate of it is
usually right to within 0.05."""

# Two texts of that similarity meet in some band 98% of the time, and at 0.8 in 99.8%.
_BANDS, _BAND_WIDTH = 21, 6
HASHES = _BANDS * _BAND_WIDTH
_SHINGLE_OF_OTHERS = 10  # Characters, for a language that a user's pipeline has named.
_SEED = 1
# Similar pages can fill one bucket. Comparing them only with its best few keeps the time linear.
_TRIES_IN_A_BUCKET = 8
_PASSES = 3
_PAIRS_AT_ONCE = 50_000


def signature(text: str, language: str) -> bytes:
    """Return one byte of each MinHash value. Chance agreement adds under 0.4% to a similarity."""
    codes = np.frombuffer(text.encode("utf-32-le", "replace"), "<u4")
    folds = _folds()
    codes = np.where(codes < len(folds), folds.take(codes, mode="clip"), codes)
    letters = codes[codes > 0]
    width = LANGUAGES[language].shingle_length if language in LANGUAGES else _SHINGLE_OF_OTHERS
    letters = np.concatenate([letters, np.zeros(max(0, width - len(letters)), np.uint32)])
    shingles = _hashed(np.lib.stride_tricks.sliding_window_view(letters, width))
    matrix = RMinHash.digest_matrix_from_flat_token_hashes(
        shingles, [0, len(shingles)], HASHES, _SEED
    )
    return bytes([value & 0xFF for value in matrix.to_rows()[0]])


class TwinFinder:
    """Gives each near-duplicate a twin: a better record that is like it, and that stays."""

    rounds = _PASSES * _BANDS
    """How often ``find`` yields, at most."""

    def __init__(self, signatures: Array) -> None:
        self._signatures = signatures
        self.twins = np.full(len(signatures), NO_TWIN)

    def find(self, ranked: Array) -> Iterator[None]:
        """Do the work, given the records' numbers with the best first. It yields for progress."""
        for _ in range(_PASSES):
            for band in range(_BANDS):
                self._match_in_band(ranked[self.twins[ranked] == NO_TWIN], band)
                yield
            if not self._mend_chains():
                break

    def _match_in_band(self, records: Array, band: int) -> None:
        keys = _hashed(self._signatures[records, band * _BAND_WIDTH : (band + 1) * _BAND_WIDTH])
        order = np.argsort(keys, kind="stable")
        records, keys = records[order], keys[order]
        for _ in range(_TRIES_IN_A_BUCKET):
            is_best = starts_group(keys)
            best = records[first_of_group(is_best)][~is_best]
            records, keys = records[~is_best], keys[~is_best]
            is_alike = self._are_alike(records, best)
            self.twins[records[is_alike]] = best[is_alike]
            records, keys = records[~is_alike], keys[~is_alike]

    def _mend_chains(self) -> bool:
        """A twin may have got a twin itself. Follow it, or take back a record that is not like it.

        Return whether any was taken back.
        """
        removed = np.flatnonzero(self.twins != NO_TWIN)
        while len(linked := removed[self.twins[self.twins[removed]] != NO_TWIN]):
            self.twins[linked] = self.twins[self.twins[linked]]
        unlike = removed[~self._are_alike(removed, self.twins[removed])]
        self.twins[unlike] = NO_TWIN
        return bool(len(unlike))

    def _are_alike(self, these: Array, those: Array) -> Array:
        is_alike = np.empty(len(these), bool)
        for start in range(0, len(these), _PAIRS_AT_ONCE):
            part = slice(start, start + _PAIRS_AT_ONCE)
            agreed = self._signatures[these[part]] == self._signatures[those[part]]
            is_alike[part] = agreed.sum(axis=1) >= SIMILARITY * HASHES
        return is_alike


def _hashed(rows: Array) -> Array:
    hashes = np.zeros(len(rows), np.uint64)
    for column in rows.T:
        hashes += column
        hashes *= HASH_MULTIPLIER
    return hashes


@cache
def _folds() -> Array:
    """Map what looks alike to one code, and all but letters and digits to 0."""

    def fold(character: str) -> int:
        if not character.isalnum():
            return 0
        if unicodedata.name(character, "").startswith("MONGOLIAN LETTER"):
            return ord("".join(traditional_words(character)) or character)
        return ord(unicodedata.normalize("NFKC", character).casefold()[0])

    return np.array([fold(chr(code)) for code in range(0x10000)], np.uint32)
