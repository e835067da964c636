import gzip
import json
import os
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from langfilter import to_unicode
from langfilter.corpus.folder import OutputFolder
from langfilter.corpus.shards import read_records
from langfilter.errors import LangfilterError
from langfilter.export.options import ExportOptions
from langfilter.export.run import export
from langfilter.languages import ALL
from tests.commands import ROOT
from tests.export.folders import Exported, article, contents, record, write_folder
from tests.texts import MENKSOFT


def crawl(numbers):
    return [record(f"/{n}", f"第{n}回", article(n % 25), "ページの先頭へ") for n in numbers]


def test_the_bytes_depend_on_no_jobs_order_place_or_compression(tmp_path, small_batches):
    folders = [write_folder(tmp_path / "a" / str(n), crawl(range(n, 40, 2))) for n in range(2)]
    result = Exported.of(folders, tmp_path / "one")
    assert len(result.rows) == 25 and len(result.removed) == 15
    assert contents(result.path)["data/ja/part-00000.jsonl.gz"][4:8] == b"\0\0\0\0"  # No date.

    shutil.copytree(tmp_path / "a", tmp_path / "b")
    shard = tmp_path / "b/0/corpus/part-00000.jsonl"
    shard.with_suffix(".jsonl.gz").write_bytes(gzip.compress(shard.read_bytes()))
    shard.unlink()
    Exported.of([tmp_path / "b/1", tmp_path / "b/0", tmp_path / "b/1"], tmp_path / "two", jobs=2)
    assert contents(tmp_path / "two") == contents(result.path)


def test_a_large_language_has_several_files(exported, small_batches, monkeypatch):
    monkeypatch.setattr("langfilter.export.output.tables._PART_SIZE", 1)
    result = exported(crawl(range(20)))
    assert list(result.texts) == [f"/{n}" for n in range(20)]
    assert len(list(result.path.glob("data/ja/*"))) == 3


def test_text_is_standard_unless_it_is_asked_for_as_written(exported):
    def legacy(n):
        text = "".join(f"{n}-{number} {MENKSOFT}" for number in range(20)).strip()
        return record(f"/{n}", text, MENKSOFT, title=MENKSOFT * 2, lang="mn-Mong", text_unicode="x")

    records, options = list(map(legacy, range(3))), {"keep_near_duplicates": True}
    title, text = MENKSOFT * 2, records[0]["text"].partition("\n")[0]
    row = exported(records, **options).rows[0]
    assert (row["title"], row["text"]) == (to_unicode(title), to_unicode(text)) != (title, text)
    assert "text_unicode" not in row
    row = exported(records, as_written=True, **options).rows[0]
    assert (row["title"], row["text"]) == (title, text)


def test_a_folder_of_the_first_release_is_read_and_not_changed(tmp_path, out):
    shutil.copytree(ROOT / "tests/stored/0.1.0/out", out)
    before = contents(out)
    result = Exported.of([out], tmp_path / "set", min_chars=0, keep_near_duplicates=True)
    assert [row["id"] for row in result.rows] == [page["id"] for page in read_records(out)] != []
    assert contents(out) == before


def test_a_running_crawl_is_read_as_it_was_at_one_moment(tmp_path, out):
    with closing(OutputFolder(out, ALL)) as folder:
        folder.log_text(record("/a"))

        def write_more(done, total, stage):
            with (out / "corpus/part-00000.jsonl").open("ab") as shard:
                shard.write(b'{"id": "half a li')

        write_more(0, 0, "")
        export([out], tmp_path / "set", ExportOptions(), show_progress=write_more)
    assert list(Exported(tmp_path / "set").texts) == ["/a"]


def test_an_empty_folder_gives_an_empty_set(exported):
    assert json.loads((exported([]).path / "export.json").read_bytes())["read"] == 0


def test_a_language_from_a_pipeline_names_no_path(exported):
    assert "data/und/part-00000.jsonl.gz" in contents(exported([record("/a", lang="../x")]).path)


def test_a_new_set_replaces_all_of_the_old_one(tmp_path, out):
    write_folder(out, [record("/a"), record("/b", "短い。")])
    Exported.of([out], tmp_path / "set")
    (tmp_path / "set/data/.DS_Store").touch()
    for name in ("set", "fresh"):
        Exported.of([out], tmp_path / name, min_chars=0)
    assert contents(tmp_path / "set") == contents(tmp_path / "fresh")


