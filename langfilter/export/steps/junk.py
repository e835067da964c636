"""Finding text that is not worth training on, such as lists of links and damaged text."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from statistics import median
from typing import NamedTuple

from langfilter import detect_text
from langfilter.corpus.records import Record
from langfilter.corpus.source_code import NON_LATIN_LETTER
from langfilter.export.options import DropReason
from langfilter.languages import LANGUAGES, any_phrase
from langfilter.page.parsing.formats import Format
from langfilter.text import has_sentence
from langfilter.url_kinds import names_a_list
from langfilter.verdict import Reason

_CUT_SHORT = re.compile(rf"(?:…|\.\.\.|{any_phrase('read_more')}|read more)\W{{0,3}}$", re.I)
_DATE = re.compile(r"\W?(?:20\d\d[-./年]\d\d?[-./月]|\d\d?[/月])\d\d?日?(?:[\s(（\]】][^\t]*)?$")
_POSTED_AT = re.compile(r"20\d\d[-./年]\d\d?[-./月]\d\d?\D{0,6}\d\d?:\d\d(?::\d\d)?$")
_PRICE = re.compile(r"\d ?(?:[円₮元]|төг|USD|CNY|MNT|JPY)|[$¥￥€₮] ?\d")
_SEPARATOR = re.compile(r"[,|/#·•()]")
_KANA_OR_KANJI = re.compile("[\u3041-\u30ff\u3400-\u9fff]")
# Before the war, endings and particles were often katakana. A loan word has no kanji before it.
_GRAMMAR = re.compile("[\u3041-\u309f]+|(?<=[\u3400-\u9fff])[ァ-ヶヽヾ]++(?!ー)(?<![ァィェォン])")
_DIGIT = re.compile(r"\d")

_LEAST_ITEMS = 5
_MOST_ITEMS, _MOST_ITEMS_AT_A_LIST_URL = 0.8, 0.5  # Shares of the characters.
_MANY_LINKS = 0.25  # A share of the text.
_ARTICLE = 500  # A page with so many characters in sentences is an article, whatever else it has.
# The median share of hiragana is 38% to 60% in three sets of prose, and 4% in page titles.
_LEAST_HIRAGANA = 0.35
# In Mongolian, the median line of song lyrics has about 40 characters, and a headline 70.
_VERSE_LENGTHS = range(18, 52)
_LONGEST_HEADLINE, _LONGEST_TEASER = 150, 300

_DAMAGE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\uf8ff\ufffd\U000f0000-\U0010ffff]"
    # UTF-8 that was read as Latin-1, as Shift_JIS, and letters that were saved as "?".
    "|[\xc3\xd0-\xd3\xe1\xe3][\xa0-\xbf\u0152-\u0192\u2013-\u2122]|[縺繧繝].|\\?(?:\\?{3,})"
)
# An icon or a custom kanji here and there is harmless. One mark for every space is over 10%.
_MOST_DAMAGE, _FEW_MARKS = 0.02, 5

_SIGNS = {tag: re.compile(each.signs.in_line) for tag, each in LANGUAGES.items()}
_LATIN_PROSE = re.compile(r"(?:\b[a-z]{2,},? ){2}[a-z]{2}")
_MOST_FOREIGN = 0.6  # At a half, Japanese articles that quote English logs were lost.
_SAMPLES, _LEAST_LETTERS = 20, 12


class Line(NamedTuple):
    text: str
    is_code: bool
    is_shared: bool
    """Another article of the site has it too."""
    is_a_title: bool
    """It is the title of a page of the site."""


def has_few_links(record: Record) -> bool:
    """False also if the record's text came without its markup, so that its links are unknown."""
    are_links_known = record["source_format"] in (Format.HTML.value, Format.PDF.value)
    return are_links_known and record["link_share"] < _MANY_LINKS


