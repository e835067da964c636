import importlib.util
import json
import subprocess
import sys

import pytest
from lxml import html

from langfilter.export.options import ExportOptions, FileFormat
from langfilter.export.run import export
from tests.commands import environment
from tests.export.folders import article, contents, day, record, write_folder

MARKUP = "<script>alert(1)</script> {{ 7 * 7 }}"
LOAD = """
import json, sys, datasets
for path in sys.argv[1:]:
    names = datasets.get_dataset_config_names(path)
    print(json.dumps({x: datasets.load_dataset(path, x)["train"].to_list() for x in names}))
"""


def test_datasets_loads_each_language_in_both_formats(
    exported, tmp_path, small_batches, monkeypatch
):
    pytest.importorskip("pyarrow")
    if not importlib.util.find_spec("datasets"):
        pytest.skip("datasets is not installed")
    monkeypatch.setattr("langfilter.export.output.tables._PART_SIZE", 1)
    added = {"score": 1, "tags": ["猫"], "a: b": True, "huge": 2**70}
    records = [
        *(record(f"/{n}") for n in range(7)),
        record("/edited", published_at=day(1), **added),
        record("/mn", article(1, lang="mn-Cyrl"), lang="mn-Cyrl", score=0.5),
        record("/short", "短い。"),
    ]
    jsonl = exported(records)
    folder = write_folder(tmp_path / "crawl", records)
    for name, jobs in (("parquet", 1), ("again", 2)):
        export([folder], tmp_path / name, ExportOptions(format=FileFormat.PARQUET), jobs)
    assert contents(tmp_path / "parquet") == contents(tmp_path / "again")
    assert "data/ja/part-00001.parquet" in contents(tmp_path / "parquet")

    offline = environment(HF_HOME=str(tmp_path / "cache"), HF_HUB_OFFLINE="1")
    command = [sys.executable, "-c", LOAD, jsonl.path, tmp_path / "parquet"]
    result = subprocess.run(command, env=offline, capture_output=True, text=True, timeout=300)
    expected = {"ja": jsonl.rows[:8], "mn-Cyrl": jsonl.rows[8:]}
    assert list(map(json.loads, result.stdout.splitlines())) == 2 * [expected], result.stderr
    assert {name: jsonl.rows[7][name] for name in added} == added | {
        "tags": '["猫"]',
        "huge": str(2**70),
    }


@pytest.fixture
def path(exported):
    site = [record(f"/{n}", article(n), f"宣伝 {MARKUP}", fetched_at=day(n + 1)) for n in range(4)]
    odd = record("https://`<b>|x.jp/<img src=x>", f"本文 {MARKUP}", article("odd"))
    copy = record("https://copy.jp/", article(0)[:-9])
    return exported([*site, odd, copy, record("/short", "短い。")], keep_opted_out=True).path


def test_the_card_gives_the_facts_and_claims_no_licence(path):
    _, head, card = (path / "README.md").read_text("utf-8").split("---\n", 2)
    assert "licen" not in head
    for fact in (
        "| `ja` | 5 |",
        "| `example.jp` | 4 |",
        "| `%60%3Cb%3E%7Cx.jp` | 1 |",
        "2026-03-01, and the last on 2026-03-04",
        "--keep-opted-out --min-chars 200",
        "| Opted out of training | off | 7 |",
        "4 lines of 160 characters, from 4 pages",
        "| Near-duplicates | 1 | 6 |",
        "| Junk | 1 | 5 | too little text (1) |",
        "grants no licence",
    ):
        assert fact in card


def test_the_report_shows_each_steps_examples_as_text(path):
    page = html.fromstring((path / "report.html").read_bytes())
    assert not page.xpath("//script | //img | //b | //a")
    for example in (f"宣伝 {MARKUP}", f"本文 {MARKUP}", "短い。", "place: https://example.jp/0"):
        assert example in page.text_content()
