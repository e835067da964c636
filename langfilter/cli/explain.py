import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument

from langfilter.archives.files import read_body
from langfilter.cli import options as shared
from langfilter.cli.terminal import language_of, listed, print_line, show_table
from langfilter.detection.detector import Detector
from langfilter.detection.dominant import Dominant, main_content
from langfilter.detection.mongolian.matcher import Match
from langfilter.errors import LangfilterError
from langfilter.page import SIZE_LIMIT, Page
from langfilter.urls import normalize
from langfilter.verdict import Verdict, parse_languages

EXAMPLE = "langfilter explain https://example.mn/news/1"

_SHOWN_TEXT = 1500
_SHOWN_WORDS = 25


@shared.with_judging_options
def run(
    judging: shared.Judging,
    source: Annotated[str, Argument(metavar="FILE|URL", help="- is standard input.")],
    languages: shared.Languages = ["ja,mn"],  # noqa: B006
    content_type: shared.ContentType = None,
    allow_private: shared.AllowPrivate = False,
    insecure: shared.Insecure = False,
) -> None:
    """Show how one page was read, and the rule that decided. A server is asked for --lang."""
    detector = Detector(**judging)
    wanted = parse_languages(languages)
    if "://" in source:
        from langfilter.addon.responses import page_of
        from langfilter.crawl.fetch import fetch

        if (url := normalize(source)) is None:
            raise LangfilterError(f"{source} is not an http or https address: give one, or a file")
        response = fetch(url, wanted, allow_private=allow_private, verify=not insecure)
        page, origin = page_of(response), f"{response.url} (HTTP {response.status})"
    else:
        body = sys.stdin.buffer.read(SIZE_LIMIT + 1) if source == "-" else read_body(Path(source))
        page, origin = Page(body, content_type), source

    verdict, dominant = detector.judge(page, quick=False), main_content(page)
    show_table(None, [("Page", origin), *_facts(page, verdict, dominant, detector.match(dominant))])
    if dominant.text:
        print_line()
        print_line(f"The text that was judged ({len(dominant.text):,} characters):")
        for line in dominant.text[:_SHOWN_TEXT].split("\n"):
            print_line(f"  {line}")


def _facts(
    page: Page, verdict: Verdict, dominant: Dominant, match: Match | None
) -> Iterator[tuple[str, str]]:
    yield "Verdict", language_of(verdict)
    yield "Rule", verdict.rule
    if page.unreadable:
        return
    if verdict.language:
        yield "Confidence", f"{verdict.confidence}, for {verdict.share:.0%} of the page's text"
    yield "Declared encoding", page.declared_encoding or "none"
    yield "Actual encoding", str(page.encoding)
    yield "Read as", page.format.value
    if verdict.script:
        yield "Script", f"{dominant.script}, {dominant.strength:.0%} of the main content"
    yield "Japanese", f"prior {verdict.prior:g} + ratio {verdict.ratio:g}"
    if match is None:
        yield "Mongolian", "not matched: the main content is in neither of its scripts"
        return
    s1, s2 = match.profile.s1, match.s2
    yield "Mongolian", f"S1 {s1:.3f} - S2 {s2:.3f} = {s1 - s2:.3f}, threshold {match.threshold:.3f}"
    yield "Look-alikes", f"{1 - match.against_rivals:.0%} of the letters fit one better"
    words = listed(Counter(match.matched).most_common(_SHOWN_WORDS))
    yield "Words matched", f"{len(match.matched)} of {len(match.words)} sampled, as keys: {words}"
