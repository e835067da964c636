"""Refusing, on its bytes and without a parse, a page that cannot be in a wanted language.

A page needs letters of the language's script. A long page also needs one sign of the language
itself, because a few stray letters there are a menu of languages, a name or an icon. The detector
holds every page to the same test, so refusing early never changes what is kept.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from langfilter.detection.japanese.detector import confirmation_ratio
from langfilter.detection.sampling import spread
from langfilter.languages import (
    ALL,
    JAPANESE,
    LANGUAGES,
    SCRIPT_LETTERS,
    Script,
    letters_of,
)
from langfilter.page import Page
from langfilter.page.decoding.encoding import Decoded
from langfilter.page.decoding.escapes import around

LONG_PAGE_BYTES = 2048

_FIRST_WORDS_BYTES = 256
_SIGNS = {tag: [*map(re.compile, each.signs.in_source)] for tag, each in LANGUAGES.items()}
# Japanese without hiragana needs more letters than a menu of languages has, in one run or in all.
# They must not all be Chinese.
_KANA_AND_KANJI = [range(0x3041, 0xA000), range(0xFF66, 0xFFA0)]
_CJK_RUN = re.compile(f"[{letters_of(Script.CJK)}]" * 2 + "+")
_LEAST_RUN = 5
_LEAST_IN_ALL = 40
_LEAST_JAPANESE_SHARE = 0.2
_PIECE_BYTES = 2048
_OVERLAP_BYTES = 3 * _LEAST_RUN - 1  # So that a run on the border is whole in one piece.
_ENOUGH_RUNS = 100

_GAP = re.compile("[ \n>-]+")
_SPELLED_OUT = re.compile(f">[^ \n>-](?:[ \n>-]++[{letters_of(*SCRIPT_LETTERS)}]){{9}}")
# Without these, little is left of a page but its words in other scripts.
_NOT_BETWEEN_WORDS = bytes(set(range(0x80)) - set(b" \n>-"))


class Prefilter:
    """:param trusts_labels: The Japanese method can pass a page on its charset label alone.

    >>> from langfilter import read_page
    >>> refuses = Prefilter({"ja"}).refuses
    >>> refuses(read_page(b"<p>Closed today")), refuses(read_page(b"<p>&#20241;&#12415;"))
    (True, False)
    """

    def __init__(self, languages: Iterable[str] = ALL, *, trusts_labels: bool = False) -> None:
        self._languages = sorted(languages)
        self._is_off = trusts_labels and JAPANESE in self._languages

    def refuses(self, page: Page) -> bool:
        """Whether the detector would surely name no wanted language. Unreadable pages pass."""
        if self._is_off or page.unreadable:
            return False
        return not any(may_be_in(language, page.decoded) for language in self._languages)


@lru_cache(maxsize=len(ALL))  # The filter, the shortcut and the verdict all ask about one page.
def may_be_in(language: str, decoded: Decoded) -> bool:
    """Whether a source holds what any text in a language does, as itself or as escapes."""
    is_short = len(decoded.utf8) < LONG_PAGE_BYTES
    return _may_hold(language, decoded.utf8, is_short) or _may_hold(
        language, decoded.escapes.utf8, is_short
    )


def _may_hold(language: str, utf8: bytes, is_short: bool) -> bool:
    if utf8.isascii():
        return False
    starts = _find_letters(utf8, *LANGUAGES[language].signs.in_every_sign)
    if any(is_short or _has_sign_near(language, utf8, start) for start in starts):
        return True
    if language != JAPANESE or next(_find_letters(utf8, *_KANA_AND_KANJI), None) is None:
        return False
    return is_short or _has_japanese_kanji(utf8)


def _find_letters(utf8: bytes, *letters: range) -> Iterator[int]:
    """Yield where the letters first occur, once for each first byte that they have."""
    for first, pattern in _first_bytes(letters):
        start = utf8.find(first)
        if start >= 0:
            end = utf8.rfind(first) + 2
            if letter := pattern.search(utf8, start, end):
                yield letter.start()


def _has_sign_near(language: str, utf8: bytes, start: int) -> bool:
    """Look for a sign among the letters that have the same first byte as the one at ``start``."""
    # A page that is in the language mostly has a sign in its first words.
    if _has_sign(language, _words(utf8[start : start + _FIRST_WORDS_BYTES])):
        return True
    words = _words(around(utf8, utf8[start]))
    if _has_sign(language, words):
        return True
    # Some word processors put every letter in a tag of its own.
    return bool(_SPELLED_OUT.search(words)) and _has_sign(language, _GAP.sub("", _words(utf8)))


def _words(utf8: bytes) -> str:
    return utf8.translate(None, _NOT_BETWEEN_WORDS).decode("utf-8", "ignore")


def _has_sign(language: str, words: str) -> bool:
    if LANGUAGES[language].script is Script.CYRILLIC:  # The other scripts have no capitals.
        words = words.lower()
    return any(sign.search(words) for sign in _SIGNS[language])


def _has_japanese_kanji(utf8: bytes) -> bool:
    runs: list[str] = []
    for index in spread(len(utf8) // _PIECE_BYTES + 1):
        start = index * _PIECE_BYTES
        piece = utf8[start : start + _PIECE_BYTES + _OVERLAP_BYTES]
        if not piece.isascii():
            runs += _CJK_RUN.findall(_words(piece))
        if len(runs) >= _ENOUGH_RUNS:
            break
    lengths = list(map(len, runs))
    if max(lengths, default=0) < _LEAST_RUN and sum(lengths) < _LEAST_IN_ALL:
        return False
    return confirmation_ratio(" ".join(runs)) > _LEAST_JAPANESE_SHARE


@cache
def _first_bytes(letters: tuple[range, ...]) -> list[tuple[int, re.Pattern[bytes]]]:
    """Return a pattern for each first byte in UTF-8, since one byte is found far faster."""
    seconds: dict[int, set[int]] = defaultdict(set)
    for codes in letters:
        step = 1 if codes.start < 0x800 else 64
        for code in (*codes[::step], codes[-1]):
            first, second, *_ = chr(code).encode()
            seconds[first].add(second)
    return [
        (first, re.compile(b"%c[%b]" % (first, bytes(sorted(each)))))
        for first, each in seconds.items()
    ]
