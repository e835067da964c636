"""Rebuild every shipped table, byte for byte, from a folder of LABEL--SOURCE.jsonl files.

python -m corpora.build FOLDER
"""

import argparse
import math
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from corpora.kanji import kanji_table
from corpora.sources import Source, rates, read_sources, source_list
from langfilter.detection.japanese.kanji import KANJI_TABLE
from langfilter.detection.mongolian.profile import Profile, shipped_path
from langfilter.detection.mongolian.rivals import ALPHABET, RIVALS_TABLE, trigrams
from langfilter.detection.mongolian.training import DEFAULT_N, WordCounts
from langfilter.detection.mongolian.words import WRITINGS, Writing, cyrillic_words
from langfilter.detection.ngrams import NgramTable, log_above
from langfilter.forms import menksoft
from langfilter.forms.arial_mon import PAIRS_TABLE, letter_pairs
from langfilter.forms.traditional import BLOCK_LETTERS
from langfilter.page.decoding.encoding import EVERYDAY_CHARACTERS

CYRILLIC_LANGUAGES = ["mn-Cyrl", "bxr", "xal", "ru", "uk", "kk", "ky", "tt", "ba", "sah", "tyv"]
# Enough characters for about 90% of each language's text.
EVERYDAY = {"ja": 1000, "zh-Hans": 1200, "zh-Hant": 1200, "ko": 600, "mn-Cyrl": 40}

# The most that one source adds, so that no genre dominates.
MOST_WORDS = {"mn-Mong": 400_000, "mn-Cyrl": 130_000}
MOST_TRIGRAMS = 500_000


def rivals_table(sources: list[Source]) -> NgramTable:
    def grams(text: str) -> Iterable[str]:
        return (gram for word in cyrillic_words(text) for gram in trigrams(word))

    by_language = {
        label: rates((s for s in sources if s.label == label), grams, MOST_TRIGRAMS)
        for label in CYRILLIC_LANGUAGES
    }
    return NgramTable.fit(
        by_language, lambda gram, own: log_above(own.get(gram, 0.0), 5e-6), rarest=lambda _: 2e-5
    )


def letter_pairs_table(sources: list[Source]) -> str:
    """Score each pair of letters in nats: Mongolian, against what else Arial Mon might be."""

    def rates_in(*labels: str) -> dict[str, float]:
        own = (source for source in sources if source.label in labels)
        return rates(own, lambda text: letter_pairs(cyrillic_words(text)), MOST_TRIGRAMS)

    letters = "_" + ALPHABET
    mongolian, russian = rates_in("mn-Cyrl"), rates_in("ru")
    others = rates_in("uk", "kk", "ky", "tt")

    def score(pair: str) -> str:
        noise = 1 / len(letters) ** 2
        rival = 0.5 * russian.get(pair, 0.0) + 0.3 * others.get(pair, 0.0) + 0.2 * noise
        return f"{math.log((mongolian.get(pair, 0.0) + noise / 300) / rival):.1f}"

    rows = [["", *letters], *([a, *(score(a + b) for b in letters)] for a in letters)]
    return "".join("\t".join(row) + "\n" for row in rows)


def profile(sources: list[Source], writing: Writing, n: int = DEFAULT_N) -> Profile:
    """Menksoft sources stay out: they are few, and worth more as a test."""
    counts = WordCounts(writing)
    for source in sources:
        if (source.label, source.form) == (writing.language, writing.form):
            documents = [Counter(writing.words(text)) for text in source.texts]
            share = MOST_WORDS[source.label] / sum(document.total() for document in documents)
            for number, document in enumerate(documents):
                # Takes an even spread of the documents, or all of them.
                if int((number + 1) * share) > int(number * share):
                    counts.add(document)
    return counts.profile(n)


def everyday_characters(sources: list[Source]) -> str:
    lines = []
    for label, size in EVERYDAY.items():
        counts = Counter(c for s in sources if s.label == label for text in s.texts for c in text)
        ranked = sorted(counts, key=lambda character: (-counts[character], character))
        lines.append((label, sorted([c for c in ranked if not c.isascii()][:size])))
    lines.append(
        ("mn-Mong", map(chr, [*range(0x1800, ord(BLOCK_LETTERS[-1]) + 1), 0x202F, *menksoft.CODES]))
    )
    return "".join(f"{label}\t{''.join(characters)}\n" for label, characters in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    sources = read_sources(parser.parse_args().folder)
    if not sources:
        parser.error("the folder holds no LABEL--SOURCE.jsonl file")
    running = [source for source in sources if source.is_running_text]

    kanji_table(running).save(KANJI_TABLE)
    rivals_table(running).save(RIVALS_TABLE)
    for writing in WRITINGS:
        profile(running, writing).save(shipped_path(writing))
    PAIRS_TABLE.write_bytes(letter_pairs_table(running).encode())
    EVERYDAY_CHARACTERS.write_bytes(everyday_characters(running).encode())
    Path(__file__).with_name("sources.tsv").write_bytes(source_list(sources).encode())


if __name__ == "__main__":
    main()
