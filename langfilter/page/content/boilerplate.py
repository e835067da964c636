"""What the markup shows to be boilerplate, however much it may read like an article."""

import re
from collections import defaultdict
from enum import Enum, auto
from functools import lru_cache
from itertools import accumulate

from langfilter.page.parsing.blocks import Block, Box, Layout

_NEVER_CONTENT = frozenset({"select", "button", "textarea", "dialog", "footer"})
_BESIDE = frozenset({"aside", "nav", "form"})
# These match one whole name, in lower case.
_SIDEBAR_OR_SLIDER = re.compile(
    r"side[_-]?bar\d?|(?:(?:main|top|home)[_-]?)?(?:slider|slideshow|carousel)"
)
_SIDE_OR_CONSENT = re.compile(
    r"side(?:[_-]?bar)?\d?|complementary|(?:onetrust|cybotcookiebot).*|(?:cookies?|consent|gdpr)"
    r"[_-]?(?:banner|bar|notice|consent|popup|modal|dialog|message|warning|box)?"
)
_COMMENTS = re.compile(
    r"(?:(?:post|article|user)[_-]?)?(?:comments?|respond|disqus_thread|setgegdel)"
    r"(?:[_-]?(?:area|list|section|wrap|wrapper|container|box|form|respond|body))?"
)
_ANY_OF_THESE = re.compile(
    "side|slide|carousel|com[mp]|onetrust|co(?:okie|nsent)|gdpr|respond|disqus|setgegdel"
)
_HEADER = re.compile("head|hero|title", re.I)
_TEASER_BLOCKS = 5
# Sizes are in the letters of ``size_of``.
_LONGEST_SUMMARY = 200
_CAPTION_SIZE = 15
_SENTENCE_SIZE = 50
_LONGEST_FORM = 250  # Shops put a product's description in its order form.
# A longer hidden element may be a tab or an answer that a click shows, so the model decides.
_LONGEST_HIDDEN = 200


class _Out(Enum):
    """When an element is ruled out."""

    ALWAYS = auto()
    IF_ANY_OTHER_TEXT = auto()
    IF_AN_ARTICLE_STARTS_ELSEWHERE = auto()


def ruled_out(layout: Layout, headline: Block | None, *, is_forum: bool) -> set[int]:
    """Return the positions of the blocks that are not main content.

    An element that holds the headline is never ruled out: its end tag is missing, or its name is
    wrong. WCXB's precision gains .006, but mainly a short page is not lost to what stands by it.
    """
    blocks = layout.blocks
    unlinked = [0, *accumulate([block.size * (1 - block.linked) for block in blocks])]
    top = blocks.index(headline) if headline else -1
    article = headline and headline.box.closest("article")
    article_end = article.end if article and not is_forum else len(blocks)
    spans: dict[_Out, list[range]] = defaultdict(list)
    for box in layout.boxes:
        by_name = _by_names(box.names, is_forum)
        if box.start >= article_end and not by_name and _is_teaser(box, blocks):
            by_name = _Out.IF_AN_ARTICLE_STARTS_ELSEWHERE
        is_suspect = by_name or box.hidden or box.tag in _NEVER_CONTENT or box.tag in _BESIDE
        if not is_suspect or box.start <= top < box.end:
            continue
        size = unlinked[box.end] - unlinked[box.start]
        if when := _when_out(box, by_name, size, is_minor=size <= unlinked[-1] / 2):
            spans[when].append(range(box.start, box.end))
    certain = set[int]().union(*spans.pop(_Out.ALWAYS, []))
    if not headline:
        certain.update(_outside_main(layout, unlinked))
    if not spans:
        return certain

    start, doubtful = _end_of_header(headline, top), [x for each in spans.values() for x in each]
    elsewhere = sorted(set(range(start, len(blocks))).difference(certain, *doubtful))
    sizes = {n: unlinked[n + 1] - unlinked[n] for n in elsewhere}
    # With a headline, the article has to start before the next thing that stands beside it.
    end = min(
        [span.start for span in doubtful if headline and span.start >= start] or [len(blocks)]
    )
    opening = (sizes[n] for n in elsewhere if n < end and 2 * blocks[n].size >= _SENTENCE_SIZE)
    if any(size > _SENTENCE_SIZE for size in accumulate(opening)):
        return certain.union(*doubtful)
    other = (
        sizes[n]
        for n in elsewhere
        if not (blocks[n].is_heading or blocks[n].is_copyright_or_filler)
    )
    if any(size > _CAPTION_SIZE for size in accumulate(other)):
        return certain.union(*spans[_Out.IF_ANY_OTHER_TEXT])
    return certain


def _outside_main(layout: Layout, unlinked: list[float]) -> list[int]:
    mains = [
        box
        for box in layout.boxes
        if box.tag == "main"
        and not box.hidden
        and unlinked[box.end] - unlinked[box.start] > _SENTENCE_SIZE
    ]
    return [*range(mains[0].start), *range(mains[-1].end, len(layout.blocks))] if mains else []


def _when_out(box: Box, by_name: _Out | None, size: float, *, is_minor: bool) -> _Out | None:
    if box.tag in _NEVER_CONTENT or (box.tag == "nav" and is_minor):
        return _Out.ALWAYS
    if box.hidden and is_minor and size < _LONGEST_HIDDEN:
        return _Out.ALWAYS
    if (box.tag == "form" and size >= _LONGEST_FORM) or "footnote" in box.names:
        return None
    if by_name is _Out.IF_ANY_OTHER_TEXT and box.closest("article", "main"):
        # There a slider is the article's gallery.
        by_name = _Out.IF_AN_ARTICLE_STARTS_ELSEWHERE if "side" in box.names.lower() else None
    return by_name or (_Out.IF_AN_ARTICLE_STARTS_ELSEWHERE if box.tag in _BESIDE else None)


@lru_cache(maxsize=8192)
def _by_names(names: str, is_forum: bool) -> _Out | None:
    if not _ANY_OF_THESE.search(names := names.lower()):  # Only to save time.
        return None
    each = names.split()
    if any(map(_SIDEBAR_OR_SLIDER.fullmatch, each)):
        return _Out.IF_ANY_OTHER_TEXT
    has_comments = not is_forum and any(map(_COMMENTS.fullmatch, each))
    if has_comments or any(map(_SIDE_OR_CONSENT.fullmatch, each)):
        return _Out.IF_AN_ARTICLE_STARTS_ELSEWHERE
    return None


def _is_teaser(box: Box, blocks: list[Block]) -> bool:
    first = blocks[box.start]
    if not (first.is_link and first.is_heading) or box.end - box.start > _TEASER_BLOCKS:
        return False
    return 0 < sum(block.size for block in blocks[box.start + 1 : box.end]) < _LONGEST_SUMMARY


def _end_of_header(headline: Block | None, top: int) -> int:
    """Return the first block after the headline's header, which may hold a summary too."""
    box = headline.box if headline else None
    while box and box.end - box.start == 1:
        box = box.parent
    is_header = box and box.parent and (box.tag == "header" or _HEADER.search(box.names))
    return box.end if box and is_header and box.tag != "body" else top + 1
