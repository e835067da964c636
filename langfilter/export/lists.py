"""Telling a list of links or tags from an article, a table or a poem, with no markup left."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

# An article may lie below a category, and blogs number their articles below /archives/.
_LIST_URL = re.compile(
    r"""
    /(?: tags? | categor(?:y|ies) | labels? | authors? ) (?:/[^/?]*)? /? (?:index\.\w+)? (?:\?|$)
    | /(?: archives? | search | sitemap | page/\d+ | 20\d\d/\d\d ) (?: / | \.\w+ )? (?:\?|$)
    | /(?: articles | blog | news | posts ) /? $
    | \?(?: tag | cat | category | author | paged )=[^&]*$
    """,
    re.VERBOSE | re.IGNORECASE,
)
SENTENCE_END = re.compile(
    r"[。．｡！？\u1803\u1809]|[^\W\d]{2}[)\"”»]?[.!?](?: |$)"
    r"|(?:です|ます|でした|ました|さい)(?![ぁ-ん])"
)
_CUT_SHORT = re.compile(r"(?:…|\.\.\.|続きを読む|もっと見る|дэлгэрэнгүй|read more)\W{0,3}$", re.I)
_DATE = re.compile(r"\W?(?:20\d\d[-./年]\d\d?[-./月]|\d\d?[/月])\d\d?日?(?:[\s(（\]】][^\t]*)?$")
_PRICE = re.compile(r"\d ?(?:[円₮元]|төг|USD|CNY|MNT|JPY)|[$¥￥€₮] ?\d")
_SEPARATOR = re.compile(r"[,|/#·•()]")
_KANA_OR_KANJI = re.compile("[\u3041-\u30ff\u3400-\u9fff]")
_HIRAGANA = re.compile("[\u3041-\u309f]")
_DIGIT = re.compile(r"\d")

_LEAST_ITEMS = 5
_MOST_ITEMS, _MOST_ITEMS_AT_A_LIST_URL = 0.8, 0.5
_ARTICLE = 500  # This much in sentences is an article, however long its lists and listings.
# The median share of hiragana is 38% to 60% in three sets of prose, and 4% in page titles.
_LEAST_HIRAGANA = 0.35
# In Mongolian, the median line of song lyrics has about 40 characters, and a headline 70.
_VERSE_LENGTHS = range(18, 52)
_LONGEST_HEADLINE, _LONGEST_TEASER = 150, 300


class Line(NamedTuple):
    text: str
    is_code: bool
    is_shared: bool
    """Another article of the site has it too."""
    is_a_title: bool
    """It is the title of a page of the site."""


def is_list(lines: Sequence[Line], url: str) -> bool:
    has_list_url = bool(_LIST_URL.search(url))
    may_be_verse = not has_list_url and _is_shaped_like_verse(lines)
    items, others = [], []
    for line in lines:
        is_borrowed = line.is_a_title or (has_list_url and line.is_shared)
        if is_borrowed or (not line.is_code and _is_item(line.text, has_list_url, may_be_verse)):
            items.append(line.text)
        else:
            others.append(line.text)
    share = sum(map(len, items)) / (sum(len(line.text) for line in lines) or 1)
    if has_list_url:
        return share > _MOST_ITEMS_AT_A_LIST_URL
    return (
        share > _MOST_ITEMS
        and sum(len(item.split()) for item in items) >= _LEAST_ITEMS
        and sum(len(line) for line in others if SENTENCE_END.search(line)) < _ARTICLE
    )


def _is_item(line: str, has_list_url: bool, may_be_verse: bool) -> bool:
    if _PRICE.search(line):
        return False
    is_teaser = len(line) <= _LONGEST_TEASER and _CUT_SHORT.search(line[-20:])
    if is_teaser or (len(line) <= _LONGEST_HEADLINE and _DATE.match(line)):
        return True
    if "\t" in line or SENTENCE_END.search(line):
        return False
    if _KANA_OR_KANJI.search(line):
        least = _LEAST_HIRAGANA / (2 if len(line) > _LONGEST_HEADLINE / 2 else 1)
        return has_list_url or len(_HIRAGANA.findall(line)) < least * len(line)
    if len(line) > _LONGEST_HEADLINE:
        return has_list_url or 3 * len(_SEPARATOR.findall(line)) > line.count(" ")
    return not may_be_verse or bool(_DIGIT.search(line))


def _is_shaped_like_verse(lines: Sequence[Line]) -> bool:
    """Mongolian verse rhymes on the first letters of its lines."""
    texts = [line.text for line in lines]
    if not texts or median(text.count(" ") for text in texts) < 1:
        return False
    rhymes = sum(this[0] == that[0] for this, that in pairwise(texts))
    return 3 * rhymes >= len(texts) or int(median(map(len, texts))) in _VERSE_LENGTHS
