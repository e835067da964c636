import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from langfilter.cli import options as shared
from langfilter.cli.progress import CrawlDisplay
from langfilter.cli.summary import sum_up
from langfilter.cli.terminal import print_line
from langfilter.detection.detector import Detector
from langfilter.errors import LangfilterError
from langfilter.languages import parse_languages
from langfilter.units import parse_duration, parse_size

EXAMPLE = "langfilter crawl https://example.mn/ --lang mn --out out/ --max-pages 1000"

_INTERRUPTED = 130


def _limit(text: str, **more: Any) -> Any:
    return Option(help=text, rich_help_panel="Limits for each run", **more)


def _scope(*names: str, **more: Any) -> Any:
    return Option(*names, rich_help_panel="Scope", **more)


def _sharing(*names: str, **more: Any) -> Any:
    return Option(*names, rich_help_panel="Several workers", **more)


@shared.with_judging_options
def run(
    judging: shared.Judging,
    languages: shared.Languages,
    out: shared.Out,
    urls: Annotated[list[str] | None, Argument(metavar="URL", help="The seeds.")] = None,
    seeds: Annotated[
        Path | None,
        Option(metavar="FILE|DIR", help="More seeds: a list, or the hosts of an output folder."),
    ] = None,
    refresh: Annotated[
        str | None, Option(metavar="AGE", help="Also fetch again what is older, such as 1d.")
    ] = None,
    render: Annotated[
        bool, Option("--render", help="Open pages that need JavaScript in Chromium.")
    ] = False,
    focus: Annotated[bool, Option(help="Spend requests where the language is.")] = True,
    delay: Annotated[
        float | None,
        Option(metavar="SECONDS", help="The least wait between requests to a host (default 1)."),
    ] = None,
    contact: Annotated[str, Option(help="Your e-mail or URL, for the user agent.")] = "",
    warc: Annotated[bool, Option("--warc", help="Also keep the raw responses.")] = False,
    shard_size: shared.ShardSize = "100MB",
    allow_private: shared.AllowPrivate = False,
    insecure: shared.Insecure = False,
    settings: Annotated[
        list[str] | None, Option("--set", "-s", metavar="NAME=VALUE", help="A Scrapy setting.")
    ] = None,
    discover: Annotated[bool, _scope("--discover", help="Leave the seeds' sites.")] = False,
    include: Annotated[
        list[str] | None, _scope(metavar="REGEX", help="Fetch only URLs that match one of these.")
    ] = None,
    exclude: Annotated[
        list[str] | None, _scope(metavar="REGEX", help="Fetch no URL that matches one of these.")
    ] = None,
    max_pages_per_host: Annotated[
        int | None, _scope(help="Fetches from one host, in all runs together.", min=1)
    ] = None,
    follow_traps: Annotated[
        bool, _scope("--follow-traps", help="Also fetch what looks endless.")
    ] = False,
    max_pages: Annotated[int | None, _limit("Fetches, robots.txt aside.", min=1)] = None,
    max_depth: Annotated[int | None, _limit("Links from a seed, which is at 0.", min=0)] = None,
    max_time: Annotated[str | None, _limit("Such as 90s, 12h or 7d.", metavar="TIME")] = None,
    max_text: Annotated[str | None, _limit("Such as 500MB.", metavar="SIZE")] = None,
    redis: Annotated[
        str, _sharing(metavar="URL", envvar="LANGFILTER_REDIS", help="Share the crawl there.")
    ] = "",
    name: Annotated[str, _sharing(help="Default: from the seeds and languages.")] = "",
) -> None:
    """Crawl sites, and keep the pages in the wanted languages. Run it again to resume."""
    # Scrapy is imported late, so that the other commands start quickly.
    from langfilter.crawl.options import CrawlOptions, parse_age
    from langfilter.crawl.process import run_spider
    from langfilter.crawl.scheduler import progress
    from langfilter.crawl.seeds import read_seeds
    from langfilter.crawl.spider import CorpusSpider

    wanted = parse_languages(languages)
    options = CrawlOptions(
        read_seeds(urls or [], seeds, wanted),
        wanted,
        out,
        discover=discover,
        focus=focus,
        follow_traps=follow_traps,
        include=tuple(include or ()),
        exclude=tuple(exclude or ()),
        refresh=None if refresh is None else parse_age(refresh),
        render=render,
        delay=delay,
        max_pages_per_host=max_pages_per_host,
        max_depth=max_depth,
        max_pages=max_pages,
        max_time=None if max_time is None else parse_duration(max_time),
        max_text=None if max_text is None else parse_size(max_text),
        shard_size=parse_size(shard_size),
        warc=warc,
        contact=contact,
        allow_private=allow_private,
        verify=not insecure,
        redis=redis,
        crawl_name=name,
        arguments=tuple(sys.argv[2:]),
    )
    overrides = _judging_settings(judging) | _pairs(settings or [])
    shows_log = "LOG_LEVEL" in overrides and "LOG_FILE" not in overrides
    with closing(CrawlDisplay(shows_warnings=not shows_log)) as display:
        crawl = run_spider(CorpusSpider, overrides, {progress: display.show}, options=options).run
    crawl.close("shutdown")  # After a second Ctrl-C, Scrapy has not closed it.

    if crawl.failure:
        raise LangfilterError(crawl.failure)
    was_interrupted = crawl.stop_reason == "shutdown"
    if crawl.queued and crawl.stop_reason != "finished":
        stopped = "Interrupted" if was_interrupted else f"Stopped by {crawl.stop_reason}"
        print_line(f"{stopped}. URLs still queued: {crawl.queued:,}. The same command resumes.")
    if redis and not crawl.had_work and not crawl.folder.total.kept:
        raise LangfilterError(
            f"the shared crawl {options.shared_name!r} is already finished, so {out} holds no "
            "record: give another --name to crawl again"
        )
    is_excused = was_interrupted or crawl.others_have_records
    sum_up(crawl.folder, "Fetched", must_hold_records=not is_excused)
    if was_interrupted:
        raise Exit(_INTERRUPTED)


def _judging_settings(given: dict[str, Any]) -> dict[str, Any]:
    Detector(**given)  # Its message names what the user typed, and not a setting.
    return {f"LANGFILTER_{name.upper()}": value for name, value in given.items()}


def _pairs(settings: list[str]) -> dict[str, str]:
    for setting in settings:
        if "=" not in setting:
            raise LangfilterError(f"-s {setting} has no value: write -s NAME=VALUE")
    return dict(setting.split("=", 1) for setting in settings)
