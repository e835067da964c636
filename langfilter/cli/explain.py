import sys
from collections import Counter, deque
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from langfilter.archives.files import content_type_of, read_body
from langfilter.cli import options as shared
from langfilter.cli.terminal import language_of, listed, print_line, show_table
from langfilter.corpus.logs import COPY_LOG, fetches_of, read_gone, read_log
from langfilter.corpus.manifest import read_languages
from langfilter.corpus.report import read_summary
from langfilter.corpus.shards import records_with_id
from langfilter.detection.detector import Detector
from langfilter.detection.dominant import Dominant, main_content, whole_page
from langfilter.detection.shortcuts import is_surely_foreign
from langfilter.errors import LangfilterError
from langfilter.frontier.explain import explain_url
from langfilter.languages import parse_languages
from langfilter.page import Page
from langfilter.pdf.reader import has_reader, page_or_pdf, read_to_limit
from langfilter.urls import host_of, normalize, url_id, with_route, without_credentials
from langfilter.verdict import Reason, Verdict

EXAMPLE = "langfilter explain https://example.mn/news/1"

# So many lines are shown in a row.
_SHOWN_KEPT_LINES, _SHOWN_OTHER_LINES = 40, 6
_SHOWN_LENGTH = 200  # Characters of a line.
_SHOWN_WORDS = 25

_SHOWN_FETCHES = 10

_Facts = Iterator[tuple[str, str]]


@shared.with_judging_options
def run(
    judging: shared.Judging,
    source: Annotated[str, Argument(metavar="FILE|URL", help="- is standard input.")],
    languages: shared.Languages = ["ja,mn"],  # noqa: B006
    content_type: shared.ContentType = None,
    allow_private: shared.AllowPrivate = False,
    insecure: shared.Insecure = False,
    whole: Annotated[bool, Option("--all", help="Show every block in full.")] = False,
    folder: Annotated[
        Path | None,
        Option(
            "--in",
            metavar="DIR",
            help="Say what became of the URL in this output folder. Nothing is fetched.",
        ),
    ] = None,
) -> None:
    if folder:
        show_history(folder, source)
        return
    detector = Detector(**judging)
    wanted = parse_languages(languages)
    if "://" in source:
        from langfilter.addon.responses import content_type_of as content_type_of_response
        from langfilter.crawl.process import fetch

        if (url := normalize(source)) is None:
            raise LangfilterError(
                f"{without_credentials(source)} is not an http or https URL: give one, or a file"
            )
        response = fetch(url, wanted, allow_private=allow_private, verify=not insecure)
        body, content_type = response.body, content_type_of_response(response)
        origin = f"{response.url} (HTTP {response.status})"
    else:
        body = read_to_limit(sys.stdin.buffer.read) if source == "-" else read_body(Path(source))
        origin, content_type = source, content_type or content_type_of(source)
    page = page_or_pdf(body, content_type, reads_pdf=has_reader())

    route = _route(page, detector)
    verdict = detector.detect_page(page)
    show_table(None, [("Page", origin), *_page_facts(page, verdict, route, detector)])
    _show_blocks(page, whole=whole)


def _route(page: Page, detector: Detector) -> tuple[str, Dominant]:
    """Return what ``detect`` judged, in words and as text."""
    if detector.shortcut(page) is None:
        if page.has_main_content:
            return "the main content", main_content(page)
        return "all the text, since the page has no main content", main_content(page)
    if is_surely_foreign(page):
        return "its bytes, which hold no Japanese or Mongolian", main_content(page)
    reason = "no other language has enough text to be the main content"
    return f"samples of the whole page, since {reason}", whole_page(page)


def _show_blocks(page: Page, *, whole: bool) -> None:
    blocks, kept = page.document.layout.blocks, set(page.content)
    if not blocks:
        return
    print_line()
    print_line(f"Main content: {len(kept):,} of {len(blocks):,} blocks. Those left out have a -.")
    for is_kept, run in groupby(blocks, kept.__contains__):
        lines = [line for block in run for line in block.text.replace("\t", " | ").split("\n")]
        mark, most = (" ", _SHOWN_KEPT_LINES) if is_kept else ("-", _SHOWN_OTHER_LINES)
        if whole:
            most = len(lines)
        for line in lines[:most]:
            is_cut = not whole and len(line) > _SHOWN_LENGTH
            print_line(f"{mark} {line[:_SHOWN_LENGTH]}…" if is_cut else f"{mark} {line}")
        if len(lines) > most:
            print_line(f"{mark} … and {len(lines) - most:,} more (--all shows them)")


