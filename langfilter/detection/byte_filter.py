"""Refusing, on its bytes and without a parse, a page that cannot be in a wanted language.

A page needs letters of the language's script. A long page also needs one sign of the language
itself, because a few stray letters there are a menu of languages, a name or an icon. The detector
holds every page to the same test, so refusing early never changes what is kept.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING

from langfilter.detection.japanese.detector import confirmation_ratio
from langfilter.detection.scripts import LETTERS, Script, letters_of
from langfilter.page import Page
from langfilter.page.encoding import Decoded
from langfilter.page.scanning import around
from langfilter.verdict import ALL, CYRILLIC, JAPANESE, TRADITIONAL

if TYPE_CHECKING:
    from langfilter.detection.detector import Detector

LONG_PAGE_BYTES = 2048

_FIRST_WORDS_BYTES = 256
_LETTERS = {
    JAPANESE: LETTERS[Script.CJK],
    # The capitals and half of the small letters: they share a first byte, and no text lacks them.
    CYRILLIC: [range(0x0410, 0x0440)],
    TRADITIONAL: LETTERS[Script.MONGOLIAN],
}
_HIRAGANA_PAIR = re.compile("[ぁ-ゖ][ぁ-ゖ]")
# More letters in a row than the name of a language has.
_CJK_PHRASE = re.compile(f"[{letters_of(Script.CJK)}]" * 5 + "+")
_LEAST_JAPANESE_SHARE = 0.2
# Icons stand alone.
_TRADITIONAL_WORD = re.compile(f"[{letters_of(Script.MONGOLIAN)}]" * 3)
# Long vowels, endings and words that are rare in Russian, Kazakh and Ukrainian. 99.8% of single
# lines of Mongolian have one. Each pattern starts with one letter, which is quick to find.
_CYRILLIC_SIGNS = [
    re.compile(pattern)
    for pattern in (
        r"э(?:э|[гжй]\b|нэ|(?<=тэ)р\b|(?<=[сдлмх]э)[нх]\b|(?<=хэ)[рдвн])",
        r"ө(?:ө|(?<=хө))",
        r"ү(?:ү|(?<=хү)|(?<=гү)й)",
        r"є(?:є|(?<=хє))",  # These two stand in for ө and ү.
        r"ї(?:ї|(?<=хї)|(?<=гї)й)",
        r"й(?<=ий)[нг]\b",
        r"ы(?:г|(?<=[гх]ы)н)\b",
        r"у(?:у|лс)",
        r"аа(?:[грнсд]|\b)",
        r"оо(?<=[лгнд]оо)[рнсд]?\b",
        r"нь(?<!\wнь)\b",
        r"ж(?<=[лр]ж)\b",
        r"б(?:ай(?:н|в|гаа|даг|сан)а?|ол(?:он|сон))\b",
    )
]
# Without these, little is left of a page but its words in other scripts.
_NOT_BETWEEN_WORDS = bytes(set(range(0x80)) - set(b" \n>-"))


class ByteFilter:
    """
    >>> from langfilter import Detector, read_page
    >>> refuses = ByteFilter(Detector(), {"ja"}).refuses
    >>> refuses(read_page(b"<p>Closed today")), refuses(read_page(b"<p>&#20241;&#12415;"))
    (True, False)
    """

    def __init__(self, detector: "Detector", languages: Iterable[str] = ALL) -> None:
        self._languages = sorted(languages)
        # The published method can pass a page on its label alone.
        self._is_off = detector.japanese_method == "published" and JAPANESE in self._languages

    def refuses(self, page: Page) -> bool:
        """Whether the detector would surely name no wanted language. Unreadable pages pass."""
        if self._is_off or page.unreadable:
            return False
        return not any(may_be_in(language, page.decoded) for language in self._languages)


def may_be_in(language: str, decoded: Decoded) -> bool:
    """Whether a source holds what any text in a language does, as itself or as escapes."""
    is_short = len(decoded.utf8) < LONG_PAGE_BYTES
    return any(
        is_short or _has_sign(language, part)
        for utf8 in (decoded.utf8, decoded.escaped)
        if not utf8.isascii()
        for part in _parts_with_letters(language, utf8)
    )


def has_letters_of(language: str, decoded: Decoded) -> bool:
    return may_be_in(language, decoded)


def _parts_with_letters(language: str, utf8: bytes) -> Iterator[bytes]:
    """Yield the first words in a language's script, which mostly settle it, and then all."""
    found: list[int] = []
    for first, pattern in _first_bytes(language):
        if (start := utf8.find(first)) >= 0 and (letter := pattern.search(utf8, start)):
            if not found:
                yield utf8[letter.start() : letter.start() + _FIRST_WORDS_BYTES]
            found.append(first)
    if found:
        yield around(utf8, found[0]) if len(found) == 1 else utf8


def _has_sign(language: str, utf8: bytes) -> bool:
    words = utf8.translate(None, _NOT_BETWEEN_WORDS).decode("utf-8", "ignore")
    if language == CYRILLIC:
        words = words.lower()
        return any(sign.search(words) for sign in _CYRILLIC_SIGNS)
    if language == TRADITIONAL:
        return bool(_TRADITIONAL_WORD.search(words))
    if _HIRAGANA_PAIR.search(words):
        return True
    return confirmation_ratio(" ".join(_CJK_PHRASE.findall(words))) > _LEAST_JAPANESE_SHARE


@cache
def _first_bytes(language: str) -> list[tuple[int, re.Pattern[bytes]]]:
    """Return a pattern for each first byte in UTF-8, since one byte is found far faster."""
    seconds: dict[int, set[int]] = defaultdict(set)
    for codes in _LETTERS[language]:
        step = 1 if codes.start < 0x800 else 64
        for code in (*codes[::step], codes[-1]):
            first, second, *_ = chr(code).encode()
            seconds[first].add(second)
    return [
        (first, re.compile(b"%c[%b]" % (first, bytes(sorted(each)))))
        for first, each in seconds.items()
    ]
