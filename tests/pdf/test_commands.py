"""PDFs in the crawl, in archives, and in the commands that judge."""

import gzip
import json
import os
import shlex
import time

import pytest

from langfilter.page import SIZE_LIMIT
from tests.commands import ROOT, crawl, kept_paths, langfilter, records, summary
from tests.pdfs import pdf
from tests.texts import ENGLISH, JAPANESE, japanese
from tests.warcs import response
from tests.web import Reply, linking

pytest.importorskip("pypdfium2")


def served(body, **headers):
    return Reply(body, headers=headers, content_type="application/pdf")


def advised(result, words):
    [line] = [line for line in result.stdout.splitlines() if line.endswith("--pdf")]
    assert words in line
    return shlex.split(line.partition(": ")[2])[1:]


def exported(out):
    langfilter(
        "export", out, "--out", out.parent / "set", "--min-chars", 10, "--keep-near-duplicates"
    )
    files = (out.parent / "set").glob("data/ja/*.jsonl.gz")
    rows = [
        json.loads(x) for file in files for x in gzip.decompress(file.read_bytes()).splitlines()
    ]
    return {row["url"].rpartition("/")[2]: row["text"] for row in rows}


def test_the_advised_command_picks_them_up_in_a_finished_folder(serve, out):
    files = {
        "/a.pdf": served(pdf(japanese(1), title="便り", padding=SIZE_LIMIT)),
        "/get?id=2": served(pdf(japanese(2), padding=SIZE_LIMIT), **{"X-Robots-Tag": "noai"}),
        "/bare": Reply(pdf(japanese(3)), content_type="application/octet-stream"),
        "/en.pdf": served(pdf(ENGLISH)),
        "/scan.pdf": served(pdf([])),
        "/plan.docx": "",
    }
    site = serve({"/": linking(JAPANESE, *files), **files})
    first = crawl(out, site.url)
    assert "Left, PDF: 5," in first.stdout
    assert "Left, office file, which langfilter does not read: 1," in first.stdout
    assert not {"/a.pdf", "/plan.docx"} & set(site.paths)

    second = langfilter(*advised(first, "To fetch them"))
    assert "PDF: a scan with no text (1)" in second.stdout
    assert "Left, PDF" not in second.stdout
    assert "/plan.docx" not in site.paths
    kept = {x["url"].removeprefix(site.url): x for x in records(out) if x["source_format"] == "pdf"}
    assert {path: (x["text"], x["opt_out"]) for path, x in kept.items()} == {
        "/a.pdf": (japanese(1), ""),
        "/get?id=2": (japanese(2), "noai"),
        "/bare": (japanese(3), ""),
    }
    assert kept["/a.pdf"]["title"] == "便り"


def test_a_slow_file_gets_more_time_once_its_headers_have_shown_a_pdf(serve, out):
    body = pdf(japanese(1))

    def slowly():
        yield body[:100]
        time.sleep(3)
        yield body[100:]

    site = serve({"/get?id=1": lambda hit: served(slowly())})
    crawl(out, f"{site.url}/get?id=1", "--pdf", "-s", "DOWNLOAD_TIMEOUT=2")
    assert kept_paths(out) == ["/get?id=1"]


def test_a_refresh_keeps_them_current_and_loses_none(serve, out):
    names = "changed.pdf", "cut.pdf", "gone.pdf", "same"
    site = serve({f"/{name}": served(pdf(japanese(n))) for n, name in enumerate(names)})
    site.pages["/"] = linking(ENGLISH, *names)
    crawl(out, site.url, "--pdf")
    before = exported(out)
    assert sorted(before) == sorted(names)

    site.pages["/changed.pdf"] = served(pdf(japanese(9)))
    site.pages["/cut.pdf"] = served(pdf(japanese(8))[:-30])
    del site.pages["/gone.pdf"]
    assert "Left, PDF: 4," in crawl(out, site.url, "--refresh", 0).stdout
    assert exported(out) == before
    crawl(out, site.url, "--refresh", 0, "--pdf")
    assert exported(out) == {
        "changed.pdf": japanese(9),
        "cut.pdf": japanese(1),
        "same": japanese(3),
    }


def test_a_reader_that_hangs_holds_up_no_other_page(serve, out, tmp_path):
    hang = "import sys, time\nif 'langfilter.pdf' in sys.orig_argv: time.sleep(60)"
    (tmp_path / "sitecustomize.py").write_text(hang)
    pages = {f"/{n}": linking(japanese(n)) for n in range(4)}
    site = serve(
        {"/": linking(JAPANESE, "/a.pdf", *pages), "/a.pdf": served(pdf(JAPANESE)), **pages}
    )
    paths = os.pathsep.join(map(str, [ROOT, tmp_path]))
    crawl(out, site.url, "--pdf", "--delay", 0.05, "--max-time", 8, env={"PYTHONPATH": paths})
    assert site.paths.index("/a.pdf") < site.paths.index("/3")
    assert kept_paths(out) == ["/", *pages]
    assert [row["examples"] for row in summary(out)["left"]] == [[f"{site.url}/a.pdf"]]


def test_filter_counts_them_and_reads_them_when_asked(out, tmp_path):
    bodies = pdf(japanese(1), padding=2 * SIZE_LIMIT), pdf(japanese(2))[:-30]
    archive = b"".join(response(f"/{n}.pdf", body) for n, body in enumerate(bodies))
    (tmp_path / "a.warc").write_bytes(archive)
    (tmp_path / "b.pdf").write_bytes(pdf(japanese(3), padding=SIZE_LIMIT))
    first = langfilter("filter", tmp_path / "a.warc", tmp_path / "b.pdf", "--lang", "ja", "-o", out)
    assert "Left, PDF: 3." in first.stdout
    assert "Next: give --pdf" in first.stderr
    assert "PDF: cut (1)" in langfilter(*advised(first, "To read them")).stdout
    assert [record["text"] for record in records(out)] == [japanese(1), japanese(3)]


def test_detect_and_explain(tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf(JAPANESE))
    (tmp_path / "b.pdf").write_bytes(pdf(JAPANESE, is_locked=True))
    first, second = map(json.loads, langfilter("detect", tmp_path, "--json").stdout.splitlines())
    assert (first["language"], second["rule"]) == ("ja", "PDF: needs a password")
    assert JAPANESE in langfilter("explain", tmp_path / "a.pdf").stdout
