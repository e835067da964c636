"""The quick path: finding a page's lead without a parse, when structure could not change it."""

import re

from langfilter.detection.dominant import Lead, share_of
from langfilter.detection.scripts import Script, ScriptCounts
from langfilter.page import Page
from langfilter.page.content import INDEX_RATIO, LEAST_MAIN_BYTES
from langfilter.page.formats import Format
from langfilter.page.skim import count_split_words, skim, visible_text

_WANTED_SCRIPTS = (Script.CJK, Script.CYRILLIC, Script.MONGOLIAN)
_WANTED = re.compile(
    "[\u0400-\u052f\u1820-\u18aa\u3041-\u30ff\u3400-\u9fff\ue264-\ue34f\uff66-\uff9f]"
)
# In UTF-8, where looking for a character's first byte is far faster than any pattern.
_KANJI_BYTES = b"\xe4\xe5\xe6\xe7\xe8\xe9"
_KANA_AND_MONGOLIAN = [
    (pattern[:1], re.compile(pattern))
    for pattern in (
        b"\xd0",  # Cyrillic
        b"\xe3(?:[\x81\x82]|\x83[\x80-\xba])",  # Kana
        b"\xe1[\xa0-\xa2]",  # Traditional Mongolian
        b"\xee[\x89-\x8d]",  # Menksoft
        b"\xef(?:\xbd[\xa6-\xbf]|\xbe[\x80-\x9f])",  # Half-width kana
        rb"&(?:#0*+(?:[16]\d{3}|\d{5}|[xX]0*+(?:4\w\w|[^2]\w{3}))|acy;)",  # Any, as references
    )
]
_ENCODINGS_OF_WANTED_SCRIPTS = frozenset({"cp932", "euc_jp", "iso2022_jp", "cp1251", "koi8-r"})

_CENSUS = 448
_SIDE_CENSUS = 128
_PURE = 0.8  # Four to one, which no weighting in a full read can overturn.
_OUTWEIGHS_LINKS = 400
_QUOTES_MATTER_FROM = 0.15
# Latin chrome counts little in a full read, so even a little of a wanted script may lead there.
_NEGLIGIBLE = 0.03
_CHEAP_TO_PARSE = 1000
_LETTERS_PER_SPLIT = 100
_OPENING = 2048
_OPENING_WEIGHT = 10
_OPENING_KANJI_WEIGHT = 300


def opening(page: Page) -> Lead | None:
    """Return the lead of a page's first lines, if no later part could be in a wanted language.

    That holds where there is no kana or Mongolian at all, and any kanji turn out to be Chinese.
    """
    markup = page.markup
    if not markup or page.encoding in _ENCODINGS_OF_WANTED_SCRIPTS:
        return None
    as_is = page.encoding in ("utf-8", "ascii") and page.format is Format.HTML
    data = page.body if as_is else markup.encode("utf-8", "ignore")
    if any(first in data and pattern.search(data) for first, pattern in _KANA_AND_MONGOLIAN):
        return None
    has_kanji = any(map(data.__contains__, _KANJI_BYTES))

    text, start, length = "", max(0, markup.find("</head>")), _OPENING
    while 2 * length < len(markup) - start or not text:
        text = visible_text(markup[start : start + length]) + " "
        census = ScriptCounts(text, _CENSUS)
        script = Script.CJK if has_kanji else census.leader
        if census.weights[script] >= (_OPENING_KANJI_WEIGHT if has_kanji else _OPENING_WEIGHT):
            return Lead(script, text, 1.0, 1.0, sum(census.letters.values()))
        length *= 4
    return None


def glance(page: Page) -> list[Lead]:
    """Return the parts of a page that a full read might go by, or nothing if it is in doubt.

    If all of them are clearly in one language, so is the page.
    """
    if len(page.markup) < _CHEAP_TO_PARSE and page.format is not Format.TEXT:
        return []
    text = skim(page.markup)
    plain = ScriptCounts(text.plain, _CENSUS)
    script, weight = plain.leader, plain.weights[plain.leader]
    strength = share_of(plain.weights, script)
    if script in _WANTED_SCRIPTS:
        is_pure = strength >= _PURE
    else:
        is_pure = len(_WANTED.findall(text.plain)) <= _NEGLIGIBLE * weight
    if weight < LEAST_MAIN_BYTES or not is_pure:
        return []
    # Word processors put ө and ү in spans of their own, for another font.
    has_words = script in (Script.CYRILLIC, Script.MONGOLIAN)
    if has_words and _LETTERS_PER_SPLIT * count_split_words(page.markup) > weight:
        return []

    letters = dict(plain.letters)
    others = []
    links_matter_from = INDEX_RATIO / 2 if weight >= _OUTWEIGHS_LINKS else 1
    for sample, matters_from in (
        (text.side, links_matter_from),
        (text.quoted, _QUOTES_MATTER_FROM),
    ):
        if sample.text:
            census = ScriptCounts(sample.text, _SIDE_CENSUS)
            for each, count in census.letters.items():
                letters[each] += sample.scale * count
            if sample is text.quoted:
                census.weights[Script.LATIN] *= _QUOTES_MATTER_FROM / _PURE  # Mostly code.
            if sample.scale * sum(census.weights.values()) > matters_from * weight:
                others.append((census.leader, sample.text, share_of(census.weights, census.leader)))
    if any(strength < _PURE for _, _, strength in others):
        return []
    share, total = share_of(letters, script), sum(letters.values())
    return [Lead(*part, share, total) for part in [(script, text.plain, strength), *others]]
