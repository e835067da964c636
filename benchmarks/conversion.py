"""How well and how fast to_unicode converts. It fails if a figure is below its floor.

python -m benchmarks.conversion FOLDER
"""

import gc
import random
import re
import sqlite3
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from difflib import SequenceMatcher
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.data import data_folder, print_table, records
from benchmarks.measure import cpu_of
from corpora import spelling
from corpora.sources import Source, read_sources
from langfilter import to_unicode
from langfilter.conversion import Converter
from langfilter.conversion.search import key_with
from langfilter.conversion.shapes import shape_of
from langfilter.conversion.speller import Speller, shipped_speller
from langfilter.conversion.tables import Tables
from langfilter.conversion.words import (
    MENKSOFT,
    UNICODE,
    ZCODE,
    Form,
    split_gap,
    with_plain_diphthongs,
)
from langfilter.forms.traditional import LETTERS, NIRUGU, SELECTORS, VOWEL_SEPARATOR, VOWELS

SPELLING_FLOORS = {"menksoft-sulde": 98.0, "zcode-books": 96.0, "wordbank-dictionary": 96.0}
NATIVE = {
    "text/mn-Mong--menksoft-sulde": MENKSOFT,
    "text/mn-Mong--menksoft-horse": MENKSOFT,
    "text/mn-Mong--menksoft-wordlist": MENKSOFT,
    "legacy/menksoft-unlabelled": MENKSOFT,
    "text/mn-Mong--zcode-books": ZCODE,
}
SHAPE_FLOOR = 99.5
# A part of the names of the sources to leave out, and the floors of "restored" and "kept".
HELD_OUT = {"cmilbench": (94.0, 99.0), "meco": (97.0, 99.5), "tmbench": (96.5, 99.5)}
ARIAL_MON_FLOOR = 99.5
UNCHANGED_FLOOR = 99.99
DICTIONARY_FLOOR = 97.5
RECALL_FLOOR, PRECISION_FLOOR = 95.0, 90.0
POOLED_FLOOR = 65.0  # A source's slip in a common word is a query with many hits that "differ".

_SAMPLE_WORDS = 25_000
_DICTIONARY_SAMPLE = 3000
_WITH_A_COPY = "mn-Mong--cmilbench-qa", "mn-Mong--menksoft-converted-cmilbench-qa"
# A word of three letters or more that is no suffix.
_STEM = re.compile(
    f"(?<![^ ])[{LETTERS}{SELECTORS}]{{3,}}+(?:{VOWEL_SEPARATOR}[ᠠᠡ])?+(?![{LETTERS}{NIRUGU}])"
)
_LOOK_ALIKES = {letter: group for group in ["ᠠᠡ", "ᠣᠤᠥᠦ", "ᠲᠳ", "ᠬᠭ", "ᠢᠵᠶ"] for letter in group}
_FIRST_SYLLABLE = re.compile(f"[^{VOWELS}]*.?")
_LATER_VOWELS = str.maketrans("ᠣᠥ", "ᠤᠦ")

Words = Callable[[str], list[str]]


class Score(NamedTuple):
    name: str
    right: float
    total: int
    floor: float

    @property
    def percent(self) -> float:
        return 100 * self.right / self.total


def shapes(text: str, form: Form = UNICODE) -> list[str]:
    return [_shape(form, token) for token in form.word.findall(text)]


@cache
def _shape(form: Form, token: str) -> str:
    """The speller leaves some Unicode words alone, but they have a shape too."""
    _, word = split_gap(token)
    return shape_of(word.replace(NIRUGU, "")) if form is UNICODE else form.shape(word)


def spellings(text: str) -> list[str]:
    return list(map(_spelling, UNICODE.word.findall(text)))


@cache
def _spelling(token: str) -> str:
    """Dictionaries differ on diphthongs, and on o or u after the first syllable."""
    letters = with_plain_diphthongs(UNICODE.letters(split_gap(token)[1]))
    end = _FIRST_SYLLABLE.match(letters).end()
    return letters[:end] + letters[end:].translate(_LATER_VOWELS)


def score(name: str, pairs: Iterable[tuple[list[str], list[str]]], floor: float) -> Score:
    """Count the wanted words that came out, in their order."""
    right = total = 0
    for wanted, got in pairs:
        total += len(wanted)
        if len(wanted) == len(got):
            right += sum(map(str.__eq__, wanted, got))
        else:
            blocks = SequenceMatcher(None, wanted, got, autojunk=False).get_matching_blocks()
            right += sum(block.size for block in blocks)
    return Score(name, right, total, floor)


