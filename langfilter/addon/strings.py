"""What an item says: its running text, and its names and labels. The rest of it is no text."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from langfilter.corpus.source_code import code_lines
from langfilter.detection.sampling import spread
from langfilter.languages import Script, letters_of
from langfilter.page import SIZE_LIMIT, Page
from langfilter.page.parsing.document import Document
from langfilter.page.parsing.tree import parse_html
from langfilter.text import UNSPACED_STOPS, has_sentence, sentences

_PIECE = 240  # Characters.
_PIECE_END = re.compile(rf"[\n{UNSPACED_STOPS}]|[.!?](?= )")
_ADDRESS = re.compile(r"(?:https?://|www\.|data:)[!-~]+")
_MARKUP = re.compile(r"</[a-zA-Z][a-zA-Z0-9]*>|<(?:br|p|img)\b|&(?:#\w+|amp|nbsp|quot|lt);")
_WHOLE_PAGE = re.compile(r"\s*<(?:!doctype|html|\?xml)", re.I)
_JSON = re.compile(r'\s*(?:\[\s*)*\{\s*"')
_IDENTIFIER = re.compile(r"[!-~]*[\d_/:@=][!-~]*|[a-z]+(?:[-.][a-z]+)+")
_NUMBERING = re.compile(r"[\d. ]+")  # Its last dot looks like the end of a sentence.

_CJK = re.compile(f"[{letters_of(Script.CJK)}]")
# A word of a name starts with a capital, in the scripts that have them.
_PLAIN_WORD = re.compile(r"(?<!\S)[^\W\dA-ZÀ-ÞА-ЯЁӨҮ_]{2}|(?<!\S)[\ue264-\ue34f]")
_PAUSE = re.compile("[，、]")
# "Made in Japan." and "新着！" are labels. A post may be a sentence without having a full stop.
_LEAST_WORDS, _LEAST_PLAIN_WORDS, _PLAIN_WORDS_WITHOUT_STOP = 4, 2, 7
_LEAST_CJK, _CJK_WITHOUT_STOP = 8, 20


class Strings(NamedTuple):
    passages: list[str]
    """The running text. It is cut where a line ends, and where ASCII sentences begin or end."""
    labels: list[str]


def pieces_of(values: Iterable[str]) -> Iterator[Strings]:
    """Yield all that some strings say, in pieces: the start, the end, the middle, and so on."""
    text = "\n".join(map(_without_markup, values))
    count = max(1, len(text) // _PIECE)
    for index in spread(count):
        start, end = (_boundary(text, n * len(text) // count) for n in (index, index + 1))
        yield _strings_in(text[start:end])


def _boundary(text: str, at: int) -> int:
    found = at and _PIECE_END.search(text, at, at + _PIECE - 1)
    return found.end() if found else at


def _without_markup(value: str) -> str:
    if value.isascii() and " " not in value and _IDENTIFIER.fullmatch(value):
        return ""
    if _WHOLE_PAGE.match(value) or _JSON.match(value):
        return Page(value.encode("utf-8", "replace")).text
    if ("<" in value or "&" in value) and _MARKUP.search(value):
        fragment = parse_html(value[:SIZE_LIMIT]).remove("pre, code")
        return "\n".join(block.text for block in Document(fragment).layout.blocks)
    return value


def _strings_in(piece: str) -> Strings:
    found = Strings([], [])
    lines = [line for line in _ADDRESS.sub(" ", piece).splitlines() if line.strip()]
    for line, is_code in zip(map(str.strip, lines), code_lines(lines), strict=True):
        if is_code:
            continue
        if not _is_running_text(line):
            found.labels.append(line)
            continue
        for _, run in groupby(filter(None, sentences(line)), str.isascii):
            if not _NUMBERING.fullmatch(passage := " ".join(run)):
                found.passages.append(passage)
    return found


def _is_running_text(line: str) -> bool:
    cjk = 0 if line.isascii() else len(_CJK.findall(line, 0, 10 * _CJK_WITHOUT_STOP))
    if has_sentence(line) or line.endswith((".", "!", "?")):
        if cjk >= _LEAST_CJK:
            return True
        least = _LEAST_PLAIN_WORDS
    elif cjk >= _CJK_WITHOUT_STOP and _PAUSE.search(line):
        return True
    else:
        least = _PLAIN_WORDS_WITHOUT_STOP
    opening = line.split(None, 10 * _LEAST_WORDS)[: 10 * _LEAST_WORDS]
    return len(opening) >= _LEAST_WORDS and sum(map(bool, map(_PLAIN_WORD.match, opening))) >= least
