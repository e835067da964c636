"""A program that follows the manual of an earlier release keeps working."""

import json
import re
from importlib import import_module

import pytest
from typer.main import get_command

from langfilter.addon.settings import DEFAULTS
from langfilter.cli import COMMANDS, make_app
from langfilter.corpus.records import Record
from tests.commands import kept_paths
from tests.examples import (
    TWO_PAGES,
    blocks,
    items_of_a_project,
    python,
    run_commands,
    run_library_examples,
)
from tests.export.folders import Exported
from tests.stored_samples import STORED
from tests.texts import ENGLISH, JAPANESE, MONGOLIAN, page
from tests.web import linking


def manual_of(release):
    parts = re.split(r"^## (.*)", (STORED / release / "examples.md").read_text("utf-8"), flags=re.M)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


MANUALS = {release: manual_of(release) for release in ("0.1.0", "0.2.0")}


@pytest.mark.parametrize("release", MANUALS)
def test_the_library(release):
    run_library_examples("".join(MANUALS[release].values()))


@pytest.mark.parametrize(
    ("release", "name", "expected"),
    [
        ("0.1.0", "README.md", ["ja"]),
        ("0.1.0", "docs/addon.md", ["und", "ja"]),
        ("0.2.0", "README.md", ["ja"]),
    ],
)
def test_the_add_on(serve, tmp_path, release, name, expected):
    settings = "".join(blocks(MANUALS[release][name], "python"))
    items = items_of_a_project(serve(TWO_PAGES), settings, tmp_path)
    assert [item["lang"] for item in items] == expected


def test_a_project_with_a_pipeline_feeds_and_a_callback(serve, tmp_path):
    site = serve(TWO_PAGES)
    spider = f"""
import scrapy

ITEM_PIPELINES = {{"project.JapanesePipeline": 300}}
LANGFILTER_STEER, LANGFILTER_CORPUS = True, "out"

class Pages(scrapy.Spider):
    name, start_urls, parse = "pages", {[site.url + path for path in site.pages]}, parse
"""
    examples = "".join(blocks(MANUALS["0.2.0"]["docs/addon.md"], "python"))
    (tmp_path / "project.py").write_text(examples + spider, encoding="utf-8")
    arguments = "-m", "scrapy", "runspider", "project.py"
    printed = python(*arguments, cwd=tmp_path, SCRAPY_SETTINGS_MODULE="project")
    assert JAPANESE in printed and ENGLISH.strip() not in printed
    feeds = {x.stem: x.read_bytes().splitlines() for x in tmp_path.glob("*.jsonl")}
    texts = {name: [json.loads(line)["text"] for line in lines] for name, lines in feeds.items()}
    assert texts == {"ja": [JAPANESE], "mn": [], "und": [ENGLISH.strip()]}
    assert kept_paths(tmp_path / "out") == ["/ja"]


@pytest.mark.parametrize("release", MANUALS)
def test_the_crawl(serve, tmp_path, release):
    site = serve({"/": linking(ENGLISH, "/mn"), "/mn": page(MONGOLIAN)})
    run_commands(MANUALS[release]["docs/crawling.md"], site.url, tmp_path)
    assert kept_paths(tmp_path / "out") == kept_paths(tmp_path / "again") == ["/mn"]


def test_the_export(serve, tmp_path):
    manual, site = MANUALS["0.2.0"], serve({"/": page(JAPANESE * 6)})
    run_commands(manual["README.md"] + manual["docs/export.md"], site.url, tmp_path)
    for name in ("dataset", "changes"):
        assert [row["text"] for row in Exported(tmp_path / name).rows] == [JAPANESE * 6]


def test_no_name_of_the_last_release_is_gone():
    old = json.loads((STORED / "0.2.0" / "names.json").read_bytes())
    commands = get_command(make_app(*COMMANDS)).commands
    for name, flags in old["options"].items():
        options = commands[name].params
        assert set(flags) <= {x for each in options for x in (*each.opts, *each.secondary_opts)}
    for module, names in old["imports"].items():
        assert [name for name in names if not hasattr(import_module(module), name)] == []
    assert old["settings"].items() <= DEFAULTS.items()
    assert set(old["record"]) <= Record.__annotations__.keys()
