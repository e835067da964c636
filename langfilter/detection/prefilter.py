"""The two shortcuts, by which a page is judged without finding its main content."""

import re
from copy import copy
from itertools import islice

from langfilter.detection.byte_filter import may_be_in
from langfilter.detection.dominant import Dominant, of_text
from langfilter.detection.scripts import Script, ScriptCounts, letters_of
from langfilter.page import Page
from langfilter.page.text import size_of
from langfilter.verdict import ALL, CYRILLIC, JAPANESE, TRADITIONAL

_KANA = "\u3041-\u30fa\uff66-\uff9f"
_VOWELS = "өүєїӨҮЄЇ"
_CJK, _CYRILLIC, _MONGOLIAN = map(letters_of, (Script.CJK, Script.CYRILLIC, Script.MONGOLIAN))

# No sentence of a language goes far without one of its marks.
_MARKS = {JAPANESE: _KANA, CYRILLIC: f"{_VOWELS}эЭ", TRADITIONAL: _MONGOLIAN}
_UNMARKED = {
    language: re.compile(f"[{_MARKS[language]}]([^{_MARKS[language]}]{{{length},}})")
    for language, length in {JAPANESE: 20, CYRILLIC: 35, TRADITIONAL: 20}.items()
}
# Running text, as opposed to names and menus: words without capitals, or a Chinese clause.
_WORD = f"[{_MONGOLIAN}\u180b-\u180e\u202fa-zß-ÿĀ-ɏά-ώа-џ\u0590-\u0e7f\uac00-\ud7a3]++[,.᠂᠃]?"
_PROSE = re.compile(rf" (?:{_WORD} ){{4,}}+|(?<![{_CJK}])[{_CJK}]{{6,}}+[，。！？]")
_MAY_BE_BOILERPLATE = (
    "a, aside, nav, header, footer, form, select, blockquote, pre, [hidden], "
    + ", ".join(
        f"[{attribute}*={name} i]"
        for attribute in ("id", "class")
        for name in ("side", "comment", "foot", "cookie", "consent")
    )
)

# The letters that speak for a language, on a page in its own script and on one in another.
_SIGNS = {
    JAPANESE: (Script.CJK, re.compile(f"[{_KANA}]"), re.compile(f"[{_CJK}]")),
    CYRILLIC: (Script.CYRILLIC, re.compile(f"[{_VOWELS}]"), re.compile(f"[{_CYRILLIC}]")),
    TRADITIONAL: (Script.MONGOLIAN, re.compile(f"[{_MONGOLIAN}]"), re.compile(f"[{_MONGOLIAN}]")),
}

# Fitted so that the shortcuts agree with the full path on every saved page and case.
_LEAST_OPENING_LETTERS = 20
_LEAST_LETTERS = 100
_LETTERS_PER_SIGN = 8
_MOST_STRAY_SHARE = 0.005
_OUTWEIGHS = 4
_MOST_STRAY_LETTERS = 20
_MOST_RIVAL_SHARE = 0.25
_SAMPLE = 256


def without_wanted_script(page: Page) -> Dominant | None:
    """Return the dominant script of a page's first words, if its bytes rule out our languages."""
    if any(may_be_in(language, page.decoded) for language in ALL):
        return None
    opening = of_text(page.opening)
    return opening if opening.letters >= _LEAST_OPENING_LETTERS else None


def has_wanted_text(page: Page, whole: Dominant) -> bool:
    """Whether a page that is mostly in another language may have its content in one of ours."""
    return whole.letters < _LEAST_LETTERS or any(_has_text_in(tag, page, whole) for tag in ALL)


def unrivalled_part(page: Page, whole: Dominant, language: str) -> Dominant | None:
    """Return what is left of a page without anything that may be boilerplate.

    It is ``None`` if another language has enough text, anywhere, to be the main content instead.
    """
    unmarked = _unmarked(whole.text, language)
    if sum(ScriptCounts(unmarked, _SAMPLE).weights.values()) > _MOST_RIVAL_SHARE * whole.letters:
        return None
    part = whole
    if page.document.has_boilerplate:
        root = page.document.root
        part = of_text(copy(root.find("main") or root).remove(_MAY_BE_BOILERPLATE).text)
    rival = sum(map(size_of, _PROSE.findall(unmarked)))
    return part if part.letters > max(_LEAST_LETTERS, _OUTWEIGHS * rival) else None


def _has_text_in(language: str, page: Page, whole: Dominant) -> bool:
    if not may_be_in(language, page.decoded):
        return False
    script, signs, letters = _SIGNS[language]
    most = max(_MOST_STRAY_LETTERS, int(_MOST_STRAY_SHARE * whole.letters))
    pattern, most = (
        (signs, most // _LETTERS_PER_SIGN) if script is whole.script else (letters, most)
    )
    return any(islice(pattern.finditer(whole.text), most, None))


def _unmarked(text: str, language: str) -> str:
    if language == CYRILLIC:  # A passage may have only back vowels, but then some are long.
        text = text.replace("аа", "э").replace("оо", "э").replace("уу", "э")
    return "\n".join(_UNMARKED[language].findall(_MARKS[language][0] + text))
