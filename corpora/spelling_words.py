"""The words of the training text: their shapes, spellings and neighbours."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from langfilter.conversion.shapes import align, shape_of
from langfilter.conversion.tables import APART, JOINED, bare
from langfilter.conversion.words import (
    NO_WORD_AFTER,
    UNICODE,
    clues_of_text,
    ending,
    neighbour_clues,
    split_gap,
    with_plain_diphthongs,
)
from langfilter.forms.traditional import SUFFIX_SPACE, VOWEL_SEPARATOR, VOWELS

# Case, plural and reflexive suffixes. Sources differ on particles, which stay words here.
SUFFIXES = frozenset(
    """
    ᠶᠢᠨ ᠤᠨ ᠦᠨ ᠤ ᠦ ᠶᠢ ᠢ ᠳᠤ ᠳᠦ ᠳᠤᠷ ᠳᠦᠷ ᠲᠤ ᠲᠦ ᠲᠤᠷ ᠲᠦᠷ ᠠᠴᠠ ᠡᠴᠡ ᠪᠠᠷ ᠪᠡᠷ ᠢᠶᠠᠷ ᠢᠶᠡᠷ ᠲᠠᠢ ᠲᠡᠢ ᠯᠤᠭ_ᠠ
    ᠯᠦᠭᠡ ᠪᠠᠨ ᠪᠡᠨ ᠢᠶᠠᠨ ᠢᠶᠡᠨ ᠤᠳ ᠦᠳ ᠨᠤᠭᠤᠳ ᠨᠦᠭᠦᠳ ᠨᠠᠷ ᠨᠡᠷ ᠳᠠᠭᠠᠨ ᠳᠡᠭᠡᠨ ᠲᠠᠭᠠᠨ ᠲᠡᠭᠡᠨ ᠠᠴᠠᠭᠠᠨ ᠡᠴᠡᠭᠡᠨ
    ᠳᠤᠨᠢ ᠳᠦᠨᠢ ᠲᠤᠨᠢ ᠲᠦᠨᠢ ᠳᠠᠬᠢ ᠳᠡᠬᠢ ᠶᠦᠭᠡᠨ ᠶᠤᠭᠠᠨ ᠨᠦᠭᠡᠨ ᠬᠢ ᠬᠢᠨ
    """.replace("_", VOWEL_SEPARATOR).split()
)

# The dictionary has no names. These are the best known of Mongolian history, model-written.
NAMES = """
    ᠲᠡᠮᠦᠵᠢᠨ ᠴᠢᠩᠭᠢᠰ ᠶᠢᠰᠦᠭᠡᠢ ᠥᠭᠡᠯᠦᠨ ᠪᠥᠷᠲᠡ ᠬᠠᠰᠠᠷ ᠪᠡᠯᠭᠦᠲᠡᠢ ᠬᠠᠴᠢᠬᠤᠨ ᠲᠡᠮᠦᠭᠡ ᠵᠥᠴᠢ ᠴᠠᠭᠠᠲᠠᠢ ᠥᠭᠡᠳᠡᠢ
    ᠲᠣᠯᠤᠢ ᠭᠦᠶᠦᠭ ᠮᠥᠩᠬᠡ ᠬᠤᠪᠢᠯᠠᠢ ᠬᠦᠯᠡᠭᠦ ᠪᠠᠲᠤ ᠪᠡᠷᠬᠡ ᠰᠣᠷᠬᠠᠭᠲᠠᠨᠢ ᠲᠥᠷᠡᠭᠡᠨᠡ ᠮᠤᠬᠤᠯᠢ ᠰᠦᠪᠡᠭᠡᠲᠡᠢ ᠪᠣᠭᠣᠷᠴᠢ
    ᠵᠡᠯᠮᠡ ᠵᠡᠪᠡ ᠵᠠᠮᠤᠬ_ᠠ ᠲᠣᠭᠣᠷᠢᠯ ᠮᠠᠨᠳᠤᠭᠠᠢ ᠳᠠᠶᠠᠨ ᠯᠢᠭᠳᠡᠨ ᠭᠠᠯᠳᠠᠨ ᠵᠠᠨᠠᠪᠠᠵᠠᠷ
""".replace("_", VOWEL_SEPARATOR).split()

_DIPHTHONG = re.compile(f"(?<=[ᠠᠡᠣᠤᠥᠦ])ᠢ(?=[^{VOWEL_SEPARATOR}])")
# The e of loanwords looks like a w, which always has a vowel beside it.
_W_FOR_E = re.compile(f"(?<=[^{VOWELS}])ᠸ(?![{VOWELS}{VOWEL_SEPARATOR}])")
# How often others would write a word in a way that its source does not.
_COMMON_WAY, _RARE_WAY = 0.4, 0.1


class Way(NamedTuple):
    """A way in which a word can be written."""

    shape: str
    spelling: str
    share: float


class Use(NamedTuple):
    token: str
    clues: tuple[str, str, str]


def uses(texts: Iterable[str]) -> Counter[Use]:
    """Count each word with the clues that the speller would have for it."""
    found: Counter[Use] = Counter()
    for line in (line for text in texts for line in text.splitlines()):
        parts = UNICODE.word.split(line)
        tokens = parts[1::2]
        end, before = clues_of_text("")
        for at, token in enumerate(tokens):
            if parts[2 * at]:
                end, before = clues_of_text(parts[2 * at])
            is_last = parts[2 * at + 2] or at + 1 == len(tokens)
            after = NO_WORD_AFTER if is_last else _neighbour_clues(tokens[at + 1])[1]
            found[Use(token, (end, before, after))] += 1
            end = ending(ways(token)[0].spelling, end) if ways(token) else "."
            before = _neighbour_clues(token)[0]
    return found


@cache
def ways(token: str) -> list[Way]:
    """Return a word as it was typed, and then in the other house styles."""
    gap, word = split_gap(token)
    shape = UNICODE.shape(word)
    if not shape:
        return []
    plain = with_plain_diphthongs(_W_FOR_E.sub("ᠧ", UNICODE.letters(word)))
    if gap == SUFFIX_SPACE and plain in SUFFIXES:
        usual = shape_of(SUFFIX_SPACE + plain)
        found = [
            Way(usual, JOINED + plain, 1.0),
            Way(shape, JOINED + plain, _RARE_WAY),
            Way(usual.replace("Y", "I"), JOINED + plain, _RARE_WAY),
        ]
        if shape_of(plain) != usual:
            found.append(Way(shape_of(plain), APART + plain, _COMMON_WAY))
    else:
        hooked = _DIPHTHONG.sub("ᠶᠢ", plain)
        usual = shape if align(plain, shape) else shape.replace("YI", "II")
        found = [
            Way(usual, plain, 1.0),
            Way(shape_of(plain), plain, _RARE_WAY),
            Way(usual[0] + usual[1:].replace("Y", "I"), plain, _RARE_WAY),
            *(Way(s, hooked, _COMMON_WAY) for s in (shape, shape_of(hooked)) if hooked != plain),
        ]
    distinct: dict[tuple[str, str], Way] = {}
    for way in found:
        distinct.setdefault((way.shape, way.spelling), way)
    return [way for way in distinct.values() if align(bare(way.spelling), way.shape)]


@cache
def _neighbour_clues(token: str) -> tuple[str, str]:
    return neighbour_clues(ways(token)[0].shape if ways(token) else "")
