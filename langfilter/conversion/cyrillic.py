"""Arial Mon and stand-in letters, in those sentences that are Mongolian."""

import re

from langfilter.detection.mongolian.profile import shipped_profile
from langfilter.detection.mongolian.rivals import shipped_rivals
from langfilter.detection.mongolian.words import CYRILLIC_WRITING, cyrillic_words
from langfilter.forms import arial_mon, stand_ins
from langfilter.text import SPACED_STOPS

_ARIAL_MON_PAIR = re.compile(f"[{arial_mon.LETTERS}]{{2}}")
# The language may change at a sentence, a clause, a quotation or a cell, but not after an initial.
_SENTENCE_GAP = re.compile(rf"(?<=[{SPACED_STOPS}…;:|»”)] )(?<![À-ßª¯]\. )|(?=[«“(])|(?<=\t)")
_SYMBOL = re.compile("[vVθΘ][а-яөү]{3,}")
_UKRAINIAN_LETTERS = re.compile("(?:(?![ыэъ])[а-яієїґ])+", re.I)

# Likelihoods of being Mongolian. Fitted to the Cyrillic sources, with ө and ү replaced.
_SURELY_NOT, _SURELY = 0.05, 0.95
_LEAST_FOR_A_WORD = 0.1


class _Context:
    """A short sentence can be read either way, so it goes with the last line that was clear."""

    def __init__(self) -> None:
        self.is_mongolian: bool | None = None

    def note(self, words: list[str]) -> None:
        likelihood = _likelihood(words)
        if not _SURELY_NOT <= likelihood <= _SURELY:
            self.is_mongolian = likelihood > _SURELY

    def accepts(self, words: list[str]) -> bool:
        least = {True: _SURELY_NOT, None: 0.5, False: _SURELY}[self.is_mongolian]
        return _likelihood(words) > least


class ArialMonConverter:
    def __init__(self) -> None:
        self._context = _Context()

    def __call__(self, line: str) -> str:
        if not _ARIAL_MON_PAIR.search(line):
            return line
        if not (self._context.is_mongolian or arial_mon.is_arial_mon(line)):
            return line
        sentences = _SENTENCE_GAP.split(line)
        readings = [arial_mon.to_cyrillic(s) if _ARIAL_MON_PAIR.search(s) else s for s in sentences]
        garbled = list(map(_new_words, sentences, readings))
        self._context.note([word for words in garbled for word in words])
        return "".join(
            reading if self._context.accepts(words) else sentence
            for sentence, reading, words in zip(sentences, readings, garbled, strict=True)
        )


class StandInConverter:
    def __init__(self) -> None:
        self._context = _Context()

    def __call__(self, line: str) -> str:
        if not stand_ins.OCCURS.search(line):
            return line
        sentences = _SENTENCE_GAP.split(line)
        read = [cyrillic_words(stand_ins.replace_in_words(each)) for each in sentences]
        self._context.note([word for words in read for word in words])
        return "".join(
            stand_ins.WORD.sub(_replace, sentence) if self._context.accepts(words) else sentence
            for sentence, words in zip(sentences, read, strict=True)
        )


def _new_words(before: str, after: str) -> list[str]:
    old = set(cyrillic_words(before))
    return [word for word in cyrillic_words(after) if word not in old]


def _replace(match: re.Match[str]) -> str:
    """A Mongolian sentence can quote a Ukrainian name, or a symbol with a word as its index."""
    word = match[0]
    if _SYMBOL.fullmatch(word) and _is_index(word):
        return word
    could_stay = _UKRAINIAN_LETTERS.fullmatch(word)
    if could_stay and _likelihood(cyrillic_words(word)) < _LEAST_FOR_A_WORD:
        return word
    return stand_ins.replace(word)


def _is_index(word: str) -> bool:
    """
    >>> _is_index("Vнийт"), _is_index("Vнэн")
    (True, False)
    """
    known = shipped_profile(CYRILLIC_WRITING).weights
    return word[1:] in known and stand_ins.replace(word).lower() not in known


def _likelihood(words: list[str]) -> float:
    return shipped_rivals().vote(words).likelihood
