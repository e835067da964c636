"""The kanji lists, and how much likelier each kanji is in Japanese than in Chinese."""

import re
from functools import cache
from operator import add
from pathlib import Path

from langfilter.detection.ngrams import NgramTable

_DATA = Path(__file__).parent / "data"
KANJI_TABLE = _DATA / "kanji.tsv"

_KANJI_RUN = re.compile("[\u3005\u3400-\u9fff]+")


def single_kanji(text: str) -> str:
    return "".join(_KANJI_RUN.findall(text))


def kanji_pairs(text: str) -> list[str]:
    """
    >>> kanji_pairs("東京都の駅")
    ['東京', '京都']
    """
    return [pair for run in _KANJI_RUN.findall(text) for pair in map(add, run, run[1:])]


@cache
def kanji_table() -> NgramTable:
    return NgramTable.load(KANJI_TABLE)


@cache
def common_kanji() -> frozenset[str]:
    """JAP_DICT1: kanji that Japanese uses and Chinese may use."""
    return _read_list("jap_dict1.txt")


@cache
def japanese_only_kanji() -> frozenset[str]:
    """JAP_DICT2: those of them that only Japanese is said to use."""
    return _read_list("jap_dict2.txt")


def _read_list(name: str) -> frozenset[str]:
    return frozenset("".join((_DATA / name).read_text(encoding="utf-8").split()))
