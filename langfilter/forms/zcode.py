"""Z-code: traditional Mongolian as strokes, on the code points of Xibe, Manchu and Ali Gali."""

import re

from langfilter.forms.strokes import Chart
from langfilter.forms.traditional import ASSIGNED_LETTERS, FOREIGN_LETTERS, SELECTORS

_CHART = Chart("zcode-strokes.tsv")
_SIGNS = dict(enumerate("·⁈⁉!?;()〈〉〔〕《》『』,×※-|", 0x184F))

_NIRUGU = "\u186e"
_B_OR_U = "\u1873"  # It is a u at the end of a word. In Manchu it is the vowel i.
_BORROWED = "\u1840\u1841"  # Z-code has no glyphs for lh and zhi, and uses their letters.
_MANCHU_VOWELS = "\u185d\u185e\u1860\u1861"  # In Z-code these are signs.
_OWN = re.sub(f"[{_BORROWED}]", "", _CHART.glyphs) + _NIRUGU
_CODES = _OWN + "".join(map(chr, _SIGNS))
_SIGN = re.compile(f"[{min(_SIGNS):c}-{max(_SIGNS):c}]")
# They do nothing to a glyph that has one form, but they would change a Unicode letter.
_JOINERS = re.compile(f"[\u200c\u200d](?<=[{_OWN}].)[\u200c\u200d]*")
_NO_STROKE = re.compile(f"[^{_CHART.glyphs}]")

WORD = f"[{_BORROWED}]?[{_OWN}][{_OWN}{_BORROWED}{SELECTORS}]*+"
_CONSONANT = f"[{_OWN.replace(_B_OR_U, '')}]"
SURE_WORD = re.compile(
    f"(?<![{_OWN}{_MANCHU_VOWELS}])(?=[{_OWN}]{{3}})(?=[{_OWN}]*?{_CONSONANT}{{2}})"
    f"[{_CHART.joining}]++[{_CHART.finals}]{{0,2}}+(?![{_OWN}{_MANCHU_VOWELS}])"
)
"""Its glyphs join up, and read as Manchu they would have no vowel between them."""
_UNUSED = re.sub(f"[{_CODES}{_BORROWED}]", "", ASSIGNED_LETTERS)
FOREIGN_WORD = re.compile(
    f"[{_UNUSED}](?:(?<=[{FOREIGN_LETTERS}])|(?<=[{_CODES}].)|[{SELECTORS}]?[{_CODES}])"
)
"""Finds a word of Manchu, Xibe or Todo that Z-code could not have written."""


def shape(word: str) -> str:
    glyphs = _NO_STROKE.sub("", word)
    strokes = _CHART.shape(glyphs)
    return strokes[:-1] + "U" if glyphs.endswith(_B_OR_U) else strokes


def tidy(text: str) -> str:
    """Convert the signs, and part the words."""
    return _SIGN.sub(lambda sign: _SIGNS[ord(sign[0])], _CHART.part_words(_JOINERS.sub("", text)))
