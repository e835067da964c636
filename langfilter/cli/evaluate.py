from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from langfilter.archives.texts import read_labelled
from langfilter.cli import options as shared
from langfilter.cli.terminal import language_of, print_line, show_table
from langfilter.detection.evaluation import Evaluation, Score
from langfilter.errors import LangfilterError

EXAMPLE = "langfilter evaluate labels.jsonl --misses"

_INPUT = (
    'JSONL with "label" and either "text" or "file" on each line, '
    "or a folder with a subfolder of pages for each label."
)


@shared.with_judging_options
def run(
    judging: shared.Judging,
    inputs: Annotated[list[Path], Argument(metavar="LABELS", help=_INPUT)],
    misses: Annotated[bool, Option("--misses", help="List what was judged wrongly.")] = False,
) -> None:
    evaluation = Evaluation(judging)
    missed = []
    for path in inputs:
        for label, item in read_labelled(path):
            if (wrong := evaluation.add(label, item.page())) and misses:
                missed.append((item.name, label, language_of(wrong), wrong.rule))
    if not evaluation.documents:
        raise LangfilterError(f"there is nothing labelled to score: give {_INPUT}")

    print_line(f"Documents scored: {evaluation.documents:,}")
    scores = [
        (name, *_rates(x), x.right, x.wrong, x.missed) for name, x in evaluation.scores.items()
    ]
    _section("Scores", ["language", "precision", "recall", "right", "wrong", "missed"], scores)
    confusions = [(*pair, count) for pair, count in evaluation.confusions.most_common()]
    _section("Confusions", ["label", "judged", "count"], confusions)
    bands = [(x, _rates(s)[0], s.right + s.wrong) for x, s in sorted(evaluation.bands.items())]
    _section("Confidence", ["from", "right", "count"], bands)
    trials = [
        (
            f"--{trial.option.replace('_', '-')} {trial.value:.3g}",
            trial.language,
            *_rates(trial.score),
        )
        for trial in evaluation.trials
        if trial.score != Score()
    ]
    _section("Other thresholds", ["option", "language", "precision", "recall"], trials)
    if misses:
        _section("Misses", ["input", "label", "judged", "rule"], missed)


def _rates(score: Score) -> list[str]:
    return ["-" if rate is None else f"{rate:.1%}" for rate in (score.precision, score.recall)]


def _section(title: str, headings: list[str], rows: Sequence[Sequence[object]]) -> None:
    print_line()
    print_line(title if rows else f"{title}: none")
    if rows:
        show_table(headings, rows)
