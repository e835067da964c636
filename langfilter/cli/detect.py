import json
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Annotated

from typer import Exit, Option

from langfilter.archives.formats.http import reason_to_skip
from langfilter.archives.inputs import find_inputs, read_input
from langfilter.archives.sources import Damage, Item, Source
from langfilter.cli import options as shared
from langfilter.cli.options import BaseUrl, Inputs
from langfilter.cli.terminal import language_of, listed, print_error, show_table, warn
from langfilter.detection.detector import Detector
from langfilter.errors import LangfilterError
from langfilter.pdf.reader import has_reader
from langfilter.verdict import Verdict

EXAMPLE = "langfilter detect saved-pages/ --json"

_HEADINGS = ["input", "language", "confidence", "share", "encoding"]
_ROWS_IN_A_TABLE = 1000


@shared.with_judging_options
def run(
    judging: shared.Judging,
    names: Inputs,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object a line.")] = False,
    content_type: shared.ContentType = None,
    base_url: BaseUrl = None,
) -> None:
    detector = Detector(**judging)
    skipped: Counter[str] = Counter()
    has_failed, reads_pdf = False, has_reader()

    def verdicts() -> Iterator[tuple[Item, Verdict]]:
        nonlocal has_failed
        for found in (each for name in names for each in _read(name, base_url, content_type)):
            if isinstance(found, Damage):
                print_error(found.message)
                has_failed = True
            elif reason := reason_to_skip(found):
                skipped[reason] += 1
            else:
                yield found, detector.detect_page(found.page(reads_pdf=reads_pdf))

    if as_json:
        for item, verdict in verdicts():
            url = {"url": item.url} if item.url else {}
            print(json.dumps({"input": item.name, **url, **verdict.to_dict()}))
    else:
        rows = (_row(*pair) for pair in verdicts())
        while some := list(islice(rows, _ROWS_IN_A_TABLE)):
            show_table(_HEADINGS, some)
    if skipped:
        warn(f"Skipped: {listed(skipped.most_common())}.")
    if has_failed:
        raise Exit(1)


def _read(name: str, base_url: str | None, content_type: str | None) -> Iterator[Item | Damage]:
    """One input that cannot be read does not hide the others."""
    try:
        inputs = find_inputs(name, base_url)
    except LangfilterError as error:
        yield Damage(str(error))
        return
    if not inputs:
        yield Damage(f"{name} holds no files: check the path")
    for source in inputs:
        for found in read_input(source, json_pages=True):
            if isinstance(found, Item) and isinstance(source, Source) and found.url == source.url:
                # The file is the page, so its name says enough.
                found.url, found.content_type = "", content_type or found.content_type
            yield found


def _row(item: Item, verdict: Verdict) -> tuple[str, ...]:
    numbers = f"{verdict.confidence:.2f}", f"{verdict.share:.2f}"
    return item.url or item.name, language_of(verdict), *numbers, verdict.encoding or ""
