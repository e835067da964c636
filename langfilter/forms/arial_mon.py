"""Arial Mon: Cyrillic Mongolian in windows-1251, with ө and ү in the places of є and ї.

The font draws Cyrillic on the codes of Latin-1, so its text is often stored as Latin-1 letters.
Other languages get garbled in the same way, and pairs of letters tell Mongolian from them.
"""

import re
from functools import cache
from itertools import repeat
from operator import add
from pathlib import Path

from langfilter.forms import stand_ins

CODES = bytes([0xA8, 0xAA, 0xAF, 0xB8, 0xB9, 0xBA, 0xBF, *range(0xC0, 0x100)])
LETTERS = CODES.decode("latin-1")
"""The Latin-1 characters that stand for Cyrillic ones."""
PAIRS_TABLE = Path(__file__).parent / "data" / "arial_mon.tsv"

_STAND_INS = {letter: stand_ins.replace(letter) for letter in "ЄєЇї"}
_FROM_LATIN_1 = str.maketrans(
    LETTERS, "".join(_STAND_INS.get(x, x) for x in CODES.decode("cp1251"))
)

_LATIN = "A-Za-z\u0100-\u024f\u1e00-\u1eff"
_CYRILLIC = "\u0400-\u04ff"
_ANY = _LATIN + _CYRILLIC + LETTERS
_WORD = re.compile(f"(?<![{_ANY}])[{_LATIN}{_CYRILLIC}]*+[{LETTERS}][{_ANY}]*+")
# Latin v is typed for ү.
_LATIN_LETTER = re.compile(f"(?![vV])[{_LATIN}]")
_LATIN_LETTER_OR_V = re.compile(f"[{_LATIN}]")
# Alone, these may be meant as they look: the French "à" among Latin words, or a sign in a sum.
_LATIN_WORD = "[àáåèéíóøÀÁÅÈÉÍÓØ]"
_LONE_LATIN = re.compile(
    f"(?<=[{_LATIN}] ){_LATIN_WORD}(?![.][{LETTERS}])|(?<!-){_LATIN_WORD} [{_LATIN}]"
    r"|×(?![.])|(?<=\d)÷\d"
)
_TELLING_WORD = re.compile(f"(?<![{_CYRILLIC}])[{_CYRILLIC}]{{3,30}}(?![{_CYRILLIC}])")
_DECORATION = re.compile(r"(.)\1\1")

# In nats. Two words reach it four times in five, and a sentence nearly always. No text in Latin
# letters among the saved pages does.
_LEAST_EVIDENCE = 4.0
_FOREIGN_PAIR = -4.0
_MOST_WORDS = 2000


def is_arial_mon(text: str) -> bool:
    """Whether the words that are made of Latin-1 letters read as Mongolian.

    >>> is_arial_mon("Ìîíãîë Óëñûí õóóëü"), is_arial_mon("Ðóññêèé ÿçûê")
    (True, False)
    """
    words = [word for word in dict.fromkeys(_WORD.findall(text)) if not _LATIN_LETTER.search(word)]
    return reads_as_mongolian(" ".join(words).translate(_FROM_LATIN_1))


def to_cyrillic(text: str) -> str:
    """Convert each word that is made of Latin-1 letters, whatever its language.

    >>> to_cyrillic("Ìîíãîë Óëñûí õóóëü, café à Paris")
    'Монгол Улсын хууль, café à Paris'
    """

    def convert(match: re.Match[str]) -> str:
        word = match[0]
        if _LATIN_LETTER.search(word):  # A few are slips of the keyboard.
            is_latin = 3 * len(_LATIN_LETTER_OR_V.findall(word)) >= len(word)
        else:
            is_latin = len(word) == 1 and bool(_LONE_LATIN.match(text, match.start()))
        return word if is_latin else word.translate(_FROM_LATIN_1)

    return _WORD.sub(convert, text)


def from_windows_1251(text: str) -> str:
    """Put ө and ү back into Arial Mon that was decoded as windows-1251.

    >>> from_windows_1251("Єнєєдєр бїх хїн"), from_windows_1251("Європа і Україна")
    ('Өнөөдөр бүх хүн', 'Європа і Україна')
    """
    mongolian = text
    for stand_in, letter in _STAND_INS.items():
        mongolian = mongolian.replace(stand_in, letter)
    return mongolian if mongolian != text and reads_as_mongolian(mongolian) else text


def reads_as_mongolian(cyrillic: str) -> bool:
    """Whether Cyrillic words are likelier to be Mongolian than another language, or noise."""
    words = list(dict.fromkeys(_TELLING_WORD.findall(cyrillic.lower())))[:_MOST_WORDS]
    pairs = letter_pairs([word for word in words if not _DECORATION.search(word)])
    return sum(map(_pair_scores().get, pairs, repeat(_FOREIGN_PAIR))) >= _LEAST_EVIDENCE


def letter_pairs(words: list[str]) -> list[str]:
    """
    >>> letter_pairs(["ном", "уу"])
    ['_н', 'но', 'ом', 'м_', '_у', 'уу', 'у_']
    """
    joined = "_".join(["", *words, ""])
    return list(map(add, joined, joined[1:]))


@cache
def _pair_scores() -> dict[str, float]:
    header, *rows = (line.split("\t") for line in PAIRS_TABLE.read_text("utf-8").splitlines())
    return {
        first + second: float(score)
        for first, *scores in rows
        for second, score in zip(header[1:], scores, strict=True)
    }
