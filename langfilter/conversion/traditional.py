"""Which parts of a line are traditional Mongolian, and in which form."""

import re
from collections.abc import Callable
from functools import partial

from langfilter.conversion.icons import MenksoftFinder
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


class TraditionalConverter:
    """A line that can be read in two ways goes with the lines before it."""

    def __init__(self, speller: Speller) -> None:
        self._spell = speller.spell
        self._typist = Typist()
        self._menksoft = MenksoftFinder(speller.lexicon)
        self._tungaamal = tungaamal.TungaamalConverter()
        self._zcode = _Passages(zcode.SURE_WORD, zcode.FOREIGN_WORD)
        self._unicode = _Passages(_MONGOLIAN_LETTER, _FOREIGN_LETTER)

    def __call__(self, line: str) -> str:
        if not _ANY_FORM.search(line):
            return line
        if self._menksoft.accepts(line):
            line = self._spell(line, MENKSOFT)
        if _LETTER.search(line):
            line = self._tungaamal(line)
        if _FOREIGN_LETTER.search(line):
            line = self._zcode.convert(line, partial(self._spell, form=ZCODE))
        if _LETTER.search(line):
            respell = partial(self._spell, form=UNICODE, typist=self._typist)
            line = self._unicode.convert(line, respell)
        return line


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
