"""The speller's tables, which ``python -m corpora.spelling`` builds."""

import zlib
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

JOINED = "-"
"""Marks a suffix."""
APART = "~"
"""Marks a suffix that was typed after a plain space, so that it is drawn as a word."""


def bare(spelling: str) -> str:
    return spelling.lstrip(JOINED + APART)


def fingerprint(letters: str) -> str:
    return f"{zlib.crc32(letters.encode()):08x}"


class KnownWord(NamedTuple):
    """The spellings of one shape. Costs are in tenths of a nat."""

    spellings: list[str]
    costs: list[int]
    clues: dict[str, list[int]]
    """What something about the neighbouring words adds to each cost."""

    def dump(self) -> str:
        clues = ([clue, *map(str, more)] for clue, more in self.clues.items())
        return "\t".join(map(" ".join, [self.spellings, list(map(str, self.costs)), *clues]))

    @classmethod
    def parse(cls, line: str) -> "KnownWord":
        spellings, costs, *rows = (cell.split(" ") for cell in line.split("\t"))
        clues = {clue: list(map(int, more)) for clue, *more in rows}
        return cls(spellings, list(map(int, costs)), clues)


class Tables:
    """Each table is read when it is first needed, and its rows are parsed when they are used."""

    def __init__(self, folder: Path = Path(__file__).parent / "data") -> None:
        self._folder = folder

    @cached_property
    def words(self) -> dict[str, str]:
        """A KnownWord for each shape."""
        return self._read("words")

    @cached_property
    def letters(self) -> dict[str, str]:
        """A Row of the letter model for each context."""
        return self._read("letters")

    @cached_property
    def dictionary(self) -> frozenset[str]:
        """The fingerprints of the spellings that a dictionary has."""
        return frozenset(self._read("dictionary").get("fingerprints", "").split())

    def write(self, name: str, rows: dict[str, str]) -> None:
        lines = "".join(f"{key}\t{rows[key]}\n" for key in sorted(rows))
        (self._folder / f"{name}.tsv").write_bytes(lines.encode())

    def _read(self, name: str) -> dict[str, str]:
        with (self._folder / f"{name}.tsv").open(encoding="utf-8") as lines:
            return dict(line[:-1].split("\t", 1) for line in lines)
