"""The accuracy table, and how often verdicts are right in each band of confidence."""

from collections import defaultdict
from collections.abc import Iterable

from benchmarks.data import (
    Example,
    data_folder,
    folds,
    kanji_lines,
    lines,
    pages,
    print_table,
    running_text,
)
from benchmarks.peers import peers
from corpora.build import profile, rivals_table
from corpora.kanji import kanji_table
from corpora.sources import Source
from langfilter import Detector, Page, Verdict
from langfilter.detection.evaluation import BANDS, band_of
from langfilter.detection.mongolian.matcher import Matcher
from langfilter.detection.mongolian.rivals import Rivals
from langfilter.detection.mongolian.words import WRITINGS
from tests.texts import cases


def trained_on(sources: list[Source]) -> Detector:
    detector = Detector()
    detector.kanji_table = kanji_table(sources)
    profiles = [profile(sources, writing) for writing in WRITINGS]
    detector.matcher = Matcher(profiles, rivals=Rivals(rivals_table(sources)))
    return detector


def judge(detector: Detector, example: Example) -> Verdict:
    if isinstance(example.content, str):
        return detector.detect_text(example.content)
    return detector.detect(example.content, example.content_type)


def rates(answers: Iterable[tuple[Example, str | None]]) -> dict[str, str]:
    rows = defaultdict(list)
    for example, answer in answers:
        rows[example.row].append(answer == example.language)
    return {row: f"{sum(right) / len(right):.1%}" for row, right in rows.items()}


def band_rates(judged: list[tuple[Example, Verdict]]) -> list[str]:
    bands: dict[float, list[bool]] = {least: [] for least in BANDS}
    for example, verdict in judged:
        if verdict.language:
            bands[band_of(verdict.confidence)].append(verdict.language == example.language)
    return [f"{sum(x) / len(x):.1%} of {len(x):,}" if x else "none" for x in bands.values()]


def main() -> None:
    folder = data_folder()
    sources, shipped, published = (
        running_text(folder),
        Detector(),
        Detector(japanese_method="published"),
    )
    hard = [Example("Hard cases right", c["label"], c["body"], c["content_type"]) for c in cases()]
    saved = list(pages(folder))
    bodies = [*saved, *hard]
    examples = [*bodies, *kanji_lines(saved), *lines(sources)]
    judged = [(example, judge(shipped, example)) for example in examples]
    held_out = []
    for training, test in folds(sources):
        detector = trained_on(training)
        held_out += [(example, judge(detector, example)) for example in lines(test)]

    columns = {
        "langfilter": rates((example, verdict.language) for example, verdict in judged),
        "Held out": rates((example, verdict.language) for example, verdict in held_out),
        "As published": rates(
            (x, judge(published, x).language) for x in bodies if "Pages: mn" not in x.row
        ),
    } | {name: rates((x, peer(x)) for x in examples) for name, peer in peers().items()}
    rows = [example.row for example in examples]
    print_table(
        ["", "n", *columns],
        (
            [row, f"{rows.count(row):,}", *(column.get(row, "") for column in columns.values())]
            for row in sorted(set(rows), key=lambda row: ("PHKL".index(row[0]), row))
        ),
    )
    bands = zip(BANDS, band_rates(judged[: len(bodies)]), band_rates(held_out), strict=True)
    print_table(["Confidence from", "Pages and cases right", "Held-out lines right"], bands)

    differing = sum(
        shipped.judge(Page(x.content, x.content_type), quick=False).language != verdict.language
        for x, verdict in judged[: len(bodies)]
    )
    print(f"\nThe quick path and a full read differ on {differing} of {len(bodies):,} bodies.")


if __name__ == "__main__":
    main()
