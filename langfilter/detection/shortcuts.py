"""The two shortcuts, by which a page is judged without finding its main content.

The first refuses, unread, a page whose bytes rule out our languages. The second samples the whole
page, when no other language on it has enough text to be the main content.
"""

import re
from copy import copy
from functools import cache

from langfilter.detection.dominant import Dominant, of_text
from langfilter.detection.japanese.detector import confirmation_ratio
from langfilter.detection.prefilter import LONG_PAGE_BYTES, may_be_in
from langfilter.detection.sampling import windows
from langfilter.detection.scripts import CJK_WEIGHT, ScriptCounts
from langfilter.languages import ALL, JAPANESE, LANGUAGES, Script, letters_of
from langfilter.page import Page
from langfilter.page.parsing.formats import Format
from langfilter.text import size_of

_CJK, _MONGOLIAN = letters_of(Script.CJK), letters_of(Script.MONGOLIAN)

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

_TEXT_IN_MARKUP = re.compile(r">\s*+([^<>]{7,}+)(?=<)")
_TEXT_IN_JSON = re.compile(r'[:\[,]\s*+"([^"\\]{7,}+)"(?!\s*:)')
_REFERENCE = re.compile(r"&#?\w+;|http\S+")
_UNSHOWN = {
    "<script": "</script",
    "<style": "</style",
    "<template": "</template",
    "<!--": "-->",
    "<svg": "</svg",
}
_MOST_TRIES = 20

_LETTERS = {tag: re.compile(f"[{letters_of(x.script)}]") for tag, x in LANGUAGES.items()}
_OWN_LETTERS = {tag: re.compile(f"[{x.signs.own_letters}]") for tag, x in LANGUAGES.items()}
_LETTERS_PER_OWN_LETTER = 8

# Fitted so that the shortcuts agree with the full path on every saved page and case.
_LEAST_SHOWN_LETTERS = 20
_LEAST_LETTERS = 100
_LEAST_CONTENT_LETTERS = 20
_MOST_STRAY_LETTERS = 8
_MOST_FOREIGN_SHARE = 0.25
# How many times as much text the page's language needs as another language, and as one of ours.
_OUTWEIGHS_OTHERS = 4
_OUTWEIGHS_OURS = 15  # Higher, since a wrong refusal loses a page.
_NEARLY_ALL = 0.9
_SAMPLE = _WINDOW = 256  # Characters.
_WINDOWS_IN_PART = 12


def is_surely_foreign(page: Page) -> bool:
    """Whether a long page's bytes rule out our languages, and it is not just a script's shell."""
    decoded = page.decoded
    if len(decoded.utf8) < LONG_PAGE_BYTES or any(may_be_in(tag, decoded) for tag in LANGUAGES):
        return False
    source, letters = page.source, 0
    pattern = _TEXT_IN_JSON if page.format is Format.JSON else _TEXT_IN_MARKUP
    at = page.body_start
    for _ in range(_MOST_TRIES):
        if not (found := pattern.search(source, at)):
            break
        if end := _end_of_unshown(source, at, found.start()):
            at = end
            continue
        letters += size_of("".join(filter(str.isalpha, _REFERENCE.sub("", found[1][:100]))))
        if letters >= _LEAST_SHOWN_LETTERS:
            return True
        at = found.end()
    return False


def _end_of_unshown(source: str, start: int, at: int) -> int:
    """Return where the script or the like ends that is open at a place, or 0 if there is none."""
    before = source[start:at].lower()
    for opening, closing in _UNSHOWN.items():
        if before.rfind(opening) > before.rfind(closing):
            end = source.find(closing, at)
            return len(source) if end < 0 else end
    return 0


def deciding_part(page: Page, whole: Dominant, language: str | None) -> Dominant | None:
    """Return the text that has to confirm the whole page's language.

    It is ``None`` if another language has enough text, anywhere, to be the main content.
    """
    if whole.letters <= _LEAST_LETTERS:
        return None
    text = page.document.text
    rivals = [tag for tag in ALL - {language} if may_be_in(tag, page.decoded)]
    ours = sum(_letters_in(tag, text, whole.script) for tag in rivals)
    if language:
        part = _likely_content(page, whole)
        is_sure = part.letters > max(_LEAST_CONTENT_LETTERS, _OUTWEIGHS_OTHERS * ours)
        return part if is_sure and _outweighs_others(language, text, whole, part) else None
    if ours <= _MOST_STRAY_LETTERS:
        return whole
    least = _OUTWEIGHS_OURS * ours
    if whole.letters <= least:
        return None
    part = _likely_content(page, whole)
    return part if part.letters > least else None


def _likely_content(page: Page, whole: Dominant) -> Dominant:
    if not page.document.has_boilerplate:
        return whole
    root = page.document.root
    body = root.find("main") or root.find("body") or root
    text = copy(body).remove(_MAY_BE_BOILERPLATE).text
    if len(page.document.text) - len(text) < (1 - _NEARLY_ALL) * whole.letters / CJK_WEIGHT:
        return whole  # Too little was removed for a second count to be needed.
    part = of_text(text)
    return whole if part.letters > _NEARLY_ALL * whole.letters else part


def _outweighs_others(language: str, text: str, whole: Dominant, part: Dominant) -> bool:
    """Whether the page has too little of other languages for them to be its main content."""
    # The windows are so close that no passage can hide between them and outweigh the part.
    sample = windows(text, _WINDOW, stride=len(part.text) // _WINDOWS_IN_PART)
    scale = len(text) / len(sample)
    foreign = _without_language(" ".join(sample.split()), language)
    if _OUTWEIGHS_OTHERS * scale * sum(map(size_of, _PROSE.findall(foreign))) >= part.letters:
        return False
    weights = ScriptCounts(foreign, _SAMPLE).weights
    most = _MOST_FOREIGN_SHARE * whole.letters / scale
    if sum(weights.values()) <= most:
        return True
    # Lists of Japanese names go far without kana.
    is_only_kanji = language == JAPANESE and sum(weights.values()) - weights[Script.CJK] <= most
    return is_only_kanji and confirmation_ratio(foreign) > _NEARLY_ALL


def _letters_in(language: str, text: str, dominant: Script) -> int:
    """Estimate a language's letters. In the dominant script, only its own letters show it."""
    if LANGUAGES[language].script is dominant:
        return _LETTERS_PER_OWN_LETTER * len(_OWN_LETTERS[language].findall(text))
    return len(_LETTERS[language].findall(text))


def _without_language(text: str, language: str) -> str:
    """Return the passages that go too far without the language's frequent letters to be in it."""
    signs = LANGUAGES[language].signs
    for group in signs.frequent_groups:
        text = text.replace(group, signs.frequent_letters[0])
    return "\n".join(_long_gap(signs.frequent_letters, signs.longest_gap).findall(text))


@cache
def _long_gap(letters: str, length: int) -> re.Pattern[str]:
    # Passing over the short gaps within one match is faster than a new search at each letter.
    short_gaps = f"(?:[^{letters}]{{0,{length - 1}}}+[{letters}]++|(?!))*+"
    return re.compile(f"{short_gaps}([^{letters}]{{{length},}})?")
