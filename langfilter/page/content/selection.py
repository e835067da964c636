"""Which blocks are a page's main content. This is the only definition of it.

A step's gain is that of ``benchmarks.content`` with and without it, on sites held out of training.
"""

import re
from collections import defaultdict
from itertools import compress
from operator import mul

from langfilter.languages import any_phrase
from langfilter.page.content.boilerplate import ruled_out
from langfilter.page.content.features import Features, Genre
from langfilter.page.content.model import Model, shipped_model
from langfilter.page.parsing.blocks import Block, Layout, TextKind

_CUT = 0.5  # Of the page's expected F1, which is where the F1 is highest.
_LEAST_LIKELIHOOD = 0.05
_DOUBTFUL = 0.33
_SURE = 0.8

# Sizes are in the letters of ``size_of``.
_LEAST_SENTENCE_SIZE = 10
_LONGEST_LABEL = 30
_LONGEST_HEADING = 60
_LEAST_COPY_SIZE = 80

_HEADING_REACH = 3  # Blocks.
_MOST_COPIES = 3
_LEAST_ROW_SHARE = 0.2
_MOST_STRAY_LINK_SHARE = 0.25
_READ_ALSO = re.compile(
    rf"\W{{0,3}}(?:{any_phrase('read_also')}|read also|also read|related(?: \w+)?(?=:))"
    r"(?:\W*$|\s*[^\w\s、,]|\n)",
    re.I,
)


def main_blocks(
    layout: Layout, headline: Block | None, genre: Genre, model: Model | None = None
) -> list[Block]:
    """Return the main content, or nothing if the page has only boilerplate."""
    if not layout.blocks:
        return []
    choice = _Choice(layout, headline, genre, model or shipped_model())
    choice.zero_copies()
    choice.lower_labels()
    choice.keep_the_likely()
    choice.keep_plain_text()
    choice.carry_on()
    choice.complete_tables()
    choice.drop_stray_links()
    choice.drop_inserts()
    choice.match_headings()
    return choice.content if choice.says_something() else []


