"""What an item says: its running text, and its names and labels. The rest of it is no text."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from langfilter.corpus.source_code import code_lines
from langfilter.languages import Script, letters_of
from langfilter.page import Page
from langfilter.page.parsing.document import Document
from langfilter.page.parsing.tree import parse_html
from langfilter.text import has_sentence, sentences

_MOST_READ = 50_000  # Characters of one string. A longer one is judged by its start.
_ADDRESS = re.compile(r"(?:https?://|www\.|data:)[!-~]+")
_MARKUP = re.compile(r"</[a-zA-Z][a-zA-Z0-9]*>|<(?:br|p|img)\b|&(?:#\w+|amp|nbsp|quot|lt);")
_WHOLE_PAGE = re.compile(r"\s*<(?:!doctype|html|\?xml)", re.I)
_JSON = re.compile(r'\s*(?:\[\s*)*\{\s*"')
_IDENTIFIER = re.compile(r"[!-~]*[\d_/:@=][!-~]*|[a-z]+(?:[-.][a-z]+)+")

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


def strings_of(values: Iterable[str]) -> Strings:
    found = Strings([], [])
    for line in (line for value in values for line in _lines(value[:_MOST_READ])):
        if not _is_running_text(line):
            found.labels.append(line)
        elif line.isascii():
            found.passages.append(line)
        else:
            runs = groupby(filter(None, sentences(line)), str.isascii)
            found.passages.extend(" ".join(run) for _, run in runs)
    return found


def _lines(value: str) -> Iterator[str]:
    if value.isascii() and " " not in value and _IDENTIFIER.fullmatch(value):
        return
    if _WHOLE_PAGE.match(value) or _JSON.match(value):
        value = Page(value.encode("utf-8", "replace")).text
    elif _MARKUP.search(value):
        fragment = parse_html(value).remove("pre, code")
        value = "\n".join(block.text for block in Document(fragment).layout.blocks)
    lines = _ADDRESS.sub(" ", value).splitlines()
    for line, is_code in zip(lines, code_lines(lines), strict=True):
        if not is_code and (line := line.strip()):
            yield line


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
