"""Stand-ins: the letters that were typed for Cyrillic ө and ү before keyboards had them."""

import re

LETTERS = {"є": "ө", "ѳ": "ө", "θ": "ө", "ɵ": "ө", "ї": "ү", "v": "ү"}
"""What was typed, and what was meant."""

_BOTH_CASES = LETTERS | {typed.upper(): meant.upper() for typed, meant in LETTERS.items()}
_TYPED = "".join(_BOTH_CASES)
_CYRILLIC = "\u0400-\u052f"
_ANY_LETTER = "A-Za-z\xc0-\u052f"
_TABLE = str.maketrans(_BOTH_CASES)

OCCURS = re.compile(f"[ЄєЇїѲѳ]|[{_TYPED}][{_CYRILLIC}]|[{_CYRILLIC}][{_TYPED}]")
WORD = re.compile(
    f"(?<![{_ANY_LETTER}])(?=[{_CYRILLIC}]*?[{_TYPED}])(?!(?:[^{_CYRILLIC}]|V+)(?![{_ANY_LETTER}]))"
    f"[{_CYRILLIC}{_TYPED}]++(?![{_ANY_LETTER}])"
)
"""A word with a stand-in and no other Latin letter. A lone v is no such word, but vv is one."""


def replace(word: str) -> str:
    """
    >>> replace("Єнєєдєр"), replace("бvх"), replace("Vнэ")
    ('Өнөөдөр', 'бүх', 'Үнэ')
    """
    return word.translate(_TABLE)
