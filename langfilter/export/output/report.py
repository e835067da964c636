"""What a set says about itself: its counts and examples, its card, its report and its manifest."""

import json
from collections import Counter, defaultdict
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from langfilter.corpus.report import html_templates
from langfilter.export.options import DropReason, ExportOptions, Step
from langfilter.export.output.destination import CARD, REPORT, write_manifest
from langfilter.export.output.tables import SUFFIXES, Columns
from langfilter.units import timestamp
from langfilter.version import __version__

_EXAMPLES, _EXAMPLE_LINES = 8, 12
_CUT = "{lines:,} lines of {characters:,} characters, from {pages:,} pages"

REPEATED_LINES = "Lines that a site repeats"
_CAPTURES, _COPIES = "Older captures and gone pages", "Copies of a text"
_QUOTES = "Pages that only quote others"
_OPT_OUTS, _NEAR_DUPLICATES, _JUNK = "Opted out of training", "Near-duplicates", "Junk"
STAGE_OF = {
    **{reason: _CAPTURES for reason in DropReason if reason.step is Step.CAPTURES},
    **{reason: _JUNK for reason in DropReason if reason.step is Step.JUNK},
    DropReason.DUPLICATE: _COPIES,
    DropReason.OPTED_OUT: _OPT_OUTS,
    DropReason.QUOTES: _QUOTES,
    DropReason.NEAR_DUPLICATE: _NEAR_DUPLICATES,
}
"""The row of the funnel in which each reason is counted."""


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


class Loss(NamedTuple):
    """A site that has lost most of its text."""

    characters: int
    share: float
    site: str
    stage: str
    """The one that took most."""


class FunnelRow(NamedTuple):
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
    digests: Counter[str] = field(default_factory=Counter)
    """For each language, the sum of its rows' digests."""
    hosts: Counter[str] = field(default_factory=Counter)
    dates: set[str] = field(default_factory=set)
    """The days on which the kept records were fetched."""
    cut: Counter[str] = field(default_factory=Counter)
    """The repeated ``lines`` and their ``characters``, and from how many ``pages`` they went."""
    site_texts: Counter[tuple[str, str]] = field(default_factory=Counter)
    """The characters that each site has lost at each stage, or kept, which has no stage."""
    repeated_lines: list[RepeatedLine] = field(default_factory=list)
    gone_ids: int = 0

    def absorb(self, other: "Funnel") -> None:
        self.reasons.update(other.reasons)
        self.languages.update(other.languages)
        self.characters.update(other.characters)
        self.digests.update(other.digests)
        self.hosts.update(other.hosts)
        self.dates.update(other.dates)
        self.cut.update(other.cut)
        self.site_texts.update(+other.site_texts)
        for reason, examples in other.examples.items():
            self.examples[reason] = sorted([*self.examples.get(reason, []), *examples])[:_EXAMPLES]
        lines = {*self.repeated_lines, *other.repeated_lines}
        self.repeated_lines = sorted(lines, reverse=True)[:_EXAMPLE_LINES]

    @property
    def kept(self) -> int:
        return self.reasons[DropReason.KEPT]

    def losses(self) -> list[Loss]:
        """Return the largest first."""
        lost: dict[str, Counter[str]] = defaultdict(Counter)
        for (site, stage), characters in self.site_texts.items():
            if stage:
                lost[site][stage] = characters
        losses = []
        for site, by_stage in lost.items():
            total, kept = by_stage.total(), self.site_texts[site, ""]
            if total > kept:
                [(stage, _)] = by_stage.most_common(1)
                losses.append(Loss(total, total / (total + kept), site, stage))
        return sorted(losses, reverse=True)

    def stages(self, options: ExportOptions) -> list[FunnelRow]:
        switches = {
            _CAPTURES: not options.keep_old_captures,
            _COPIES: True,
            _OPT_OUTS: not options.keep_opted_out,
            _QUOTES: not options.keep_junk,
            REPEATED_LINES: not options.keep_repeated_lines,
            _NEAR_DUPLICATES: not options.keep_near_duplicates,
            _JUNK: not options.keep_junk,
        }
        rows, left = [], self.reasons.total()
        for name, is_on in switches.items():
            counts = {x: n for x, n in sorted(self.reasons.items()) if STAGE_OF.get(x) == name}
            removed, detail = sum(counts.values()), ""
            if name in (_CAPTURES, _JUNK):
                detail = ", ".join(f"{reason.label} ({n:,})" for reason, n in counts.items())
            elif name == REPEATED_LINES and self.cut:
                detail = _CUT.format_map(self.cut)
            left -= removed
            rows.append(FunnelRow(name, is_on or bool(removed), removed, left, detail))
        if options.since:
            rows.append(FunnelRow("Unchanged", True, left - self.kept, self.kept, ""))
        return rows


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
