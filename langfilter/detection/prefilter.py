"""The two shortcuts, by which a page is judged without finding its main content."""

import re

from langfilter.detection.dominant import Dominant, of_text
from langfilter.detection.scripts import (
    CYRILLIC_LETTERS,
    KANA,
    KANJI,
    MONGOLIAN_LETTERS,
    Script,
    ScriptCounts,
)
from langfilter.page import Page
from langfilter.verdict import CYRILLIC, JAPANESE, TRADITIONAL

# In UTF-8, where looking for a character's first byte is far faster than any pattern.
_WANTED_BYTES = [
    (pattern[:1], re.compile(pattern))
    for pattern in (
        *(bytes([first]) for first in b"\xd0\xd1\xe4\xe5\xe6\xe7\xe8\xe9"),  # Cyrillic and kanji
        b"\xe3(?:[\x81\x82\x90-\xbf]|\x83[\x80-\xba])",  # Kana and rare kanji
        b"\xe1[\xa0-\xa2]",  # Traditional Mongolian
        b"\xee[\x89-\x8d]",  # Menksoft
        b"\xef(?:\xbd[\xa6-\xbf]|\xbe[\x80-\x9f])",  # Half-width kana
        rb"&(?:#0*+(?:[16]\d{3}|\d{5}|[xX]0*+(?:4\w\w|[^2]\w{3}))|acy;)",  # Any, as references
        rb"\\u(?:04|18|30|[4-9][\da-fA-F]|[eE][23])\w\w\\u",  # Any, as escapes in JSON
    )
]
_SURELY_ENOUGH_LETTERS = 40

# A few words of each language never go without one of these.
_MARKS = {JAPANESE: KANA, CYRILLIC: "өүэєїӨҮЭЄЇ", TRADITIONAL: MONGOLIAN_LETTERS}
_UNMARKED_LENGTHS = {JAPANESE: 30, CYRILLIC: 60, TRADITIONAL: 30}
_UNMARKED = {
    language: re.compile(f"[{marks}]([^{marks}]{{{_UNMARKED_LENGTHS[language]},}})")
    for language, marks in _MARKS.items()
}
# What would be a wanted language, on a page whose dominant script is in none.
_MONGOLIAN_VOWELS = "өүєїӨҮЄЇ"
_WANTED_BESIDE = {
    script: re.compile(f"[{letters}{MONGOLIAN_LETTERS}]")
    for script, letters in {
        Script.CJK: KANA + CYRILLIC_LETTERS,
        Script.CYRILLIC: KANA + KANJI + _MONGOLIAN_VOWELS,
    }.items()
}
_WANTED = re.compile(f"[{KANA}{KANJI}{CYRILLIC_LETTERS}{MONGOLIAN_LETTERS}]")

# Fitted so that the shortcut agrees with the full path on every saved page.
_LEAST_PAGE_LETTERS = 400
_MOST_WANTED_LETTERS = 20
_MOST_RIVAL_LETTERS = 150
_MOST_RIVAL_SHARE = 0.2
_SAMPLE = 256


def without_wanted_script(page: Page) -> Dominant | None:
    """Return the dominant script of a page's first words, if its bytes hold no wanted script."""
    as_is = page.encoding in ("utf-8", "ascii") and len(page.source) <= len(page.body)
    data = page.body if as_is else page.source.encode("utf-8", "ignore")
    if any(first in data and pattern.search(data) for first, pattern in _WANTED_BYTES):
        return None
    opening = of_text(page.opening)
    return opening if opening.letters >= _SURELY_ENOUGH_LETTERS else None


def has_rival(page: Page, whole: Dominant, language: str | None) -> bool:
    """Whether a language other than the whole page's has enough text to be the main content."""
    if whole.letters < _LEAST_PAGE_LETTERS:
        return True
    if language is None:
        wanted = _WANTED_BESIDE.get(whole.script, _WANTED).finditer(whole.text)
        return any(count > _MOST_WANTED_LETTERS for count, _ in enumerate(wanted))
    rival = _weight(" ".join(_UNMARKED[language].findall(_MARKS[language][0] + whole.text)))
    if rival > _MOST_RIVAL_SHARE * whole.letters:
        return True
    if rival <= _MOST_RIVAL_LETTERS or not page.document.has_boilerplate:
        return False
    code = " ".join([listing.text for listing in page.document.root.iter_elements("pre")])
    return rival - ScriptCounts(code, _SAMPLE).weights[Script.LATIN] > _MOST_RIVAL_LETTERS


def _weight(text: str) -> float:
    return sum(ScriptCounts(text, _SAMPLE).weights.values())
