"""The letter model: interpolated Kneser-Ney, with counts that need not be whole."""

import math
from collections import defaultdict
from collections.abc import Iterable

from langfilter.conversion.letter_model import (
    END,
    FEMININE,
    FIRST_CONTEXT,
    HARMONIES,
    MASCULINE,
    context_after,
    dump_row,
)
from langfilter.conversion.shapes import Glyph, symbols

# All are fitted to the shapes of dictionary words that no source has.
_LONGEST_CONTEXT = 6
_DISCOUNT, _DISCOUNT_GROWTH = 0.8, 0.3
_LEAST_EVIDENCE = 0.3
_BROKEN_HARMONY = 12  # The sources' own slips make it look too likely.


def cost_of(probability: float) -> int:
    return round(-10 * math.log(probability))


def letter_rows(words: Iterable[tuple[Iterable[Glyph], float]]) -> dict[str, str]:
    counts = _counts(words)
    every_symbol = [*symbols(), END]
    probabilities = {"": dict.fromkeys(every_symbol, 1 / len(every_symbol))}
    rows = {}
    kept = set(HARMONIES)
    for context, following in counts.items():
        if sum(count - _discount(count) for count in following.values()) > _LEAST_EVIDENCE:
            kept.update(context[start:] for start in range(len(context)))
    for context in sorted(kept, key=len):
        following, shorter = counts[context], probabilities[context[1:]]
        total = sum(following.values()) or 1.0
        spare = sum(map(_discount, following.values())) / total or 1.0
        probabilities[context] = {
            symbol: (following[symbol] - _discount(following[symbol])) / total
            + spare * shorter[symbol]
            for symbol in sorted(every_symbol if context in HARMONIES else following)
        }
        costs = {
            symbol: cost_of(probability) + _BROKEN_HARMONY * _breaks_harmony(context, symbol)
            for symbol, probability in probabilities[context].items()
        }
        rows[context] = dump_row(cost_of(spare), costs)
    return rows


def _counts(words: Iterable[tuple[Iterable[Glyph], float]]) -> dict[str, dict[str, float]]:
    counts: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for glyphs, weight in words:
        context = FIRST_CONTEXT
        for symbol in [*(glyph.symbol for glyph in glyphs), END]:
            counts[context][symbol] += weight
            context = context_after(context, symbol)[-_LONGEST_CONTEXT:]
    for size in range(_LONGEST_CONTEXT, 1, -1):
        for context in [context for context in counts if len(context) == size]:
            for symbol, count in counts[context].items():
                counts[context[1:]][symbol] += _discount(count)
    return counts


def _discount(count: float) -> float:
    return _DISCOUNT * min(count, count**_DISCOUNT_GROWTH)


def _breaks_harmony(context: str, symbol: str) -> bool:
    return {context[-1], context_after(context, symbol)[-1]} == {MASCULINE, FEMININE}
