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


class Model:
    def __init__(self, data: dict[str, Any]) -> None:
        self.vocabulary = Vocabulary(data["names"])
        self._forest = Forest(data["trees"])
        self._by_block = self._forest.leaves_by(BLOCK_FEATURES)
        self._by_roles = lru_cache(maxsize=256)(self._forest.leaves_by(ROLE_FEATURES))
        self._by_container = self._forest.leaves_by(CONTAINER_FEATURES)
        self._by_page = self._forest.leaves_by(PAGE_FEATURES)

    def likelihoods(self, features: Features) -> list[float]:
        page = self._by_page(features.of_page)
        shared: dict[Region, int] = {}
        likelihoods = []
        for row, region in zip(features.of_blocks(), features.region_of, strict=True):
            container = region.container
            if container not in shared:
                shared[container] = page & self._by_container(features.of_container(container))
            leaves = self._by_block(row) & self._by_roles(region.roles) & shared[container]
            points = self._forest.total(leaves)
            likelihoods.append(1 / (1 + math.exp(-points / POINTS_PER_LOG_ODDS)))
        return likelihoods


@cache
def shipped_model() -> Model:
    return Model(json.loads(MODEL_FILE.read_bytes()))
