"""The two shortcuts, by which a page is judged without finding its main content."""

import re

from langfilter.detection.byte_filter import may_be_in
from langfilter.detection.dominant import Dominant, of_text
from langfilter.detection.scripts import LETTERS, Script, ScriptCounts, letters_of
from langfilter.page import Page
from langfilter.verdict import ALL, CYRILLIC, JAPANESE, TRADITIONAL

_KANA = "\u3041-\u30fa\uff66-\uff9f"
_SURELY_ENOUGH_LETTERS = 40

# A few words of each language never go without one of these.
_MARKS = {JAPANESE: _KANA, CYRILLIC: "өүэєїӨҮЭЄЇ", TRADITIONAL: letters_of(Script.MONGOLIAN)}
_UNMARKED_LENGTHS = {JAPANESE: 30, CYRILLIC: 60, TRADITIONAL: 30}
_UNMARKED = {
    language: re.compile(f"[{marks}]([^{marks}]{{{_UNMARKED_LENGTHS[language]},}})")
    for language, marks in _MARKS.items()
}
# What would be a wanted language, on a page whose dominant script is in none.
_WANTED_BESIDE = {
    Script.CJK: re.compile(f"[{_KANA}{letters_of(Script.CYRILLIC, Script.MONGOLIAN)}]"),
    Script.CYRILLIC: re.compile(f"[өүєїӨҮЄЇ{letters_of(Script.CJK, Script.MONGOLIAN)}]"),
}
_WANTED = re.compile(f"[{letters_of(*LETTERS)}]")

# Fitted so that the shortcut agrees with the full path on every saved page.
_LEAST_PAGE_LETTERS = 400
_MOST_WANTED_LETTERS = 20
_MOST_RIVAL_LETTERS = 150
_MOST_RIVAL_SHARE = 0.2
_SAMPLE = 256


def without_wanted_script(page: Page) -> Dominant | None:
    """Return the dominant script of a page's first words, if its bytes rule out our languages."""
    if any(may_be_in(language, page.decoded) for language in ALL):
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
