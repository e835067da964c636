import gzip
import json

import pytest

from langfilter import Detector
from tests.commands import assert_refused, crawl, kept_paths, langfilter
from tests.texts import ENGLISH, MENKSOFT, MONGOLIAN, TRADITIONAL, page
from tests.warcs import response
from tests.web import linking


@pytest.fixture
def train(tmp_path):
    def train(*arguments):
        result = langfilter("train", *arguments, cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        return result, json.loads((tmp_path / "profile.json").read_bytes())

    return train


def test_a_document_is_a_file_a_page_or_a_record(tmp_path, train):
    (texts := tmp_path / "texts").mkdir()
    (texts / "a.txt").write_text("ном ном\nсан", encoding="utf-16")
    (texts / "b.html").write_text(page("<script>нууц</script><p>ном"), encoding="utf-8")
    (texts / "c.jsonl").write_text('{"text": "ном сан"}\n{"text": "цаг"}\n', encoding="utf-8")
    result, profile = train(texts, "-n", 2)
    assert (profile["words_read"], profile["documents_read"]) == (7, 4)
    # F is the harmonic mean of the rates: 4/7 with 3/4, and 2/7 with 2/4.
    assert profile["words"] == pytest.approx({"ном": 24 / 37, "сан": 4 / 11})
    assert "ном сан" in result.stdout
    assert "1,000,000" in result.stderr


def test_a_text_file_may_be_larger_than_a_page(tmp_path, train):
    text = ("номын сан" + "." * 983 + "\n") * 13_000
    (tmp_path / "long.txt.gz").write_bytes(gzip.compress(text.encode(), 1))
    _, profile = train("long.txt.gz")
    assert (profile["words_read"], profile["documents_read"]) == (26_000, 1)
    assert set(profile["words"]) == {"номын", "сан"}


def test_only_documents_are_counted(tmp_path, train):
    responses = [
        response("/", page("ном").encode()),
        response("/a.css", "/* загвар */".encode(), "Content-Type: text/css"),
        response("/b", page("хэсэг").encode(), status="206 Partial Content"),
    ]
    (tmp_path / "a.warc").write_bytes(b"".join(responses))
    result, profile = train("a.warc")
    assert list(profile["words"]) == ["ном"]
    assert "Skipped: style sheet (1), partial content (1)" in result.stderr


def test_crawl_train_and_crawl_again(serve, tmp_path, out, train):
    unrelated = "Өнөөдөр гадаа салхитай учраас хүүхдүүд гэртээ тоглож суув. " * 3
    site = serve(
        {"/": linking(MONGOLIAN, "a", "b"), "/a": page(TRADITIONAL), "/b": page(unrelated)}
    )
    crawl(out, site.url, "--max-depth", 0, lang="mn")
    train(out)
    crawl(tmp_path / "again", site.url, "--profile", tmp_path / "profile.json", lang="mn")
    assert kept_paths(tmp_path / "again") == ["/", "/a"]
    assert Detector().detect_text(unrelated).language == "mn-Cyrl"


def test_with_both_scripts_it_says_which_it_left_out(tmp_path, train):
    (tmp_path / "a.txt").write_text(f"{MONGOLIAN}\n{MENKSOFT}", encoding="utf-8")
    result, profile = train("a.txt")
    assert profile["language"] == "mn-Cyrl"
    assert "5 words in mn-Mong" in result.stderr
    assert train("a.txt", "--lang", "MN-mong")[1]["words_read"] == 5


def test_mistakes(tmp_path, train):
    (tmp_path / "en.txt").write_text(ENGLISH)
    (tmp_path / "mn.txt").write_text(MONGOLIAN, encoding="utf-8")
    (tmp_path / "bad.jsonl").write_text('{"text": "a"}\n{"text"')
    for arguments, word in [
        ("en.txt", "no words"),
        ("bad.jsonl", "line 2"),
        ("mn.txt --lang ja", "Mongolian"),
        ("mn.txt --out en.txt", "not a profile"),
    ]:
        assert_refused(langfilter("train", *arguments.split(), cwd=tmp_path), word)
    assert (tmp_path / "en.txt").read_text() == ENGLISH

    (tmp_path / "new.json").write_text(json.dumps(train("mn.txt")[1] | {"version": 99}))
    assert_refused(langfilter("detect", "mn.txt", "--profile", "new.json", cwd=tmp_path), "upgrade")
