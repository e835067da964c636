"""Menksoft against icon fonts and Japanese custom characters, which use the same codes."""

import re

from langfilter.conversion.candidates import Lexicon
from langfilter.forms import menksoft

_LETTER = re.compile(r"[^\W\d_]")
# Fitted to native Menksoft, and to codes picked at random. Alone on a line, about one random pair
# of codes in seven is still taken for a word.
_LEAST_SHARE_IN_WORDS = 0.3
_TOO_LONG_FOR_CHANCE = 4


class MenksoftFinder:
    """A line that can be read in both ways goes with the lines before it."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._in_menksoft: bool | None = None

    def accepts(self, line: str) -> bool:
        if not menksoft.CODE.search(line) or menksoft.FOREIGN_WORD.search(line):
            return False
        has_no_letters = not _LETTER.search(line)
        if self._in_menksoft and has_no_letters:
            return True
        if self._in_menksoft is None and menksoft.is_one_vowel(line.strip()):
            return True
        if not (runs := menksoft.LETTER_RUN.findall(line)):
            return False
        is_expected = has_no_letters if self._in_menksoft is None else self._in_menksoft
        in_words = sum(len(run) for run in runs if self._is_word(run, is_expected))
        self._in_menksoft = in_words >= _LEAST_SHARE_IN_WORDS * sum(map(len, runs))
        return self._in_menksoft

    def _is_word(self, run: str, is_expected: bool) -> bool:
        """Typists may run words together, or start one with a glyph for its middle."""
        is_long = len(run) >= _TOO_LONG_FOR_CHANCE
        if menksoft.is_whole_word(run):
            return is_long or is_expected or self._lexicon.knows(menksoft.shape(run))
        shapes = map(menksoft.shape, menksoft.tidy(run).split(" "))
        return is_long and all(map(self._lexicon.knows, shapes))
