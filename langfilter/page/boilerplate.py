"""What the markup shows to be boilerplate, however much it may read like an article."""

import re
from collections.abc import Iterator
from itertools import accumulate

from langfilter.page.blocks import Block, Box, Layout

_CONTROLS = frozenset({"select", "button", "textarea", "dialog"})
_SIDE = re.compile(
    r"(?:^| )(?:side(?:bar|_bar|-bar)?\d?|complementary)(?: |$)|cookie|consent|onetrust", re.I
)
_COMMENTS = re.compile(
    r"(?:^| )(?:(?:post|article|user)[_-]?)?(?:comments?|respond|disqus_thread|setgegdel)"
    r"(?:[_-]?(?:area|list|section|wrap|wrapper|container|box|form|respond|body|s))?(?: |$)",
    re.I,
)
_SENTENCE_SIZE = 50
# A longer hidden element may be a tab or an answer that a click shows, so the model decides.
_LONGEST_HIDDEN = 200


def ruled_out(layout: Layout, headline: Block | None, *, is_forum: bool) -> Iterator[Box]:
    """Yield the elements that hold no main content.

    An element with the headline is never one of them: it was left open, or is named by mistake.
    """
    blocks = layout.blocks
    unlinked = [0, *accumulate([block.size * (1 - block.linked) for block in blocks])]
    top = blocks.index(headline) if headline else -1
    article = _article(headline, top, unlinked)
    for box in layout.boxes:
        if box.start <= top < box.end:
            continue
        size = unlinked[box.end] - unlinked[box.start]
        is_minor = size <= unlinked[-1] / 2
        if (
            box.tag in _CONTROLS
            or box.tag == "footer"
            or (box.tag == "nav" and (is_minor or article))
            or (box.hidden and is_minor and size < _LONGEST_HIDDEN)
        ):
            yield box
        elif size > _SENTENCE_SIZE and (box.tag == "aside" or _SIDE.search(box.names)):
            if article and not article.start <= box.start < article.end:
                yield box
        elif not is_forum and box.end > top and _has_comments(box):
            if unlinked[box.start] - unlinked[top + 1] > _SENTENCE_SIZE:
                yield box


def _article(headline: Block | None, top: int, unlinked: list[float]) -> Box | None:
    """Return the smallest element that has the headline and a sentence after it."""
    box = headline.box if headline else None
    while box and unlinked[box.end] - unlinked[top + 1] < _SENTENCE_SIZE:
        box = box.parent
    # A headline with only its lead says nothing about where the article is.
    is_lead = box and (box.tag == "header" or re.search("head|hero|title", box.names))
    return None if is_lead else box


def _has_comments(box: Box) -> bool:
    return len(box.names) > 8 and bool(_COMMENTS.search(box.names))
