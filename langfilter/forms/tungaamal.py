"""Tungaamal: a keyboard that types the feminine q and g as two Ali Gali letters."""

import re

from langfilter.forms.traditional import LETTERS, SELECTORS, VOWELS

_Q, _G = "\u1888", "\u1889"
# In Ali Gali the first is a vowel, so no vowel follows it.
_MARKED = re.compile(f"{_Q}[{SELECTORS}]?[{VOWELS}]|{_G}")
_OWN_WORD = re.compile(f"(?=.*[{LETTERS}])[{LETTERS}{SELECTORS}{_Q}{_G}]+")
# The keyboard's font also has defaults of its own, and its first selector gives "the other form".
_RULES = [
    (re.compile(typed), standard)
    for typed, standard in [
        ("\u182d\u180b$", "\u182d\u180d"),  # A final g with dots
        ("\u182d$", "\u182d\u180b"),  # A final g is masculine
        (f"(?<=.)\u1828\u180b(?=[{VOWELS}])", "\u1828\u180c"),  # An n without its dot
        (f"(?<=[{VOWELS}])\u1836(?=\u1822.)", ""),  # The y of a diphthong has no hook
        (f"(?<=[{VOWELS}])\u1836\u180b", "\u1836"),
        (f"{_Q}[{SELECTORS}]?", "\u182c\u180c"),
        (f"{_G}[{SELECTORS}]?", "\u182d\u180c"),
    ]
]


def occurs_in(text: str) -> bool:
    return _Q in text or _G in text


def to_standard_letters(word: str) -> str:
    """A word without the two letters cannot be told from Unicode, and stays."""
    if _MARKED.search(word) and _OWN_WORD.fullmatch(word):
        for typed, standard in _RULES:
            word = typed.sub(standard, word)
    return word
