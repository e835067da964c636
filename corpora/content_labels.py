"""Pages with gold text, as blocks that are labelled for training."""

import gzip
import json
import random
import re
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from langfilter import read_page
from langfilter.page.content.features import Genre, genre_of
from langfilter.page.headline import find_headline
from langfilter.page.parsing.blocks import Block, Box, Layout
from langfilter.page.parsing.document import Document

Gold = dict[str, Any]
TRAINING_SETS = ("wcxb-dev", "trafilatura")

_WORD = re.compile(r"\w+")
_GRAM = 4
_SEMANTIC_TAGS = frozenset("main article section aside nav header footer figure".split())


class Example(NamedTuple):
    site: str
    layout: Layout
    headline: Block | None
    genre: Genre
    labels: list[float | None]
    """How much of each block is main content, where that is known."""
    has_only_snippets: bool = False
    is_self_labelled: bool = False
    weight: float = 1.0


def fold_of(site: str, folds: int) -> int:
    return zlib.crc32(site.encode()) % folds


def read_gold(data: Path, name: str) -> Iterator[tuple[Gold, bytes]]:
    folder = data / "pages" if name == "ja-mn" else data / "main-text" / name
    for line in (data / "main-text" / f"{name}.jsonl").read_bytes().splitlines():
        gold = json.loads(line)
        body = (folder / gold["file"]).read_bytes()
        yield gold, gzip.decompress(body) if gold["file"].endswith(".gz") else body


def site_of(gold: Gold) -> str:
    """A whole site goes by its repository, and other pages by their host."""
    if "site" in gold:
        return str(gold.get("source") or gold["site"])
    return str(urlsplit(gold.get("url") or "").hostname or gold["file"]).removeprefix("www.")


def unlabelled(site: str, document: Document) -> Example:
    return Example(site, document.layout, find_headline(document), genre_of(document), [])


def example_of(gold: Gold, body: bytes) -> Example:
    example = unlabelled(site_of(gold), read_page(body).document)
    blocks = example.layout.blocks
    if "text" in gold:
        return example._replace(labels=_by_text(blocks, gold["text"]))
    return example._replace(labels=_by_snippets(blocks, gold), has_only_snippets=True)


def _by_text(blocks: list[Block], text: str) -> list[float | None]:
    """Label a block by the share of its words that lie in a run of four that the gold has."""
    known = set(_grams(_WORD.findall(text.lower())))
    lines = {tuple(_WORD.findall(line)) for line in text.lower().splitlines()}
    words = [_WORD.findall(block.text.lower()) for block in blocks]
    starts = [0, *accumulate(map(len, words))]
    covered = bytearray(starts[-1])
    for at, gram in enumerate(_grams([word for each in words for word in each])):
        if gram in known:
            covered[at : at + _GRAM] = b"\1" * _GRAM
    shares = [sum(covered[starts[n] : starts[n + 1]]) / (len(w) or 1) for n, w in enumerate(words)]
    # A short line of the gold may also be in a menu, so it counts only beside other content.
    return [
        1.0 if tuple(each) in lines and each and max(shares[max(0, n - 2) : n + 3]) > 0.5 else share
        for n, (each, share) in enumerate(zip(words, shares, strict=True))
    ]


def _grams(words: list[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(words[n:] for n in range(_GRAM)), strict=False)


def _by_snippets(blocks: list[Block], gold: Gold) -> list[float | None]:
    texts = ["".join(block.text.split()) for block in blocks]
    labels: list[float | None] = [None] * len(blocks)
    for key, label in (("without", 0.0), ("with", 1.0)):
        for snippet in gold[key]:
            squeezed = "".join(snippet.split())
            found = [n for n, text in enumerate(texts) if squeezed in text]
            for n in found[:3] if not label or len(found) == 1 else []:
                labels[n] = label
    return labels


def without_names(example: Example) -> Example:
    """Return the page as an old or a hand-made site would mark it up."""
    copy = _with_blocks(example, [True] * len(example.labels))
    for box in copy.layout.boxes:
        box.names, box.tag = "", "div" if box.tag in _SEMANTIC_TAGS else box.tag
    for block in copy.layout.blocks:
        block.names = ""
    return copy._replace(genre=Genre())


def shortened(example: Example, chance: random.Random) -> Example:
    """Return the page with a few paragraphs of its content and a part of its boilerplate."""
    blocks = example.layout.blocks
    is_content = [(label or 0) > 0.5 for label in example.labels]
    kept = [True] * len(blocks)
    dropping = chance.choice([0.0, 0.1, 0.3, 0.6])
    for box in example.layout.boxes:
        if not any(is_content[box.start : box.end]) and chance.random() < dropping:
            kept[box.start : box.end] = [False] * (box.end - box.start)
    room = chance.choice([100, 200, 400, 800])
    for n, block in enumerate(blocks):
        if is_content[n]:
            kept[n], room = room > 0, room - block.size
        kept[n] = kept[n] or block is example.headline
    copy = _with_blocks(example, kept)
    scale = chance.uniform(0.4, 1)
    for block in copy.layout.blocks:
        block.size = min(block.size, round(60 + scale * (block.size - 60)))
    return copy


def _with_blocks(example: Example, kept: list[bool]) -> Example:
    position = [0, *accumulate(kept)]
    boxes: dict[Box | None, Box] = {}
    for box in example.layout.boxes:
        start, end = position[box.start], position[box.end]
        if start < end:
            boxes[box] = replace(box, parent=boxes.get(box.parent), start=start, end=end)
    blocks = {
        block: replace(block, box=boxes[block.box])
        for block, keep in zip(example.layout.blocks, kept, strict=True)
        if keep
    }
    labels = [label for label, keep in zip(example.labels, kept, strict=True) if keep]
    layout = Layout(list(blocks.values()), list(boxes.values()))
    headline = example.headline and blocks[example.headline]
    return example._replace(layout=layout, headline=headline, labels=labels)
