"""Tungaamal: a keyboard that types the feminine q and g as two Ali Gali letters."""

import re

from langfilter.forms.traditional import (
    BLOCK_LETTERS,
    LETTERS,
    SELECTORS,
    SUFFIX_SPACE,
    VOWELS,
)

_Q, _G = "\u1888", "\u1889"
_FIRST, _SECOND, _THIRD = tuple(SELECTORS[:3])

_WORD_WITH_SUFFIXES = re.compile(
    f"[{BLOCK_LETTERS}][{BLOCK_LETTERS}{SELECTORS}]*+"
    f"(?:{SUFFIX_SPACE}[{LETTERS}{SELECTORS}]++(?![{BLOCK_LETTERS}]))*"
)
# In Ali Gali the first of the two is a vowel, so no vowel follows it.
_MARKED = re.compile(f"{_Q}[{SELECTORS}]?[{VOWELS}]|{_G}")
_SURE = re.compile(f"{_Q}[{SELECTORS}]?[{VOWELS}]|{_G}[{SELECTORS}]?[ᠡᠥᠦ]")
# The second is also Ali Gali's ka. It is that before a masculine vowel, among other letters of
# Ali Gali, and where the feminine q and g are typed as usual.
_SANSKRIT = re.compile(f"{_G}[ᠠᠣᠤ]|[\u1880-\u1887\u188a-\u18aa]|[ᠬᠭ][ᠡᠥᠦ]")
_OWN_WORD = re.compile(
    f"(?=[{_Q}{_G}{SELECTORS}]*[{LETTERS}])[{LETTERS}{SELECTORS}{SUFFIX_SPACE}{_Q}{_G}]+"
)
# The keyboard's font has defaults of its own, and its first selector means "the other form".
_RULES = [
    (re.compile(typed), standard)
    for typed, standard in [
        (f"ᠭ{_FIRST}(?![^{SUFFIX_SPACE}])", f"ᠭ{_THIRD}"),  # A final g with dots
        (f"ᠭ(?![^{SUFFIX_SPACE}])", f"ᠭ{_FIRST}"),  # Any other final g is masculine
        (f"(?<=[^{SUFFIX_SPACE}])ᠨ{_FIRST}(?=[{VOWELS}])", f"ᠨ{_SECOND}"),  # An n with no dot
        (f"(?<=[{VOWELS}])ᠶ(?=ᠢ[{LETTERS}])", ""),  # The y of a diphthong has no hook
        (f"(?<=[{VOWELS}])ᠶ{_FIRST}", "ᠶ"),
        (f"(?<={SUFFIX_SPACE}.){_FIRST}", ""),  # The form of a suffix, which Unicode implies
        (f"{_Q}[{SELECTORS}]?", f"ᠬ{_SECOND}"),
        (f"{_G}[{SELECTORS}]?", f"ᠭ{_SECOND}"),
    ]
]


class TungaamalConverter:
    """A word without the two letters cannot be told from Unicode, so it stays."""

    def __init__(self) -> None:
        self._is_sure = False

    def __call__(self, line: str) -> str:
        if _Q not in line and _G not in line:
            return line
        self._is_sure = self._is_sure or any(
            _SURE.search(word) and _OWN_WORD.fullmatch(word)
            for word in _WORD_WITH_SUFFIXES.findall(line)
        )
        is_meant = self._is_sure or not _SANSKRIT.search(line)
        return _WORD_WITH_SUFFIXES.sub(_convert, line) if is_meant else line


def _convert(match: re.Match[str]) -> str:
    word = match[0]
    if _MARKED.search(word) and _OWN_WORD.fullmatch(word):
        for typed, standard in _RULES:
            word = typed.sub(standard, word)
    return word
