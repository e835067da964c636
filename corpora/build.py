"""Rebuild every shipped table, byte for byte, from a folder of LABEL--SOURCE.jsonl files.

python corpora/build.py FOLDER
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from langfilter.japanese.kanji import (
    KANJI_TABLE,
    common_kanji,
    japanese_only_kanji,
    kanji_pairs,
    single_kanji,
)
from langfilter.mongolian.profile import Profile, shipped_path
from langfilter.mongolian.rivals import RIVALS_TABLE, trigrams
from langfilter.mongolian.training import DEFAULT_N, WordCounts
from langfilter.mongolian.words import WRITINGS, Writing, cyrillic_words
from langfilter.ngrams import NgramTable, log_above
from langfilter.page.encoding import EVERYDAY_CHARACTERS

KANJI_LANGUAGES = {
    "ja": ["ja"],
    "zh-Hans": ["zh-Hans"],
    "zh-Hant": ["zh-Hant", "yue", "lzh"],
}
CHARACTER_SETS = {
    "ja": ("euc_jp", b"\xd0"),
    "zh-Hans": ("gb2312", b"\xd8"),
    "zh-Hant": ("big5", b"\xc9"),
}
CYRILLIC_LANGUAGES = ["mn-Cyrl", "bxr", "xal", "ru", "uk", "kk", "ky", "tt", "ba", "sah", "tyv"]
# Enough characters for about 90% of each language's text.
EVERYDAY = {"ja": 1000, "zh-Hans": 1200, "zh-Hant": 1200, "ko": 600, "mn-Cyrl": 40}

# The most that one source adds, so that no genre dominates.
MOST_WORDS = {"mn-Mong": 400_000, "mn-Cyrl": 130_000}
MOST_NGRAMS = {"kanji": 150_000, "rivals": 500_000}


@dataclass(frozen=True)
class Source:
    name: str
    records: list[dict[str, Any]]

    @property
    def label(self) -> str:
        return self.name.partition("--")[0]

    @property
    def texts(self) -> list[str]:
        return [record["text"] for record in self.records]

    @property
    def form(self) -> str:
        return self.records[0].get("encoding_form") or "unicode"

    @property
    def is_running_text(self) -> bool:
        return "wordlist" not in self.name and "testwords" not in self.name


def read_sources(folder: Path) -> list[Source]:
    sources = []
    for path in sorted(folder.glob("*--*.jsonl"), key=lambda path: path.name):
        with path.open(encoding="utf-8-sig") as lines:
            sources.append(Source(path.stem, [json.loads(line) for line in lines if line.strip()]))
    return sources


def rates(
    sources: Iterable[Source], grams: Callable[[str], Iterable[str]], most: int
) -> dict[str, float]:
    """Return each n-gram's rate among those of its length."""
    counts: dict[str, float] = defaultdict(float)
    for source in sources:
        found = Counter(gram for text in source.texts for gram in grams(text))
        scale = min(1.0, most / (found.total() or 1))
        for gram, count in found.items():
            counts[gram] += scale * count
    totals: dict[int, float] = defaultdict(float)
    for gram, count in counts.items():
        totals[len(gram)] += count
    return {gram: count / totals[len(gram)] for gram, count in counts.items()}


def national_characters(language: str) -> Iterator[tuple[str, bool]]:
    """Yield the kanji of a national character set, and whether each is in its first level."""
    codec, second_level = CHARACTER_SETS[language]
    for kanji in map(chr, range(0x4E00, 0xA000)):
        if len(code := kanji.encode(codec, "ignore")) == 2:
            yield kanji, code < second_level


def kanji_table(sources: list[Source]) -> NgramTable:
    by_language = {
        language: rates(
            (source for source in sources if source.label in labels),
            lambda text: [*single_kanji(text), *kanji_pairs(text)],
            MOST_NGRAMS["kanji"],
        )
        for language, labels in KANJI_LANGUAGES.items()
    }
    # A kanji that a language's text happens to lack is not one that the language never uses.
    for language, found in by_language.items():
        for kanji, is_common in national_characters(language):
            rate = found.get(kanji, 0.0) + (5e-6 if is_common else 5e-7)
            # The rarer half of the Japanese set is largely old forms, which Taiwan still uses.
            found[kanji] = rate / 20 if language == "ja" and not is_common else rate
    for listed, least in ((common_kanji(), 1e-5), (japanese_only_kanji(), 1e-4)):
        for kanji in listed:
            by_language["ja"][kanji] = max(least, by_language["ja"].get(kanji, 0.0))

    def score(gram: str, rate: float) -> float:
        # A pair repeats much of what its two kanji have said.
        return log_above(rate, 1e-9) if len(gram) == 1 else 0.7 * log_above(rate, 1e-5)

    return NgramTable.fit(by_language, score, rarest=lambda gram: 0 if len(gram) == 1 else 1.2e-5)


def rivals_table(sources: list[Source]) -> NgramTable:
    def grams(text: str) -> Iterable[str]:
        return (gram for word in cyrillic_words(text) for gram in trigrams(word))

    by_language = {
        label: rates((s for s in sources if s.label == label), grams, MOST_NGRAMS["rivals"])
        for label in CYRILLIC_LANGUAGES
    }
    return NgramTable.fit(by_language, lambda _, rate: log_above(rate, 5e-6), rarest=lambda _: 2e-5)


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
    lines.append(("mn-Mong", map(chr, [*range(0x1800, 0x18AB), 0x202F, *range(0xE234, 0xE350)])))
    return "".join(f"{label}\t{''.join(characters)}\n" for label, characters in lines)


def source_list(sources: list[Source]) -> str:
    """Credit each repository that a source file draws on."""
    rows = ["file\trepository\tcommit\tlicence\tdocuments\tcharacters"]
    for source in sources:
        origins = defaultdict(list)
        for record in source.records:
            origin = (str(record.get(key, "")) for key in ("source", "commit", "licence"))
            origins["\t".join(origin)].append(len(record["text"]))
        rows += [f"{source.name}\t{o}\t{len(sizes)}\t{sum(sizes)}" for o, sizes in origins.items()]
    return "\n".join(rows) + "\n"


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
    EVERYDAY_CHARACTERS.write_bytes(everyday_characters(running).encode())
    Path(__file__).with_name("sources.tsv").write_bytes(source_list(sources).encode())


if __name__ == "__main__":
    main()
