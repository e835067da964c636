"""What a set says about itself: its card, its report and its manifest."""

import json
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from urllib.parse import quote

from langfilter import __version__
from langfilter.corpus.records import timestamp
from langfilter.corpus.templates import html_templates
from langfilter.export.columns import Columns
from langfilter.export.destination import CARD, REPORT, write_manifest
from langfilter.export.funnel import Funnel
from langfilter.export.options import ExportOptions
from langfilter.export.parts import SUFFIXES
from langfilter.export.reasons import Fate

_SIZE_CATEGORIES = ("n<1K", "1K<n<10K", "10K<n<100K", "100K<n<1M", "1M<n<10M", "10M<n<100M")


def write_documents(folder: Path, funnel: Funnel, options: ExportOptions, columns: Columns) -> None:
    """Nothing in them depends on the time, the machine or a path."""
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
        "Fate": Fate,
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
    counts = {fate.label: count for fate, count in sorted(funnel.fates.items())}
    write_manifest(
        folder,
        {
            "options": chosen,
            "read": funnel.fates.total(),
            "records": counts,
            "languages": {language: funnel.languages[language] for language in languages},
            "repeated_lines": dict(funnel.cut),
            "gone_ids": funnel.gone_ids,
        },
    )
