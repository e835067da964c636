"""Stand-ins: the letters that were typed for Cyrillic ө and ү before keyboards had them."""

import re

LETTERS = {"є": "ө", "ѳ": "ө", "θ": "ө", "ɵ": "ө", "ї": "ү", "v": "ү"}
"""What was typed, and what was meant."""

_BOTH_CASES = LETTERS | {typed.upper(): meant.upper() for typed, meant in LETTERS.items()}
_BOTH_CASES |= {"Y": "Ү"}  # A small y looks like у.
_TYPED = "".join(_BOTH_CASES)
_CYRILLIC = "\u0400-\u052f"
_ANY_LETTER = "A-Za-z\xc0-\u052f"
_TABLE = str.maketrans(_BOTH_CASES)

OCCURS = re.compile(f"[ЄєЇїѲѳ]|[{_TYPED}][{_CYRILLIC}]|[{_CYRILLIC}][{_TYPED}]")
_CONSONANTS = "бвгджзклмнпрстфхцчшщ"
_NOT_MONGOLIAN = "|".join(
    [
        f"(?:[^{_CYRILLIC}]|[VY]+)(?![{_ANY_LETTER}])",  # V, and YYYY
        # No word ends in one ү. These are Roman numerals or names, half in Cyrillic: ХV, ТV5, ТVг.
        f"[АВЕКМНОРСТХ]+V(?:І|[а-я]|(?![{_ANY_LETTER}]))",
        # No ө or ү comes before a masculine vowel. These are symbols with an index: Vус, θтусгал.
        f"[vVYθΘ](?:[{_CONSONANTS}]*[аоуыяё]|э)",
    ]
)
WORD = re.compile(
    f"(?<![{_ANY_LETTER}])(?=[{_CYRILLIC}]*?[{_TYPED}])(?!{_NOT_MONGOLIAN})"
    f"[{_CYRILLIC}{_TYPED}]++(?![{_ANY_LETTER}])"
)
"""A word with a stand-in and no other Latin letter. A lone v is no such word, but vv is one."""


def replace(word: str) -> str:
    """
    >>> replace("Єнєєдєр"), replace("бvх"), replace("Vнэ")
    ('Өнөөдөр', 'бүх', 'Үнэ')
    """
    return word.translate(_TABLE)


def replace_in_words(text: str) -> str:
    """Replace the stand-ins of every ``WORD``, whatever language the text is in.

    >>> replace_in_words("бvх video")
    'бүх video'
    """
    return WORD.sub(lambda word: replace(word[0]), text)
