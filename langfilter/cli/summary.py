"""The closing message of a run that filled an output folder."""

import sys
from collections.abc import Iterator

from langfilter.cli.terminal import listed, print_line
from langfilter.corpus.backlog import Backlog
from langfilter.corpus.folder import OutputFolder
from langfilter.corpus.manifest import SHARDS
from langfilter.corpus.non_documents import NEEDS_JAVASCRIPT
from langfilter.corpus.report import REPORT, write_report
from langfilter.corpus.stats import UNCHANGED, Stats
from langfilter.crawl.secrets import command_words
from langfilter.errors import LangfilterError
from langfilter.frontier.explain import SAYS_NOFOLLOW
from langfilter.pdf import Unread
from langfilter.shell import command_line
from langfilter.units import format_size
from langfilter.urls import readable

_MOST_NAMED = 6
_MOST_HOSTS = 3
_WITH_DETAILS = ("bad certificate", "error in a middleware")
# The first cause that a run has met picks the advice.
_ADVICE = {
    "bad certificate": "give --insecure if you trust the site",
    "private address": "give --allow-private if that network is yours",
    "the proxy": "check the name and the password in http_proxy, https_proxy or all_proxy",
    "in a middleware": "mend the error that is shown above",
    "long wait": "run the same command again later",
    "robots.txt:": "a host is not crawled until its robots.txt answers, so check the URL",
    "robots.txt": "the site does not allow crawling, so choose other seeds",
    "render failed": "the browser could not show the pages, and report.html says why",
    "rendered in part": "the site's own requests failed, so run the same command again later",
    NEEDS_JAVASCRIPT: "crawl with --render, which runs each page's scripts",
    Unread.NOT_ASKED: "give --pdf, which reads the PDFs",
}


def sum_up(
    folder: OutputFolder, verb: str, *, must_hold_records: bool = True, has_rendered: bool = False
) -> None:
    with folder.writing():
        write_report([folder.path], folder.path / REPORT)
    for line in (*_about_run(folder.run, verb), *_about_backlog(folder.backlog)):
        print_line(line)
    if (count := folder.run.dropped[Unread.NOT_ASKED]) and not folder.backlog.left:
        words = ["langfilter", *command_words(sys.argv[1:], ()), "--pdf"]
        print_line(f"Left, {Unread.NOT_ASKED}: {count:,}.")
        print_line(f"  To read them: {command_line(words)}")
    total = folder.total
    print_line(f"Records in {folder.path / SHARDS}: {total.kept:,}. Report: {folder.path / REPORT}")
    if must_hold_records and not total.kept:
        why = _why_empty(total, folder.backlog, has_rendered)
        raise LangfilterError(f"{folder.path} holds no record. {why}")


def _about_run(run: Stats, verb: str) -> Iterator[str]:
    yield f"{verb} {run.fetched:,}, kept {run.kept:,} ({format_size(run.text_bytes)} of text)."
    for title, counts in (
        ("Dropped", run.really_dropped),
        ("Errors", run.errors),
        ("Gone", run.gone),
    ):
        if counts:
            # These stand for text that is still to be had, so they are always named.
            named = dict(counts.most_common(_MOST_NAMED))
            named |= {x: n for x, n in counts.items() if x in (*Unread, NEEDS_JAVASCRIPT)}
            if rest := counts.total() - sum(named.values()):
                named["other reasons"] = rest
            yield f"{title}: {listed(named.items())}."
    for cause in _WITH_DETAILS:
        if samples := run.samples.get(cause):
            yield f"  {cause.capitalize()} at {samples[0]['url']}: {samples[0]['why']}."
    if run.dropped[UNCHANGED]:
        yield f"Unchanged: {run.dropped[UNCHANGED]:,}."
    if run.kept:
        hosts = [f"{x} ({format_size(n)})" for x, n in run.hosts_text.most_common() if x and n]
        if len(hosts) > 1:
            yield f"Text by host: {_first_few(hosts)}."
        if short := run.lengths["0"] + run.lengths["100"]:
            yield f"Records of under 200 characters: {short:,}."


def _about_backlog(backlog: Backlog) -> Iterator[str]:
    for reason, rows in backlog.by_reason().items():
        hosts = listed((row.host, row.count) for row in rows[:_MOST_HOSTS] if row.host)
        others = " and other hosts" if len(rows) > _MOST_HOSTS else ""
        yield f"Left, {reason}: {sum(row.count for row in rows):,}, on {hosts}{others}."
        if rows[0].examples:
            yield f"  For example: {readable(rows[0].examples[0])}"
        if rows[0].command:
            yield f"  To fetch them: {rows[0].command}"
    if seeds := [f"{url} ({why})" for url, why in backlog.empty_seeds.items()]:
        yield f"Seeds that gave nothing: {_first_few(seeds)}."


def _first_few(parts: list[str]) -> str:
    more = f" and {len(parts) - _MOST_HOSTS:,} more" if len(parts) > _MOST_HOSTS else ""
    return ", ".join(parts[:_MOST_HOSTS]) + more


def _why_empty(stats: Stats, backlog: Backlog, has_rendered: bool) -> str:
    facts = [
        f"{title}: {listed(counts.most_common(_MOST_NAMED))}."
        for title, counts in (
            ("Languages seen", stats.seen),
            ("Dropped", stats.dropped),
            ("Errors", stats.errors),
        )
        if counts
    ]
    causes = [*stats.errors]
    if NEEDS_JAVASCRIPT in stats.dropped and not has_rendered:
        causes.append(NEEDS_JAVASCRIPT)
    if Unread.NOT_ASKED in stats.dropped and not stats.seen:
        causes.append(Unread.NOT_ASKED)
    fitting = (text for key, text in _ADVICE.items() if any(key in cause for cause in causes))
    usual = "check --lang and the inputs; `langfilter explain` shows why a page was refused"
    advice = usual if stats.seen and NEEDS_JAVASCRIPT not in causes else next(fitting, usual)
    if any(why.endswith(SAYS_NOFOLLOW) for why in backlog.empty_seeds.values()):
        advice = "a seed asks robots not to follow its links (nofollow), so give other seeds"
    return " ".join([*(facts or ["No page was read."]), f"Next: {advice}"])
