"""A program that follows the manual of 0.1.0 keeps working."""

import re

import pytest

from tests.commands import ROOT, kept_paths
from tests.examples import TWO_PAGES, blocks, items_of_a_project, run_commands, run_library_examples
from tests.texts import ENGLISH, MONGOLIAN, page
from tests.web import linking

_PARTS = re.split(
    r"^## (.*)", (ROOT / "tests/stored/0.1.0/examples.md").read_text("utf-8"), flags=re.M
)
MANUAL = dict(zip(_PARTS[1::2], _PARTS[2::2], strict=True))


def test_the_library():
    run_library_examples("".join(MANUAL.values()))


@pytest.mark.parametrize(
    ("name", "expected"), [("README.md", ["ja"]), ("docs/addon.md", ["und", "ja"])]
)
def test_the_add_on(serve, tmp_path, name, expected):
    items = items_of_a_project(serve(TWO_PAGES), "".join(blocks(MANUAL[name], "python")), tmp_path)
    assert [item["lang"] for item in items] == expected


def test_the_commands(serve, tmp_path):
    site = serve({"/": linking(ENGLISH, "/mn"), "/mn": page(MONGOLIAN)})
    run_commands(MANUAL["docs/crawling.md"], site.url, tmp_path)
    assert kept_paths(tmp_path / "out") == kept_paths(tmp_path / "again") == ["/mn"]
