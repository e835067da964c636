"""One key for all the ways in which a Mongolian word can be typed."""

import re
import unicodedata

from langfilter.conversion import Converter
from langfilter.detection.mongolian.words import traditional_words, with_cyrillic_keys
from langfilter.forms import menksoft, stand_ins
from langfilter.forms.traditional import (
    BLOCK,
    BLOCK_LETTERS,
    JOINER,
    SELECTORS,
    SUFFIX_SPACE,
    VOWEL_SEPARATOR,
)

# A digit keeps a key apart from the Latin words of the same text.
_MARK = "0"
_OTHER_LETTERS = {code: f"9{code & 0xFF:02x}" for code in range(0x1820, 0x18AB)}
_ASCII = _OTHER_LETTERS | str.maketrans("ᠠᠢᠣᠧᠨᠩᠪᠫᠬᠮᠯᠰᠱᠲᠴᠷᠸᠹᠺᠻᠼᠽᠾᠿ", "aioengbpqmlsxtcrwfkjuzhy")
_DIGITS = str.maketrans("᠐᠑᠒᠓᠔᠕᠖᠗᠘᠙", "0123456789")
_SPACES = f" \xa0{SUFFIX_SPACE}"
_LONE_VOWEL = re.compile(
    f"(?<=[{BLOCK_LETTERS}{SELECTORS}])[{_SPACES}]{VOWEL_SEPARATOR}?"
    f"(?=[ᠠᠡ][{SELECTORS}]?+(?![{BLOCK_LETTERS}]))"
)
_PART = f"[{BLOCK}{menksoft.LETTERS}{JOINER}\u200c]"
_PASSAGE = re.compile(f"(?=[{BLOCK}{menksoft.LETTERS}]){_PART}++(?:[{_SPACES}]++{_PART}++)*+")


def search_key(text: str) -> str:
    """Return what to index for a text, or to look up for a query. Never raises.

    >>> search_key("ᠮᠣᠩᠭᠣᠯ\u202fᠤᠨ"), search_key("ᠮᠤᠩᠭᠤᠯ ᠦᠨ"), search_key("Бvх ХVН, ＰＤＦ")
    ('0mogqol 0on', '0mogqol 0on', 'бүх хүн, pdf')
    """
    return key_with(Converter(), text)


def key_with(converter: Converter, text: str) -> str:
    if text.isascii():
        return text.lower()
    # A space changes the shapes on both sides of it, so the vowel is joined first.
    text = _with_vowels_joined(converter.convert(_with_vowels_joined(text)))
    text = _PASSAGE.sub(_traditional_keys, text.translate(_DIGITS))
    # A query of one word is too short to be converted, so its stand-ins go whatever its language.
    text = stand_ins.replace_in_words(text)
    return with_cyrillic_keys(unicodedata.normalize("NFKC", text).casefold())


def _with_vowels_joined(text: str) -> str:
    return _LONE_VOWEL.sub(VOWEL_SEPARATOR, text)


def _traditional_keys(passage: re.Match[str]) -> str:
    keys = " ".join(_MARK + word.translate(_ASCII) for word in traditional_words(passage[0]))
    start, end = passage.span()
    neighbours = passage.string[max(0, start - 1) : start], passage.string[end : end + 1]
    before, after = (" " if each.isalnum() else "" for each in neighbours)
    return before + keys + after
