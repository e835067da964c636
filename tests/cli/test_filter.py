import gzip
import json
import subprocess

import pytest

from tests.commands import (
    assert_refused,
    command,
    environment,
    kept_paths,
    langfilter,
    records,
    summary,
    wait_until,
)
from tests.texts import CHINESE, JAPANESE, MONGOLIAN, japanese, page
from tests.warcs import PACKINGS, japanese_records, response


def sift(out, *arguments, lang="ja"):
    return langfilter("filter", "--lang", lang, "--out", out, "--jobs", 1, *arguments)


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

    assert sift(out, inputs).returncode == 0
    assert [(r["url"], r["fetched_at"], r["title"], r["text"]) for r in records(out)] == [
        ("http://a.test/ja", "2024-05-06T07:08:09.000Z", "案内", japanese(0)),
        ("http://b.test/", "", "", f"{JAPANESE}\n\n{JAPANESE}"),
        ((inputs / "c.html").as_uri(), "", "", japanese(3)),
    ]
    dropped = {"duplicate": 1, "another language": 2, "HTTP 404": 1, "noindex": 1}
    assert summary(out)["dropped"] == dropped
    assert (out / "report.html").exists()


def test_the_corpus_is_the_same_with_any_number_of_jobs(tmp_path):
    (archive := tmp_path / "a.warc").write_bytes(b"".join(japanese_records(4000)))
    for jobs in (1, 3):
        sift(tmp_path / str(jobs), archive, "--jobs", jobs)
    assert len(records(tmp_path / "1")) == 4000
    assert records(tmp_path / "1") == records(tmp_path / "3")


def test_a_killed_run_resumes(tmp_path, out):
    (archive := tmp_path / "a.warc").write_bytes(b"".join(japanese_records(9000)))
    arguments = "filter", archive, "--lang", "ja", "--out", out, "--jobs", 2
    with subprocess.Popen(command(*arguments), env=environment(), stderr=subprocess.PIPE) as run:
        wait_until(lambda: list(out.glob("corpus/*")))
        run.kill()
        run.communicate(timeout=30)  # The pipe closes once the workers have gone too.
    assert langfilter(*arguments).returncode == 0
    assert kept_paths(out) == sorted(f"/{n}" for n in range(9000))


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


@pytest.mark.parametrize(("content", "word"), [(None, "does not exist"), (b"PAR1", "Parquet")])
def test_mistakes(tmp_path, out, content, word):
    if content:
        (tmp_path / "input").write_bytes(content)
    assert_refused(sift(out, tmp_path / "input"), word)
    assert not out.exists()
