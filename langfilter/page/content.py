"""Which blocks are a page's main content. This is the only definition of it."""

import re
from collections import defaultdict
from operator import mul

from langfilter.page.blocks import HEADINGS, Block, Kind, Layout
from langfilter.page.boilerplate import ruled_out
from langfilter.page.features import FULL_STOPS, Features
from langfilter.page.genre import Genre
from langfilter.page.model import shipped_model

_COPYRIGHT = re.compile(r"copyright ?(?:©|\(c\)|\d)|©|.*all rights reserved", re.I)
_LONGEST_NOTICE = 150
_LEAST_LIKELIHOOD = 0.05
_SURE = 0.8
_LEAST_SENTENCE_SIZE = 10
_LEAST_HEADLINE_SIZE = 25
_LEAST_COPY_SIZE = 80
_MOST_COPIES = 3
_LONGEST_LABEL = 30
_LONGEST_HEADING = 60
_ALL_LINK = 0.9
_HEADING_REACH = 3
_INDEX_RATIO = 4
# Fitted to the held-out pages. In theory it is one half, for which a page's F1 is highest.
_CUT = 0.48
_SENTENCE_DISCOUNT = 0.75  # To lose a sentence is worse than to keep a label.


def main_blocks(layout: Layout, headline: Block | None, genre: Genre) -> list[Block]:
    """Return the main content, or nothing if the page has only boilerplate."""
    if not (blocks := layout.blocks):
        return []
    model = shipped_model()
    boilerplate = ruled_out(layout, headline, is_forum=genre.is_forum)
    features = Features(layout, headline, genre, model.vocabulary)
    likelihoods = model.likelihoods(features, boilerplate)
    _raise_index(blocks, likelihoods)
    _zero_copies(blocks, likelihoods)
    _lower_labels(blocks, likelihoods)

    least = _threshold(likelihoods, [block.size for block in blocks])
    kept = [
        likelihood > (_SENTENCE_DISCOUNT * least if _is_plain_sentence(block) else least)
        for likelihood, block in zip(likelihoods, blocks, strict=True)
    ]
    _keep_plain_text(layout, headline, features, likelihoods, kept)
    if headline:
        kept[blocks.index(headline)] = True
    _complete_tables(layout, likelihoods, kept)
    _drop_stray_links(blocks, kept)
    _drop_orphan_headings(blocks, kept, headline)
    content = [block for block, keep in zip(blocks, kept, strict=True) if keep]
    is_sure = any(
        likelihood > _SURE and block.box.tag not in HEADINGS
        for block, likelihood in zip(blocks, likelihoods, strict=True)
    )
    return content if _says_something(content, is_sure or all(kept)) else []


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


def _is_plain_sentence(block: Block) -> bool:
    return not block.linked and block.size > _LONGEST_LABEL and block.text[-1] in FULL_STOPS


def _raise_index(blocks: list[Block], likelihoods: list[float]) -> None:
    """On a page that is almost only linked headlines, they are the content."""
    headlines = [n for n, b in enumerate(blocks) if b.linked > _ALL_LINK and not _is_menu(b)]
    unlinked = sum([block.size for block in blocks if block.linked <= _ALL_LINK])
    if sum([blocks[n].size for n in headlines]) > _INDEX_RATIO * unlinked and len(headlines) > 4:
        for index in headlines:
            likelihoods[index] = likelihoods[index] and max(likelihoods[index], 0.5)


def _zero_copies(blocks: list[Block], likelihoods: list[float]) -> None:
    """Keep one copy of what a page has in two places, such as for phones and for desktops."""
    places: dict[str, list[int]] = defaultdict(list)
    for index, block in enumerate(blocks):
        if block.size >= _LEAST_COPY_SIZE and block.box.kind is Kind.PROSE:
            places[block.text].append(index)
    for first, *later in places.values():
        # A refrain is repeated often, or within one element.
        if (
            0 < len(later) < _MOST_COPIES
            and blocks[first].box.parent is not blocks[later[0]].box.parent
        ):
            is_hidden = 2 * likelihoods[first] < max(likelihoods[index] for index in later)
            for index in [first, *later[:-1]] if is_hidden else later:
                likelihoods[index] = 0.0


