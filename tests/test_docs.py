"""The manual's examples run, and its references are whole."""

import doctest
import json
import re
import shlex
import subprocess
import sys
from dataclasses import fields

import pytest

from langfilter import Verdict
from langfilter.addon.downloader import DONT_DROP_KEY
from langfilter.addon.responses import VERDICT_KEY
from langfilter.addon.settings import DEFAULTS
from langfilter.corpus.records import Record
from tests.commands import ROOT, environment, kept_paths, langfilter
from tests.texts import ENGLISH, JAPANESE, MONGOLIAN, page
from tests.web import linking

PAGES = [ROOT / "README.md", ROOT / "corpora" / "README.md", *sorted(ROOT.glob("docs/*.md"))]

SPIDER = """
import scrapy

class Pages(scrapy.Spider):
    name = "pages"
    start_urls = {urls}

    def parse(self, response):
        yield dict(url=response.url)
"""


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", read(name), re.S)


def python(*arguments, cwd, **env):
    command = [sys.executable, *arguments]
    options = {"capture_output": True, "encoding": "utf-8", "timeout": 90}
    result = subprocess.run(command, cwd=cwd, env=environment(**env), **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def run_commands(name, url, cwd):
    lines = [x for x in "".join(blocks(name, "sh")).splitlines() if x.startswith("langfilter ")]
    assert lines
    for line in lines:
        arguments = shlex.split(line.replace("https://example.mn", url))[1:]
        result = langfilter(*arguments, cwd=cwd)
        assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("name", ["README.md", "docs/judging.md"])
def test_library_examples(name):
    examples = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(name, "pycon")), {}, name, name, 0
    )
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted and not failed


def test_the_readme_filters_a_new_scrapy_project(serve, tmp_path):
    site = serve({"/ja": page(JAPANESE), "/en": page(ENGLISH)})
    python("-m", "scrapy", "startproject", "mine", ".", cwd=tmp_path)
    spider = SPIDER.format(urls=[site.url + path for path in site.pages])
    (tmp_path / "mine" / "spiders" / "pages.py").write_text(spider)
    for block, expected in zip(blocks("README.md", "python"), [["ja", "und"], ["ja"]], strict=True):
        with (tmp_path / "mine" / "settings.py").open("a") as settings:
            settings.write(block)
        arguments = "-m scrapy crawl pages -s DOWNLOAD_DELAY=0 -o -:jsonlines".split()
        items = map(json.loads, python(*arguments, cwd=tmp_path).splitlines())
        assert sorted(item["lang"] for item in items) == expected


def test_the_readmes_commands(serve, tmp_path):
    run_commands("README.md", serve({"/": page(MONGOLIAN)}).url, tmp_path)
    assert kept_paths(tmp_path / "out") == ["/"]


def test_the_whole_job(serve, tmp_path):
    pytest.importorskip("datasets")
    site = serve({"/": linking(ENGLISH, "/mn"), "/mn": page(MONGOLIAN)})
    run_commands("docs/crawling.md", site.url, tmp_path)
    assert kept_paths(tmp_path / "again") == ["/mn"]
    [loading] = blocks("docs/crawling.md", "python")
    offline = {"HF_HOME": str(tmp_path / "cache"), "HF_HUB_OFFLINE": "1"}
    assert (
        python("-c", loading + "print(corpus[0]['lang'])", cwd=tmp_path, **offline) == "mn-Cyrl\n"
    )


def test_the_reference_has_every_setting_with_its_default():
    rows = re.findall(r"^\| `(LANGFILTER_\w+)` \| `(.*?)` \|", read("docs/addon.md"), re.M)
    assert dict(rows) == {name: repr(value).replace("'", '"') for name, value in DEFAULTS.items()}


@pytest.mark.parametrize(
    ("name", "terms"),
    [
        ("docs/addon.md", [VERDICT_KEY, DONT_DROP_KEY]),
        ("docs/formats.md", list(Record.__annotations__)),
        ("docs/judging.md", [field.name for field in fields(Verdict)]),
    ],
)
def test_the_reference_has_every_field(name, terms):
    assert [term for term in terms if f"`{term}`" not in read(name)] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", read(path)):
        linked = path.parent / target if target else path
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", read(linked).lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", x).replace(" ", "-") for x in headings]
