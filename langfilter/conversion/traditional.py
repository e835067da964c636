"""Which parts of a line are traditional Mongolian, and in which form."""

import re
from collections.abc import Callable

from langfilter.conversion.speller import Speller
from langfilter.conversion.typist import Typist
from langfilter.conversion.words import MENKSOFT, UNICODE, ZCODE
from langfilter.forms import menksoft, tungaamal, zcode
from langfilter.forms.traditional import (
    ASSIGNED_LETTERS,
    BLOCK,
    BLOCK_LETTERS,
    FOREIGN_LETTERS,
    LETTERS,
    SELECTORS,
)

_ANY_FORM = re.compile(f"[{BLOCK}{menksoft.SIGNS}{menksoft.LETTERS}]")
_WORD = re.compile(f"[{BLOCK_LETTERS}][{BLOCK_LETTERS}{SELECTORS}]*")
_LETTER = re.compile(f"[{LETTERS}]")
# Manchu, Xibe and Todo have letters of their own for e, i, u, ö, ü, q, g, t and d.
_MONGOLIAN_LETTER = re.compile("[\u1821\u1822\u1824-\u1827\u182c\u182d\u1832\u1833]")
_FOREIGN_LETTER = re.compile(f"[{FOREIGN_LETTERS}](?<=[{ASSIGNED_LETTERS}])")
_OTHER_SCRIPT = re.compile(f"[^\\W\\d_{BLOCK}]")
# The share of a line's Menksoft glyphs. Icons have next to none in likely words.
_LEAST_IN_LIKELY_WORDS = 0.3


class TraditionalConverter:
    """A line that can be read in two ways goes with the lines before it."""

    def __init__(self, speller: Speller) -> None:
        self._speller = speller
        self._typist = Typist()
        self._in_menksoft = self._has_icons = False
        self._zcode = _Passages(zcode.SURE_WORD, zcode.FOREIGN_WORD)
        self._unicode = _Passages(_MONGOLIAN_LETTER, _FOREIGN_LETTER)

    def __call__(self, line: str) -> str:
        if not _ANY_FORM.search(line):
            return line
        if self._is_menksoft(line):
            line = self._speller.spell(menksoft.tidy(line), MENKSOFT)
        if tungaamal.occurs_in(line):
            line = _WORD.sub(lambda word: tungaamal.to_standard_letters(word[0]), line)
        if _FOREIGN_LETTER.search(line):
            line = self._zcode.convert(line, self._from_zcode)
        return self._unicode.convert(line, self._respell) if _LETTER.search(line) else line

    def _is_menksoft(self, line: str) -> bool:
        """Icon fonts and Japanese custom characters use the same codes."""
        if not menksoft.CODE.search(line) or menksoft.FOREIGN_WORD.search(line):
            return False
        if self._in_menksoft and not _OTHER_SCRIPT.search(line):
            return True
        runs = menksoft.LETTER_RUN.findall(line)
        if not self._has_icons and menksoft.is_one_vowel(line.strip()):
            return True
        needed = _LEAST_IN_LIKELY_WORDS * sum(map(len, runs))
        for word in menksoft.whole_words(runs):
            needed -= len(word) * self._speller.lexicon.is_likely(menksoft.shape(word))
            if needed <= 0:
                self._in_menksoft = True
                return True
        if runs:
            self._in_menksoft, self._has_icons = False, True
        return False

    def _from_zcode(self, passage: str) -> str:
        return self._speller.spell(zcode.tidy(passage), ZCODE)

    def _respell(self, passage: str) -> str:
        # Text that was moved to Unicode often keeps Menksoft's punctuation.
        return self._speller.spell(menksoft.convert_signs(passage), UNICODE, self._typist)


class _Passages:
    """Finds one form among Manchu, Xibe and Todo, with which it has some words in common."""

    def __init__(self, own: re.Pattern[str], foreign: re.Pattern[str]) -> None:
        self._own, self._foreign = own, foreign
        self._is_open = False

    def convert(self, line: str, convert: Callable[[str], str]) -> str:
        if not self._foreign.search(line):
            self._is_open = self._is_open or bool(self._own.search(line))
            return convert(line) if self._is_open else line
        self._is_open = False
        pieces, done = [], 0
        for start, end in self._between_foreign_words(line):
            pieces += [line[done:start], convert(line[start:end])]
            done = end
        return "".join([*pieces, line[done:]])

    def _between_foreign_words(self, line: str) -> list[tuple[int, int]]:
        """Each passage starts and ends with a word that is surely of this form."""
        ends: dict[int, int] = {}
        start = None
        for word in _WORD.finditer(line):
            if self._foreign.search(word[0]):
                start = None
            elif self._own.search(word[0]):
                start = word.start() if start is None else start
                ends[start] = word.end()
        return list(ends.items())
