"""The manual's examples run, its figures agree, and its references are whole."""

import json
import re
import shlex
from dataclasses import fields

import pytest

from langfilter import Verdict, __version__
from langfilter.addon.middlewares import DONT_DROP_KEY
from langfilter.addon.responses import VERDICT_KEY
from langfilter.addon.settings import DEFAULTS
from langfilter.corpus.records import Record
from langfilter.demo import SITE
from tests.commands import ROOT, crawl, kept_paths, langfilter
from tests.examples import (
    TWO_PAGES,
    blocks,
    items_of_a_project,
    python,
    run_commands,
    run_library_examples,
)
from tests.texts import ENGLISH, JAPANESE, MENKSOFT, MONGOLIAN, page
from tests.web import linking

PAGES = [*ROOT.glob("*.md"), ROOT / "corpora" / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FIGURE = re.compile(r"\d+(?:\.\d+)?%|\d+\.\d+")
# For each row of the README's table: how the rows start, and the columns, that it repeats.
HEADLINES = {
    "Japanese pages found": [("Pages: ja found", 2), ("Pages: ja found", 5)],
    "Traditional Mongolian pages": [("Pages: mn-Mong", 2), ("Pages: mn-Mong", 5)],
    "Pages in other languages": [("Pages: others", 2), ("Pages: others", 5)],
    "Buryat and Kalmyk": [("Lines: Buryat", 3), ("Lines: Buryat", 5)],
    "Kanji-only Japanese lines": [("Kanji-only lines of main content: ja", n) for n in (2, 5)],
    "Kanji-only Chinese lines": [("Kanji-only lines of main content: Ch", n) for n in (2, 5)],
    "Main text of Japanese": [("ja-mn | 70 | langfilter", 5), ("ja-mn | 70 | trafilatura", 5)],
    "Main text of English": [(f"wcxb-dev | 1358 | {tool}", 5) for tool in ("lang", "traf")],
    "Loosely spelled": [("Restored | CMiLBench", 3)],
    "CPU of a spider with the add-on, on Ja": [("Japanese pages", n) for n in (2, 3)],
    "CPU of a spider with the add-on, on En": [("English pages", n) for n in (2, 3)],
    "CPU for a crawled page": [("`langfilter crawl", 2)],
}


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "name", ["README.md", "docs/judging.md", "docs/conversion.md", "docs/search.md"]
)
def test_library_examples(name):
    run_library_examples(read(name))


def test_the_readme_filters_a_scrapy_project(serve, tmp_path):
    site = serve(TWO_PAGES)
    tagging, dropping = blocks(read("README.md"), "python")
    [shown] = blocks(read("README.md").replace("https://example.jp", site.url), "json")
    items = list(map(json.loads, shown.splitlines()))
    assert items_of_a_project(site, tagging, tmp_path) == items
    assert items_of_a_project(site, tagging + dropping, tmp_path) == items[1:]


def test_the_readme_shows_what_its_commands_print(serve, tmp_path):
    pages = {f"/{x.relative_to(SITE).as_posix()}": x.read_bytes() for x in SITE.rglob("*.html")}
    site = serve(pages | {"/": pages["/index.html"]})
    printed = run_commands(read("README.md"), site.url, tmp_path)
    [shown] = blocks(read("README.md"), "text")
    # Reasons with equal counts come in the order of their answers.
    assert sorted(re.split(r"[,.]?\s", printed)) == sorted(re.split(r"[,.]?\s", shown))


def test_each_figure_in_the_readme_is_that_of_its_page():
    text = re.sub(r"```.*?```|(Python|Scrapy) \d[\d. to]*", "", read("README.md"), flags=re.S)
    expected = []
    for label, name in re.findall(r"^\| \[([^]]*)\]\((docs/[^)#]*).*\| .*\d.*\|$", text, re.M):
        [cells] = [cells for start, cells in HEADLINES.items() if label.startswith(start)]
        for start, column in cells:
            [row] = [line for line in read(name).splitlines() if line.startswith(f"| {start}")]
            expected.append(row.split("|")[column + 1].strip())
    assert FIGURE.findall(text) == expected
    assert len(expected) == sum(map(len, HEADLINES.values()))


def test_the_readme_names_the_lowest_scrapy():
    [lowest] = re.findall(r'"scrapy>=([\d.]+)', read("pyproject.toml"))
    assert f"Scrapy {lowest} or later" in read("README.md")


def test_the_changelog_and_the_stored_samples_have_this_release():
    assert re.search(r"^## (\d\S+)", read("CHANGELOG.md"), re.M)[1] == __version__
    assert (ROOT / "tests" / "stored" / __version__).is_dir()


def test_the_whole_job(serve, tmp_path):
    pytest.importorskip("datasets")
    site = serve({"/": linking(ENGLISH, "/mn"), "/mn": page(MONGOLIAN)})
    run_commands(read("docs/crawling.md"), site.url, tmp_path)
    assert kept_paths(tmp_path / "again") == ["/mn"]
    [loading] = blocks(read("docs/crawling.md"), "python")
    offline = {"HF_HOME": str(tmp_path / "cache"), "HF_HUB_OFFLINE": "1"}
    printed = python("-c", loading + "print(corpus[0]['lang'])", cwd=tmp_path, **offline)
    assert printed == "mn-Cyrl\n"


def test_the_search_index_follows_the_site(serve, tmp_path):
    manual = read("docs/search.md")
    first, later = (shlex.split(block)[1:] for block in blocks(manual, "text"))
    [recipe] = blocks(manual, "python")
    opted_out = '<meta name="robots" content="noai">'
    site = serve({"/": linking(ENGLISH, "/a", "/b", "/c"), "/a": page(opted_out + MENKSOFT * 12)})
    site.pages |= {"/b": page(MONGOLIAN * 4), "/c": page(JAPANESE * 6)}

    def found(query):
        return python("-c", recipe, query, cwd=tmp_path).replace(site.url, "").split()

    crawl(tmp_path / "out", site.url, lang="ja,mn")
    langfilter(*first, cwd=tmp_path, check=True)
    assert (found("ᠮᠤᠩᠭᠤᠯ ᠨᠤᠮ"), found('"ХVРТЭЛ'), found("хуртэл")) == (["/a"], ["/b"], [])
    assert (found(JAPANESE[3:7]), found(JAPANESE[6:2:-1])) == (["/c"], [])
    site.pages["/a"] = site.pages.pop("/b")
    crawl(tmp_path / "out", site.url, "--refresh", 0, lang="ja,mn")
    langfilter(*later, cwd=tmp_path, check=True)
    assert (found("ᠮᠣᠩᠭᠣᠯ"), found("хүртэл")) == ([], ["/a"])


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
