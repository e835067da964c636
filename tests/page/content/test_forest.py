import json
import random

from langfilter.page.content.features import (
    BLOCK_FEATURES,
    CONTAINER_FEATURES,
    PAGE_FEATURES,
    ROLE_FEATURES,
)
from langfilter.page.content.forest import Forest
from langfilter.page.content.model import MODEL_FILE


def walk(tree, values):
    while isinstance(tree, list):
        feature, threshold, low, high = tree
        tree = low if values[feature] <= threshold else high
    return tree


def test_the_shipped_trees_give_what_walking_them_does():
    trees = json.loads(MODEL_FILE.read_bytes())["trees"]
    features = [*BLOCK_FEATURES, *ROLE_FEATURES, *CONTAINER_FEATURES, *PAGE_FEATURES]
    forest, chance = Forest(trees), random.Random(0)
    leaves_by = forest.leaves_by(features)
    for _ in range(100):
        row = [chance.choice([-1, 0, 1, chance.random(), chance.randrange(999)]) for _ in features]
        values = dict(zip(features, row, strict=True))
        assert forest.total(leaves_by(row)) == sum(walk(tree, values) for tree in trees)
