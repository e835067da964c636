"""One self-contained HTML page about output folders."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from langfilter.corpus.manifest import SUMMARY, read_languages
from langfilter.corpus.stats import KEPT, Stats
from langfilter.corpus.templates import html_templates, is_vertical
from langfilter.errors import LangfilterError
from langfilter.forms.menksoft import to_unicode_letters

REPORT = "report.html"

_MOST_HOSTS = 200
_CHART_WIDTH, _CHART_HEIGHT = 1000, 200


def write_report(folders: Sequence[Path], path: Path) -> None:
    stats, languages = Stats(), set[str]()
    for folder in {folder.resolve(): folder for folder in folders}.values():
        languages |= read_languages(folder)
        stats.absorb(_read_stats(folder))

    environment = html_templates()
    environment.filters.update(moment=_moment, readable=_readable)
    kept, fetched = stats.hosts_kept, stats.hosts_fetched
    samples = stats.samples
    kept_groups = sorted((group for group in samples if group.startswith(KEPT)), reverse=True)
    page = environment.get_template("report.html.jinja").render(
        names=[folder.resolve().name for folder in folders],
        languages=sorted(languages),
        stats=stats,
        hosts=sorted(filter(None, fetched), key=lambda host: (-kept[host], -fetched[host]))[
            :_MOST_HOSTS
        ],
        fetched_line=_line(stats, 1),
        kept_line=_line(stats, 2),
        kept_samples={group: samples[group] for group in kept_groups},
        other_samples={x: samples[x] for x in (*stats.dropped, *stats.errors) if x in samples},
    )
    path.write_text(page, encoding="utf-8", errors="replace")


def _read_stats(folder: Path) -> Stats:
    try:
        return Stats.from_dict(json.loads((folder / SUMMARY).read_bytes()))
    except (OSError, ValueError, KeyError, TypeError):
        raise LangfilterError(
            f"{folder / SUMMARY} is missing or damaged: run the crawl or filter again to rewrite it"
        ) from None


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


def _moment(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%d %H:%M:%S UTC")


def _readable(text: str) -> str:
    """Few readers have a Menksoft font."""
    return to_unicode_letters(text) if is_vertical(text) else text
