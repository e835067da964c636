import gzip
import json
import lzma
import subprocess

import pytest

from tests.commands import (
    assert_refused,
    command,
    environment,
    kept_paths,
    langfilter,
    limiting,
    records,
    summary,
    wait_until,
)
from tests.texts import CHINESE, JAPANESE, MONGOLIAN, japanese, page
from tests.warcs import PACKINGS, japanese_records, response, tar, warc_record


def sift(out, *arguments, **options):
    return langfilter("filter", "--lang", "ja", "--out", out, "--jobs", 1, *arguments, **options)


def test_every_kind_of_input(tmp_path, out):
    (inputs := tmp_path / "inputs").mkdir()
    archive = [
        response("/ja", page(japanese(0), "案内").encode("cp932")),
        response("/copy", page(japanese(0)).encode()),
        response("/zh", page(CHINESE).encode()),
        response("/gone", page(japanese(1)).encode(), status="404 Not Found"),
        response("/hidden", page(japanese(2)).encode(), "X-Robots-Tag: noindex"),
    ]
    (inputs / "a.warc.gz").write_bytes(PACKINGS["by record"](archive))
    line = json.dumps({"text": f"{JAPANESE}\n\n{JAPANESE}", "url": "http://b.test/", "date": "?"})
    (inputs / "b.jsonl.gz").write_bytes(gzip.compress(line.encode()))
    (inputs / "c.html").write_bytes(page(japanese(3)).encode("euc_jp"))
    (inputs / "d.txt").write_text(MONGOLIAN, encoding="utf-8")

    result = sift(out, inputs)
    assert result.returncode == 0
    assert "b.jsonl.gz line 1 has the date '?'" in result.stderr
    assert [(r["url"], r["fetched_at"], r["title"], r["text"]) for r in records(out)] == [
        ("http://a.test/ja", "2024-05-06T07:08:09.000Z", "案内", japanese(0)),
        ("http://b.test/", "", "", f"{JAPANESE}\n\n{JAPANESE}"),
        ((inputs / "c.html").as_uri(), "", "", japanese(3)),
    ]
    dropped = {"duplicate": 1, "another language": 2, "HTTP 404": 1, "noindex": 1}
    assert summary(out)["dropped"] == dropped
    assert (out / "report.html").exists()


def archives(folder, count, pages, step):
    """Files that are each a task of their own. With a step below ``pages`` they overlap."""
    folder.mkdir()
    padding = warc_record("", bytes(1 << 20), "metadata")
    for n in range(count):
        some = range(n * step, n * step + pages)
        records = [response(f"/{n}/{k}", page(japanese(k)).encode()) for k in some]
        (folder / f"{n}.warc").write_bytes(b"".join([*records, padding]))
    return folder


def test_the_corpus_is_the_same_with_any_number_of_jobs(tmp_path):
    inputs = archives(tmp_path / "in", 5, 40, 20)
    (inputs / "0.warc").write_bytes(
        b"".join(japanese_records(30)) * 30 + (inputs / "0.warc").read_bytes()
    )
    one, three = tmp_path / "1", tmp_path / "3"
    sift(one, inputs)
    sift(three, inputs, "--jobs", 3)
    assert len(records(one)) == 120
    assert records(one) == records(three)
    assert summary(one)["dropped"] == summary(three)["dropped"] == {"duplicate": 980}


def test_a_killed_run_resumes(tmp_path, out):
    inputs = archives(tmp_path / "in", 6, 200, 200)
    arguments = "filter", inputs, "--lang", "ja", "--out", out, "--jobs", 2
    with subprocess.Popen(command(*arguments), env=environment(), stderr=subprocess.PIPE) as run:
        wait_until(lambda: list(out.glob("corpus/*")))
        run.kill()
        run.communicate(timeout=30)  # The pipe closes once the workers have gone too.
    assert sift(out, inputs).returncode == 0
    assert kept_paths(out) == sorted(f"/{n // 200}/{n}" for n in range(1200))


