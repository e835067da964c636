"""Text that a source writes as HTML references or JSON escapes, found without a parse."""

import json
import re
from functools import cache

import turbohtml

from langfilter.page.scanning import around

# Feeds escape their HTML once more.
_ONCE_MORE = "(?:amp;|#0*38;|#[xX]0*26;)*+"
_NUMBER = "#0*+[0-9]{3,6}+;?|#[xX]0*+[0-9a-fA-F]{2,5}+;?"
_NAME = "(?!nbsp|quot)[A-Za-z]{3,7}+;"
_REFERENCE = f"{_ONCE_MORE}(?:{_NUMBER}|{_NAME})"
_UNICODE = rf"u(?:0026{_REFERENCE}|(?!00[0-7])[0-9a-fA-F]{{4}})"
_ESCAPE = re.compile(rf"&{_REFERENCE}|\\{_UNICODE}")
_MORE = f"(?:{_ESCAPE.pattern})*+"
# One pattern for each first byte, since that is many times faster than one for both. The first
# test skips most ampersands at once: a name with no other after it is an accent or a sign.
_RUN_BY_FIRST_BYTE = {
    ord("&"): re.compile(rf"&(?=#[^8]|amp;#|[A-Za-z;]{{4,12}}&){_REFERENCE}{_MORE}".encode()),
    ord("\\"): re.compile(rf"\\{_UNICODE}{_MORE}".encode()),
}
_ESCAPED_AGAIN = re.compile(f"&{_ONCE_MORE}")


def escaped_text(data: bytes) -> str:
    r"""Return what ASCII-compatible data writes as escapes: each run of them once, as a word.

    >>> escaped_text(rb"<p>&Igrave;&icirc;n &amp;#x3042; \u04e9\u04e9 &lt; &amp;#x3042;")
    'Ìî あ өө'
    """
    runs: list[bytes] = []
    for first, pattern in _RUN_BY_FIRST_BYTE.items():
        runs += pattern.findall(around(data, first))
    return _unescape(b" ".join(dict.fromkeys(runs)).decode()) if runs else ""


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
