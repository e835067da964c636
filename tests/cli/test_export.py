import json
import re
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest
from typer.testing import CliRunner

from langfilter.cli import COMMANDS, make_app
from langfilter.cli.export import parse_since
from langfilter.errors import LangfilterError
from tests.commands import assert_refused, command, environment, langfilter, wait_until
from tests.export.folders import Exported, contents, day, record, write_folder


def export(*arguments):
    return (
        CliRunner()
        .invoke(make_app(*COMMANDS), ["export", *map(str, arguments)], catch_exceptions=False)
        .stdout
    )


def test_the_closing_message_counts_each_step(tmp_path, out):
    write_folder(out, [record("/a"), record("/b", "短い。"), record("/c", "狭い。")])
    printed = export(out, "--out", tmp_path / "set")
    for part in ("Exported 1 of 3 records: ja (1).", "too little text (2)", "lower --min-chars"):
        assert part in printed
    printed = export(out, "--out", tmp_path / "set", "--since", day(2))
    assert f"Ids gone since {day(2)}: 0" in printed


@pytest.mark.parametrize(
    ("flags", "changes"),
    [
        ("--as-written", {"as_written": True}),
        ("--keep-old-captures", {"keep_old_captures": True}),
        ("--keep-opted-out", {"keep_opted_out": True}),
        ("--keep-repeated-lines", {"keep_repeated_lines": True}),
        ("--keep-near-duplicates", {"keep_near_duplicates": True}),
        ("--keep-junk", {"keep_junk": True, "min_chars": 0}),
        ("--keep-junk --min-chars 5", {"keep_junk": True, "min_chars": 5}),
    ],
)
def test_each_flag_changes_its_own_option(tmp_path, out, flags, changes):
    def options(*flags):
        export(write_folder(out, []), "--out", tmp_path / "set", *flags)
        return json.loads((tmp_path / "set/export.json").read_bytes())["options"]

    assert options(*flags.split()) == options() | changes


def test_since_takes_an_age_or_a_set(tmp_path):
    start = datetime.now(UTC)
    assert start <= parse_since("2d") + timedelta(days=2) <= datetime.now(UTC)
    assert parse_since(str(tmp_path)) == tmp_path


@pytest.mark.parametrize("text", ["", "yesterday", "01/02/2026", "2026", "9" * 30 + "d"])
def test_since_guesses_nothing(text):
    with pytest.raises(LangfilterError, match="such as 2026-03-01T09:00Z"):
        parse_since(text)


def test_parquet_names_its_extra(tmp_path, out, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(LangfilterError, match=r"\[parquet\]"):
        export(write_folder(out, []), "--out", tmp_path / "set", "--format", "parquet")


def test_a_folder_that_no_crawl_wrote_is_refused(tmp_path, out):
    assert_refused(langfilter("export", tmp_path, "--out", out), tmp_path)
    assert not out.exists()


def test_a_kill_leaves_the_old_set_or_the_new_one(tmp_path, out):
    target = tmp_path / "set"
    old = contents(Exported.of([write_folder(out, [record("/old")])], target).path)
    write_folder(out, [record(f"/{n}") for n in range(500)])
    with subprocess.Popen(command("export", out, "--out", target), env=environment()) as process:
        wait_until(lambda: any(target.glob(".*/draft/data")) or process.poll() is not None)
        process.kill()
    left = contents(target)
    new = contents(Exported.of([out], target).path)
    assert "README.md" not in left or left.items() >= old.items() or left.items() >= new.items()
    assert not any(target.glob(".*"))


def test_the_demo_ends_with_a_data_set(out):
    assert "Exported" in langfilter("demo", "--out", out).stdout
    assert {row["lang"] for row in Exported(out / "dataset").rows} == {"ja", "mn-Cyrl", "mn-Mong"}


def test_the_closing_message_names_a_site_that_lost_most_of_its_text(tmp_path, out):
    refused = [record(f"https://b.jp/{n}", opt_out="noai" * (n > 0)) for n in range(4)]
    write_folder(out, [record("/a"), record("/a/print", record("/a")["text"]), *refused])
    printed = langfilter("export", out, "--out", tmp_path / "set", "-j1").stdout
    [line] = [line for line in printed.splitlines() if " lost " in line]
    assert re.fullmatch(r"b\.jp lost 7\d% of its text, mostly to: Opted out of training\.", line)
