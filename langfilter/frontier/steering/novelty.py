"""How much of a page's text its host has not shown before."""

import re
from array import array
from zlib import crc32

from langfilter.text import SPACED_STOPS, UNSPACED_STOPS

FRESH = 0.5
"""A page with at least this much new text is worth its request."""

_SLOTS = 1 << 20  # Four bytes each. A new sentence takes the slot of an old one.
_LONGEST_TEXT = 20_000  # Characters.
_ENOUGH_NEW_BYTES = 4000  # To save time. A long text that repeats is then learnt over a few pages.
# A page counts in full if this share of it is new, or this many bytes: two or three sentences.
_FULL_SHARE = 0.6
_FULL_BYTES = 200
_ANYTHING_NEW = 0.3  # The score of a page with a single new word.

_STOPS = bytes.maketrans(SPACED_STOPS.encode(), b"\0" * len(SPACED_STOPS))
_ASCII = bytes(set(range(0x80)) - set(f"\n{SPACED_STOPS}".encode()))
_OTHER_DIGITS = re.compile("[０-９᠐-᠙]")
_WORD_WITH_DIGIT = re.compile(rb"\b[A-Za-z]*+\d\w*")


class Novelty:
    """A memory of recent sentences, of a fixed size. Each worker has its own."""

    def __init__(self) -> None:
        self._seen = array("I", [0]) * _SLOTS

    def of(self, host: str, text: str, *, is_wanted: bool) -> float:
        """Return 0 for a text with nothing new, up to 1, and remember the text.

        Numbers and tokens are not text, and neither is ASCII in a wanted language.

        >>> novelty = Novelty()
        >>> [novelty.of("a.jp", f"あなたは{n}人目です。", is_wanted=True) for n in (7, 8)]
        [1.0, 0.0]
        """
        text = _OTHER_DIGITS.sub("", text[:_LONGEST_TEXT])
        for stop in UNSPACED_STOPS:
            text = text.replace(stop, ".")
        data = text.encode("utf-8", "replace")
        if is_wanted:
            data = data.translate(_STOPS, _ASCII)
        else:
            data = _WORD_WITH_DIGIT.sub(b"", data).translate(_STOPS, b" ")

        seen, start = self._seen, crc32(host.encode())
        new = total = 0
        for line in data.split(b"\n"):
            previous = b""
            for sentence in filter(None, line.split(b"\0")):
                # Known sentences may be joined in a new way. A pair weighs as its shorter half.
                code = crc32(previous + sentence, start)
                size = min(len(sentence), len(previous or sentence))
                total += size
                if seen[code % _SLOTS] != code:
                    seen[code % _SLOTS] = code
                    new += size
                previous = sentence
            if new >= _ENOUGH_NEW_BYTES:
                break
        if not new:
            return 0.0
        return min(1.0, max(_ANYTHING_NEW, new / total / _FULL_SHARE, new / _FULL_BYTES))
