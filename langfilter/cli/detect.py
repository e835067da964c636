import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from langfilter.archives.files import find_files, read_body
from langfilter.cli import options as shared
from langfilter.cli.terminal import language_of, print_error, show_table
from langfilter.detection.detector import Detector
from langfilter.errors import LangfilterError
from langfilter.page import SIZE_LIMIT

EXAMPLE = "langfilter detect saved-pages/ --json"


@shared.with_judging_options
def run(
    judging: shared.Judging,
    inputs: Annotated[list[Path], Argument(metavar="FILE|DIR|-", help="- is standard input.")],
    as_json: Annotated[bool, Option("--json", help="Print one JSON object a line.")] = False,
    content_type: shared.ContentType = None,
) -> None:
    """Print a verdict for each file."""
    detector = Detector(**judging)
    problems: list[str] = []
    rows = []
    for name, body in _bodies(inputs, problems):
        verdict = detector.detect(body, content_type)
        if as_json:
            print(json.dumps({"input": name, **verdict.to_dict()}))
        else:
            numbers = f"{verdict.confidence:.2f}", f"{verdict.share:.2f}"
            rows.append((name, language_of(verdict), *numbers, verdict.encoding or ""))
    if rows:
        show_table(["input", "language", "confidence", "share", "encoding"], rows)
    for problem in problems:
        print_error(problem)
    if problems:
        raise Exit(1)


def _bodies(inputs: list[Path], problems: list[str]) -> Iterator[tuple[str, bytes]]:
    """One input that cannot be read does not hide the others."""
    for given in inputs:
        if str(given) == "-":
            yield "-", sys.stdin.buffer.read(SIZE_LIMIT + 1)
            continue
        try:
            files = list(find_files([given]))
        except LangfilterError as error:
            problems.append(str(error))
            continue
        if not files:
            problems.append(f"{given} holds no files: check the path")
        for path in files:
            try:
                yield str(path), read_body(path)
            except OSError as error:
                problems.append(f"cannot read {path} ({error.strerror}): check its permissions")
