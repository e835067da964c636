"""A sum of decision trees, evaluated without walking them.

Each leaf of each tree is one bit of a large integer. A feature's value allows some leaves, and the
leaves that all values allow are exactly one for each tree. So the work is one AND for each feature
however many trees there are, and what several rows share is worked out once.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import reduce
from operator import and_, getitem
from typing import Any

Tree = Any
"""A whole number, or ``[feature, threshold, tree if at most the threshold, tree if above]``."""


class Forest:
    """
    >>> forest = Forest([["size", 10, -3, ["links", 0, 5, 1]], ["links", 2, 0, -4]])
    >>> by_size, by_links = forest.leaves_by(["size"]), forest.leaves_by(["links"])
    >>> forest.total(by_size([40]) & by_links([0])), forest.total(by_size([10]) & by_links([3]))
    (5, -7)
    """

    def __init__(self, trees: Sequence[Tree]) -> None:
        self._values: list[int] = []
        # For each feature and threshold: the leaves that need a value at most, and above it.
        self._splits: dict[str, dict[float, list[int]]] = defaultdict(dict)
        for tree in trees:
            self._add(tree)
        self._all = (1 << len(self._values)) - 1
        # Values are summed one binary digit at a time, so they are made positive first.
        least = min(self._values)
        self._offset = least * len(trees)
        self._digits = [
            (
                place,
                sum((((value - least) >> place) & 1) << n for n, value in enumerate(self._values)),
            )
            for place in range((max(self._values) - least).bit_length())
        ]

    def _add(self, tree: Tree) -> int:
        if isinstance(tree, int):
            self._values.append(tree)
            return 1 << (len(self._values) - 1)
        feature, threshold, *branches = tree
        low, high = map(self._add, branches)
        sides = self._splits[feature].setdefault(float(threshold), [0, 0])
        sides[0] |= low
        sides[1] |= high
        return low | high

    def leaves_by(self, features: Sequence[str]) -> Callable[[Sequence[float]], int]:
        """Return a function from the values of some features to the leaves that they allow."""
        thresholds = [sorted(self._splits[feature]) for feature in features]
        allowed = [
            [self._allowed(feature, value) for value in [*limits, float("inf")]]
            for feature, limits in zip(features, thresholds, strict=True)
        ]

        def leaves(row: Sequence[float]) -> int:
            # To compare a float with an int takes much longer than with another float.
            places = map(bisect_left, thresholds, map(float, row))
            return reduce(and_, map(getitem, allowed, places))

        return leaves

    def _allowed(self, feature: str, value: float) -> int:
        leaves = self._all
        for threshold, (low, high) in self._splits[feature].items():
            leaves &= ~(high if value <= threshold else low)
        return leaves

    def total(self, leaves: int) -> int:
        total = self._offset
        for place, digits in self._digits:
            total += (leaves & digits).bit_count() << place
        return total
