"""One self-contained HTML page about output folders."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from langfilter.conversion import to_unicode
from langfilter.corpus.backlog import Backlog
from langfilter.corpus.manifest import SUMMARY, VERSION, read_languages
from langfilter.corpus.stats import KEPT, LENGTH_BANDS, Stats
from langfilter.detection.scripts import ScriptCounts
from langfilter.errors import LangfilterError
from langfilter.languages import Script
from langfilter.shell import command_line
from langfilter.units import format_size
from langfilter.url_patterns import as_regex
from langfilter.urls import readable

REPORT = "report.html"

_MOST_HOSTS = 200
_MOST_PATTERNS = 100
_CHART_WIDTH, _CHART_HEIGHT = 1000, 200


def write_report(folders: Sequence[Path], path: Path) -> None:
    stats, backlog, languages = Stats(), Backlog(), set[str]()
    summaries = []
    for folder in {folder.resolve(): folder for folder in folders}.values():
        languages |= read_languages(folder)
        summaries.append(read_summary(folder))
    for counted, later_backlog in sorted(summaries, key=lambda pair: pair[0].timeline[-1:]):
        stats.absorb(counted)
        backlog.update(later_backlog, hosts_seen=counted.hosts_fetched.keys())

    environment = html_templates()
    environment.filters.update(moment=_moment, standard=to_unicode, exclude=_exclude)
    kept, fetched, queued = stats.hosts_kept, stats.hosts_fetched, backlog.hosts_queued
    hosts = sorted(filter(None, {*fetched, *queued}), key=lambda x: (-kept[x], -fetched[x], x))
    samples = stats.samples
    kept_groups = sorted((group for group in samples if group.startswith(KEPT)), reverse=True)
    page = environment.get_template("report.html.jinja").render(
        names=[folder.resolve().name for folder in folders],
        languages=sorted(languages),
        stats=stats,
        backlog=backlog,
        hosts=hosts[:_MOST_HOSTS],
        patterns=stats.patterns_fetched.most_common(_MOST_PATTERNS),
        lengths=_labelled_lengths(stats),
        fetched_line=_line(stats, 1),
        kept_line=_line(stats, 2),
        kept_samples={group: samples[group] for group in kept_groups},
        other_samples={
            x: samples[x] for x in (*stats.really_dropped, *stats.errors) if x in samples
        },
    )
    path.write_text(page, encoding="utf-8", errors="replace")


def read_summary(folder: Path) -> tuple[Stats, Backlog]:
    try:
        summary = json.loads((folder / SUMMARY).read_bytes())
        if summary["version"] > VERSION:
            raise LangfilterError(
                f"{folder / SUMMARY} is from a newer langfilter: upgrade this one"
            )
        return Stats.from_dict(summary), Backlog.from_dict(summary)
    except (OSError, json.JSONDecodeError, UnicodeError, KeyError, TypeError):
        raise LangfilterError(
            f"{folder / SUMMARY} is missing or damaged: run the crawl or filter again to rewrite it"
        ) from None


def _labelled_lengths(stats: Stats) -> dict[str, int]:
    labels = [f"{low:,} to {high - 1:,}" for low, high in pairwise(LENGTH_BANDS)]
    labels.append(f"{LENGTH_BANDS[-1]:,} or more")
    return {x: stats.lengths[str(low)] for x, low in zip(labels, LENGTH_BANDS, strict=True)}


def _line(stats: Stats, column: int) -> str:
    """Return one count of the timeline as SVG points."""
    if not stats.timeline:
        return ""
    start = stats.timeline[0][0]
    span = (stats.timeline[-1][0] - start) or 1
    return " ".join(
        f"{_CHART_WIDTH * (point[0] - start) / span:.1f},"
        f"{_CHART_HEIGHT * (1 - point[column] / (stats.fetched or 1)):.1f}"
        for point in stats.timeline
    )


def _exclude(pattern: str) -> str:
    return command_line(["--exclude", as_regex(pattern)])


def _moment(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%d %H:%M:%S UTC")


def html_templates(*packages: str) -> Environment:
    """Look for templates in the ``data`` folder of each package, and then in this one's."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(x, "data") for x in (*packages, "langfilter.corpus")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(readable=readable, size=format_size, number="{:,}".format)
    environment.tests.update(vertical=is_vertical)
    return environment


def is_vertical(text: str) -> bool:
    return ScriptCounts(text, len(text)).leader is Script.MONGOLIAN
