"""The last words of a run that filled an output folder."""

from langfilter.cli.terminal import listed, print_line
from langfilter.corpus.folder import OutputFolder
from langfilter.corpus.manifest import SHARDS
from langfilter.corpus.report import REPORT, write_report
from langfilter.corpus.stats import Stats
from langfilter.errors import LangfilterError
from langfilter.units import format_size

LOG_EVERY = 10.0

_MOST_NAMED = 6
# The first cause that a run has met picks the advice.
_ADVICE = {
    "bad certificate": "give --insecure if you trust the site",
    "private address": "give --allow-private if that network is yours",
    "long wait": "run the same command again later",
    "robots.txt:": "a host is not crawled until its robots.txt answers, so check the address",
    "robots.txt": "the site does not allow crawling, so choose other seeds",
}


def sum_up(folder: OutputFolder, verb: str, *, must_hold_records: bool = True) -> None:
    run, total = folder.run, folder.total
    with folder.writing():
        write_report([folder.path], folder.path / REPORT)
    print_line(
        f"{verb} {run.fetched:,}, kept {run.kept:,} ({format_size(run.text_bytes)} of text)."
    )
    for title, counts in (("Dropped", run.dropped), ("Errors", run.errors)):
        if counts:
            print_line(f"{title}: {listed(counts.most_common(_MOST_NAMED))}.")
    print_line(f"Records in {folder.path / SHARDS}: {total.kept:,}. Report: {folder.path / REPORT}")
    if must_hold_records and not total.kept:
        raise LangfilterError(f"{folder.path} holds no record. {_why_empty(total)}")


def _why_empty(tally: Stats) -> str:
    facts = [
        f"{title}: {listed(counts.most_common(_MOST_NAMED))}."
        for title, counts in (
            ("Languages seen", tally.seen),
            ("Dropped", tally.dropped),
            ("Errors", tally.errors),
        )
        if counts
    ]
    fitting = (text for key, text in _ADVICE.items() if any(key in x for x in tally.errors))
    usual = "check --lang and the inputs; `langfilter explain` shows why a page was refused"
    advice = usual if tally.seen else next(fitting, usual)
    return " ".join([*(facts or ["No page was read."]), f"Next: {advice}"])
