"""Which blocks are a page's main content. This is the only definition of it."""

from collections import defaultdict
from itertools import compress
from operator import mul

from langfilter.page.content.boilerplate import ruled_out
from langfilter.page.content.features import Features, Genre
from langfilter.page.content.model import shipped_model
from langfilter.page.parsing.blocks import Block, Layout, TextKind

# Fitted to the held-out pages. In theory the cut is one half, where a page's F1 is highest.
_CUT = 0.48
_SENTENCE_DISCOUNT = 0.75  # To lose a sentence is worse than to keep a label.
_LEAST_LIKELIHOOD = 0.05
_SURE = 0.8

_LEAST_SENTENCE_SIZE = 10
_LONGEST_LABEL = 30
_LONGEST_HEADING = 60
_HEADING_REACH = 3
_LEAST_COPY_SIZE = 80
_MOST_COPIES = 3
_LEAST_ROW_SHARE = 0.2
_MOST_STRAY_LINK_SHARE = 0.25


def main_blocks(layout: Layout, headline: Block | None, genre: Genre) -> list[Block]:
    """Return the main content, or nothing if the page has only boilerplate."""
    if not layout.blocks:
        return []
    choice = _Choice(layout, headline, genre)
    choice.zero_copies()
    choice.lower_labels()
    choice.keep_the_likely()
    choice.keep_plain_text()
    choice.complete_tables()
    choice.drop_stray_links()
    choice.match_headings()
    return choice.content if choice.says_something() else []


class _Choice:
    """The steps from the model's likelihoods to a choice. A likelihood of zero is final."""

    def __init__(self, layout: Layout, headline: Block | None, genre: Genre) -> None:
        self._blocks, self._boxes, self._headline = layout.blocks, layout.boxes, headline
        model = shipped_model()
        self._features = Features(layout, headline, genre, model.vocabulary)
        boilerplate = ruled_out(layout, headline, is_forum=genre.is_forum)
        self._likelihoods = model.likelihoods(self._features, boilerplate)
        self._kept: list[bool] = []

    @property
    def content(self) -> list[Block]:
        return list(compress(self._blocks, self._kept))

    def zero_copies(self) -> None:
        """Keep one copy of what a page has in two places, such as for phones and for desktops."""
        blocks, likelihoods, repeats = self._blocks, self._likelihoods, self._features.repeats
        places: dict[str, list[int]] = defaultdict(list)
        for n, block in enumerate(blocks):
            is_copy = block.size >= _LEAST_COPY_SIZE and repeats[block.text] > 1
            if is_copy and block.box.kind is TextKind.PROSE:
                places[block.text].append(n)
        for copies in places.values():
            # A refrain is repeated often, or within one element.
            if 1 < len(copies) <= _MOST_COPIES and len({blocks[n].box.parent for n in copies}) > 1:
                best = max(likelihoods[n] for n in copies)
                copies.remove(next(n for n in copies if 2 * likelihoods[n] >= best))
                for n in copies:
                    likelihoods[n] = 0.0

    def lower_labels(self) -> None:
        """Mark down what is boilerplate even on a page with nothing better."""
        for n, block in compress(enumerate(self._blocks), self._likelihoods):
            if block.is_notice:
                self._likelihoods[n] = 0.0
            elif block.links and block.is_menu:
                self._likelihoods[n] **= 2

    def keep_the_likely(self) -> None:
        least = _threshold(self._likelihoods, [block.size for block in self._blocks])
        self._kept = [
            likelihood > least
            or block is self._headline
            or (likelihood > _SENTENCE_DISCOUNT * least and _is_plain_sentence(block))
            for likelihood, block in zip(self._likelihoods, self._blocks, strict=True)
        ]

    def keep_plain_text(self) -> None:
        """Keep the text of an article or a page that has no links, which leaves little to doubt."""
        blocks, headline = self._blocks, self._headline
        article = headline and headline.box.closest("article", "main")
        span = range(
            blocks.index(headline) if headline else 0, article.end if article else len(blocks)
        )
        possible = [n for n in span if self._likelihoods[n]]
        if not any(blocks[n].links for n in possible):
            for n in possible:
                self._kept[n] = (
                    self._kept[n]
                    or not self._features.region_of[n].is_named_as_boilerplate
                    or (article is not None and blocks[n].is_sentence)
                )

    def complete_tables(self) -> None:
        """Keep all the rows of a table of data, if some are kept."""
        for box in self._boxes:
            if box.holds_data and sum(self._kept[box.start : box.end]) > _LEAST_ROW_SHARE * (
                box.end - box.start
            ):
                for n in range(box.start, box.end):
                    self._kept[n] = self._kept[n] or self._likelihoods[n] > 0

    def drop_stray_links(self) -> None:
        """Drop the paragraphs that are only a link, from content that is mostly prose."""
        content = self.content
        linked = sum([block.size for block in content if block.linked and block.is_link])
        if 0 < linked < _MOST_STRAY_LINK_SHARE * sum([block.size for block in content]):
            for n, block in compress(enumerate(self._blocks), self._kept):
                if _is_stray_link(block) and block is not self._headline:
                    self._kept[n] = False

    def match_headings(self) -> None:
        """Drop a heading whose section is left out, and keep one that stands inside the content."""
        kept = self._kept
        for n, block in enumerate(self._blocks[:-1]):
            if block.is_heading and block is not self._headline and block.size <= _LONGEST_HEADING:
                follows_content = n > 0 and kept[n - 1]
                if any(kept[n + 1 : n + 1 + _HEADING_REACH]):
                    is_inside = follows_content and kept[n + 1]
                    kept[n] = kept[n] or (is_inside and not (block.linked or block.box.hidden))
                elif not (follows_content and self._blocks[n - 1].is_heading):
                    kept[n] = False

    def says_something(self) -> bool:
        """Whether there is more than a headline and a label or two among the boilerplate."""
        if all(self._kept):
            return not all(block.is_menu for block in self._blocks)
        size = 0
        for block, likelihood in compress(
            zip(self._blocks, self._likelihoods, strict=True), self._kept
        ):
            if not block.is_menu and (block is not self._headline or block.is_sentence):
                size += block.size
                is_text = block.is_sentence or (likelihood > _SURE and not block.is_heading)
                if size >= (_LEAST_SENTENCE_SIZE if is_text else _LONGEST_LABEL):
                    return True
        return False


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
    return not block.linked and block.size > _LONGEST_LABEL and block.is_sentence


def _is_stray_link(block: Block) -> bool:
    """A sentence made of links and a bare URL are text."""
    if not block.is_link or block.box.tag not in ("p", "div", "li"):
        return False
    is_text = block.is_sentence and (block.links > 1 or block.linked < 1)
    return not is_text and not block.text.startswith("http")