def labelled(folder: Path) -> Iterator[Score]:
    def pairs(name: str, words: Words) -> Iterator[tuple[list[str], list[str]]]:
        for pair in records(folder / "legacy" / f"{name}.jsonl"):
            yield words(pair["unicode"]), words(to_unicode(pair["legacy"]))

    for name, floor in SPELLING_FLOORS.items():
        yield score(f"Spelling: {name}", pairs(name, spellings), floor)
    yield score("Words: arial-mon", pairs("arial-mon", str.split), ARIAL_MON_FLOOR)


def native(folder: Path) -> Iterator[Score]:
    """Words that a typist ran together count as the words that they are."""
    for name, form in NATIVE.items():
        pairs = (
            (shapes(form.tidy(line), form), shapes(converted))
            for text in (record["text"] for record in records(folder / f"{name}.jsonl"))
            for line, converted in zip(text.split("\n"), to_unicode(text).split("\n"), strict=True)
        )
        yield score(f"Shape: {re.split('/|--', name)[-1]}", pairs, SHAPE_FLOOR)


def loosen(text: str, chance: random.Random) -> str:
    """In half of the words, swap one or more letters for others that leave the shape as it is."""

    def swap(match: re.Match[str]) -> str:
        word = token = match[0]
        if chance.random() < 0.5:
            return word
        swaps = [(at, x) for at, letter in enumerate(word) for x in _LOOK_ALIKES.get(letter, "")]
        for at, letter in chance.sample(swaps, len(swaps)):
            if word[at] == token[at] and (word == token or chance.random() < 0.4):
                other = word[:at] + letter + word[at + 1 :]
                word = other if _shape(UNICODE, other) == _shape(UNICODE, token) else word
        return word

    return UNICODE.word.sub(swap, text)


