"""Menksoft: traditional Mongolian as private-use codes, one for each drawn form of a letter."""

import csv
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from langfilter.forms.strokes import Chart
from langfilter.forms.traditional import NIRUGU, VOWEL_SEPARATOR

CODES = range(0xE234, 0xE350)
"""The signs, then the letters."""
LETTER_CODES = CODES[48:]
LETTERS = f"{LETTER_CODES[0]:c}-{LETTER_CODES[-1]:c}"
SIGNS = f"{CODES[0]:c}-{LETTER_CODES[0] - 1:c}"
"""Like LETTERS, for use in a character class."""
CODE = re.compile(f"[{SIGNS}{LETTERS}]")
FOREIGN_WORD = re.compile(f"[\ue365-\ue499](?:[{LETTERS}]|(?<=[{LETTERS}].))")
"""The codes for Todo, Xibe and Manchu follow. Those scripts share the other glyphs."""
LETTER_RUN = re.compile(f"[{LETTERS}]+")
WORD = f"[{LETTERS}][{LETTERS}{NIRUGU}]*+"

_CHART = Path(__file__).parent / "data" / "menksoft.tsv"
_SIGN = re.compile(f"[{SIGNS}]")
_DETACHED_VOWEL = re.compile(f"(?<=[{LETTERS}])(?=[\ue26a\ue274])")
_LEAST_RIGHT_ENDS = 0.6  # A share of all glyphs. Codes picked at random get 0.4.


class _Chart(NamedTuple):
    letters: dict[int, int]
    openers: frozenset[str]
    closers: frozenset[str]
    missing_space: re.Pattern[str]


def to_unicode_letters(text: str) -> str:
    """Convert letter for letter. That is enough to search, but is no faithful spelling."""
    chart = _chart()
    text = chart.missing_space.sub(" ", text)
    return _DETACHED_VOWEL.sub(VOWEL_SEPARATOR, text).translate(chart.letters)


def shape(word: str) -> str:
    return _strokes().shape("".join(LETTER_RUN.findall(word)))


def letters(word: str) -> str:
    return to_unicode_letters("".join(LETTER_RUN.findall(word)))


def is_whole_word(run: str) -> bool:
    """Whether several glyphs start, join and end as those of one word do."""
    chart = _chart()
    has_ends = len(run) > 1 and run[0] in chart.openers and run[-1] in chart.closers
    return has_ends and _strokes().part_words(run) == run


def is_one_vowel(text: str) -> bool:
    """Such a glyph can be a whole word."""
    return text in _chart().openers and text in _strokes().finals


def tidy(text: str) -> str:
    """Convert the signs, and part the words."""
    return _strokes().part_words(convert_signs(text))


def convert_signs(text: str) -> str:
    return _SIGN.sub(lambda sign: sign[0].translate(_chart().letters), text)


def is_written_as_words(runs: list[str]) -> bool:
    """Whether glyphs join up as words. Icon fonts and Shift_JIS custom characters do not."""
    chart = _chart()
    words = [run for run in runs if len(run) > 1]
    well_begun = sum(len(word) for word in words if word[0] in chart.openers)
    well_ended = sum(len(word) for word in words if word[-1] in chart.closers)
    return (well_begun + well_ended) / 2 > _LEAST_RIGHT_ENDS * sum(map(len, runs))


@cache
def _chart() -> _Chart:
    with _CHART.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    positions = {chr(int(row["menksoft"], 16)): set(row["position"].split(",")) for row in rows}

    def drawn(*wanted: str) -> frozenset[str]:
        return frozenset(glyph for glyph, found in positions.items() if found.intersection(wanted))

    def only(position: str) -> str:
        return "".join(glyph for glyph, found in positions.items() if found == {position})

    return _Chart(
        letters={int(row["menksoft"], 16): int(row["unicode"], 16) for row in rows},
        openers=drawn("initial", "isolate"),
        closers=drawn("final", "isolate"),
        missing_space=re.compile(f"(?<=[{only('final')}])(?=[{only('initial')}])"),
    )


@cache
def _strokes() -> Chart:
    return Chart("menksoft-strokes.tsv")
