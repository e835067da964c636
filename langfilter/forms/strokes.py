"""The shape of a traditional word: the strokes that it draws, a character each.

The strokes are the "written units" of https://www.unicode.org/notes/tn57/
Words that look the same have the same shape, in whichever form they are stored.
"""

import csv
import re
from collections.abc import Iterable
from pathlib import Path

DETACHED_VOWEL = "_a"

_STROKES = {unit: unit for unit in "ABCDFGHIJKLMNOPRSTUWYZ"} | {
    "Aa": "a", "B2": "b", "Ch": "c", "Gx": "g", "Hr": "r", "Hx": "h", "Ix": "i", "Rh": "x",
    "Sh": "s", "Sz": "z", "Ue": "u", "Ux": "v", "Mvs": "_", "Tail": "-", "Zwj": "",
    "Cr": "OO", "Dd": "OA", "K2": "K", "Zr": "r",
}  # fmt: skip
# Inside a word, and at its end, these strokes leave the same ink as others.
_SAME_INK = {
    "H": "AA", "h": "NN", "U": "B", "Aa": "a", "Oa": "b", "Ia": "G", "O-": "u", "-": "",
}  # fmt: skip
_HAS_TWIN = re.compile("(?<=.)[Hh](?=[^_])|U(?=[^_])|[AOI]a|O?-")


def strokes_of(units: Iterable[str]) -> str:
    return "".join(map(_STROKES.__getitem__, units))


def as_shape(strokes: str) -> str:
    """Write strokes that leave the same ink in one way.

    >>> as_shape("BAHA"), as_shape("BAAAA")
    ('BAAAA', 'BAAAA')
    """
    return "A" if strokes == "Aa" else _HAS_TWIN.sub(lambda twin: _SAME_INK[twin[0]], strokes)


class Chart:
    """The strokes of a form in which a code stands for a glyph, and not for a letter."""

    def __init__(self, name: str) -> None:
        with (Path(__file__).parent / "data" / name).open(encoding="utf-8", newline="") as file:
            rows = {chr(int(row["code"], 16)): row for row in csv.DictReader(file, delimiter="\t")}
        self._strokes = {ord(code): strokes_of(row["units"].split()) for code, row in rows.items()}
        self.glyphs = "".join(rows)
        self.finals = "".join(c for c, row in rows.items() if row["position"] in ("fina", "isol"))
        self.joining = "".join(code for code in rows if code not in self.finals)
        swashes = "".join(code for code, row in rows.items() if row["units"] == "Aa")
        others = "".join(code for code in rows if code not in swashes)
        self._detached = re.compile(f"[{swashes}](?<=[{self.finals}].)")
        self._word_gap = re.compile(f"(?<=[{self.finals}])(?=[{others}])")

    def shape(self, word: str) -> str:
        return as_shape(self._detached.sub(DETACHED_VOWEL, word).translate(self._strokes))

    def part_words(self, text: str) -> str:
        """A final glyph ends a word, so typists can leave the space out. Unicode needs it."""
        return self._word_gap.sub(" ", text)
