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
from langfilter.corpus.shards import read_records
from langfilter.corpus.stats import Stats
from langfilter.corpus.warc import RawResponse, WarcArchive
from tests.corpus.pages import absence, record

JA = frozenset({"ja"})


def opened(out, **options):
    """Closing without a checkpoint leaves what a kill leaves."""
    return closing(OutputFolder(out, JA, **options))


def stored(out):
    return [each["url"].rpartition("/")[2] for each in read_records(out)]


def at(second, number, name="page", **fields):
    time = f"2026-03-01T00:00:{second:02}.000Z"
    return record(number, f"http://a.test/{name}") | {"fetched_at": time} | fields


def test_a_record_and_its_withdrawal_are_on_disk_at_once(out, monkeypatch):
    synced = []
    with opened(out, sync=True) as folder:
        monkeypatch.setattr(os, "fsync", lambda number: synced.append(os.fstat(number)))
        folder.log_text(record(1))
        folder.log_absence(absence("http://a.test/1", "HTTP 404"))
        monkeypatch.undo()
    files = [(out / name).stat() for name in ("corpus/part-00000.jsonl", "gone.jsonl")]
    assert [(x.st_ino, x.st_size) for x in synced] == [(x.st_ino, x.st_size) for x in files]


@pytest.mark.parametrize("tail", [b'{"id": "half', b"\0\0\0"])
def test_a_kill_loses_and_doubles_nothing(out, tail):
    with opened(out) as folder:
        folder.log_text(record(1))
        folder.checkpoint()
        folder.log_text(record(2))
        folder.log_fetch("http://a.test/2", 200, "kept", "")
    for name in ("corpus/part-00000.jsonl", "fetches.jsonl"):
        with (out / name).open("ab") as file:
            file.write(tail)
    assert stored(out) == ["1", "2"]
    with opened(out) as folder:
        assert [folder.log_text(record(n)) for n in (1, 2, 3)] == ["unchanged"] * 2 + ["kept"]
        folder.log_fetch("http://a.test/3", 200, "kept", "http://a.test/2")
        assert folder.total.kept == 3
    assert stored(out) == ["1", "2", "3"]
    fetches = [*fetches_of(out, "http://a.test/2"), *fetches_of(out, "http://a.test/3?utm_id=1")]
    assert [each["linked_from"] for each in fetches] == ["", "http://a.test/2"]


def test_a_last_record_without_its_line_end_stays(out):
    with opened(out) as folder:
        folder.log_text(record(1))
    shard = out / "corpus/part-00000.jsonl"
    shard.write_bytes(shard.read_bytes().rstrip())
    with opened(out) as folder:
        folder.log_text(record(2))
    assert stored(out) == ["1", "2"]


def test_a_shard_with_other_line_ends_is_refused_and_not_cut(out):
    with opened(out) as folder:
        for number in (1, 2):
            folder.log_text(record(number))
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
                folder.log_text(record(number))
        database.execute("PRAGMA max_page_count = 1000000")
        folder.checkpoint(stopped="interrupted")
        with pytest.raises(sqlite3.Error):
            folder.mark_finished("an input")
    with opened(out) as folder:
        for number in range(200):
            folder.log_text(record(number))
    assert stored(out) == [str(number) for number in range(200)]


@pytest.mark.parametrize("is_checkpointed", [True, False])
def test_a_shard_that_was_gzipped_is_not_written_again(out, is_checkpointed):
    with opened(out) as folder:
        folder.log_text(record(1))
        if is_checkpointed:
            folder.checkpoint()
    shard = out / "corpus/part-00000.jsonl"
    shard.with_suffix(".jsonl.gz").write_bytes(gzip.compress(shard.read_bytes()))
    assert stored(out) == ["1"]  # For a moment it is there twice.
    shard.unlink()
    with opened(out) as folder:
        assert [folder.log_text(record(n)) for n in (1, 2)] == ["unchanged", "kept"]
    assert sorted(x.name for x in shard.parent.iterdir()) == [
        "part-00000.jsonl.gz",
        "part-00001.jsonl",
    ]
    assert stored(out) == ["1", "2"]


@pytest.mark.parametrize("ending", ["checkpoint", "kill", "lost index"])
def test_it_knows_each_pages_present_text(out, ending):
    with opened(out) as folder:
        names = "changed", "changed", "gone", "back"
        for number, name in enumerate(names):
            folder.log_text(at(number, number, name))
        folder.log_text(at(5, 0, "copy"))
        folder.log_absence(absence("http://a.test/gone"))
        folder.log_absence(absence("http://a.test/back", "noindex"))
        folder.log_text(at(0, 3, "back", fetched_at="9999-01-01T00:00:00.000Z"))
        if ending != "kill":
            folder.checkpoint()
    if ending == "lost index":
        (out / "index.sqlite").unlink()
    with opened(out) as folder:
        present = sorted(url.rpartition("/")[2] for url, _ in folder.urls_with_text())
        assert present == ["back", "changed", "copy"]
        assert folder.total.gone == {"HTTP 404": 1, "noindex": 1}
    assert [each["reason"] for each in read_gone(out)] == ["HTTP 404", "noindex"]


def test_a_copy_gets_a_small_line_until_its_url_has_a_record(out):
    captures = at(0, 1, "first"), at(1, 1, "second"), at(2, 2, "second"), at(3, 1, "second")
    with opened(out) as folder:
        assert list(map(folder.log_text, captures)) == ["kept", "duplicate", "kept", "kept"]
    [line] = (out / "copies.jsonl").read_text("utf-8").splitlines()
    assert captures[0]["text"] not in line
    assert stored(out) == ["first", "second", "second"]


@pytest.mark.parametrize("field", ["title", "published_at", "canonical_url", "opt_out"])
def test_a_change_beside_the_text_makes_a_new_record(out, field):
    with opened(out) as folder:
        outcomes = [folder.log_text(x) for x in (at(0, 1), at(1, 1), at(2, 1, **{field: "new"}))]
    assert outcomes == ["kept", "unchanged", "kept"]


def test_an_absence_is_logged_once_and_only_for_a_url_that_had_a_text(out):
    with opened(out) as folder:
        folder.log_text(at(0, 1))
        urls = "http://a.test/page", "http://a.test/page", "http://a.test/other", "http://b.test/"
        assert [folder.log_absence(absence(url)) for url in urls] == [True, False, False, False]


def test_an_edited_record_keeps_every_column(out):
    edited = record(1) | {"topic": "図書館\u2028", "title": None}
    del edited["lang_share"]
    with opened(out) as folder:
        folder.log_text(edited)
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
