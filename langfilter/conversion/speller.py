"""Choosing the letters for each word of a line, from left to right.

A spelling's cost adds up how rare it is, how far it is from what was typed, and how badly it fits
its neighbours. The cheapest one wins.

A second run changes nothing. Its clues are the same, because they come from shapes and from choices
already made. Each winner is now the typed spelling, and the typist has made no more typos.
"""

from dataclasses import dataclass
from functools import cache, lru_cache, partial

from langfilter.conversion.candidates import CACHE_SIZE, Candidates, Lexicon
from langfilter.conversion.shapes import draw, spell_out
from langfilter.conversion.tables import JOINED, Tables, bare
from langfilter.conversion.typist import Typist
from langfilter.conversion.words import (
    FORMS,
    LONGEST_WORD,
    NO_WORD_AFTER,
    UNICODE,
    Form,
    clues_of_text,
    ending,
    has_old_feminine_g,
    in_house_style,
    neighbour_clues,
    split_gap,
)
from langfilter.forms.traditional import SUFFIX_SPACE

_NO_CANDIDATES = Candidates([], [], {})
_draw = lru_cache(CACHE_SIZE)(draw)


@dataclass(slots=True, eq=False)
class _Word:
    form: Form
    token: str
    gap: str
    shape: str
    typed: str
    candidates: Candidates
    as_before: str
    as_after: str
    settled: tuple[str, str] | None = None
    """What to write and its ending, if they depend on no other word."""


class Speller:
    def __init__(self, tables: Tables) -> None:
        self.lexicon = Lexicon(tables)
        self._readers = {form: lru_cache(CACHE_SIZE)(partial(self._read, form)) for form in FORMS}

    def spell(self, line: str, form: Form, typist: Typist | None = None) -> str:
        parts = form.word.split(form.tidy(line))
        read, tokens = self._readers[form], parts[1::2]
        is_too_long_to_cache = max(map(len, tokens), default=0) > LONGEST_WORD
        words = list(map(read.__wrapped__ if is_too_long_to_cache else read, tokens))
        trust = 0
        if typist:
            typist.watch(sum([word.candidates.is_typo for word in words]), len(words))
            trust = typist.trust
        end, before = clues_of_text("")
        for at, word in zip(range(1, len(parts), 2), words, strict=True):
            if parts[at - 1]:
                end, before = clues_of_text(parts[at - 1])
            if word.settled:
                parts[at], end = word.settled
            else:
                is_last = parts[at + 1] or at + 2 == len(parts)
                after = NO_WORD_AFTER if is_last else words[at // 2 + 1].as_after
                # Dropping the clues that this word has no use for makes the cache hit more often.
                clues = word.candidates.clues
                before, after = before if before in clues else "", after if after in clues else ""
                parts[at], end = _choose(word, trust, end, before, after)
            before = word.as_before
        return "".join(parts)

    def _read(self, form: Form, token: str) -> _Word:
        gap, body = split_gap(token)
        shape = form.shape(body)
        typed, found = "", _NO_CANDIDATES
        if 0 < len(shape) <= LONGEST_WORD:
            typed = in_house_style(form.letters(body), shape)
            found = self.lexicon.candidates(form, shape, typed, gap == SUFFIX_SPACE)
        word = _Word(form, token, gap, shape, typed, found, *neighbour_clues(shape))
        if not found.costs:
            word.settled = _unspelled(word)
        elif not found.clues:
            best = found.spellings[found.costs.index(min(found.costs))]
            is_final = best == (typed if form is UNICODE else bare(best))
            if is_final and (text := _written(word, best)):
                word.settled = text, ending(best, ".")
        return word


@lru_cache(CACHE_SIZE)
def _choose(word: _Word, trust: int, end: str, *neighbours: str) -> tuple[str, str]:
    found = word.candidates
    costs = found.costs.copy()
    if found.spellings[0][0] == JOINED:
        trust //= 2  # Even careful typists let a suffix disagree with its word.
    for at, spelling in enumerate(found.spellings if trust else ()):
        if bare(spelling) != word.typed:
            costs[at] += trust
    for clue in (end, *neighbours):
        for at, more in enumerate(found.clues.get(clue, ())):
            costs[at] += more
    for _, spelling in sorted(zip(costs, found.spellings, strict=True)):
        if text := _written(word, spelling):
            return text, ending(spelling, end)
    return _unspelled(word)


def _written(word: _Word, spelling: str) -> str | None:
    """A few glyphs cannot be forced, so not every spelling can have the word's shape."""
    if word.token == word.gap + spelling:
        return word.token
    if word.gap == SUFFIX_SPACE or (word.gap and spelling[0] == JOINED):
        text = _draw(bare(spelling), word.shape, SUFFIX_SPACE)
    else:
        text = _draw(bare(spelling), word.shape)
        text = text and word.gap + text
    return None if text and has_old_feminine_g(text) else text  # A second run would change it.


def _unspelled(word: _Word) -> tuple[str, str]:
    return word.token if word.form is UNICODE else word.gap + spell_out(word.shape), "."


@cache
def shipped_speller() -> Speller:
    return Speller(Tables())
