"""Rebuild the speller's tables, byte for byte, from a folder of LABEL--SOURCE.jsonl files.

python -m corpora.spelling FOLDER DICTIONARY
"""

import argparse
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from corpora.sources import Source, read_sources
from corpora.spelling_letters import cost_of, letter_rows
from corpora.spelling_outlines import Outlines
from corpora.spelling_words import NAMES, Use, uses, ways
from langfilter.conversion.shapes import align
from langfilter.conversion.tables import KnownWord, Tables, bare, fingerprint
from langfilter.conversion.words import UNICODE, with_plain_diphthongs
from langfilter.languages import CYRILLIC, TRADITIONAL

# What a word counts for, by a part of its source's name. These sources have many slips.
_WEIGHTS = {"cmilbench": 0.1, "lyrics": 0.3, "meco": 0.3}
# The rest are fitted to held-out sources.
_CYRILLIC_SMOOTHING = 20
_CLUE_SMOOTHING = 0.5
_WEAKEST_CLUE = 5
_RAREST_SPELLING = 50


class Counted(NamedTuple):
    name: str
    uses: Counter[Use]


class _Sighting(NamedTuple):
    spelling: str
    clues: tuple[str, ...]
    weight: float


def count_sources(sources: list[Source]) -> tuple[list[Counted], Outlines]:
    """Only Unicode shows a spelling, so Menksoft and Z-code sources stay out."""
    running = [s for s in sources if s.is_running_text and s.form == "unicode"]
    counted = [Counted(s.name, uses(s.texts)) for s in running if s.label == TRADITIONAL]
    return counted, Outlines(text for s in running if s.label == CYRILLIC for text in s.texts)


def read_dictionary(path: Path) -> list[str]:
    """Return the second column of a table of Cyrillic and traditional spellings."""
    rows = (line.split("\t") for line in path.read_text("utf-8").splitlines() if line[:1] != "#")
    return [row[1] for row in rows][1:]


def build(
    sources: list[Counted], outlines: Outlines, tables: Tables, dictionary: Iterable[str] = ()
) -> None:
    sightings = _sightings(sources, outlines)
    counts = {shape: _totals(seen) for shape, seen in sightings.items()}
    everything = sum(sum(spellings.values()) for spellings in counts.values())
    words = {s: _entry(counts[s], seen, everything).dump() for s, seen in sightings.items()}
    # A new word is like a rare one, so a common word teaches the letter model no more.
    types = (
        (align(bare(spelling), shape) or (), count / total * min(1.0, total) ** 0.5)
        for shape, spellings in counts.items()
        for total in [sum(spellings.values())]
        for spelling, count in spellings.items()
    )
    tables.write("letters", letter_rows(types))
    tables.write("words", words)
    known = {fingerprint(with_plain_diphthongs(UNICODE.letters(word))) for word in dictionary}
    tables.write("dictionary", {"fingerprints": " ".join(sorted(known))})


def _sightings(sources: list[Counted], outlines: Outlines) -> dict[str, list[_Sighting]]:
    """A source repeats its own slips, so its vote on a shape grows with the root of its count."""
    found: dict[str, list[_Sighting]] = defaultdict(list)
    sizes: dict[str, float] = defaultdict(float)
    for name, counted in sources:
        weight = next((weight for part, weight in _WEIGHTS.items() if part in name), 1.0)
        own: dict[str, float] = defaultdict(float)
        for shape, sighting in _unweighted(counted):
            own[shape] += sighting.weight
            sizes[shape] += sighting.weight * weight
        for shape, (spelling, clues, count) in _unweighted(counted):
            vote = count * weight / max(1.0, own[shape]) ** 0.5
            found[shape].append(_Sighting(spelling, clues, vote))
    for shape, seen in found.items():
        votes = _totals(seen)
        support = dict.fromkeys(votes, 1.0)
        if all(spelling == bare(spelling) for spelling in votes):  # Cyrillic has no lone suffixes.
            support = {s: (outlines.support(s) + _CYRILLIC_SMOOTHING) ** 0.5 for s in votes}
        scale = sizes[shape] / sum(votes[spelling] * support[spelling] for spelling in votes)
        seen[:] = [_Sighting(s, clues, vote * support[s] * scale) for s, clues, vote in seen]
    return found


def _unweighted(counted: Counter[Use]) -> Iterator[tuple[str, _Sighting]]:
    for (token, clues), count in counted.items():
        for shape, spelling, share in ways(token):
            yield shape, _Sighting(spelling, clues, count * share)


def _totals(seen: list[_Sighting]) -> dict[str, float]:
    totals: dict[str, float] = defaultdict(float)
    for spelling, _, weight in seen:
        totals[spelling] += weight
    return totals


def _entry(counts: dict[str, float], seen: list[_Sighting], everything: float) -> KnownWord:
    ranked = sorted((cost_of(count / everything), spelling) for spelling, count in counts.items())
    kept = {spelling: cost for cost, spelling in ranked if cost <= ranked[0][0] + _RAREST_SPELLING}
    entry = KnownWord(list(kept), list(kept.values()), {})
    if len(kept) > 1:
        seen = [sighting for sighting in seen if sighting.spelling in kept]
        for kind in range(len(seen[0].clues)):
            entry.clues.update(_fit_clues(entry, seen, kind))
    return entry


def _fit_clues(entry: KnownWord, seen: list[_Sighting], kind: int) -> dict[str, list[int]]:
    """Fit one kind of clue to what the kinds before it leave unexplained."""
    size = len(entry.spellings)
    observed: dict[str, list[float]] = defaultdict(lambda: [_CLUE_SMOOTHING] * size)
    expected: dict[str, list[float]] = defaultdict(lambda: [_CLUE_SMOOTHING] * size)
    for spelling, clues, weight in seen:
        known = [entry.clues[clue] for clue in clues[:kind] if clue in entry.clues]
        odds = [math.exp(-sum(parts) / 10) for parts in zip(entry.costs, *known, strict=True)]
        observed[clues[kind]][entry.spellings.index(spelling)] += weight
        row, scale = expected[clues[kind]], weight / sum(odds)
        for at, odd in enumerate(odds):
            row[at] += odd * scale
    fitted = {
        clue: [cost_of(o / e) for o, e in zip(observed[clue], expected[clue], strict=True)]
        for clue in sorted(observed)
    }
    return {clue: more for clue, more in fitted.items() if max(more) - min(more) >= _WEAKEST_CLUE}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("dictionary", type=Path)
    given = parser.parse_args()
    counted, outlines = count_sources(read_sources(given.folder))
    if not counted:
        parser.error(f"the folder holds no {TRADITIONAL}--SOURCE.jsonl file in Unicode")
    build(counted, outlines, Tables(), [*read_dictionary(given.dictionary), *NAMES])


if __name__ == "__main__":
    main()
