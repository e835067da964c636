"""Text that a source writes as HTML references or JSON escapes, found without a parse."""

import json
import re
from functools import cache, cached_property

import turbohtml

# Feeds escape their HTML once more.
_AMPERSAND = "(?:amp;|#0*38;|#[xX]0*26;)"
_ONCE_MORE = f"{_AMPERSAND}*+"
_NUMBER = "#0*+[0-9]{3,6}+;?|#[xX]0*+[0-9a-fA-F]{2,5}+;?"
_NAME = "(?!nbsp|quot)[A-Za-z]{3,7}+;"
_REFERENCE = f"{_ONCE_MORE}(?:{_NUMBER}|{_NAME})"
_UNICODE = rf"u(?:0026{_REFERENCE}|(?!00[0-7])[0-9a-fA-F]{{4}})"
_ESCAPE = re.compile(rf"&{_REFERENCE}|\\{_UNICODE}")
# A row of numbers is read as one class of characters, since whole pages are written that way.
_ROW_OF_NUMBERS = "&#[xX]?(?!00)[0-9a-fA-F]{4,5};[&#;xX0-9a-fA-F]*(?<=;)"
_MORE = f"(?:{_ROW_OF_NUMBERS}|{_ESCAPE.pattern})*+"
# One pattern for each first byte, since that is many times faster than one for both. Its look-ahead
# skips a named reference that stands alone, which is only an accent or a sign.
_RUN_BY_FIRST_BYTE = {
    ord("&"): re.compile(rf"&(?=#[^8]|amp;#|[A-Za-z;]{{4,12}}&){_REFERENCE}{_MORE}".encode()),
    ord("\\"): re.compile(rf"\\{_UNICODE}{_MORE}".encode()),
}
_LATIN_1 = rf"{_ONCE_MORE}(?:#(?:0*[12][0-9]{{2}}|[xX]0*[a-fA-F][0-9a-fA-F])\b;?|{_NAME})"
_LATIN_1_RUNS = [
    re.compile(f"&(?!#[xX][1-9]){_LATIN_1}&{_LATIN_1}&".encode()),
    re.compile(rf"\\u00(?:[a-fA-F].\\u00[a-fA-F]|26{_LATIN_1}\\u0026)".encode()),
]
_ESCAPED_AGAIN = re.compile(f"&{_AMPERSAND}++")

_MARGIN, _STRIDE = 32, 2048  # Bytes.


class Escapes:
    r"""What ASCII-compatible data writes as escapes.

    >>> Escapes(rb"<p>&Igrave;&icirc;n &amp;#x3042; \u04e9\u04e9 &lt; &amp;#x3042;").utf8.decode()
    'Ìî あ өө'
    """

    def __init__(self, data: bytes) -> None:
        runs: list[bytes] = []
        for first, pattern in _RUN_BY_FIRST_BYTE.items():
            runs += pattern.findall(around(data, first))
        self._runs = b" ".join(dict.fromkeys(runs))

    def may_spell_latin_1(self) -> bool:
        """Whether several escapes in a row could be Latin-1. This is cheaper than ``utf8``."""
        return any(pattern.search(self._runs) for pattern in _LATIN_1_RUNS)

    @cached_property
    def utf8(self) -> bytes:
        """Each run of escapes once, as a word in UTF-8."""
        return _unescape(self._runs.decode()).encode("utf-8", "ignore") if self._runs else b""


def unescape_only(text: str, characters: str) -> str:
    """Write some characters as themselves, and leave every other escape as it is."""

    @cache
    def resolve(escape: str) -> str:
        character = _unescape(escape)
        return character if character in characters else escape

    return _ESCAPE.sub(lambda match: resolve(match[0]), text)


def _unescape(escapes: str) -> str:
    if "\\" in escapes:
        escapes = json.loads(f'"{escapes}"')
    return turbohtml.unescape(_ESCAPED_AGAIN.sub("&", escapes))


def around(data: bytes, byte: int) -> bytes:
    """Return the stretches of data that hold a byte, with a little on each side.

    One byte is found twenty times faster than a pattern reads.

    >>> len(around(b"." * 9000 + b"&amp;" + b"." * 9000, ord("&")))
    64
    """
    stretches = []
    start = at = data.find(byte)
    while at >= 0:
        last = data.rfind(byte, at, at + _STRIDE)
        at = data.find(byte, last + 1)
        if not 0 <= at < last + 2 * _MARGIN:
            stretches.append(data[max(0, start - _MARGIN) : last + _MARGIN])
            start = at
    return b" ".join(stretches)