def _lower_labels(blocks: list[Block], likelihoods: list[float]) -> None:
    """Mark down what is boilerplate even on a page with nothing better."""
    for index, block in enumerate(blocks):
        if likelihoods[index]:
            if is_notice(block):
                likelihoods[index] = 0.0
            elif _is_menu(block):
                likelihoods[index] **= 2


def _keep_plain_text(
    layout: Layout,
    headline: Block | None,
    features: Features,
    likelihoods: list[float],
    kept: list[bool],
) -> None:
    """Keep the text of an article or a page that has no links, which leaves little to doubt."""
    blocks = layout.blocks
    top = blocks.index(headline) if headline else 0
    article = headline and headline.box.closest("article", "main")
    indexes = [n for n in range(top, article.end if article else len(blocks)) if likelihoods[n]]
    if not any(blocks[index].links for index in indexes):
        for index in indexes:
            kept[index] = (
                kept[index]
                or not features.region_of[index].is_named_as_boilerplate
                or (article is not None and blocks[index].text[-1] in FULL_STOPS)
            )


def _complete_tables(layout: Layout, likelihoods: list[float], kept: list[bool]) -> None:
    """Keep all the rows of a table of data, if some are kept."""
    for table in layout.boxes:
        rows = range(table.start, table.end)
        if (
            table.tag == "table"
            and all(layout.blocks[row].box.tag in ("tr", "caption") for row in rows)
            and 5 * sum(kept[row] for row in rows) > len(rows)
        ):
            kept[table.start : table.end] = [likelihoods[row] > 0 for row in rows]


def _drop_stray_links(blocks: list[Block], kept: list[bool]) -> None:
    """Drop the paragraphs that are only a link, from content that is mostly prose."""
    content = [index for index, keep in enumerate(kept) if keep]
    links = [index for index in content if blocks[index].linked > _ALL_LINK]
    if 4 * sum([blocks[n].size for n in links]) < sum([blocks[n].size for n in content]):
        for index in links:
            block = blocks[index]
            is_sentence = (block.links > 1 or block.linked < 1) and block.text[-1] in FULL_STOPS
            if (
                block.box.tag in ("p", "div", "li")
                and not is_sentence
                and not block.text.startswith("http")
            ):
                kept[index] = False


def _drop_orphan_headings(blocks: list[Block], kept: list[bool], headline: Block | None) -> None:
    """Drop a heading whose section is left out, and keep one whose section is kept."""
    for index, block in enumerate(blocks):
        if block.box.tag not in HEADINGS or block is headline or block.size > _LONGEST_HEADING:
            continue
        after = kept[index + 1 : index + 1 + _HEADING_REACH]
        follows_heading = index and kept[index - 1] and blocks[index - 1].box.tag in HEADINGS
        if after and not any(after) and not follows_heading:
            kept[index] = False
        elif (
            any(after[:1]) and index and kept[index - 1] and not (block.linked or block.box.hidden)
        ):
            kept[index] = True


def _says_something(content: list[Block], is_sure: bool) -> bool:
    """Whether there is more than a label or two among the boilerplate."""
    least = _LEAST_SENTENCE_SIZE if is_sure else _LONGEST_LABEL
    size = 0
    for block in content:
        size += 0 if _is_menu(block) else block.size
        if size >= least or (size >= _LEAST_SENTENCE_SIZE and block.text[-1] in FULL_STOPS):
            return True
    return False


def is_notice(block: Block) -> bool:
    """Copyright lines and a template's filler are in English on pages of every language."""
    is_copyright = block.size < _LONGEST_NOTICE and _COPYRIGHT.match(block.text)
    return bool(is_copyright) or block.text.startswith(("Lorem ipsum", "Lorem Ipsum"))


def _is_menu(block: Block) -> bool:
    is_labels = block.linked > 0.5 and block.size < _LEAST_HEADLINE_SIZE * block.links
    return is_labels and block.text[-1] not in FULL_STOPS
