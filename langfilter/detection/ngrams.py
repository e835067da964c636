"""Tables of how much likelier a group of letters is in one language than in others."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from pathlib import Path
from typing import Self

_STEPS_PER_NAT = 10  # Keeps every score within one byte.


@dataclass(frozen=True)
class NgramTable:
    """One score for each n-gram and language. The first language is the one looked for."""

    languages: list[str]
    rows: dict[str, bytes]

    @classmethod
    def fit(
        cls,
        rates: Mapping[str, Mapping[str, float]],
        score: Callable[[str, Mapping[str, float]], float],
        *,
        rarest: Callable[[str], float],
    ) -> Self:
        """Build a table from each language's n-gram rates.

        ``score`` turns an n-gram and a language's rates into nats. An n-gram is left out unless
        some language uses it at the rate that ``rarest`` gives, or more.
        """
        grams = {g for table in rates.values() for g, rate in table.items() if rate >= rarest(g)}
        rows = {
            gram: bytes(round(_STEPS_PER_NAT * score(gram, table)) for table in rates.values())
            for gram in sorted(grams)
        }
        return cls(list(rates), rows)

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read by line, and share equal rows. That takes a third of the memory."""
        with path.open(encoding="utf-8") as file:
            languages, row_of = next(file).split(), cache(bytes.fromhex)
            return cls(languages, {gram: row_of(row) for gram, row in map(str.split, file)})

    def save(self, path: Path) -> None:
        lines = ["\t".join(self.languages), *(f"{g}\t{row.hex()}" for g, row in self.rows.items())]
        path.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")

    def scores(self, grams: Iterable[str]) -> bytes:
        """Return the rows of the known n-grams, end to end."""
        return b"".join(map(self.rows.get, grams, repeat(b"")))

    def margin(self, scores: bytes) -> float:
        """Return, in nats, how far the first language leads its best rival."""
        own, *rivals = self._totals(scores)
        return (own - max(rivals)) / _STEPS_PER_NAT

    def own(self, scores: bytes) -> float:
        """Return, in nats, the score of the first language."""
        return sum(scores[:: len(self.languages)]) / _STEPS_PER_NAT

    def best(self, scores: bytes) -> float:
        """Return, in nats, the score of the language that fits best."""
        return max(self._totals(scores)) / _STEPS_PER_NAT

    def _totals(self, scores: bytes) -> list[int]:
        width = len(self.languages)
        return [sum(scores[column::width]) for column in range(width)]


def log_above(rate: float, floor: float) -> float:
    """Score a rate against a floor that all languages share, so corpus size favours none."""
    return math.log1p(rate / floor)
