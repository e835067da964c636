import sys
from contextlib import closing
from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from langfilter.cli import options as shared
from langfilter.cli.progress import CrawlDisplay
from langfilter.cli.summary import sum_up
from langfilter.cli.terminal import INTERRUPTED, print_line
from langfilter.crawl.options import DECLARED, CrawlOptions, DeclaredOption
from langfilter.detection.detector import Detector
from langfilter.errors import LangfilterError
from langfilter.languages import parse_languages

EXAMPLE = "langfilter crawl https://example.mn/ --lang mn --out out/ --max-pages 1000"


def _parameter(declared: DeclaredOption) -> Parameter:
    about = declared.declaration
    option = Option(
        declared.flags,
        help=about.help,
        metavar=about.metavar or None,
        rich_help_panel=about.panel or None,
        envvar=about.environment or None,
        show_default=False,
    )
    kind = bool if declared.is_flag else list[str] if declared.is_repeated else str
    default = False if declared.is_flag else None
    annotation: Any = Annotated[kind, option]
    return Parameter(declared.name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


@shared.with_judging_options
@shared.gathering("given", list(map(_parameter, DECLARED.values())))
def run(
    judging: shared.Judging,
    given: dict[str, Any],
    languages: shared.Languages,
    out: shared.Out,
    urls: Annotated[list[str] | None, Argument(metavar="URL", help="The seeds.")] = None,
    seeds: Annotated[
        Path | None,
        Option(metavar="FILE|DIR", help="More seeds: a list, or the hosts of an output folder."),
    ] = None,
    settings: Annotated[
        list[str] | None, Option("--set", "-s", metavar="NAME=VALUE", help="A Scrapy setting.")
    ] = None,
) -> None:
    # Scrapy is imported late, so that --help answers quickly.
    from langfilter.crawl.process import run_spider
    from langfilter.crawl.scheduler import progress
    from langfilter.crawl.spider import CorpusSpider

    wanted = parse_languages(languages)
    options = CrawlOptions.from_command_line(urls or [], seeds, wanted, out, given, sys.argv[2:])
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
    if not options.seeds:
        print_line("No seed falls into this part.")
    elif options.redis and not crawl.had_work and not crawl.folder.total.kept:
        raise LangfilterError(
            f"the shared crawl {options.shared_name!r} is already finished, so {out} holds no "
            "record: give another --name to crawl again"
        )
    is_excused = was_interrupted or crawl.others_have_records or not options.seeds

    sum_up(crawl.folder, "Fetched", must_hold_records=not is_excused, has_rendered=options.render)
    if was_interrupted:
        raise Exit(INTERRUPTED)


def _judging_settings(given: dict[str, Any]) -> dict[str, Any]:
    Detector(**given)  # Its message names what the user typed, and not a setting.
    return {f"LANGFILTER_{name.upper()}": value for name, value in given.items()}


def _pairs(settings: list[str]) -> dict[str, str]:
    for setting in settings:
        if "=" not in setting:
            raise LangfilterError(f"-s {setting} has no value: write -s NAME=VALUE")
    return dict(setting.split("=", 1) for setting in settings)
