"""One self-contained HTML page about output folders."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from langfilter.corpus.manifest import SUMMARY, read_languages
from langfilter.corpus.stats import KEPT, Stats
from langfilter.detection.scripts import Script, ScriptCounts
from langfilter.errors import LangfilterError
from langfilter.forms.menksoft import to_unicode_letters
from langfilter.units import format_size

REPORT = "report.html"

_MOST_HOSTS = 200
_CHART_WIDTH, _CHART_HEIGHT = 1000, 200


def write_report(folders: Sequence[Path], path: Path) -> None:
    tally, languages = Stats(), set[str]()
    for folder in {folder.resolve(): folder for folder in folders}.values():
        languages |= read_languages(folder)
        tally.absorb(_read_stats(folder))

    environment = Environment(
        loader=PackageLoader("langfilter.corpus", "data"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(size=format_size, number="{:,}".format, moment=_moment)
    environment.filters.update(readable=_readable)
    environment.tests.update(vertical=_is_vertical)
    kept, fetched = tally.hosts_kept, tally.hosts_fetched
    samples = tally.samples
    kept_groups = sorted((group for group in samples if group.startswith(KEPT)), reverse=True)
    page = environment.get_template("report.html.jinja").render(
        names=[folder.resolve().name for folder in folders],
        languages=sorted(languages),
        tally=tally,
        hosts=sorted(filter(None, fetched), key=lambda host: (-kept[host], -fetched[host]))[
            :_MOST_HOSTS
        ],
        fetched_line=_line(tally, 1),
        kept_line=_line(tally, 2),
        kept_samples={group: samples[group] for group in kept_groups},
        other_samples={x: samples[x] for x in (*tally.dropped, *tally.errors) if x in samples},
    )
    path.write_text(page, encoding="utf-8", errors="replace")


def _read_stats(folder: Path) -> Stats:
    try:
        return Stats.from_dict(json.loads((folder / SUMMARY).read_bytes()))
    except (OSError, ValueError, KeyError, TypeError):
        raise LangfilterError(
            f"{folder / SUMMARY} is missing or damaged: run the crawl or filter again to rewrite it"
        ) from None


def _line(tally: Stats, column: int) -> str:
    """Return one count of the timeline as SVG points."""
    if not tally.timeline:
        return ""
    start = tally.timeline[0][0]
    span = (tally.timeline[-1][0] - start) or 1
    return " ".join(
        f"{_CHART_WIDTH * (point[0] - start) / span:.1f},"
        f"{_CHART_HEIGHT * (1 - point[column] / (tally.fetched or 1)):.1f}"
        for point in tally.timeline
    )


def _moment(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%d %H:%M:%S UTC")


def _is_vertical(text: str) -> bool:
    census = ScriptCounts(text, len(text))
    return census.leader is Script.MONGOLIAN


def _readable(text: str) -> str:
    """Few readers have a Menksoft font."""
    return to_unicode_letters(text) if _is_vertical(text) else text
