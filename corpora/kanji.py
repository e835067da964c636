"""The table of kanji and their pairs, from text, word frequencies and character sets."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache

from opencc import OpenCC
from wordfreq import get_frequency_dict

from corpora.sources import Source, as_rates, rates
from langfilter.detection.japanese.kanji import (
    common_kanji,
    japanese_only_kanji,
    kanji_pairs,
    single_kanji,
)
from langfilter.detection.ngrams import NgramTable, log_above

KANJI_LANGUAGES = {
    "ja": ["ja"],
    "zh-Hans": ["zh-Hans"],
    "zh-Hant": ["zh-Hant", "yue", "lzh"],
}
CHARACTER_SETS = {
    "ja": ("cp932", b"\x98\x9f"),
    "zh-Hans": ("gb2312", b"\xd8"),
    "zh-Hant": ("big5", b"\xc9"),
}
MOST_NGRAMS = 150_000
# The text has few genres, and alone it takes a genre's words for a language's. Fitted held out.
WORD_LIST_WEIGHT = 0.75
# Fitted to held-out titles, names and clauses. Rarer pairs gain nothing.
RAREST_PAIR = 3e-6
KANJI_FLOOR = 1e-9
PAIR_FLOOR = 3e-8


def grams(text: str) -> list[str]:
    return [*single_kanji(text), *kanji_pairs(text)]


@cache
def word_list_rates(language: str) -> dict[str, float]:
    # wordfreq folds all Chinese into simplified characters.
    spell = OpenCC("s2tw").convert if language == "zh-Hant" else str
    counts: dict[str, float] = defaultdict(float)
    for word, frequency in get_frequency_dict(language[:2], "large").items():
        for gram in grams(spell(word)):
            # Titles and names draw on rarer words than running text does.
            counts[gram] += math.sqrt(frequency)
    return as_rates(counts)


def blended_rates(language: str, sources: list[Source]) -> dict[str, float]:
    own = (source for source in sources if source.label in KANJI_LANGUAGES[language])
    in_text, in_words = rates(own, grams, MOST_NGRAMS), word_list_rates(language)
    return {
        gram: WORD_LIST_WEIGHT * in_words.get(gram, 0.0)
        + (1 - WORD_LIST_WEIGHT) * in_text.get(gram, 0.0)
        for gram in in_text | in_words
    }


def national_characters(language: str) -> Iterator[tuple[str, bool]]:
    """Yield the kanji of a national character set, and whether each is in its first level."""
    codec, second_level = CHARACTER_SETS[language]
    for kanji in map(chr, range(0x4E00, 0xA000)):
        if len(code := kanji.encode(codec, "ignore")) == 2:
            yield kanji, code < second_level


def kanji_table(sources: list[Source]) -> NgramTable:
    by_language = {language: blended_rates(language, sources) for language in KANJI_LANGUAGES}
    # A kanji that a language's text happens to lack is not one that the language never uses.
    for language, found in by_language.items():
        for kanji, is_common in national_characters(language):
            rate = found.get(kanji, 0.0) + (5e-6 if is_common else 5e-7)
            # The rarer half of the Japanese set is largely old forms, which Taiwan still uses.
            found[kanji] = rate / 20 if language == "ja" and not is_common else rate
    for listed, least in ((common_kanji(), 1e-5), (japanese_only_kanji(), 1e-4)):
        for kanji in listed:
            by_language["ja"][kanji] = max(least, by_language["ja"].get(kanji, 0.0))

    return NgramTable.fit(by_language, score, rarest=lambda gram: RAREST_PAIR * (len(gram) - 1))


def score(gram: str, own: Mapping[str, float]) -> float:
    """A kanji scores its rate. A pair scores only what its two kanji have not said already."""
    if len(gram) == 1:
        return log_above(own.get(gram, 0.0), KANJI_FLOOR)
    by_chance = own.get(gram[0], 0.0) * own.get(gram[1], 0.0)
    return log_above(own.get(gram, 0.0), by_chance + PAIR_FLOOR)
