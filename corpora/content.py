"""Train the model that finds main content: ``python -m corpora.content FOLDER``.

It learns from the two public sets in ``FOLDER/main-text``, and from the Japanese and Mongolian
sites in ``FOLDER/sites`` and ``FOLDER/pages``, which label themselves.
"""

import json
import math
import random
import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, chain
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np

from corpora.content_labels import (
    TRAINING_SETS,
    Example,
    example_of,
    fold_of,
    read_gold,
    shortened,
    without_names,
)
from corpora.content_sites import examples_of_sites
from langfilter.page.content.features import (
    BLOCK_FEATURES,
    CONTAINER_FEATURES,
    PAGE_FEATURES,
    ROLE_FEATURES,
    Features,
)
from langfilter.page.content.forest import Tree
from langfilter.page.content.model import MODEL_FILE, POINTS_PER_LOG_ODDS
from langfilter.page.content.names import Vocabulary, words_of

FEATURES = [*BLOCK_FEATURES, *ROLE_FEATURES, *CONTAINER_FEATURES, *PAGE_FEATURES]
TREES = 180
PARAMETERS = {
    "objective": "cross_entropy", "num_leaves": 28, "learning_rate": 0.1, "max_bin": 24,
    "feature_fraction": 0.25, "min_sum_hessian_in_leaf": 30, "lambda_l2": 200,
    "boost_from_average": False, "num_threads": 1, "deterministic": True, "force_col_wise": True,
    "verbose": -1,
}  # fmt: skip

_PAGE_WEIGHT = 100
_COPY_WEIGHT = 0.15
_SNIPPET_WEIGHT = 0.35  # A page has about six. They are its hardest blocks, so they count double.
_LEAST_BLOCK_WEIGHT = 0.3
# The power of a block's size in its weight. WCXB counts words, but a lost short line is a loss too.
_BY_WORDS, _BY_LINES = 0.85, 0.3
_FOLDS = 5
_LEAST_SITES = 6
_PRIOR_SITES = 6


def train(examples: list[Example]) -> dict[str, Any]:
    # A page is described with words learned from other sites, as it will be in use.
    vocabularies = [
        Vocabulary(word_scores([x for x in examples if fold_of(x.site, _FOLDS) != fold]))
        for fold in range(_FOLDS)
    ]
    chance = random.Random(0)
    rows, labels, weights = [], [], []
    for page in examples:
        for example, page_weight in _with_copies(page, chance):
            features = Features(
                example.layout,
                example.headline,
                example.genre,
                vocabularies[fold_of(example.site, _FOLDS)],
            )
            for index, weight in enumerate(_weights(example)):
                # Light blocks are many, so a sample of them stands for all.
                if chance.random() * _LEAST_BLOCK_WEIGHT < page_weight * weight:
                    rows.append(np.array(_row(features, index), dtype=np.float32))
                    labels.append(example.labels[index])
                    weights.append(max(_LEAST_BLOCK_WEIGHT, page_weight * weight))
    data = lightgbm.Dataset(np.stack(rows), np.array(labels), weight=np.array(weights))
    trees = lightgbm.train(PARAMETERS, data, TREES).dump_model()["tree_info"]
    return {"names": word_scores(examples), "trees": [_tree(x["tree_structure"]) for x in trees]}


def _row(features: Features, index: int) -> list[float]:
    region = features.region_of[index]
    container = features.of_container(region.container)
    return [*features.of_block(index), *region.roles, *container, *features.of_page]


def _with_copies(example: Example, chance: random.Random) -> Iterator[tuple[Example, float]]:
    """Add short and plain versions of a page, since the public sets have long and modern ones."""
    weight = _PAGE_WEIGHT * example.weight
    yield example, weight
    if not example.has_only_snippets:
        short = shortened(example, chance)
        yield without_names(short) if chance.random() < 0.3 else short, _COPY_WEIGHT * weight
        if chance.random() < 0.3:
            yield without_names(example), _COPY_WEIGHT * weight


def _weights(example: Example) -> list[float]:
    """Weigh each block by about how much it can change its page's score."""
    if example.has_only_snippets:
        return [0.0 if label is None else _SNIPPET_WEIGHT for label in example.labels]
    known = zip(example.layout.blocks, example.labels, strict=True)
    power = _BY_LINES if example.is_self_labelled else _BY_WORDS
    sizes = [0.0 if label is None else min(block.size, 1000) ** power for block, label in known]
    content = sum(size * (label or 0) for size, label in zip(sizes, example.labels, strict=True))
    return [size / (1.3 * content + 0.2 * sum(sizes) + 100**power) for size in sizes]


def _tree(node: dict[str, Any]) -> Tree:
    if "leaf_value" in node:
        return round(node["leaf_value"] * POINTS_PER_LOG_ODDS)
    threshold = float(f"{node['threshold']:.4g}") if abs(node["threshold"]) > 1e-9 else 0
    branches = _tree(node["left_child"]), _tree(node["right_child"])
    return [FEATURES[node["split_feature"]], threshold, *branches]


def word_scores(examples: list[Example]) -> dict[str, float]:
    """Score each word in names by the share of main content in its elements, a site a vote."""
    votes: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for example in examples:
        blocks, labels = example.layout.blocks, example.labels
        known = [0 if x is None else b.size for b, x in zip(blocks, labels, strict=True)]
        sizes = [0, *accumulate(known)]
        content = [0, *accumulate(size * (x or 0) for size, x in zip(known, labels, strict=True))]
        named = [(box.tag, box.names, box.start, box.end) for box in example.layout.boxes]
        named += [("span", block.names, n, n + 1) for n, block in enumerate(blocks) if block.names]
        for tag, names, start, end in named:
            if size := sizes[end] - sizes[start]:
                for word in words_of(tag, names):
                    votes[word][example.site].append((content[end] - content[start]) / size)
    shares = {
        word: [sum(each) / len(each) for each in sites.values()]
        for word, sites in sorted(votes.items())
        if len(sites) >= _LEAST_SITES
    }
    usual = sum(shares["<div>"]) / len(shares["<div>"])
    scores = {
        word: round(
            _log_odds((sum(each) + _PRIOR_SITES * usual) / (len(each) + _PRIOR_SITES))
            - _log_odds(usual),
            1,
        )
        for word, each in shares.items()
    }
    return {word: score for word, score in scores.items() if abs(score) > 0.1}


def _log_odds(share: float) -> float:
    return math.log(share / (1 - share))


def write(model: dict[str, Any]) -> None:
    """Write a word or a tree a line."""
    names = json.dumps(model["names"], indent=0)
    trees = ",\n".join(json.dumps(tree, separators=(",", ":")) for tree in model["trees"])
    MODEL_FILE.write_text(f'{{"names": {names},\n"trees": [\n{trees}\n]}}\n', "utf-8", newline="\n")


def training_examples(data: Path) -> list[Example]:
    public = (example_of(*page) for name in TRAINING_SETS for page in read_gold(data, name))
    # A page whose gold is nowhere on it would teach that it has no content.
    examples = chain(public, examples_of_sites(data))
    return [x for x in examples if any((label or 0) > 0.5 for label in x.labels)]


def main() -> None:
    if len(sys.argv) != 2 or not Path(sys.argv[1], "main-text").is_dir():
        sys.exit("Give the folder that holds main-text/, sites/ and pages/.")
    write(train(training_examples(Path(sys.argv[1]))))


if __name__ == "__main__":
    main()
