"""How much of a text each writing system holds."""

import sys
import unicodedata
from collections.abc import Callable

from langfilter.detection.sampling import windows
from langfilter.forms import menksoft
from langfilter.languages import SCRIPT_LETTERS, Script

# A kanji or kana says about as much as this many letters of an alphabet.
CJK_WEIGHT = 3.0
# Names, identifiers and addresses are Latin on pages of every language, so a Latin letter counts
# little. Running prose makes up for it: it has a space between two lower-case letters at most
# word ends. With these weights English prose comes to nearly one unit a letter.
_LATIN_WEIGHT = 0.15
_LATIN_GAP_WEIGHT = 4.0

_WINDOW = 32  # Characters.
# Kanji and Hangul syllables are too many to learn one by one.
_ALL_OF_A_CLASS = [range(0x4E00, 0xA000), range(0xAC00, 0xD7A4)]
_CLASS_NAMES = {Script.CJK: "k", Script.CYRILLIC: "c", Script.MONGOLIAN: "m"}


class CharacterClasses:
    """Maps characters to one-letter classes, and learns each character when it first occurs."""

    def __init__(self, classify: Callable[[str], str]) -> None:
        self._classify = classify
        self._table = bytearray(sys.maxunicode + 1)  # Twice as fast to look up as a dict.
        for codes in _ALL_OF_A_CLASS:
            self._table[codes.start : codes.stop] = classify(chr(codes[0])).encode() * len(codes)

    def of(self, text: str) -> str:
        classes = text.translate(self._table)
        if "\0" not in classes:
            return classes
        for character in set(text):
            if not self._table[ord(character)]:
                self._table[ord(character)] = ord(self._classify(character))
        return text.translate(self._table)


def _classify(character: str) -> str:
    if not character.isalpha() and ord(character) not in menksoft.LETTER_CODES:
        return " " if character.isspace() else "."
    for script, name in _CLASS_NAMES.items():
        if any(ord(character) in codes for codes in SCRIPT_LETTERS[script]):
            return name
    if "LATIN" in unicodedata.name(character, ""):
        return "l" if character.islower() else "L"
    return "o"


_CLASSES = CharacterClasses(_classify)


class ScriptCounts:
    """The scripts of a text, counted on evenly spread windows of ``most`` characters in all."""

    def __init__(self, text: str, most: int) -> None:
        sample = windows(text, _WINDOW, stride=len(text) * _WINDOW // most)
        scale = len(text) / len(sample) if sample else 0.0
        count = _CLASSES.of(sample).count
        latin = (count("l") + count("L")) * scale

        self.letters: dict[Script, float] = {
            Script.CJK: count("k") * scale * CJK_WEIGHT,
            Script.CYRILLIC: count("c") * scale,
            Script.MONGOLIAN: count("m") * scale,
            Script.LATIN: latin,
            Script.OTHER: count("o") * scale,
        }
        """The amount of text in each script, in letters of an alphabet."""
        prose = latin * _LATIN_WEIGHT + count("l l") * scale * _LATIN_GAP_WEIGHT
        self.weights = self.letters | {Script.LATIN: min(latin, prose)}
        """The same, as evidence of what language the text is written in."""
        self.leader = max(self.weights, key=self.weights.__getitem__)


def share_of(amounts: dict[Script, float], script: Script) -> float:
    return amounts[script] / (sum(amounts.values()) or 1)
