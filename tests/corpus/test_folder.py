import gzip
import json
import os
import sqlite3
from contextlib import closing

import pytest
from warcio import ArchiveIterator

from langfilter import LangfilterError
from langfilter.corpus.folder import OutputFolder
from langfilter.corpus.logs import fetches_of, read_gone
from langfilter.corpus.records import text_digest
from langfilter.corpus.shards import read_records
from langfilter.corpus.stats import Stats
from langfilter.corpus.warc import RawResponse, WarcArchive
from tests.corpus.pages import record

JA = frozenset({"ja"})


def opened(out, **options):
    """Closing without a checkpoint leaves what a kill leaves."""
    return closing(OutputFolder(out, JA, **options))


def stored(out):
    return [each["url"].rpartition("/")[2] for each in read_records(out)]


def digest(number):
    return text_digest(record(number)["text"])


def test_a_record_and_its_withdrawal_are_on_disk_at_once(out, monkeypatch):
    synced = []
    with opened(out) as folder:
        monkeypatch.setattr(os, "fsync", lambda number: synced.append(os.fstat(number)))
        folder.add(record(1), sync=True)
        folder.note_gone("http://a.test/1", "HTTP 404")
        monkeypatch.undo()
    files = [(out / name).stat() for name in ("corpus/part-00000.jsonl", "gone.jsonl")]
    assert [(x.st_ino, x.st_size) for x in synced] == [(x.st_ino, x.st_size) for x in files]


@pytest.mark.parametrize("tail", [b'{"id": "half', b"\0\0\0"])
def test_a_kill_loses_and_doubles_nothing(out, tail):
    with opened(out) as folder:
        folder.add(record(1), sync=False)
        folder.checkpoint()
        folder.add(record(2), sync=False)
        folder.log_fetch("http://a.test/2", 200, "kept", "")
    for name in ("corpus/part-00000.jsonl", "fetches.jsonl"):
        with (out / name).open("ab") as file:
            file.write(tail)
    assert stored(out) == ["1", "2"]
    with opened(out) as folder:
        assert [folder.add(record(n), sync=False) for n in (1, 2, 3)] == [False, False, True]
        folder.log_fetch("http://a.test/3", 200, "kept", "http://a.test/2")
        assert folder.total.kept == 3
    assert stored(out) == ["1", "2", "3"]
    fetches = [*fetches_of(out, "http://a.test/2"), *fetches_of(out, "http://a.test/3?utm_id=1")]
    assert [each["linked_from"] for each in fetches] == ["", "http://a.test/2"]


def test_a_last_record_without_its_line_end_stays(out):
    with opened(out) as folder:
        folder.add(record(1), sync=False)
    shard = out / "corpus/part-00000.jsonl"
    shard.write_bytes(shard.read_bytes().rstrip())
    with opened(out) as folder:
        folder.add(record(2), sync=False)
    assert stored(out) == ["1", "2"]


def test_a_shard_with_other_line_ends_is_refused_and_not_cut(out):
    with opened(out) as folder:
        for number in (1, 2):
            folder.add(record(number), sync=False)
    shard = out / "corpus/part-00000.jsonl"
    shard.write_bytes(edited := shard.read_bytes().replace(b"\n", b"\r"))
    for read in (stored, opened):
        with pytest.raises(LangfilterError, match="no record"):
            read(out)
    assert shard.read_bytes() == edited


def test_a_full_index_does_not_hide_the_digests_that_it_lost(out):
    with opened(out) as folder:
        database = folder._index._database
        [pages] = database.execute("PRAGMA page_count").fetchone()
        database.execute(f"PRAGMA max_page_count = {pages}")
        with pytest.raises(LangfilterError, match="free some space"), folder.writing():
            for number in range(200):
                folder.add(record(number), sync=False)
        database.execute("PRAGMA max_page_count = 1000000")
        folder.checkpoint(stopped="interrupted")
        with pytest.raises(sqlite3.Error):
            folder.mark_finished("an input")
    with opened(out) as folder:
        for number in range(200):
            folder.add(record(number), sync=False)
    assert stored(out) == [str(number) for number in range(200)]


