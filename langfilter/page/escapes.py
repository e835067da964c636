"""Characters that a source writes as HTML references or JSON escapes, found without a parse."""

import html
import json
import re
from collections.abc import Container
from functools import lru_cache

# What follows the ampersand. Feeds escape their HTML once more, and the commonest references
# stand for no letter.
_REFERENCE = (
    r"(?:amp;|#0*38;|#[xX]0*26;)*+(?!nbsp|quot)"
    r"(?:#0*+[0-9]{3,6}+;?|#[xX]0*+[0-9a-fA-F]{2,5}+;?|[A-Za-z]{3,7};)"
)
_SURROGATE_PAIR = r"[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}"
_UNICODE_ESCAPE = rf"u(?:0026{_REFERENCE}|{_SURROGATE_PAIR}|(?!00[0-7]|[dD][^0-7])[0-9a-fA-F]{{4}})"
# One pattern for each first byte, since that is many times faster than one for both.
_BY_FIRST_BYTE = {
    b"&": re.compile(f"&{_REFERENCE}".encode()),
    b"\\": re.compile(rf"\\{_UNICODE_ESCAPE}".encode()),
}
_ESCAPE = re.compile(rf"&{_REFERENCE}|\\{_UNICODE_ESCAPE}")
_AMPERSAND = re.compile(r"(?:&|\\u0026)(?:amp;|#0*38;|#[xX]0*26;)*+(?:(#[xX]?)0*)?")


def escaped_characters(data: bytes) -> str:
    """Return, once each, the characters outside ASCII that UTF-8 data writes in ASCII.

    >>> escaped_characters(rb"caf&eacute; &amp;#x3042; \\u04e9 &lt;")
    'éөあ'
    """
    escapes: set[bytes] = set()
    for first, pattern in _BY_FIRST_BYTE.items():
        if (start := data.find(first)) >= 0:
            escapes.update(pattern.findall(data, start))
    characters = {_character(escape.decode()) for escape in escapes}
    return "".join(sorted(each for each in characters if not each.isascii()))


def unescape_only(text: str, characters: Container[str]) -> str:
    """Write some characters as themselves, and leave every other escape as it is."""

    def resolve(match: re.Match[str]) -> str:
        character = _character(match[0])
        return character if character in characters else match[0]

    return _ESCAPE.sub(resolve, text)


@lru_cache(maxsize=4096)
def _character(escape: str) -> str:
    if escape.startswith("\\") and not escape.startswith("\\u0026"):
        return str(json.loads(f'"{escape}"'))
    return html.unescape(_AMPERSAND.sub(r"&\1", escape))
