"""The cost of a spelling that no table has: n-grams of glyphs, which also know vowel harmony.

A context is the last few glyphs, a symbol each, and then the harmony of the word so far.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from langfilter.conversion.shapes import Glyph, choices, symbols
from langfilter.conversion.tables import Tables

END = "$"
MASCULINE, FEMININE, LOAN, NEUTRAL = HARMONIES = "m", "f", "l", "n"
FIRST_CONTEXT = "^" + NEUTRAL
HARMONY = {
    **dict.fromkeys("ᠠᠣᠤ", MASCULINE),
    **dict.fromkeys("ᠡᠥᠦ", FEMININE),
    "ᠧ": LOAN,  # Only loanwords have this e, and they need not keep harmony.
}

# Fitted to dictionary words that no source has. A narrower search is right less often.
_BEAM = 6
_BEAM_COST = 60


def context_after(context: str, symbol: str) -> str:
    return context[:-1] + symbol + _harmonies().get(symbol, context[-1])


def dump_row(back_off: int, costs: dict[str, int]) -> str:
    return " ".join(["".join(costs), *map(str, [back_off, *costs.values()])])


@dataclass(slots=True)
class _Row:
    steps: dict[str, tuple[int, str]]
    """The cost of each symbol that was seen here, and the context that it leads to."""
    back_off: int
    """What any other symbol costs more than in the shorter context."""
    shorter: "_Row | None"


class LetterModel:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._row = cache(self._parse)

    def cost(self, glyphs: Iterable[Glyph]) -> int:
        total, context = 0, FIRST_CONTEXT
        for symbol in [*(glyph.symbol for glyph in glyphs), END]:
            cost, context = _step(self._row(context), symbol)
            total += cost
        return total

    def spellings(self, shape: str) -> list[tuple[int, str]]:
        """Return the cheapest letters that draw a shape, with their costs."""
        possible = [*choices(shape), ((1, (Glyph("", "", END),)),)]
        beams: list[list[tuple[int, str, str]]] = [[(0, "", FIRST_CONTEXT)]]
        beams += [[] for _ in possible]
        for at, groups in enumerate(possible):
            for so_far, letters, context in _best(beams[at]):
                row = self._row(context)
                for size, glyphs in groups:
                    beam = beams[at + size]
                    for letter, _, symbol in glyphs:
                        cost, following = _step(row, symbol)
                        beam.append((so_far + cost, letters + letter, following))
        return [(cost, letters) for cost, letters, _ in _best(beams[-1])]

    def _parse(self, context: str) -> _Row:
        rows = self._tables.letters
        seen, back_off, *costs = rows[context].split(" ")
        steps = {}
        for symbol, cost in zip(seen, costs, strict=True):
            following = context_after(context, symbol)
            while following not in rows:
                following = following[1:]
            steps[symbol] = int(cost), following
        return _Row(steps, int(back_off), self._row(context[1:]) if context[1:] else None)


def _step(row: _Row, symbol: str) -> tuple[int, str]:
    """The shortest contexts have every symbol."""
    extra = 0
    while symbol not in row.steps and row.shorter:
        extra += row.back_off
        row = row.shorter
    cost, following = row.steps[symbol]
    return extra + cost, following


def _best(beam: list[tuple[int, str, str]]) -> list[tuple[int, str, str]]:
    beam.sort()
    return [path for path in beam[:_BEAM] if path[0] <= beam[0][0] + _BEAM_COST]


@cache
def _harmonies() -> dict[str, str]:
    return {s: HARMONY[letter[-1]] for s, letter in symbols().items() if letter[-1] in HARMONY}
