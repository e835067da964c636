"""Pages that their own site labels: what most of them have is boilerplate, and not content."""

import json
import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from corpora.content_labels import Example, unlabelled
from langfilter import read_page
from langfilter.page.content.names import is_named_as_boilerplate

_MOST_READ, _MOST_USED = 400, 40  # Pages of one site.
_SITE_WEIGHT, _PAGE_WEIGHT = 6.0, 0.75
_LARGEST_PAGE = 300_000  # Bytes.
_TEMPLATE_PAGES = 8
"""A line on so many pages, or on most pages of a small site, belongs to the site's template."""
_LEAST_OWN_SHARE = 0.7  # A page with less is a list that quotes others.
_LEAST_OWN_SIZE = 40
_NEARLY_ALL = 0.95


def examples_of_sites(data: Path) -> Iterator[Example]:
    for site, files in _files_by_site(data).items():
        random.Random(0).shuffle(files)
        bodies = (file.read_bytes() for file in files[:_MOST_READ])
        pages = (read_page(body).document for body in bodies if len(body) <= _LARGEST_PAGE)
        examples = [unlabelled(site, page) for page in pages if page.has_boilerplate]
        used = list(label_by_site(examples))[:_MOST_USED]
        # A few pages label each other badly, and many teach little more than some.
        weight = min(_PAGE_WEIGHT * len(used), _SITE_WEIGHT / math.sqrt(len(used) or 1))
        yield from (example._replace(weight=weight) for example in used)


def _files_by_site(data: Path) -> dict[str, list[Path]]:
    files = defaultdict(list)
    for line in (data / "pages.jsonl").read_bytes().splitlines():
        if (page := json.loads(line))["label"].startswith(("ja", "mn")):
            files[page["site"]].append(data / "pages" / page["file"])
    for site in map(json.loads, (data / "sites.jsonl").read_bytes().splitlines()):
        files[site["source"]] = sorted((data / "sites" / site["name"]).rglob("*.htm*"))
    return files


def label_by_site(examples: list[Example]) -> Iterator[Example]:
    """Yield the pages that have both a template and a text of their own."""
    by_text = {frozenset(block.text for block in x.layout.blocks): x for x in examples}
    pages_with = Counter(text for texts in by_text for text in texts)
    least = min(_TEMPLATE_PAGES, len(by_text) // 2 + 1)
    template = {text for text, pages in pages_with.items() if pages >= max(2, least)}
    # A text on a few pages belongs to the shortest. The others list or quote it.
    owners: dict[str, Example] = {}
    for texts in sorted(by_text, key=lambda texts: sum(map(len, texts - template))):
        owners |= dict.fromkeys(texts - template - owners.keys(), by_text[texts])
    for texts, example in by_text.items():
        blocks = example.layout.blocks
        is_own = [owners.get(block.text) is example for block in blocks]
        own = sum(block.prose for block, mine in zip(blocks, is_own, strict=True) if mine)
        others = sum(block.prose for block in blocks if block.text not in template) - own
        has_text = own >= max(_LEAST_OWN_SIZE, _LEAST_OWN_SHARE * (own + others))
        if has_text and texts & template:
            yield example._replace(labels=_labels(example, is_own, template), is_self_labelled=True)


def _labels(example: Example, is_own: list[bool], template: set[str]) -> list[float | None]:
    """Label the span from the first to the last own line, in the element that has nearly all."""
    blocks = example.layout.blocks
    sizes = (b.size * (b.linked < 0.5) * mine for b, mine in zip(blocks, is_own, strict=True))
    own = [0, *accumulate(sizes)]
    boxes = example.layout.boxes
    holders = (x for x in boxes if own[x.end] - own[x.start] >= _NEARLY_ALL * own[-1])
    body = min(holders, key=lambda box: box.end - box.start)
    while body.parent and body.end - body.start == 1:
        body = body.parent
    own_lines = [n for n in range(body.start, body.end) if is_own[n] and blocks[n].linked < 0.5]
    span = range(own_lines[0], own_lines[-1] + 1) if own_lines else range(0)
    labels: list[float | None] = []
    for n, block in enumerate(blocks):
        is_template = block.text in template
        if n not in span or block.box.closest("nav", "button", "footer"):
            labels.append(0.0 if is_template or (block.is_link and not block.is_heading) else None)
        elif is_own[n]:
            labels.append(
                1.0 if block.linked < 0.5 or block.is_sentence or block.is_heading else None
            )
        elif block.linked or is_named_as_boilerplate(f"{block.box.names} {block.names}"):
            labels.append(0.0 if is_template and (block.is_menu or not block.linked) else None)
        else:  # Many pages have a label such as "Population", each over a value of its own.
            is_label = block.is_heading or block.box.tag == "dt"
            labels.append(1.0 if is_label and is_own[n + 1] and not blocks[n + 1].linked else None)
    return labels
