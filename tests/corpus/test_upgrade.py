import gzip
import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from langfilter.corpus import upgrade
from langfilter.corpus.folder import OutputFolder
from langfilter.corpus.shards import read_records
from tests.commands import ROOT, environment
from tests.corpus.pages import outcome, record
from tests.texts import japanese, page

JA = frozenset({"ja"})
NEW_FIELDS = {"published_at": "", "canonical_url": "", "lang_share": 0.0, "opt_out": ""}
NEW_FIELDS |= {"source_format": "", "link_share": 0.0}
DIES_WHILE_UPGRADING = """
import os, pathlib, sys
from langfilter.corpus import files, folder, upgrade

lines = iter(range(int(sys.argv[2])))
upgrade.to_line = lambda record: os._exit(9) if next(lines, None) is None else files.to_line(record)
folder.OutputFolder(pathlib.Path(sys.argv[1]), frozenset({"ja"}))
"""


@pytest.fixture
def old(out):
    """The first release's folder, with two more shards that its index has not read."""
    shutil.copytree(ROOT / "tests/stored/0.1.0/out", out)
    with closing(sqlite3.connect(out / "index.sqlite")) as database:
        database.executescript((out / "index.sql").read_text("utf-8"))
    records = list(map(json.loads, (out / "corpus/part-00000.jsonl").read_bytes().splitlines()))
    for number in (1, 2):
        records.append({k: v for k, v in record(10 + number).items() if k not in NEW_FIELDS})
        (out / f"corpus/part-0000{number}.jsonl").write_text(json.dumps(records[-1]) + "\n")
    return records


def on_disk(out):
    shards = sorted((out / "corpus").iterdir())
    contents = [
        gzip.decompress(x.read_bytes()) if x.suffix == ".gz" else x.read_bytes() for x in shards
    ]
    return [json.loads(line) for content in contents for line in content.splitlines()]


def resume(out, old, messages=None):
    show = [].append if messages is None else messages.append
    with closing(OutputFolder(out, JA, tell=show)) as folder:
        assert "kept" not in [folder.log_text(each | NEW_FIELDS) for each in old]
        folder.checkpoint()
        return folder.total


def test_records_keep_their_values_and_gain_the_new_fields(out, old):
    messages = []
    total = resume(out, old, messages)
    assert on_disk(out) == [each | NEW_FIELDS for each in old]
    assert (total.kept, total.lengths, messages[-1]) == (4, {"0": 4}, "Upgraded shard 3 of 3.")
    assert json.loads((out / "manifest.json").read_bytes())["version"] == 3
    messages.clear()
    assert (resume(out, old, messages).kept, messages) == (4, [])


def test_an_old_folder_is_read_without_being_changed(out, old):
    assert list(read_records(out)) == [each | NEW_FIELDS for each in old]
    assert on_disk(out) == old


def test_gzipped_and_moved_shards(out, old, tmp_path):
    first, second = out / "corpus/part-00000.jsonl", out / "corpus/part-00001.jsonl"
    first.rename(tmp_path / first.name)
    second.with_suffix(".jsonl.gz").write_bytes(gzip.compress(second.read_bytes()))
    second.unlink()
    resume(out, old[2:])
    assert on_disk(out) == [each | NEW_FIELDS for each in old[2:]]
    (tmp_path / first.name).rename(first)
    assert resume(out, old[2:]).kept == 4
    assert on_disk(out) == [each | NEW_FIELDS for each in old]


@pytest.mark.parametrize("lines_written", range(4))
def test_a_kill_during_the_upgrade_loses_nothing(out, old, lines_written):
    command = [sys.executable, "-c", DIES_WHILE_UPGRADING, out, str(lines_written)]
    assert subprocess.run(command, env=environment(), capture_output=True).returncode == 9
    assert resume(out, old).kept == 4
    assert on_disk(out) == [each | NEW_FIELDS for each in old]


def test_a_kill_just_after_the_upgrade(out, old):
    with closing(OutputFolder(out, JA, tell=[].append)) as folder:
        folder.log_text(record(7))
    assert resume(out, old).kept == 5


def test_a_new_shard_is_on_disk_before_it_replaces_the_old(out, old, monkeypatch):
    synced, shard = [], out / "corpus/part-00000.jsonl"
    monkeypatch.setattr(os, "fsync", lambda file: synced.append((os.fstat(file), shard.stat())))
    before = shard.stat()
    upgrade.upgrade_shard(shard)
    [(new, named)] = synced
    assert (new.st_size, named.st_ino) == (shard.stat().st_size, before.st_ino)


def test_a_resumed_folder_loads_as_one_table(out, old, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    datasets = pytest.importorskip("datasets")
    dated = '<meta property="article:published_time" content="2019-03-01">'
    with closing(OutputFolder(out, JA, tell=[].append)) as folder:
        folder.log_text(outcome(page(f"{dated}<p>{japanese(7)}")))
    shards = sorted(map(str, out.glob("corpus/*.jsonl")))
    for files in (shards, shards[::-1]):
        table = datasets.load_dataset("json", data_files=files, cache_dir=tmp_path / "cache")
        assert sorted(table["train"]["published_at"]) == [""] * 4 + ["2019-03-01T00:00:00.000Z"]
