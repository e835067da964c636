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

from langfilter.forms import menksoft
from langfilter.page import Page
from langfilter.page.encoding import Decoded, decode_text
from langfilter.verdict import ALL, CYRILLIC, JAPANESE, TRADITIONAL

if TYPE_CHECKING:
    from langfilter.detection.detector import Detector

_LETTERS = {
    # Hangul is here because a low enough threshold lets it pass for Japanese. The surrogates
    # after it are how JSON escapes rare kanji.
    JAPANESE: [range(0x3005, 0x3100), range(0x3400, 0xA000), range(0xAC00, 0xDC00),
               range(0xF900, 0xFB00), range(0xFF66, 0xFFA0), range(0x20000, 0x323B0)],
    CYRILLIC: [range(0x0400, 0x0530)],
    TRADITIONAL: [range(0x1820, 0x18AB), menksoft.LETTER_CODES],
}  # fmt: skip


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
        decoded = decode_text(page.source)
        return not any(has_letters_of(language, decoded) for language in self._languages)


def has_letters_of(language: str, decoded: Decoded) -> bool:
    """Whether a source holds any letter of a language's script, as itself or as an escape."""
    return any(
        (start := data.find(first)) >= 0 and pattern.search(data, start)
        for data in (decoded.utf8, decoded.escaped.encode("utf-8", "surrogatepass"))
        if not data.isascii()
        for first, pattern in _patterns(language)
    )


@cache
def _patterns(language: str) -> list[tuple[int, re.Pattern[bytes]]]:
    """Return a pattern for each first byte in UTF-8, since one byte is found far faster."""
    seconds: dict[int, set[int]] = defaultdict(set)
    for codes in _LETTERS[language]:
        step = 1 if codes.start < 0x800 else 64
        for code in (*codes[::step], codes[-1]):
            first, second, *_ = chr(code).encode("utf-8", "surrogatepass")
            seconds[first].add(second)
    return [
        (first, re.compile(b"%c[%b]" % (first, bytes(sorted(each)))))
        for first, each in seconds.items()
    ]