def sample(texts: list[str], chance: random.Random) -> list[str]:
    words = sum(len(text.split()) for text in texts)
    return chance.sample(texts, min(len(texts), len(texts) * _SAMPLE_WORDS // words + 1))


def dictionary_words_kept(words: list[str], loose: str, speller: Speller) -> Score:
    """Each word follows a loosely typed passage, after which little of the typing is trusted."""
    chosen = random.Random(0).sample(sorted(set(words)), _DICTIONARY_SAMPLE)
    lines = Converter(speller).convert("\n".join(f"{loose}\n{word}" for word in chosen))
    pairs = zip(map(spellings, chosen), map(spellings, lines.split("\n")[1::2]), strict=True)
    return score("Dictionary words kept after loose text", pairs, DICTIONARY_FLOOR)


def held_out(folder: Path, sources: list[Source], speeds: list[list[str]]) -> Iterator[Score]:
    dictionary = spelling.read_dictionary(folder / "legacy" / "dictionary.tsv")
    loose = loosen(" ".join(texts_of(sources, "meco")[0].split()[:60]), random.Random(0))
    yield dictionary_words_kept(dictionary, loose, shipped_speller())
    counted, outlines = spelling.count_sources(sources)
    menksoft_codes = in_menksoft(sources)
    for part, (restored, kept) in HELD_OUT.items():
        chance = random.Random(0)
        texts = texts_of(sources, part)
        clean = sample(texts, chance)
        with TemporaryDirectory() as scratch:
            tables = Tables(Path(scratch))
            spelling.build([c for c in counted if part not in c.name], outlines, tables, dictionary)
            speeds.append(speed(f"Unicode, held out: {part}", texts, tables))
            speller = Speller(tables)
            for name, given, floor in [
                ("Restored", [loosen(text, chance) for text in clean], restored),
                ("Kept", clean, kept),
            ]:
                got = (spellings(Converter(speller).convert(text)) for text in given)
                yield score(f"{name}: {part}", zip(map(spellings, clean), got, strict=True), floor)
            yield from search(part, clean, speller, menksoft_codes)


def texts_of(sources: list[Source], part: str) -> list[str]:
    return [text for s in sources if part in s.name and s.form == "unicode" for text in s.texts]


def in_menksoft(sources: list[Source]) -> dict[str, str]:
    """Return the Menksoft codes of words, from a source that has a machine-made copy."""
    texts, codes = {source.name: source.texts for source in sources}, {}
    for original, copy in zip(*(texts[name] for name in _WITH_A_COPY), strict=True):
        if len(original.split()) == len(copy.split()):
            codes = dict(zip(original.split(), copy.split(), strict=True)) | codes
    return codes


def search(part: str, texts: list[str], speller: Speller, codes: dict[str, str]) -> Iterator[Score]:
    """Look up words, typed in other ways, among a source's lines. A hit must have the word."""
    chance = random.Random(0)
    ways: dict[str, Callable[[str], str]] = {
        "look-alike letters": lambda word: loosen(word, chance),
        "no selectors": lambda word: re.sub(f"[{SELECTORS}]", "", word),
        "no U+180E": lambda word: word.replace(VOWEL_SEPARATOR, ""),
        "a space for U+180E": lambda word: word.replace(VOWEL_SEPARATOR, " "),
        "Menksoft codes": lambda word: codes.get(word, word),
    }
    lines = [line for text in texts for line in text.split("\n")]
    lines_with: dict[str, set[int]] = defaultdict(set)
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute("CREATE VIRTUAL TABLE lines USING fts5(key)")
        keys = (key for text in texts for key in key_with(Converter(speller), text).split("\n"))
        for number, (line, key) in enumerate(zip(lines, keys, strict=True)):
            index.execute("INSERT INTO lines (rowid, key) VALUES (?, ?)", [number, key])
            for word in spellings(line):
                lines_with[word].add(number)
        stems = sorted({word for line in lines for word in _STEM.findall(line)})
        precisions: list[tuple[int, int]] = []
        for name, retype in ways.items():
            queries = [(word, typed) for word in stems if (typed := retype(word)) != word]
            recalled = total = 0
            for word, typed in queries:
                phrase = f'"{key_with(Converter(speller), typed)}"'
                hits = {n for [n] in index.execute("SELECT rowid FROM lines(?)", [phrase])}
                wanted = lines_with[_spelling(word)]
                recalled, total = recalled + len(hits & wanted), total + len(wanted)
                precisions += [(len(hits & wanted), len(hits))] if hits else []
            yield Score(f"Search recall, {name}: {part}", recalled, total, RECALL_FLOOR)
    mean = sum(right / found for right, found in precisions)
    yield Score(f"Search precision, by query: {part}", mean, len(precisions), PRECISION_FLOOR)
    yield Score(
        f"Search precision, by hit: {part}", *map(sum, zip(*precisions, strict=True)), POOLED_FLOOR
    )


def untouched(sources: list[Source]) -> Iterator[Score]:
    others = [text for s in sources if not s.label.startswith("mn-") for text in s.texts]
    pairs = ((text.split("\n"), to_unicode(text).split("\n")) for text in others)
    yield score("Lines of other languages unchanged", pairs, UNCHANGED_FLOOR)
    chance = random.Random(0)
    texts = [text for s in sources if s.label.startswith("mn-") for text in sample(s.texts, chance)]
    once = [to_unicode(given) for text in texts for given in (text, loosen(text, chance))]
    pairs = ((text.split("\n"), to_unicode(text).split("\n")) for text in once)
    yield score("Mongolian lines unchanged by a second run", pairs, 100.0)


def speed(name: str, texts: list[str], tables: Tables) -> list[str]:
    """The first run loads the tables, and meets every word for the first time."""
    speller = Speller(tables)
    words = sum(len(text.split()) for text in texts)
    gc.freeze()  # Or the collector would walk through all the sources.
    work = partial(_convert_all, speller, texts)
    return [name, f"{words:,}", *(f"{round(words / cpu_of(work), -3):,.0f}" for _ in range(2))]


def _convert_all(speller: Speller, texts: list[str]) -> None:
    for text in texts:
        Converter(speller).convert(text)


def main() -> None:
    folder = data_folder()
    sources = read_sources(folder / "text")
    texts = {source.name: source.texts for source in sources}
    speeds = [
        speed(
            "Menksoft, machine-made", texts["mn-Mong--menksoft-converted-cmilbench-qa"], Tables()
        ),
        speed("Z-code", texts["mn-Mong--zcode-books"], Tables()),
        speed("Cyrillic stand-ins", texts["mn-Cyrl--secret-history-legacy-letters"], Tables()),
    ]
    scores = [
        *labelled(folder),
        *native(folder),
        *held_out(folder, sources, speeds),
        *untouched(sources),
    ]
    rows = ([s.name, f"{s.total:,}", f"{s.percent:.2f}%", f"{s.floor}%"] for s in scores)
    print_table(["", "n", "Right", "Floor"], rows)
    print_table(["Words a CPU-second", "Words", "New text", "The same text again"], speeds)
    if low := [s for s in scores if s.percent < s.floor]:
        sys.exit("\n".join(f"{s.name}: {s.percent:.2f}% is below {s.floor}%" for s in low))


if __name__ == "__main__":
    main()