def test_a_full_disk_doubles_no_record(tmp_path, out):
    (archive := tmp_path / "a.warc").write_bytes(b"".join(japanese_records(1000)))
    arguments = "filter", archive, "--lang", "ja", "--out", out, "--shard-size", "20kB"
    let_only_the_index_fail = limiting("RLIMIT_FSIZE", 80_000)
    assert_refused(langfilter(*arguments, preexec_fn=let_only_the_index_fail), "free some space")
    assert records(out)
    assert langfilter(*arguments).returncode == 0
    assert kept_paths(out) == sorted(f"/{n}" for n in range(1000))
    assert summary(out)["kept"] == 1000


def test_standard_input_and_a_list_of_urls(serve, tmp_path, out):
    pytest.importorskip("fsspec.implementations.http")
    first, second, third = japanese_records(3)
    site = serve({"/crawl/a.warc.gz": gzip.compress(first), "/crawl/b.warc": second})
    (paths := tmp_path / "warc.paths.gz").write_bytes(gzip.compress(b"a.warc.gz\nb.warc\nc.warc\n"))
    listed = paths, "--base-url", f"{site.url}/crawl"
    result = sift(out, *listed, "--jobs", 2)
    assert (result.returncode, kept_paths(out)) == (1, ["/0", "/1"])
    assert "c.warc" in result.stderr

    site.pages["/crawl/c.warc"], site.hits = first, []
    assert (sift(out, *listed).returncode, site.paths) == (0, ["/crawl/c.warc"])

    (piped := tmp_path / "piped").write_bytes(lzma.compress(third))
    with piped.open("rb") as stdin:
        sift(out, "-", archives(tmp_path / "in", 1, 0, 0), "--jobs", 2, stdin=stdin)
    assert kept_paths(out) == ["/0", "/1", "/2"]


def test_in_a_folder_a_packed_file_is_named_and_an_image_is_counted(tmp_path, out):
    (inputs := tmp_path / "in").mkdir()
    (inputs / "a.tar.gz").write_bytes(gzip.compress(tar(page(japanese(0)).encode())))
    (inputs / "b.png").write_bytes(b"\x89PNG\r\n" + bytes(range(256)))
    (inputs / "c.html").write_bytes(page(JAPANESE).encode())
    result = sift(out, inputs)
    assert (result.returncode, len(records(out))) == (1, 1)
    assert ("a.tar.gz" in result.stderr, "b.png" in result.stderr) == (True, False)
    counts = summary(out)
    assert (counts["dropped"], counts["errors"]) == ({"not text": 1}, {"unsupported input": 1})


def test_finished_inputs_are_skipped_and_damaged_ones_named(tmp_path, out):
    whole, cut, all_records = tmp_path / "whole.warc", tmp_path / "cut.warc.gz", japanese_records(6)
    whole.write_bytes(b"".join(all_records[:3]))
    cut.write_bytes(PACKINGS["by record"](all_records[3:])[:-60])
    result = sift(out, cut, whole)
    assert (result.returncode, len(records(out))) == (1, 5)
    assert "cut.warc.gz" in result.stderr
    assert "whole.warc" not in result.stderr

    cut.write_bytes(PACKINGS["by record"](all_records[3:]))
    assert sift(out, cut, whole).returncode == 0
    assert (summary(out)["last_run"]["fetched"], len(records(out))) == (3, 6)


def test_the_output_folder_may_lie_inside_the_input(tmp_path, out):
    (tmp_path / "a.html").write_text(page(JAPANESE), encoding="utf-8")
    for _ in range(2):
        assert sift(out, tmp_path).returncode == 0
    assert summary(out)["fetched"] == 1


@pytest.mark.parametrize(("content", "word"), [(None, "does not exist"), (b"PK\3\4", "zip")])
def test_mistakes(tmp_path, out, content, word):
    if content:
        (tmp_path / "input").write_bytes(content)
    assert_refused(sift(out, tmp_path / "input"), word)
    assert not out.exists()
