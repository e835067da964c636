"""How likely each block is to be main content. ``python -m corpora.content`` trains the model."""

import json
import math
from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import cache, lru_cache
from operator import itemgetter
from pathlib import Path
from typing import Any

from langfilter.page.content.features import (
    BLOCK_FEATURES,
    CONTAINER_FEATURES,
    PAGE_FEATURES,
    ROLE_FEATURES,
    Features,
    Region,
)
from langfilter.page.content.forest import Forest
from langfilter.page.content.names import Vocabulary

MODEL_FILE = Path(__file__).parents[1] / "data" / "content.json"
POINTS_PER_LOG_ODDS = 200

_SCORED_IN_A_LIST = 2
_MOST_SCORED = 5000
"""After so many blocks, those of a kind share a score, so that a huge page stalls no crawl."""
_CACHED = 1024
# Blocks often agree in all the features of one of these groups, so their leaves are remembered.
_LOOKS = "ending shape phrase repeats shape_before shape_after".split()
_NAMES = "name inline_name worst_name best_name".split()
_AMOUNTS = [name for name in BLOCK_FEATURES if name not in _LOOKS + _NAMES]
_looks, _names, _amounts = (
    itemgetter(*map(BLOCK_FEATURES.index, group)) for group in (_LOOKS, _NAMES, _AMOUNTS)
)


class Model:
    def __init__(self, data: dict[str, Any]) -> None:
        self.vocabulary = Vocabulary(data["names"])
        self._forest = Forest(data["trees"])
        self._by_amounts = self._forest.leaves_by(_AMOUNTS)
        self._by_looks, self._by_names, self._by_roles = (
            lru_cache(maxsize=_CACHED)(self._forest.leaves_by(group))
            for group in (_LOOKS, _NAMES, ROLE_FEATURES)
        )
        self._by_container = self._forest.leaves_by(CONTAINER_FEATURES)
        self._by_page = self._forest.leaves_by(PAGE_FEATURES)

    def likelihoods(self, features: Features, ruled_out: set[int]) -> list[float]:
        indexes = [
            index
            for index in range(len(features.region_of))
            if index not in ruled_out and not features.is_evident_boilerplate(index)
        ]
        likelihoods = [0.0] * len(features.region_of)
        score = self._scorer(features)
        groups: dict[Hashable, list[float]] = defaultdict(list)
        for count, index in enumerate(indexes):
            group = features.list_of(index) if count < _MOST_SCORED else features.kind_of(index)
            scores = groups[group] if group else []
            if len(scores) < _SCORED_IN_A_LIST:
                scores.append(score(index))
            likelihoods[index] = scores[-1]
        return likelihoods

    def _scorer(self, features: Features) -> Callable[[int], float]:
        page = self._by_page(features.of_page)
        shared: dict[Region, int] = {}

        def score(index: int) -> float:
            region, row = features.region_of[index], features.of_block(index)
            if (container := region.container) not in shared:
                shared[container] = page & self._by_container(features.of_container(container))
            points = self._forest.total(
                shared[container]
                & self._by_roles(region.roles)
                & self._by_names(_names(row))
                & self._by_looks(_looks(row))
                & self._by_amounts(_amounts(row))
            )
            return 1 / (1 + math.exp(-points / POINTS_PER_LOG_ODDS))

        return score


@cache
def shipped_model() -> Model:
    return Model(json.loads(MODEL_FILE.read_bytes()))