@pytest.mark.parametrize("is_checkpointed", [True, False])
def test_a_shard_that_was_gzipped_is_not_written_again(out, is_checkpointed):
    with opened(out) as folder:
        folder.add(record(1), sync=False)
        if is_checkpointed:
            folder.checkpoint()
    shard = out / "corpus/part-00000.jsonl"
    shard.with_suffix(".jsonl.gz").write_bytes(gzip.compress(shard.read_bytes()))
    assert stored(out) == ["1"]  # For a moment it is there twice.
    shard.unlink()
    with opened(out) as folder:
        assert [folder.add(record(n), sync=False) for n in (1, 2)] == [False, True]
    assert sorted(x.name for x in shard.parent.iterdir()) == [
        "part-00000.jsonl.gz",
        "part-00001.jsonl",
    ]
    assert stored(out) == ["1", "2"]


@pytest.mark.parametrize("ending", ["checkpoint", "kill", "lost index"])
def test_it_knows_each_pages_present_text(out, ending):
    with opened(out) as folder:
        for number, name in ((1, "changed"), (2, "changed"), (3, "gone"), (4, "back")):
            folder.add(record(number, f"http://a.test/{name}"), sync=False)
        folder.note_gone("http://a.test/gone", "HTTP 404")
        folder.note_gone("http://a.test/back", "noindex")
        back = record(4, "http://a.test/back") | {"fetched_at": "9999-01-01T00:00:00.000Z"}
        folder.append(back, digest(4), sync=False)
        if ending != "kill":
            folder.checkpoint()
    if ending == "lost index":
        (out / "index.sqlite").unlink()
    ids = [record(0, f"http://a.test/{name}")["id"] for name in ("changed", "gone", "back")]
    with opened(out) as folder:
        assert [folder.digest_of(each) for each in ids] == [digest(2), None, digest(4)]
        assert [folder.holder_of(digest(n)) for n in (1, 2, 3, 4)] == [None, ids[0], None, ids[2]]
        assert folder.total.gone == {"HTTP 404": 1, "noindex": 1}
    assert [each["id"] for each in read_gone(out)] == ids[1:]


def test_an_edited_record_keeps_every_column(out):
    edited = record(1) | {"topic": "図書館\u2028", "title": None}
    del edited["lang_share"]
    with opened(out) as folder:
        folder.add(edited, sync=False)
    [line] = (out / "corpus/part-00000.jsonl").read_text("utf-8").splitlines()
    assert json.loads(line) == edited | {"title": "", "lang_share": 0.0}


def test_samples_are_drawn_from_the_whole_run_in_any_order():
    def samples(numbers):
        stats = Stats()
        for number in numbers:
            stats.count_dropped(f"http://a.test/{number}", "why", None, "")
        return stats

    halves = samples(range(500))
    halves.absorb(samples(range(500, 1000)))
    assert samples(reversed(range(1000))).samples == halves.samples
    numbers = [int(each["url"].rpartition("/")[2]) for each in halves.samples["why"]]
    assert (len(numbers), {number // 500 for number in numbers}) == (12, {0, 1})


def test_counts_by_host_stay_small_and_keep_the_hosts_with_records():
    stats = Stats()
    stats.count_kept(record(1))
    for number in range(5000):
        stats.count_dropped(f"http://{number}.test/", "why", None, "")
    assert len(stats.hosts_fetched) <= 2000
    assert (stats.hosts_kept["a.test"], stats.fetched) == (1, 5001)


def test_warc_files_say_what_wrote_them_and_never_share_a_name(tmp_path):
    moved = tmp_path / "moved"
    moved.mkdir()
    for _ in range(2):
        archive = WarcArchive(tmp_path / "warc")
        archive.write("http://a.test/", RawResponse(301, [("Location", "/a")], b""))
        archive.write("http://a.test/a", RawResponse(200, [], b"page"))
        archive.close()
        for path in tmp_path.glob("warc/part-*.warc.gz"):
            path.rename(moved / path.name)
    kinds = []
    for path in moved.iterdir():
        with path.open("rb") as file:
            kinds += [each.rec_type for each in ArchiveIterator(file)]
    assert kinds == ["warcinfo", "response", "response"] * 2


def test_a_warc_file_that_a_kill_cut_keeps_its_whole_records(tmp_path):
    archive = WarcArchive(tmp_path)
    for number in range(3):
        archive.write(f"http://a.test/{number}", RawResponse(200, [], os.urandom(40_000)))
    [path] = tmp_path.iterdir()
    os.truncate(path, path.stat().st_size - 3)
    WarcArchive(tmp_path)
    content = gzip.decompress(path.with_suffix("").read_bytes())
    assert [b"a.test/%d" % number in content for number in range(3)] == [True, True, False]
