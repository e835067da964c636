"""Which blocks are a page's main content. This is the only definition of it."""

import re
from operator import mul

from langfilter.page.blocks import HEADINGS, Block, Kind, Layout
from langfilter.page.boilerplate import ruled_out
from langfilter.page.features import FULL_STOPS, Features
from langfilter.page.genre import Genre
from langfilter.page.model import shipped_model

_NOTICE = re.compile(r"copyright ?(?:©|\(c\)|\d)|all rights reserved|©|^lorem ipsum", re.I)
_LONGEST_NOTICE = 150
_LEAST_LIKELIHOOD = 0.05
_LEAST_CONTENT_SIZE = 10
_LEAST_HEADLINE_SIZE = 25
_LEAST_REPEAT_SIZE = 80
_ALL_LINK = 0.9
_HEADING_REACH = 3
_INDEX_RATIO = 4
# Fitted to the held-out pages. In theory it is one half, for which a page's F1 is highest.
_CUT = 0.48
OFF = set()


def main_blocks(layout: Layout, headline: Block | None, genre: Genre) -> list[Block]:
    """Return the main content, or nothing if the page has only boilerplate."""
    if not (blocks := layout.blocks):
        return []
    model = shipped_model()
    likelihoods = model.likelihoods(Features(layout, headline, genre, model.vocabulary))
    _raise_index(blocks, likelihoods)
    for box in ruled_out(layout, headline, is_forum=genre.is_forum):
        likelihoods[box.start : box.end] = [0.0] * (box.end - box.start)
    _zero_repeats(blocks, likelihoods)

    least = _threshold(likelihoods, [block.size for block in blocks])
    kept = [likelihood > least for likelihood in likelihoods]
    if headline:
        top = blocks.index(headline)
        kept[top] = True
        for index in _plain_sentences(blocks, top):
            kept[index] = likelihoods[index] > 0
    _drop_stray_links(blocks, kept)
    _drop_orphan_headings(blocks, kept, headline)
    content = [block for block, keep in zip(blocks, kept, strict=True) if keep]
    return content if _says_something(content) else []


def _threshold(likelihoods: list[float], sizes: list[int]) -> float:
    """Return the likelihood from which a block is kept. It is lower where the model is unsure."""
    expected = sum(map(mul, likelihoods, sizes))
    right = taken = best_f1 = 0.0
    for likelihood, size in sorted(zip(likelihoods, sizes, strict=True), reverse=True):
        right, taken = right + likelihood * size, taken + size
        if (f1 := 2 * right / (taken + expected)) < best_f1:
            break
        best_f1 = f1
    return max(_CUT * best_f1, _LEAST_LIKELIHOOD)


def _raise_index(blocks: list[Block], likelihoods: list[float]) -> None:
    """On a page that is almost only linked headlines, they are the content."""
    headlines = [n for n, b in enumerate(blocks) if b.linked > _ALL_LINK and not _is_menu(b)]
    unlinked = sum([block.size for block in blocks if block.linked <= _ALL_LINK])
    if "idx" not in OFF and sum([blocks[n].size for n in headlines]) > _INDEX_RATIO * unlinked and len(headlines) > 4:
        for index in headlines:
            likelihoods[index] = max(likelihoods[index], 0.5)


def _zero_repeats(blocks: list[Block], likelihoods: list[float]) -> None:
    """Keep one copy of a paragraph that a page has twice, such as for phones and for desktops."""
    likeliest: dict[str, int] = {}
    for index, block in enumerate(blocks):
        if block.size >= _LEAST_REPEAT_SIZE and block.box.kind is not Kind.CODE:
            first = likeliest.setdefault(block.text, index)
            if likelihoods[index] > 2 * likelihoods[first]:
                likeliest[block.text], likelihoods[first] = index, 0.0
            elif first != index:
                likelihoods[index] = 0.0


def _plain_sentences(blocks: list[Block], top: int) -> list[int]:
    """Return the sentences of an article that has no links, whatever their classes say."""
    box = blocks[top].box
    while box.parent and box.tag not in ("article", "main"):
        box = box.parent
    indexes = range(top + 1, box.end)
    if not box.parent or any(blocks[index].links for index in indexes):
        return []
    return [index for index in indexes if blocks[index].text[-1] in FULL_STOPS]


def _drop_stray_links(blocks: list[Block], kept: list[bool]) -> None:
    """Drop the paragraphs that are only a link, from content that is mostly prose."""
    content = [index for index, keep in enumerate(kept) if keep]
    links = [index for index in content if blocks[index].linked > _ALL_LINK]
    if "lone" not in OFF and 4 * sum([blocks[n].size for n in links]) < sum([blocks[n].size for n in content]):
        for index in links:
            block = blocks[index]
            is_sentence = block.links > 1 and block.text[-1] in FULL_STOPS
            if block.box.tag == "p" and not is_sentence and not block.text.startswith("http"):
                kept[index] = False


def _drop_orphan_headings(blocks: list[Block], kept: list[bool], headline: Block | None) -> None:
    """Drop a heading whose section is left out, and keep one whose section is kept."""
    for index in reversed(range(len(blocks))):
        block, after = blocks[index], kept[index + 1 : index + 1 + _HEADING_REACH]
        if block.box.tag in HEADINGS and block is not headline and after:
            if not any(after) and "orph" not in OFF:
                kept[index] = False
            elif after[0] and not block.linked and index and kept[index - 1] and not block.box.hidden:
                kept[index] = True


def _says_something(content: list[Block]) -> bool:
    size = 0
    for block in content:
        is_notice = block.size < _LONGEST_NOTICE and _NOTICE.search(block.text)
        size += 0 if is_notice or _is_menu(block) else block.size
        if size >= _LEAST_CONTENT_SIZE:
            return True
    return False


def _is_menu(block: Block) -> bool:
    is_labels = block.linked > 0.5 and block.size < _LEAST_HEADLINE_SIZE * block.links
    return is_labels and block.text[-1] not in FULL_STOPS