def is_list(lines: Sequence[Line], url: str, *, has_few_links: bool) -> bool:
    """Tell a list of links or tags from an article, a table or a poem, with no markup left."""
    has_list_url = names_a_list(url)
    may_be_verse = not has_list_url and _is_shaped_like_verse(lines)

    def is_item(line: Line) -> bool:
        is_borrowed = line.is_a_title or (has_list_url and line.is_shared)
        return is_borrowed or (not line.is_code and _is_item(line.text, has_list_url, may_be_verse))

    if not _is_mostly(is_item, lines, has_list_url):  # An article ends here, after a few lines.
        return False
    if has_list_url or not has_few_links or any(_is_teaser_or_date(x.text) for x in lines):
        return True
    # Short lines with no links and no teasers are a page's own, as in a CV or a list of plants.
    # On the saved sites, this keeps six such pages, and one table of contents.
    return _is_mostly(lambda line: line.is_a_title, lines, has_list_url)


def _is_mostly(is_item: Callable[[Line], bool], lines: Sequence[Line], has_list_url: bool) -> bool:
    most = _MOST_ITEMS_AT_A_LIST_URL if has_list_url else _MOST_ITEMS
    room = (1 - most) * sum(len(line.text) for line in lines)
    items, others = [], []
    for line in lines:
        if is_item(line):
            items.append(line.text)
            continue
        others.append(line.text)
        room -= len(line.text)
        if room <= 0:
            return False
    if has_list_url:
        return bool(items)
    return (
        sum(len(item.split()) for item in items) >= _LEAST_ITEMS
        and sum(len(line) for line in others if has_sentence(line)) < _ARTICLE
    )


def is_cut_short(line: str) -> bool:
    return bool(_CUT_SHORT.search(line[-20:]))


def _is_teaser_or_date(line: str) -> bool:
    if len(line) <= _LONGEST_TEASER and is_cut_short(line):
        return True
    return len(line) <= _LONGEST_HEADLINE and bool(_DATE.match(line) or _POSTED_AT.search(line))


def _is_item(line: str, has_list_url: bool, may_be_verse: bool) -> bool:
    if _PRICE.search(line):
        return False
    if _is_teaser_or_date(line):
        return True
    if "\t" in line or has_sentence(line):
        return False
    if _KANA_OR_KANJI.search(line):
        least = _LEAST_HIRAGANA / (2 if len(line) > _LONGEST_HEADLINE / 2 else 1)
        return has_list_url or len("".join(_GRAMMAR.findall(line))) < least * len(line)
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


def junk_in(text: str, lines: Sequence[Line], language: str) -> DropReason:
    """Return the reason to leave a text out, other than that it is a list, or ``KEPT``."""
    damage = sum(map(len, _DAMAGE.findall(text)))
    if damage > max(_FEW_MARKS, _MOST_DAMAGE * len(text)):
        return DropReason.DAMAGED
    prose = [line.text for line in lines if not line.is_code]
    if 2 * sum(map(len, set(prose))) < sum(map(len, prose)):
        return DropReason.REPETITIVE
    return DropReason.FOREIGN if _is_mostly_foreign(prose, language) else DropReason.KEPT


def _is_mostly_foreign(lines: Sequence[str], language: str) -> bool:
    if language not in LANGUAGES:
        return False
    signs, least = _SIGNS[language], LANGUAGES[language].signs.share_of_line
    # Names, numbers and a program's output are in no language.
    lines = [line for line in lines if NON_LATIN_LETTER.search(line) or _LATIN_PROSE.search(line)]
    most = _MOST_FOREIGN * sum(map(len, lines))
    doubtful = [line for line in lines if len("".join(signs.findall(line))) < least * len(line)]
    ends = list(accumulate(map(len, doubtful), initial=0))
    if ends[-1] <= most:
        return False
    # Verdicts are slow, so judge the lines at evenly spaced places among the doubtful ones.
    step = ends[-1] / _SAMPLES
    samples = Counter(doubtful[bisect(ends, step * (n + 0.5)) - 1] for n in range(_SAMPLES))
    foreign = sum(count for line, count in samples.items() if _is_foreign(line, language))
    return step * foreign > most


def _is_foreign(line: str, language: str) -> bool:
    if len(NON_LATIN_LETTER.findall(line)) < _LEAST_LETTERS and not _LATIN_PROSE.search(line):
        return False
    verdict = detect_text(line)
    if verdict.language:
        return verdict.language != language
    return verdict.reason is Reason.ANOTHER_LANGUAGE
