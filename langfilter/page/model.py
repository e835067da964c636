"""How likely each block is to be main content. ``python -m corpora.content`` trains the model."""

import json
import math
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from langfilter.page.features import (
    BLOCK_FEATURES,
    CONTAINER_FEATURES,
    PAGE_FEATURES,
    ROLE_FEATURES,
    Features,
    Region,
)
from langfilter.page.forest import Forest
from langfilter.page.names import Vocabulary

MODEL_FILE = Path(__file__).parent / "data" / "content.json"
POINTS_PER_LOG_ODDS = 200

_ENDS = 2


class Model:
    def __init__(self, data: dict[str, Any]) -> None:
        self.vocabulary = Vocabulary(data["names"])
        self._forest = Forest(data["trees"])
        self._by_block = self._forest.leaves_by(BLOCK_FEATURES)
        self._by_roles = lru_cache(maxsize=1024)(self._forest.leaves_by(ROLE_FEATURES))
        self._by_container = self._forest.leaves_by(CONTAINER_FEATURES)
        self._by_page = self._forest.leaves_by(PAGE_FEATURES)

    def likelihoods(self, features: Features, ruled_out: set[int]) -> list[float]:
        """Return a likelihood for each block. Only the ends of a run of paragraphs are scored."""
        runs = features.runs()
        skipped = ruled_out.union(*(run[_ENDS:-_ENDS] for run in runs))
        page = self._by_page(features.of_page)
        shared: dict[Region, int] = {}
        likelihoods = [0.0] * len(features.region_of)
        for index, region in enumerate(features.region_of):
            if index not in skipped and not features.is_evident_boilerplate(index):
                if (container := region.container) not in shared:
                    shared[container] = page & self._by_container(features.of_container(container))
                leaves = self._by_block(features.of_block(index))
                points = self._forest.total(
                    leaves & self._by_roles(region.roles) & shared[container]
                )
                likelihoods[index] = 1 / (1 + math.exp(-points / POINTS_PER_LOG_ODDS))
        for run in runs:
            likelihood = sum(likelihoods[run.start : run.stop]) / (2 * _ENDS)
            for index in run[_ENDS:-_ENDS]:
                likelihoods[index] = 0.0 if index in ruled_out else likelihood
        return likelihoods


@cache
def shipped_model() -> Model:
    return Model(json.loads(MODEL_FILE.read_bytes()))
