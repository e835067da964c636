"""Words as matching keys. Profiles and pages go through the same functions.

Unicode codes traditional letters by sound, and several look the same, so one word has many
spellings. Folding those letters together gives them one key. Stored text is never folded.
"""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

from langfilter.forms import stand_ins
from langfilter.forms.menksoft import LETTER_RUN, to_unicode_letters
from langfilter.forms.traditional import BLOCK_LETTERS, FOREIGN_LETTERS
from langfilter.languages import CYRILLIC, TRADITIONAL

# Selectors, joiners, nirugu and the soft hyphen change a word's look, not its letters.
_SHAPING = dict.fromkeys(map(ord, "\u180a\u180b\u180c\u180d\u180f\u200c\u200d\u2060\xad"))
_LOOK_ALIKES = _SHAPING | str.maketrans(
    "\u1821" "\u1824\u1825\u1826" "\u1833" "\u182d" "\u1835\u1836",  # e, u ö ü, d, g, ǰ y
    "\u1820" "\u1823\u1823\u1823" "\u1832" "\u182c" "\u1822\u1822",  # a, o o o, t, q, i i
)  # fmt: skip
# U+180E is inside a word before a lone final a or e. Anywhere else it starts a suffix.
_INNER_SEPARATOR = re.compile(f"\u180e(?=\u1820(?![{BLOCK_LETTERS}]))")
_REPEATED_I = re.compile("\u1822{2,}")
_TRADITIONAL_WORD = re.compile(f"[{BLOCK_LETTERS}]+")
_NON_MONGOLIAN_LETTER = re.compile(f"[{FOREIGN_LETTERS}]")

_STAND_INS = stand_ins.LETTERS | {"h": "һ"}  # Buryat is typed with a Latin h.
_CYRILLIC_WORD = re.compile("(?<![a-z])[vhθɵ]{0,3}[\u0400-\u052f][\u0400-\u052fvhθɵ]*")


def traditional_words(text: str) -> list[str]:
    if LETTER_RUN.search(text):
        text = to_unicode_letters(text)
    folded = _INNER_SEPARATOR.sub("", text.translate(_LOOK_ALIKES))
    return _TRADITIONAL_WORD.findall(_REPEATED_I.sub("\u1822", folded))


def zcode_words(text: str) -> list[str]:
    return _TRADITIONAL_WORD.findall(text.translate(_SHAPING))


def cyrillic_words(text: str) -> list[str]:
    """
    >>> cyrillic_words("ЄНЄЄДЄР бvх хүн, very")
    ['өнөөдөр', 'бүх', 'хүн']
    """
    return _without_stand_ins(" ".join(_CYRILLIC_WORD.findall(_unstressed(text)))).split()


def with_cyrillic_keys(text: str) -> str:
    """Return a text in lower case, with each Cyrillic word replaced by its key."""
    return _CYRILLIC_WORD.sub(lambda word: _without_stand_ins(word[0]), _unstressed(text))


def _unstressed(text: str) -> str:
    return unicodedata.normalize("NFC", text.lower().replace("\xad", "").replace("\u0301", ""))


def _without_stand_ins(words: str) -> str:
    for stand_in, letter in _STAND_INS.items():
        words = words.replace(stand_in, letter)
    return words


def foreign_letter_share(words: list[str]) -> float:
    """Return the share of letters that the block has for Todo, Xibe, Manchu and Ali Gali."""
    letters = "".join(words)
    return len(_NON_MONGOLIAN_LETTER.findall(letters)) / len(letters) if letters else 0.0


@dataclass(frozen=True)
class Writing:
    """A way of writing Mongolian that needs a profile of its own."""

    language: str
    form: str
    fold: str
    """Names the rules that make keys. A profile made under other rules cannot match."""
    words: Callable[[str], list[str]]
    floor: float
    """The least S2 of a Mongolian text: the highest that loses no held-out line at any N from 500
    on, in ``benchmarks.thresholds``. It is low because users' profiles may be small, and menus
    have few known words. The checks against other languages do most of the refusing.
    """
    long_floor: float = 0.0
    """The same among its long words. After folding, nearly any one or two letters are a word."""

    @property
    def name(self) -> str:
        return self.language if self.form == "unicode" else f"{self.language}-{self.form}"


UNICODE_WRITING = Writing(TRADITIONAL, "unicode", "look-alikes-1", traditional_words, 0.15, 0.08)
ZCODE_WRITING = Writing(TRADITIONAL, "zcode", "shaping-1", zcode_words, 0.15, 0.08)
CYRILLIC_WRITING = Writing(CYRILLIC, "unicode", "stand-ins-1", cyrillic_words, 0.08)
WRITINGS = (UNICODE_WRITING, ZCODE_WRITING, CYRILLIC_WRITING)

# Z-code has nothing but these letters. Manchu, Xibe and Todo have between a third and two thirds.
_ZCODE_SHARE = 0.9


def traditional_writing(words: list[str]) -> Writing:
    return ZCODE_WRITING if foreign_letter_share(words) >= _ZCODE_SHARE else UNICODE_WRITING
