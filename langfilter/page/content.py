"""Telling a page's main content from its menus and footers."""

import re
from collections import Counter
from itertools import groupby
from operator import attrgetter

from langfilter.page.document import Block, Role

CONTENT_ROLES = (Role.PROSE, Role.QUOTATION, Role.CODE, Role.LONE_LINK)

# Copyright lines and a template's filler are in English on pages of every language.
_NOTICE = re.compile(r"lorem ipsum|copyright ?(?:©|\(c\)|\d)|all rights reserved|©", re.I)
_LONGEST_NOTICE = 1000
LEAST_MAIN_BYTES = 60
# Class names are believed only while they leave the page this share of its text.
_LEAST_CONTENT_SHARE = 0.15
_LEAST_LINKS_IN_LIST = 3
_LEAST_HEADLINE_BYTES = 30
INDEX_RATIO = 4
"""A page with this many times more text in linked headlines than outside links is an index."""


def assign_roles(blocks: list[Block]) -> None:
    """Mark the blocks that are chrome or lists of links by what surrounds them."""
    candidates = [block for block in blocks if block.role is not Role.CHROME]
    least = _LEAST_CONTENT_SHARE * _unlinked_length(candidates)

    main = [block for block in candidates if block.in_main]
    has_main = _unlinked_length(main) > min(least, LEAST_MAIN_BYTES)
    content_elements = _content_elements(main if has_main else candidates)
    for block in candidates:
        if (has_main and not block.in_main) or _is_notice(block.text):
            block.role = Role.CHROME
        elif block.named_chrome not in content_elements:
            block.role = Role.CHROME if block.linked else Role.LIKELY_CHROME

    content = [block for block in candidates if block.role in CONTENT_ROLES]
    runs = [list(run) for linked, run in groupby(content, attrgetter("linked")) if linked]
    headlines = sum(_size(block) for run in runs if _is_headlines(run) for block in run)
    is_index = headlines > INDEX_RATIO * _unlinked_length(content)
    for run in runs:
        if is_index and _is_headlines(run):
            continue
        role = Role.LINKS if _link_count(run) >= _LEAST_LINKS_IN_LIST else Role.LONE_LINK
        for block in run:
            block.role = role


def main_text(blocks: list[Block]) -> str:
    """Return the content; failing that the links of an index page; failing that everything."""
    for roles in (CONTENT_ROLES, (Role.LINKS,), tuple(Role)):
        if text := "\n".join([block.text for block in blocks if block.role in roles]):
            return text
    return ""


def _content_elements(blocks: list[Block]) -> set[int]:
    """Return the named elements that hold the content after all, with 0 for the unnamed rest."""
    lengths: Counter[int] = Counter()
    for block in blocks:
        if not block.linked:
            lengths[block.named_chrome] += _size(block)
    least = _LEAST_CONTENT_SHARE * lengths.total()
    kept, length = {0}, lengths.pop(0, 0)
    for element, more in lengths.most_common():
        if length >= least:
            break
        kept.add(element)
        length += more
    return kept


def _is_headlines(run: list[Block]) -> bool:
    return sum(map(_size, run)) >= _LEAST_HEADLINE_BYTES * _link_count(run)


def _link_count(run: list[Block]) -> int:
    return sum(block.links for block in run)


def _unlinked_length(blocks: list[Block]) -> int:
    return sum(_size(block) for block in blocks if not block.linked)


def _size(block: Block) -> int:
    """Measure in UTF-8, which gives a kanji about its worth in Latin letters."""
    return len(block.text.encode())


def _is_notice(text: str) -> bool:
    return len(text) <= _LONGEST_NOTICE and bool(_NOTICE.match(text))
