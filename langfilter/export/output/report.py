"""What a set says about itself: its counts and examples, its card, its report and its manifest."""

import json
from collections import Counter
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from langfilter import __version__
from langfilter.corpus.report import html_templates
from langfilter.export.options import DropReason, ExportOptions, Step
from langfilter.export.output.destination import CARD, REPORT, write_manifest
from langfilter.export.output.tables import SUFFIXES, Columns
from langfilter.units import timestamp

_EXAMPLES, _EXAMPLE_LINES = 8, 12


# https://huggingface.co/docs/hub/datasets-cards
_SIZE_CATEGORIES = ("n<1K", "1K<n<10K", "10K<n<100K", "100K<n<1M", "1M<n<10M", "10M<n<100M")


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


class FunnelRow(NamedTuple):
    """A row of the funnel."""

    name: str
    is_on: bool
    records: int
    left: int
    detail: str


@dataclass
class Funnel:
    reasons: Counter[DropReason] = field(default_factory=Counter)
    examples: dict[DropReason, list[Example]] = field(default_factory=dict)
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
        self.reasons.update(other.reasons)
        self.languages.update(other.languages)
        self.characters.update(other.characters)
        self.hosts.update(other.hosts)
        self.dates.update(other.dates)
        self.cut.update(other.cut)
        for reason, examples in other.examples.items():
            self.examples[reason] = sorted([*self.examples.get(reason, []), *examples])[:_EXAMPLES]
        lines = {*self.repeated_lines, *other.repeated_lines}
        self.repeated_lines = sorted(lines, reverse=True)[:_EXAMPLE_LINES]

    @property
    def kept(self) -> int:
        return self.reasons[DropReason.KEPT]

    def stages(self, options: ExportOptions) -> list[FunnelRow]:
        stages: list[FunnelRow] = []
        left = self.reasons.total()

        def add(name: str, is_on: bool, reasons: list[DropReason], detail: str = "") -> None:
            nonlocal left
            counts = {
                reason.label: self.reasons[reason] for reason in reasons if self.reasons[reason]
            }
            left -= sum(counts.values())
            if len(reasons) > 1:
                detail = ", ".join(f"{label} ({count:,})" for label, count in counts.items())
            stages.append(
                FunnelRow(name, is_on or bool(counts), sum(counts.values()), left, detail)
            )

        def of(step: Step) -> list[DropReason]:
            return [reason for reason in DropReason if reason.step is step]

        cut = "{lines:,} lines of {characters:,} characters, from {pages:,} pages"
        add("Older captures and gone pages", not options.keep_old_captures, of(Step.CAPTURES))
        add("Opted out of training", not options.keep_opted_out, of(Step.OPT_OUTS))
        detail = cut.format_map(self.cut) if self.cut else ""
        add("Lines that a site repeats", not options.keep_repeated_lines, [], detail)
        add("Near-duplicates", not options.keep_near_duplicates, of(Step.NEAR_DUPLICATES))
        add("Junk", not options.keep_junk, of(Step.JUNK))
        if options.since:
            add("Unchanged", True, [DropReason.UNCHANGED])
        return stages


def write_documents(folder: Path, funnel: Funnel, options: ExportOptions, columns: Columns) -> None:
    """Write the card, the report and the manifest. They depend on no time, machine or path."""
    since = timestamp(options.since) if isinstance(options.since, datetime) else ""
    chosen = asdict(options) | {"since": options.since and (since or "EARLIER_SET")}
    flags = [
        f"--{name.replace('_', '-')}" + ("" if value is True else f" {value}")
        for name, value in chosen.items()
        if value is not None and value is not False
    ]
    languages = sorted(funnel.languages)
    facts = {
        "funnel": funnel,
        "options": options,
        "stages": funnel.stages(options),
        "command": " ".join(["langfilter export DIR --out SET", *flags]),
        "version": __version__,
        "since": since or "an earlier export",
        "languages": languages,
        "base_languages": sorted({language.partition("-")[0] for language in languages}),
        "size_category": _SIZE_CATEGORIES[min(len(str(funnel.kept // 100)), 6) - 1],
        "suffix": SUFFIXES[options.format],
        "columns": columns.arrow_types,
        "DropReason": DropReason,
    }
    html = html_templates("langfilter.export")
    markdown = html.overlay(autoescape=False, keep_trailing_newline=True)
    # Percent-escapes leave nothing that Markdown or HTML would read as markup.
    markdown.filters.update(code=lambda text: f"`{quote(text, ':[]', errors='replace')}`")
    markdown.filters.update(yaml=json.dumps)
    for name, template in (
        (CARD, markdown.get_template("card.md.jinja")),
        (REPORT, html.get_template("funnel.html.jinja")),
    ):
        (folder / name).write_bytes(template.render(facts).encode("utf-8", "replace"))
    counts = {reason.label: count for reason, count in sorted(funnel.reasons.items())}
    write_manifest(
        folder,
        {
            "options": chosen,
            "read": funnel.reasons.total(),
            "records": counts,
            "languages": {language: funnel.languages[language] for language in languages},
            "repeated_lines": dict(funnel.cut),
            "gone_ids": funnel.gone_ids,
        },
    )
