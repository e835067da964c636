"""The training text, the rates of its n-grams, and its credits."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Source:
    name: str
    records: list[dict[str, Any]]

    @property
    def label(self) -> str:
        return self.name.partition("--")[0]

    @property
    def texts(self) -> list[str]:
        return [record["text"] for record in self.records]

    @property
    def form(self) -> str:
        return self.records[0].get("encoding_form") or "unicode"

    @property
    def is_running_text(self) -> bool:
        return "wordlist" not in self.name and "testwords" not in self.name


def read_sources(folder: Path) -> list[Source]:
    sources = []
    for path in sorted(folder.glob("*--*.jsonl"), key=lambda path: path.name):
        with path.open(encoding="utf-8-sig") as lines:
            sources.append(Source(path.stem, [json.loads(line) for line in lines if line.strip()]))
    return sources


def rates(
    sources: Iterable[Source], grams: Callable[[str], Iterable[str]], most: int
) -> dict[str, float]:
    """Count a source for ``most`` n-grams at most, so that no genre dominates."""
    counts: dict[str, float] = defaultdict(float)
    for source in sources:
        found = Counter(gram for text in source.texts for gram in grams(text))
        scale = min(1.0, most / (found.total() or 1))
        for gram, count in found.items():
            counts[gram] += scale * count
    return as_rates(counts)


def as_rates(counts: Mapping[str, float]) -> dict[str, float]:
    """Return each n-gram's rate among those of its length."""
    totals: dict[int, float] = defaultdict(float)
    for gram, count in counts.items():
        totals[len(gram)] += count
    return {gram: count / totals[len(gram)] for gram, count in counts.items()}


def source_list(sources: list[Source]) -> str:
    """Credit each repository that a source file draws on."""
    rows = ["file\trepository\tcommit\tlicence\tdocuments\tcharacters"]
    for source in sources:
        origins = defaultdict(list)
        for record in source.records:
            origin = (str(record.get(key, "")) for key in ("source", "commit", "licence"))
            origins["\t".join(origin)].append(len(record["text"]))
        rows += [f"{source.name}\t{o}\t{len(sizes)}\t{sum(sizes)}" for o, sizes in origins.items()]
    return "\n".join(rows) + "\n"