class _Choice:
    """The steps from the model's likelihoods to a choice. A likelihood of zero is final."""

    def __init__(self, layout: Layout, headline: Block | None, genre: Genre, model: Model) -> None:
        self._blocks, self._boxes, self._headline = layout.blocks, layout.boxes, headline
        self._features = Features(layout, headline, genre, model.vocabulary)
        boilerplate = ruled_out(layout, headline, is_forum=genre.is_forum)
        self._likelihoods = model.likelihoods(self._features, boilerplate)
        self._kept: list[bool] = []

    @property
    def content(self) -> list[Block]:
        return list(compress(self._blocks, self._kept))

    def zero_copies(self) -> None:
        """Keep one copy of what a page has for phones and for desktops. WCXB: precision +.005."""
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
        """Mark down what is boilerplate even on a page with nothing better.

        No figure of the text moves, but a short page would get the language of its menu.
        """
        for n, block in compress(enumerate(self._blocks), self._likelihoods):
            if block.is_copyright_or_filler:
                self._likelihoods[n] = 0.0
            elif block.links and block.is_menu and not block.is_heading:
                self._likelihoods[n] **= 2

    def keep_the_likely(self) -> None:
        least = _threshold(self._likelihoods, [block.size for block in self._blocks])
        self._kept = [
            likelihood > least or block is self._headline
            for likelihood, block in zip(self._likelihoods, self._blocks, strict=True)
        ]

    def keep_plain_text(self) -> None:
        """Keep an article or a page whose possible text has no links. Whole sites: recall +.06."""
        blocks, headline = self._blocks, self._headline
        article = headline and headline.box.closest("article", "main")
        span = range(
            blocks.index(headline) if headline else 0, article.end if article else len(blocks)
        )
        possible = [n for n in span if self._likelihoods[n] > _LEAST_LIKELIHOOD]
        if not any(blocks[n].linked for n in possible):
            for n in possible:
                self._kept[n] = (
                    self._kept[n]
                    or not self._features.region_of[n].is_named_as_boilerplate
                    or (article is not None and blocks[n].is_sentence)
                )

    def carry_on(self) -> None:
        """Keep the doubtful lines that follow on from the content. Whole sites: recall +.008."""
        blocks, likelihoods, kept = self._blocks, self._likelihoods, self._kept
        for n in range(1, len(blocks)):
            if likelihoods[n] > _DOUBTFUL and kept[n - 1] and not kept[n]:
                kept[n] = blocks[n].linked < 0.5 or blocks[n].is_sentence

    def complete_tables(self) -> None:
        """Keep all of a table or a list of terms, if some of it is kept. ja-mn: recall +.004."""
        blocks, kept = self._blocks, self._kept
        for box in self._boxes:
            rows = range(box.start, box.end)
            has_terms = blocks[box.start].box.tag == "dt" and blocks[box.end - 1].box.tag == "dd"
            is_table = box.holds_data or has_terms
            if is_table and sum(kept[box.start : box.end]) > _LEAST_ROW_SHARE * len(rows):
                for n in rows:
                    kept[n] = kept[n] or self._likelihoods[n] > 0

    def drop_stray_links(self) -> None:
        """Drop the paragraphs that are only a link, from prose. ja-mn: precision +.009."""
        content = self.content
        linked = sum([block.size for block in content if block.linked and block.is_link])
        if 0 < linked < _MOST_STRAY_LINK_SHARE * sum([block.size for block in content]):
            for n, block in compress(enumerate(self._blocks), self._kept):
                is_stray = block.is_link and block.box.tag in ("p", "div", "li")
                if is_stray and not block.is_sentence and block is not self._headline:
                    self._kept[n] = False

    def drop_inserts(self) -> None:
        """Drop "read also" and the links under it. ja-mn: precision +.003."""
        blocks = self._blocks
        for n, block in enumerate(blocks):
            is_near = self._kept[n] or any(self._kept[n + 1 : n + 2])
            if is_near and block is not self._headline and _READ_ALSO.match(block.text):
                end = n + 1
                while not block.linked and end < len(blocks) and blocks[end].linked > 0.5:
                    end += 1
                if block.linked or end > n + 1:
                    self._kept[n:end] = [each is self._headline for each in blocks[n:end]]

    def match_headings(self) -> None:
        """A heading goes with what it stands over. Whole sites: recall +.013."""
        blocks, kept, headline = self._blocks, self._kept, self._headline
        for n, block in enumerate(blocks[:-1]):
            if not block.is_heading or block is headline or block.size > _LONGEST_HEADING:
                continue
            follows_content = n > 0 and kept[n - 1]
            if blocks[n + 1] is headline and block.box.tag <= headline.box.tag:
                kept[n] = kept[n] and not headline.is_heading  # The name of the site.
            elif kept[n + 1]:
                is_inside = follows_content and not (block.linked or block.box.hidden)
                kept[n] = kept[n] or is_inside or self._likelihoods[n] > _DOUBTFUL
            elif not any(kept[n + 1 : n + 1 + _HEADING_REACH]):
                kept[n] = kept[n] and follows_content and blocks[n - 1].is_heading

    def says_something(self) -> bool:
        """Whether there is more than a headline and a label. If not, the page makes no record."""
        if all(self._kept):
            return not all(block.is_menu for block in self._blocks)
        size = lines = 0
        for block, likelihood in compress(
            zip(self._blocks, self._likelihoods, strict=True), self._kept
        ):
            if not block.is_menu and (block is not self._headline or block.is_sentence):
                size += block.size
                if not block.is_heading:
                    lines += 1
                is_text = block.is_sentence or (likelihood > _SURE and not block.is_heading)
                is_text = is_text or (lines > 1 and self._headline is not None)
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
