"""What Cyrillic text says about the traditional spellings on which sources disagree.

Cyrillic tells o from u, ö from ü, t from d and q from g. The two scripts spell too differently to
convert here, but a word has the same outline in both: its start, and its firm consonants.
"""

import re
from collections import Counter
from collections.abc import Iterable

from langfilter.detection.mongolian.words import cyrillic_words

_FROM_TRADITIONAL = str.maketrans(
    "ᠠᠡᠧᠢᠣᠤᠥᠦᠨᠩᠪᠸᠫᠹᠬᠭᠺᠻᠾᠮᠯᡀᠰᠱᠲᠳᠴᠼᠵᠽᠶᠷᠿᡁᡂ", "aeeiouöünnbbppqgkkqmllsstdccjjyrjjc", "\u180e"
)
_FROM_CYRILLIC = str.maketrans(
    "аэеиыоуөүнбвпфхгкмлсшщтдчцжзр", "aeeiiouöünbbppqgkmlssstdccjjr", "ьъй"
) | str.maketrans({"я": "ya", "ё": "yo", "ю": "yu"})
_NOT_FIRM = re.compile("^([^aeiouöü]*.?)|[aeiouöüyqg]|n$")


class Outlines:
    def __init__(self, cyrillic_texts: Iterable[str]) -> None:
        words = Counter(word for text in cyrillic_texts for word in cyrillic_words(text))
        self._counts: Counter[str] = Counter()
        for word, count in words.items():
            self._counts[_outline(re.sub("^е", "yэ", word).translate(_FROM_CYRILLIC))] += count

    def support(self, letters: str) -> int:
        """How many Cyrillic words have the outline of a traditional spelling."""
        return self._counts[_outline(letters.translate(_FROM_TRADITIONAL))]


def _outline(sounds: str) -> str:
    return _NOT_FIRM.sub(r"\1", sounds)
