"""Labelled pages and text, from the folder that the manual calls ``DATA``.

- ``pages/``: saved pages and feeds.
- ``pages.jsonl``: the ``file``, ``label`` and ``kind`` of each.
- ``text/``: the training sources that corpora/README.md lists.
- ``other-cyrillic.jsonl``: the ``label`` and ``text`` of 14 languages that no table is trained on.
- ``legacy/arial-mon.jsonl``: real text in Arial Mon, in the field ``legacy``.

The hard cases are in ``tests/cases``.
"""

import json
import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from corpora.sources import Source, read_sources
from langfilter import read_page
from langfilter.languages import ALL, Script, letters_of

FOLDS = 5

_CONTENT_TYPES = {"html": "text/html", "feed": "application/xml", "text": "text/plain"}
_WEB_SHARES = {"en": 44, "ru": 6, "zh": 5, "ja": 5, "ko": 1, "mn": 0.2, "other": 38.8}
_MOST_LINES = 300
_LONGEST_LINE = 300
_CJK = re.compile("[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af]")
_KANA = re.compile("[\u3040-\u30ff]")
_OTHER_LETTERS = re.compile(f"[{letters_of(Script.CYRILLIC, Script.MONGOLIAN)}]")
_REFUSALS = {
    **dict.fromkeys(["zh-Hans", "zh-Hant", "yue", "lzh", "ko"], "Chinese, Korean"),
    **dict.fromkeys(["mnc", "sjo", "xal-Mong"], "Manchu, Xibe, Todo"),
    **dict.fromkeys(["bxr", "xal"], "Buryat, Kalmyk"),
}


class Example(NamedTuple):
    row: str
    label: str
    content: bytes | str
    content_type: str | None = None

    @property
    def language(self) -> str | None:
        return self.label if self.label in ALL else None


def data_folder(argument: str | None = None) -> Path:
    """Return the folder that is given, or else the command's only argument."""
    given = [argument] if argument else sys.argv[1:]
    if len(given) != 1 or not Path(given[0], "pages.jsonl").is_file():
        sys.exit("Give the folder that holds pages.jsonl, pages/ and text/.")
    return Path(given[0])


def records(path: Path) -> Iterator[dict[str, Any]]:
    return map(json.loads, path.read_bytes().splitlines())


def pages(folder: Path) -> Iterator[Example]:
    for about in records(folder / "pages.jsonl"):
        if (label := about["label"]) != "mixed":
            row = f"Pages: {label} found" if label in ALL else "Pages: others refused"
            body = (folder / "pages" / about["file"]).read_bytes()
            yield Example(row, label, body, _CONTENT_TYPES[about["kind"]])


def web_mix(folder: Path, count: int = 2000) -> list[Example]:
    """Return HTML pages drawn about as often as their languages occur in a general crawl."""
    groups: dict[str, list[Example]] = defaultdict(list)
    for page in pages(folder):
        if page.content_type == "text/html":
            groups[page.label[:2] if page.label[:2] in _WEB_SHARES else "other"].append(page)
    chance = random.Random(0)
    drawn = chance.choices(list(groups), [_WEB_SHARES[name] for name in groups], k=count)
    return [chance.choice(groups[name]) for name in drawn]


def kanji_lines(examples: Iterable[Example]) -> Iterator[Example]:
    """Yield the short lines without kana in Japanese and Chinese pages, such as headings."""
    found = set()
    for example in examples:
        if example.label in {"ja", "zh-Hans", "zh-Hant"} and isinstance(example.content, bytes):
            page = read_page(example.content, example.content_type)
            found |= {
                (part, example.label, line)
                for part, text in (("main content", page.text), ("whole pages", page.full_text))
                for line in text.split("\n")
                if max(6, len(line) / 2) <= len(_CJK.findall(line)) <= 20 and not _KANA.search(line)
            }
    for part, label, line in sorted(found):
        row = "ja found" if label == "ja" else "Chinese refused"
        yield Example(f"Kanji-only lines of {part}: {row}", label, line)


def unknown_cyrillic(folder: Path) -> Iterator[Example]:
    """Yield paragraphs in Cyrillic languages that no table is trained on."""
    for record in records(folder / "other-cyrillic.jsonl"):
        for line in record["text"].split("\n"):
            yield Example("Lines: 14 unknown Cyrillic languages refused", record["label"], line)


def arial_mon(folder: Path) -> Iterator[Example]:
    for record in records(folder / "legacy" / "arial-mon.jsonl"):
        yield Example("Lines: mn-Cyrl (Arial Mon) found", "mn-Cyrl", record["legacy"])


def running_text(folder: Path) -> list[Source]:
    return [source for source in read_sources(folder / "text") if source.is_running_text]


def lines(sources: Iterable[Source]) -> Iterator[Example]:
    """Sample each source's lines that are mostly letters, and long enough to judge."""
    for source in sources:
        row, letters, least = _row_of(source)
        cut = (line[:_LONGEST_LINE] for text in source.texts for line in text.split("\n"))
        fit = [line for line in cut if len(letters.findall(line)) >= max(least, len(line) / 2)]
        for line in random.Random(0).sample(fit, min(len(fit), _MOST_LINES)):
            yield Example(row, source.label, line)


def folds(sources: list[Source]) -> Iterator[tuple[list[Source], list[Source]]]:
    """Yield sources to train on and sources to test, with no repository on both sides.

    Z-code has one source, so that is cut into consecutive parts.
    """
    groups: dict[str, list[Source]] = defaultdict(list)
    held: list[list[Source]] = [[] for _ in range(FOLDS)]
    for source in sources:
        if source.form == "zcode":
            size = -(-len(source.records) // FOLDS)
            for number, fold in enumerate(held):
                fold.append(Source(source.name, source.records[number * size :][:size]))
        else:
            groups[_origin(source)].append(source)
    totals = _sizes(sources)
    for group in sorted(groups.values(), key=lambda group: -_sizes(group).total()):
        labels = _sizes(group)
        loads = [sum(_sizes(fold)[x] / totals[x] for x in labels) for fold in held]
        held[loads.index(min(loads))] += group
    for fold in held:
        yield [source for other in held if other is not fold for source in other], fold


def print_table(headings: Iterable[object], rows: Iterable[Iterable[object]]) -> None:
    headings = list(headings)
    print()
    for row in (headings, ["---"] * len(headings), *rows):
        print("|", " | ".join(map(str, row)), "|", flush=True)


def _origin(source: Source) -> str:
    # The treebanks include conversions of one another, and the ikon feeds are one news site.
    return "ikon" if "--ikon" in source.name else source.records[0]["source"].split("/")[0]


def _sizes(sources: Iterable[Source]) -> Counter[str]:
    sizes: Counter[str] = Counter()
    for source in sources:
        sizes[source.label] += sum(map(len, source.texts))
    return sizes


def _row_of(source: Source) -> tuple[str, re.Pattern[str], int]:
    label = source.label
    if source.records[0]["domain"] == "short-han":
        return f"Kanji only: {'ja found' if label == 'ja' else 'Chinese refused'}", _CJK, 6
    name = f"{label} ({source.form})" if label == "mn-Mong" else label
    row = f"{name} found" if label in ALL else f"{_REFUSALS.get(label, 'other Cyrillic')} refused"
    is_cjk = label == "ja" or "Chinese" in row
    return (f"Lines: {row}", _CJK, 10) if is_cjk else (f"Lines: {row}", _OTHER_LETTERS, 30)
