"""From letters to their shape, and back. mongol-norm knows how fonts draw them."""

import csv
import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

from mongol_norm import MongolianShaper

from langfilter.forms.strokes import DETACHED_VOWEL, as_shape, strokes_of
from langfilter.forms.traditional import JOINER, SELECTORS, VOWEL_SEPARATOR

_CHART = Path(__file__).parent / "data" / "glyphs.tsv"
_SHAPER = MongolianShaper()
_LETTER = re.compile(f"{VOWEL_SEPARATOR}?.")
_SELECTOR = re.compile(f"[{SELECTORS}]")
_LONGEST_GLYPH = 3
_FIRST_SYMBOL = 0x100


class Glyph(NamedTuple):
    """One drawn form of a letter."""

    letter: str
    written: str
    """The letter with whatever forces this form."""
    symbol: str
    """One character for this letter with these strokes, in the letter model."""


Choices = tuple[tuple[int, tuple[Glyph, ...]], ...]
"""The glyphs that can come next, grouped by how many strokes they draw."""


def shape_of(word: str) -> str:
    """The word may start with the space of a suffix, which changes how it is drawn.

    >>> shape_of("ᠮᠣᠩᠭᠣᠯ"), shape_of("ᠮᠤᠩᠭᠤᠯ")
    ('MOAGNNOL', 'MOAGNNOL')
    """
    return as_shape(strokes_of(_SHAPER.shape(word)).removeprefix("_"))


def choices(shape: str) -> list[Choices]:
    """For each stroke of a shape, the glyphs that can start there."""
    stem = shape.removesuffix(DETACHED_VOWEL)
    # Looking one stroke further than the longest glyph shows whether it would end the word.
    found = [_choices(at > 0, stem[at : at + _LONGEST_GLYPH + 1]) for at in range(len(stem))]
    return found if stem == shape else [*found, ((1, _chart()["detached"][DETACHED_VOWEL]),)]


def align(letters: str, shape: str) -> tuple[Glyph, ...] | None:
    """Return the glyphs with which the letters draw the shape, if they can."""
    possible = [*choices(shape), ()]
    paths: dict[int, tuple[Glyph, ...]] = {0: ()}
    for letter in _LETTER.findall(letters):
        paths = {
            at + size: (*path, glyph)
            for at, path in paths.items()
            for size, glyphs in possible[at]
            for glyph in glyphs
            if glyph.letter == letter
        }
    return paths.get(len(possible) - 1)


def draw(letters: str, shape: str, before: str = "") -> str | None:
    """Add the selectors that the letters need to have the shape, and no others."""
    if shape_of(before + letters) == shape:
        return before + letters
    pieces = [before, *(glyph.written for glyph in align(letters, shape) or ())]
    if shape_of("".join(pieces)) != shape:
        return None
    for at, forced in enumerate(pieces):
        pieces[at] = _SELECTOR.sub("", forced)
        if pieces[at] != forced and shape_of("".join(pieces)) != shape:
            pieces[at] = forced
    return "".join(pieces)


@cache
def symbols() -> dict[str, str]:
    """The letter of each symbol."""
    groups = (glyphs for by_strokes in _chart().values() for glyphs in by_strokes.values())
    return {glyph.symbol: glyph.letter for glyphs in groups for glyph in glyphs}


def spell_out(shape: str) -> str:
    """Return some letter for each stroke. This is for what is no word, such as an endless one."""
    return shape.translate(_any_letter())


@cache
def _any_letter() -> dict[int, str]:
    by_strokes = _chart()["isol"] | _chart()["fina"] | _chart()["medi"]
    single = {ord(s): glyphs[0].written for s, glyphs in by_strokes.items() if len(s) == 1}
    return single | {ord("_"): VOWEL_SEPARATOR}


@cache
def _choices(joins_before: bool, ahead: str) -> Choices:
    inner, last = ("medi", "fina") if joins_before else ("init", "isol")
    return tuple(
        (size, glyphs)
        for size in range(1, len(ahead) + 1)
        if (glyphs := _chart()[inner if size < len(ahead) else last].get(ahead[:size]))
    )


@cache
def _chart() -> dict[str, dict[str, tuple[Glyph, ...]]]:
    """The glyphs by position and strokes."""
    chart: dict[str, dict[str, tuple[Glyph, ...]]] = defaultdict(dict)
    numbered: dict[tuple[str, str], str] = {}

    def add(position: str, strokes: str, letter: str, written: str) -> None:
        symbol = numbered.setdefault((letter, strokes), chr(_FIRST_SYMBOL + len(numbered)))
        glyphs = chart[position].get(strokes, ())
        chart[position][strokes] = (*glyphs, Glyph(letter, written, symbol))

    with _CHART.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            letter, strokes = chr(int(row["code"], 16)), strokes_of(row["units"].split())
            if row["position"] == "medi":
                strokes = as_shape(f".{strokes}.")[1:-1]
            add(row["position"], strokes, letter, letter + ["", *SELECTORS][int(row["selector"])])
    for vowel in (VOWEL_SEPARATOR + "\u1820", VOWEL_SEPARATOR + "\u1821"):
        add("detached", DETACHED_VOWEL, vowel, vowel)
    # A glyph code can put any stroke at the edge of a word. Unicode needs a joiner for that.
    for position, mask in [("init", "+{}"), ("fina", "{}+"), ("isol", "+{}+")]:
        for strokes in [s for s in chart["medi"] if len(s) == 1 and s not in chart[position]]:
            for letter, written, _ in chart["medi"][strokes]:
                add(position, strokes, letter, mask.replace("+", JOINER).format(written))
    return chart
