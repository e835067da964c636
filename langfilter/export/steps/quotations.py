"""Finding the pages that gather or quote others, and the sentences that they have taken.

Sentences that are on exactly the same pages form a *piece*. An article is one or two pieces, such
as its lead and the rest, while a list has as many as it has posts. So a sentence *belongs* to the
page that is most nearly one piece, and a page *gathers* if it is made of what belongs to others.
"""

from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum

import numpy as np

from langfilter.export.arrays import (
    HASH_MULTIPLIER,
    Array,
    count_in_group,
    first_of_group,
    starts_group,
)
from langfilter.export.steps.lines import LINE, Grouper, shared, with_columns

_ROW = np.dtype(
    [*LINE, ("piece", "u8"), ("is_listed_title", "?"), ("owner", "u4"), ("has_owners_title", "?")]
)
TAKEN = np.dtype([("key", "u8"), ("page", "u4"), ("is_opted_out", "?")])

# A list of one teaser is one piece, and only its URL tells it from the article.
_WEIGHT_OF_A_LIST = 0.4
# Lists show the titles of posts. Without this, a short post lost its lead to a tag page.
_WEIGHT_IF_LISTED = 2
_WEIGHT_IF_OPTED_OUT = 1.25  # In doubt, the text stays out.
_MOST_WITH_ONE_TITLE = 2
_LEAST_QUOTATION = 20  # Characters.
# These are shares of a page's characters.
_MOSTLY, _NEARLY_ALL, _SURELY_A_TWIN = 0.5, 0.8, 0.85
_ALIKE_IN_LENGTH = 0.75


class Role(IntEnum):
    UNKNOWN = 0
    POST = 1
    GATHERER = 2


class QuotationFinder:
    """:param skips_twins: Leave a page's near-duplicates to the later step that removes them."""

    def __init__(
        self, grouper: Grouper, facts: Array, opted_out: Array, *, skips_twins: bool
    ) -> None:
        self._skips_twins = skips_twins
        self._grouper, self._facts = grouper, facts
        self._is_list, self._opted_out = facts["is_list"], opted_out
        self.lengths = np.zeros(len(facts), np.int64)
        self.gathers = np.zeros(len(facts), bool)
        self.is_post = np.zeros(len(facts), bool)
        """A page that gathers shows it whole, or its title and lead. So it is a post."""
        self._unity = np.ones(len(facts), np.float32)
        """The chance that two characters of a page are in the same piece."""

    def find(
        self, tables: Iterable[Array], save_taken: Callable[[int, Array], None]
    ) -> Iterator[Array]:
        """Given each batch's lines, yield the shared ones of the pages that do not gather.

        :param save_taken: Gets a batch's number, and the sentences that its pages must give up.
        """
        by_line, by_batch = self._grouper.by_line, self._grouper.by_batch
        rows = by_line("all", map(self._measured, tables))
        rows = by_batch("pieces", (_with_pieces(shared(piece)) for piece in rows))
        rows = by_line("weighed", map(self._weighed, rows))
        for number, batch in enumerate(by_batch("owned", map(self._with_owners, rows))):
            save_taken(number, self._taken(batch))
            yield batch[~self.gathers[batch["page"]]]

    def roles(self, pages: slice) -> Array:
        """Call it after ``find``."""
        return np.select([self.is_post[pages], self.gathers[pages]], [Role.POST, Role.GATHERER])

    def _measured(self, rows: Array) -> Array:
        np.add.at(self.lengths, rows["page"], rows["length"].astype(np.int64))
        return rows

    def _weighed(self, rows: Array) -> Array:
        rows = rows.take(np.lexsort((rows["piece"], rows["page"])))
        page, pages = rows["page"], starts_group(rows["page"])
        pieces = starts_group(page, rows["piece"])
        sizes = count_in_group(pieces, rows["length"]) * pieces
        whole = self.lengths[page].clip(min=1)
        own = whole - count_in_group(pages, rows["length"])
        unity = (own**2 + count_in_group(pages, sizes**2)) / whole**2
        is_listed = count_in_group(pages, rows["is_listed_title"]) > 0
        unity *= np.where(self._opted_out[page], _WEIGHT_IF_OPTED_OUT, 1)
        weight = np.where(is_listed, _WEIGHT_IF_LISTED, 1)
        self._unity[page] = unity * np.where(self._is_list[page], _WEIGHT_OF_A_LIST, weight)
        return rows

    def _with_owners(self, rows: Array) -> Array:
        page = rows["page"]
        keys = self._facts["id"][page], -self._unity[page], ~rows["is_title"], rows["key"]
        rows = rows.take(np.lexsort(keys))
        best = rows[first_of_group(starts_group(rows["key"]))]
        rows["owner"], rows["has_owners_title"] = best["page"], best["is_title"] & ~rows["is_title"]
        return rows

    def _taken(self, rows: Array) -> Array:
        rows = rows[rows["owner"] != rows["page"]]
        rows = rows.take(np.lexsort((rows["owner"], rows["page"])))
        page, owner = rows["page"], rows["owner"]
        pages, sources = starts_group(page), starts_group(page, owner)
        here, there = self.lengths[page], self.lengths[owner]
        quoted = count_in_group(sources, rows["length"])

        # Which of two near-copies stays is decided by their rank, in a later step.
        is_alike = np.minimum(here, there) >= _ALIKE_IN_LENGTH * np.maximum(here, there)
        is_copy = is_alike & (quoted > _MOSTLY * here)
        is_source = sources & (quoted >= _LEAST_QUOTATION)
        is_whole = is_source & (quoted >= _NEARLY_ALL * there) & ~self._is_list[owner]
        is_named = count_in_group(sources, rows["has_owners_title"]) > 0
        is_mostly_taken = count_in_group(pages, quoted * is_source) > _MOSTLY * here
        least_sources = np.where(self._is_list[page], 1, 2)
        gathers = (count_in_group(pages, is_copy) == 0) & (
            (is_mostly_taken & (count_in_group(pages, is_source) >= least_sources))
            | (count_in_group(pages, is_whole * (1 + is_named)) >= 2)
        )
        self.gathers[page] = gathers
        beside_title = count_in_group(sources, rows["length"] * ~rows["has_owners_title"])
        is_shown = is_whole | (
            is_named & (beside_title >= _LEAST_QUOTATION) & ~self._is_list[owner]
        )
        self.is_post[owner[gathers & is_shown]] = True

        is_twin = is_alike & (quoted >= _SURELY_A_TWIN * here) & self._skips_twins
        taken = np.zeros(len(rows), TAKEN)
        taken["key"], taken["page"] = rows["key"], page
        taken["is_opted_out"] = self._opted_out[owner] & ~is_twin & (quoted >= _LEAST_QUOTATION)
        return np.asarray(taken[gathers | taken["is_opted_out"]])


def _with_pieces(rows: Array) -> Array:
    rows = with_columns(rows.take(np.argsort(rows["key"])), _ROW)
    starts = starts_group(rows["key"])
    titled = count_in_group(starts, rows["is_title"])
    is_elsewhere = (titled <= _MOST_WITH_ONE_TITLE) & (titled < count_in_group(starts))
    rows["is_listed_title"] = rows["is_title"] & is_elsewhere
    hashes = (rows["page"].astype(np.uint64) + np.uint64(1)) * HASH_MULTIPLIER
    hashes = (hashes ^ (hashes >> np.uint64(29))) * HASH_MULTIPLIER
    rows["piece"] = np.add.reduceat(hashes, np.flatnonzero(starts))[np.cumsum(starts) - 1]
    return rows