def _page_facts(
    page: Page, verdict: Verdict, route: tuple[str, Dominant], detector: Detector
) -> Iterator[tuple[str, str]]:
    judged, dominant = route
    yield "Verdict", language_of(verdict)
    yield "Rule", verdict.rule
    if page.unreadable:
        return
    yield "Judged on", judged
    if verdict.language:
        yield "Confidence", f"{verdict.confidence}, for {verdict.share:.0%} of the page's text"
    if page.body:
        yield "Declared encoding", page.declared_encoding or "none"
        yield "Actual encoding", str(page.encoding)
    yield "Read as", page.format.value
    yield "Title", page.title or "none"
    yield "Published", page.published or "not stated"
    if verdict.reason is not Reason.TOO_LITTLE_TEXT:
        yield "Script", f"{dominant.script}, {dominant.strength:.0%} of the text that was judged"
    yield "Japanese", f"prior {verdict.prior:g} + ratio {verdict.ratio:g}"
    if (match := detector.match(dominant)) is None:
        yield "Mongolian", "not matched: the text is in neither of its scripts"
        return
    s1, s2 = match.profile.s1, match.s2
    yield "Mongolian", f"S1 {s1:.3f} - S2 {s2:.3f} = {s1 - s2:.3f}, threshold {match.threshold:.3f}"
    yield "Look-alikes", f"{1 - match.against_rivals:.0%} of the letters fit one better"
    words = listed(Counter(match.matched).most_common(_SHOWN_WORDS))
    yield "Words matched", f"{len(match.matched)} of {len(match.words)} sampled, as keys: {words}"


def show_history(folder: Path, given: str) -> None:
    """Show what an output folder knows about one URL. Nothing is fetched."""
    read_languages(folder)
    url = given if given.startswith("file:") else with_route(given)
    if url is None:
        raise LangfilterError(f"{given} is not an http or https URL: --in needs one")
    logged = [*_fetches(folder, url), *_records(folder, url)]
    state = explain_url(folder / "frontier.sqlite", url)
    if state is None and not logged:
        state = list(_without_frontier(folder, url))
    show_table(None, [("URL", url), *(state or []), *logged])


def _fetches(folder: Path, url: str) -> _Facts:
    for fetch in deque(fetches_of(folder, url), maxlen=_SHOWN_FETCHES):
        answer = f"HTTP {fetch['status']}" if fetch["status"] else "no answer"
        outcome = fetch["outcome"] if fetch["outcome"] != answer else ""
        source = fetch["linked_from"] and f"linked from {fetch['linked_from']}"
        parts = fetch["time"], answer, outcome, fetch["detail"], source
        yield "Fetch", ", ".join(filter(None, parts))


def _records(folder: Path, url: str) -> _Facts:
    record_id = url_id(url)
    for shard, record in deque(records_with_id(folder, record_id), maxlen=_SHOWN_FETCHES):
        size = f"{len(record['text']):,} characters"
        facts = record["fetched_at"], f"kept in {shard.name}", record["lang"], size, record["title"]
        yield "Record", ", ".join(filter(None, facts))
    copies = read_log(folder / COPY_LOG, part=record_id.encode())
    for _, copy in deque(copies, maxlen=_SHOWN_FETCHES):
        yield "Copy", f"{copy['fetched_at']}, a text that the folder already had"
    for gone in read_gone(folder):
        if gone["id"] == record_id:
            parts = gone["gone_at"], gone["reason"], gone.get("moved_to", "")
            yield "Gone", ", ".join(filter(None, parts))


def _without_frontier(folder: Path, url: str) -> _Facts:
    """A shared crawl's frontier is in Redis, and a filter run has none."""
    yield "State", "never fetched into this folder. In a shared crawl, ask the other workers too"
    for row in read_summary(folder)[1].left:
        if url in row.examples or row.host == host_of(url):
            label = "Left" if url in row.examples else "Left on its host"
            yield label, f"{row.reason} ({row.count:,}). {row.command}".strip()