@pytest.mark.parametrize("is_a_set", [False, True])
@pytest.mark.parametrize("name", ["notes.txt", "README.md", "data/ja/mine.jsonl"])
def test_a_folder_with_other_files_is_refused_and_not_touched(tmp_path, out, name, is_a_set):
    folder, target = write_folder(out, [record("/a")]), tmp_path / "set"
    if is_a_set:
        Exported.of([folder], target)
    (target / name).parent.mkdir(parents=True, exist_ok=True)
    (target / name).write_text("mine")
    before = contents(target)
    with pytest.raises(LangfilterError, match=name.partition("/")[0]):
        Exported.of([folder], target)
    assert contents(target) == before


def test_a_clone_of_a_set_can_be_exported_to_again(exported, out):
    target = exported([record("/a")]).path
    (target / ".git").mkdir()
    for name in (".git/HEAD", ".gitattributes"):
        (target / name).write_text("git's")
    assert list(Exported.of([write_folder(out, [record("/b")])], target).texts) == ["/b"]
    assert contents(target)[".git/HEAD"] == contents(target)[".gitattributes"] == b"git's"


def test_a_file_that_is_added_during_an_export_is_not_lost(exported, out):
    target = exported([record("/a")]).path
    mine = target / "data/mine.txt"
    with pytest.raises(LangfilterError, match="other files"):
        export(
            [write_folder(out, [record("/a")])], target, ExportOptions(), 1, lambda *_: mine.touch()
        )
    assert mine.exists()


def test_every_file_is_on_disk_before_the_set_is_in_place(exported, monkeypatch):
    synced = []
    monkeypatch.setattr("os.fsync", lambda descriptor: synced.append(os.fstat(descriptor).st_ino))
    target = exported([record("/a")]).path
    assert {(target / name).stat().st_ino for name in contents(target)} <= set(synced)


def test_anothers_files_with_our_names_are_refused(tmp_path, out):
    (tmp_path / "set").mkdir()
    (tmp_path / "set/report.html").touch()
    with pytest.raises(LangfilterError, match="other files"):
        Exported.of([write_folder(out, [])], tmp_path / "set")


def test_a_set_inside_the_input_is_refused(out):
    with pytest.raises(LangfilterError, match="inside an input"):
        Exported.of([write_folder(out, [])], out / "set")


def test_a_set_from_a_newer_release_is_refused(exported, out):
    manifest = exported([]).path / "export.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_bytes()) | {"version": 2}))
    with pytest.raises(LangfilterError, match="upgrade"):
        Exported.of([write_folder(out, [])], manifest.parent)


def test_a_second_export_to_one_set_is_refused(tmp_path, out):
    def export_again(*_):
        with pytest.raises(LangfilterError, match="in use"):
            Exported.of([out], tmp_path / "set")

    export([write_folder(out, [record("/a")])], tmp_path / "set", ExportOptions(), 1, export_again)
    assert Exported(tmp_path / "set").rows


def test_bad_input_leaves_the_old_set_or_no_folder(tmp_path, out):
    before = contents(Exported.of([write_folder(out, [record("/a")])], tmp_path / "old").path)
    (out / "corpus/part-00001.jsonl").write_text("not a record\n")
    for name in ("old", "new"):
        with pytest.raises(LangfilterError, match="part-00001"):
            Exported.of([out], tmp_path / name)
    assert contents(tmp_path / "old") == before
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize("moves", range(12))
def test_a_set_has_a_card_only_when_it_is_whole(tmp_path, out, monkeypatch, moves):
    target = tmp_path / "set"
    old = contents(Exported.of([write_folder(out, [record("/a")])], target).path)
    write_folder(out, [record("/b")])
    allowed, replace = iter(range(moves)), Path.replace

    def replace_until_the_disk_fails(source, to):
        if target in (source.parent, to.parent) and next(allowed, None) is None:
            raise OSError(5, "Input/output error")
        return replace(source, to)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace_until_the_disk_fails)
        with pytest.raises(LangfilterError, match="Input/output error"):
            Exported.of([out], target)
    assert not (target / "README.md").exists() or contents(target).items() >= old.items()
    assert list(Exported.of([out], target).texts) == ["/a", "/b"]
