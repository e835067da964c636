"""The counts and examples of an export, for its card, its report and its closing message."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from langfilter.export.options import ExportOptions
from langfilter.export.reasons import Fate, Step

_EXAMPLES, _EXAMPLE_LINES = 8, 12


class Example(NamedTuple):
    order: int
    """A hash, so that the first few are a fair sample."""
    url: str
    lang: str
    excerpt: str
    twin_url: str


class RepeatedLine(NamedTuple):
    articles: int
    site: str
    excerpt: str


class Stage(NamedTuple):
    """A row of the funnel."""

    name: str
    is_on: bool
    records: int
    left: int
    detail: str


@dataclass
class Funnel:
    fates: Counter[Fate] = field(default_factory=Counter)
    examples: dict[Fate, list[Example]] = field(default_factory=dict)
    languages: Counter[str] = field(default_factory=Counter)
    characters: Counter[str] = field(default_factory=Counter)
    hosts: Counter[str] = field(default_factory=Counter)
    dates: set[str] = field(default_factory=set)
    """The days on which the kept records were fetched."""
    cut: Counter[str] = field(default_factory=Counter)
    """The ``lines`` and ``characters`` that the third step removed, and from how many ``pages``."""
    repeated_lines: list[RepeatedLine] = field(default_factory=list)
    gone_ids: int = 0

    def absorb(self, other: "Funnel") -> None:
        self.fates.update(other.fates)
        self.languages.update(other.languages)
        self.characters.update(other.characters)
        self.hosts.update(other.hosts)
        self.dates.update(other.dates)
        self.cut.update(other.cut)
        for fate, examples in other.examples.items():
            self.examples[fate] = sorted([*self.examples.get(fate, []), *examples])[:_EXAMPLES]
        lines = {*self.repeated_lines, *other.repeated_lines}
        self.repeated_lines = sorted(lines, reverse=True)[:_EXAMPLE_LINES]

    @property
    def kept(self) -> int:
        return self.fates[Fate.KEPT]

    def stages(self, options: ExportOptions) -> list[Stage]:
        stages: list[Stage] = []
        left = self.fates.total()

        def add(name: str, is_on: bool, fates: list[Fate], detail: str = "") -> None:
            nonlocal left
            counts = {fate.label: self.fates[fate] for fate in fates if self.fates[fate]}
            left -= sum(counts.values())
            if len(fates) > 1:
                detail = ", ".join(f"{label} ({count:,})" for label, count in counts.items())
            stages.append(Stage(name, is_on or bool(counts), sum(counts.values()), left, detail))

        def of(step: Step) -> list[Fate]:
            return [fate for fate in Fate if fate.step is step]

        cut = "{lines:,} lines of {characters:,} characters, from {pages:,} pages"
        add("Older captures and gone pages", not options.keep_old_captures, of(Step.CAPTURES))
        add("Opted out of training", not options.keep_opted_out, of(Step.OPT_OUTS))
        detail = cut.format_map(self.cut) if self.cut else ""
        add("Lines that a site repeats", not options.keep_repeated_lines, [], detail)
        add("Near-duplicates", not options.keep_near_duplicates, of(Step.NEAR_DUPLICATES))
        add("Junk", not options.keep_junk, of(Step.JUNK))
        if options.since:
            add("Unchanged", True, [Fate.UNCHANGED])
        return stages
