"""What the markup shows to be boilerplate, however much it may read like an article."""

import re
from functools import lru_cache
from itertools import accumulate

from langfilter.page.parsing.blocks import Block, Box, Layout

_NEVER_CONTENT = frozenset({"select", "button", "textarea", "dialog", "footer"})
_BESIDE = frozenset({"aside", "nav", "form"})
# These match one whole name, in lower case.
_SIDEBAR_OR_CONSENT = re.compile(
    r"side(?:[_-]?bar)?\d?|complementary|(?:onetrust|cybotcookiebot).*|(?:cookies?|consent|gdpr)"
    r"[_-]?(?:banner|bar|notice|consent|popup|modal|dialog|message|warning|box)?"
)
_COMMENTS = re.compile(
    r"(?:(?:post|article|user)[_-]?)?(?:comments?|respond|disqus_thread|setgegdel)"
    r"(?:[_-]?(?:area|list|section|wrap|wrapper|container|box|form|respond|body))?"
)
_ANY_BESIDE = re.compile(f"{_SIDEBAR_OR_CONSENT.pattern}|{_COMMENTS.pattern}")
_HEADER = re.compile("head|hero|title", re.I)
_TEASER_BLOCKS = 5
# Sizes are in the letters of ``size_of``.
_SENTENCE_SIZE = 50
_LONGEST_SUMMARY = 200
_LONGEST_FORM = 250  # Shops put a product's description in its order form.
# A longer hidden element may be a tab or an answer that a click shows, so the model decides.
_LONGEST_HIDDEN = 200


def ruled_out(layout: Layout, headline: Block | None, *, is_forum: bool) -> set[int]:
    """Return the positions of the blocks that are not main content.

    An element that holds the headline is never ruled out: its end tag is missing, or its name is
    wrong. Sidebars, teasers, forms, notices and comments go only if an article starts elsewhere.
    """
    blocks = layout.blocks
    unlinked = [0, *accumulate([block.size * (1 - block.linked) for block in blocks])]
    top = blocks.index(headline) if headline else -1
    start = _end_of_header(headline, top)
    article = headline and headline.box.closest("article")
    article_end = article.end if article and not is_forum else len(blocks)
    certain: list[range] = []
    beside: list[range] = []
    mains: list[Box] = []
    names = {box.names for box in layout.boxes}
    names_beside = {each for each in names if _is_named_as_beside(each, is_forum)}
    for box in layout.boxes:
        is_beside = box.tag in _BESIDE or box.names in names_beside
        is_beside = is_beside or (box.start >= article_end and _is_teaser(box, blocks))
        if not (is_beside or box.hidden or box.tag in _NEVER_CONTENT or box.tag == "main"):
            continue
        size = unlinked[box.end] - unlinked[box.start]
        if box.tag == "main" and size > _SENTENCE_SIZE and not box.hidden:
            mains.append(box)
        if box.start <= top < box.end:
            continue
        is_minor = size <= unlinked[-1] / 2
        if (
            box.tag in _NEVER_CONTENT
            or (box.tag == "nav" and is_minor)
            or (box.hidden and is_minor and size < _LONGEST_HIDDEN)
        ):
            certain.append(range(box.start, box.end))
        elif is_beside and (box.tag != "form" or size < _LONGEST_FORM):
            beside.append(range(box.start, box.end))
    if mains and not headline:
        certain += range(mains[0].start), range(mains[-1].end, len(blocks))

    # With a headline, the article has to start before the next thing that stands beside it.
    end = min([span.start for span in beside if headline and span.start >= start] or [len(blocks)])
    elsewhere = set(range(start, end)).difference(*certain, *beside)
    sizes = (
        unlinked[n + 1] - unlinked[n] for n in elsewhere if 2 * blocks[n].size >= _SENTENCE_SIZE
    )
    has_article = any(size > _SENTENCE_SIZE for size in accumulate(sizes))
    return set[int]().union(*certain, *(beside if has_article else []))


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


@lru_cache(maxsize=8192)
def _is_named_as_beside(names: str, is_forum: bool) -> bool:
    pattern = _SIDEBAR_OR_CONSENT if is_forum else _ANY_BESIDE
    return any(map(pattern.fullmatch, names.lower().split()))
