"""Refusing, on its bytes and without a parse, a page that cannot be in a wanted language.

The test is one-sided. A page that passes may be in any language, and the detector decides. A page
that is refused would get no wanted language from the detector, whatever its thresholds and
profiles, because it lacks the letters.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

from langfilter.detection.scripts import LETTERS, Script
from langfilter.page import Page
from langfilter.page.encoding import Decoded
from langfilter.verdict import ALL, CYRILLIC, JAPANESE, TRADITIONAL

if TYPE_CHECKING:
    from langfilter.detection.detector import Detector

_SCRIPTS = {JAPANESE: Script.CJK, CYRILLIC: Script.CYRILLIC, TRADITIONAL: Script.MONGOLIAN}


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
        return not any(has_letters_of(language, page.decoded) for language in self._languages)


def has_letters_of(language: str, decoded: Decoded) -> bool:
    """Whether a source holds any letter of a language's script, as itself or as an escape."""
    return any(
        (start := data.find(first)) >= 0 and pattern.search(data, start)
        for data in (decoded.utf8, decoded.escaped.encode())
        if not data.isascii()
        for first, pattern in _patterns(language)
    )


@cache
def _patterns(language: str) -> list[tuple[int, re.Pattern[bytes]]]:
    """Return a pattern for each first byte in UTF-8, since one byte is found far faster."""
    seconds: dict[int, set[int]] = defaultdict(set)
    for codes in LETTERS[_SCRIPTS[language]]:
        step = 1 if codes.start < 0x800 else 64
        for code in (*codes[::step], codes[-1]):
            first, second, *_ = chr(code).encode()
            seconds[first].add(second)
    return [
        (first, re.compile(b"%c[%b]" % (first, bytes(sorted(each)))))
        for first, each in seconds.items()
    ]
