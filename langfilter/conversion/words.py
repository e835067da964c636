"""The traditional words of a line, in any form, and the clues that they give to each other."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from langfilter.conversion.letter_model import HARMONY, NEUTRAL
from langfilter.conversion.shapes import align, shape_of
from langfilter.conversion.tables import APART, JOINED
from langfilter.forms import menksoft, zcode
from langfilter.forms.traditional import (
    JOINER,
    LETTERS,
    NIRUGU,
    SELECTORS,
    SUFFIX_SPACE,
    VOWEL_SEPARATOR,
    VOWELS,
)

LONGEST_WORD = 80

_SPACES = " \xa0"
_JOINING_GAPS = SUFFIX_SPACE + VOWEL_SEPARATOR
_TAKES_SUFFIXES = f"[\\w{SELECTORS}{JOINER}{menksoft.LETTERS}%)\\]»”’）〉》』」〕︶︾﹀﹄]"
_GAP = f"(?:(?<={_TAKES_SUFFIXES})[{_SPACES}][{_JOINING_GAPS}]?|[{_JOINING_GAPS}])?"
_BODY = f"[{LETTERS}{SELECTORS}{NIRUGU}{JOINER}]"
_NO_LETTER = re.compile(f"[^{LETTERS}{VOWEL_SEPARATOR}]")
# An abbreviation, a piece or a lone consonant is typed as it is meant.
_PART_OF_A_WORD = re.compile(f"[{JOINER}{NIRUGU}]|^[^{VOWELS}]$")
_OLD_FEMININE_G, _FEMININE_G = f"ᠭ{SELECTORS[2]}", f"ᠭ{SELECTORS[1]}"
_FEMININE_VOWEL = re.compile("[ᠡᠥᠦ]")
# Some write the i of a diphthong as y, yi or ii.
_DIPHTHONG = re.compile(f"(?<=[{VOWELS}])(?<!ᠢ)(?:[ᠶᠢ]ᠢ(?=[^ᠶᠢ])|ᠶ$)")


@dataclass(frozen=True, eq=False)
class Form:
    word: re.Pattern[str]
    """Its one group is a word with the gap before it."""
    shape: Callable[[str], str]
    """Takes a word, after the space of a suffix if it has one. Gives "" for what must stay."""
    letters: Callable[[str], str]
    """The letters that the typist chose, or "" if the form does not show them."""
    tidy: Callable[[str], str]
    """Converts the signs of a line, and parts its words."""


def has_old_feminine_g(word: str) -> bool:
    """In a feminine word, older fonts draw a g with the third selector as the feminine one."""
    return _OLD_FEMININE_G in word and _FEMININE_VOWEL.search(word) is not None


def _unicode_shape(word: str) -> str:
    if len(word) > LONGEST_WORD or _PART_OF_A_WORD.search(word):
        return ""
    return shape_of(
        word.replace(_OLD_FEMININE_G, _FEMININE_G) if has_old_feminine_g(word) else word
    )


UNICODE = Form(
    re.compile(f"({_GAP}{_BODY}++(?:{VOWEL_SEPARATOR}[ᠠᠡ][{SELECTORS}]?(?!{_BODY}))?)"),
    _unicode_shape,
    lambda word: _NO_LETTER.sub("", word),
    menksoft.convert_signs,  # Text that was moved to Unicode often keeps them.
)
MENKSOFT = Form(
    re.compile(f"({_GAP}{menksoft.WORD})"), menksoft.shape, menksoft.letters, menksoft.tidy
)
ZCODE = Form(re.compile(f"({_GAP}{zcode.WORD})"), zcode.shape, lambda _: "", zcode.tidy)
FORMS = UNICODE, MENKSOFT, ZCODE


def split_gap(token: str) -> tuple[str, str]:
    """Return the gap and the word. The space of a suffix shapes the word, so it is in both."""
    word = token.lstrip(_SPACES + _JOINING_GAPS)
    gap = token[: len(token) - len(word)]
    return (SUFFIX_SPACE, SUFFIX_SPACE + word) if gap.strip(_SPACES) else (gap, word)


def with_plain_diphthongs(letters: str) -> str:
    return _DIPHTHONG.sub("ᠢ", letters)


def in_house_style(letters: str, shape: str) -> str:
    """Write each diphthong with a plain i, if the shape allows."""
    plain = with_plain_diphthongs(letters)
    return plain if plain != letters and align(plain, shape) else letters


def neighbour_clues(shape: str) -> tuple[str, str]:
    """The clues that a shape gives to the word after it, and to the word before it."""
    any_style = shape.replace("YI", "II")
    return "<" + any_style, ">" + any_style


NO_WORD_BEFORE, NO_WORD_AFTER = neighbour_clues(".")
_NUMBER_BEFORE = neighbour_clues("0")[0]


def clues_of_text(text: str) -> tuple[str, str]:
    """Stand-ins for the ending and the shape of the word before, when other text comes between."""
    return ("0", _NUMBER_BEFORE) if text[-1:].isdigit() else (".", NO_WORD_BEFORE)


def ending(spelling: str, before: str) -> str:
    """The clue for a suffix to agree with: harmony, and whether a vowel comes last."""
    harmony = before[0] if spelling[0] in (JOINED, APART) else NEUTRAL
    for letter in reversed(spelling):
        if letter in HARMONY:
            harmony = HARMONY[letter]
            break
    return harmony + ("v" if spelling[-1] <= VOWELS[-1] else "c")
