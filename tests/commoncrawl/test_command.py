import random
import subprocess
from itertools import count

import pytest

from langfilter.archives.access import Access
from tests.archives.bucket import Bucket as S3
from tests.commands import (
    assert_refused,
    command,
    environment,
    langfilter,
    records,
    summary,
    wait_until,
)
from tests.commoncrawl.mock import CRAWL, Capture, answering, crawl_files, record_hits
from tests.pdfs import pdf
from tests.texts import BURYAT, ENGLISH, JAPANESE, MENKSOFT, MONGOLIAN, page
from tests.web import Raw, Reply

Bucket = pytest.importorskip("langfilter.commoncrawl.bucket").Bucket
RobotsIndex = pytest.importorskip("langfilter.commoncrawl.robots").RobotsIndex

OPT_OUT = "User-agent: *\nContent-Signal: ai-train=no"


def mongolian(url, languages="mon"):
    return Capture(url, page(f"{MONGOLIAN} {url}"), languages)


PAGES = [
    mongolian("https://a.mn/1"),
    mongolian("https://a.mn/2", "eng,mon"),
    mongolian("https://www.b.mn/1", "eng,mon,rus"),
    mongolian("https://c.com/1"),
    Capture("https://buryat.ru/", page(BURYAT), "mon"),
    Capture("https://a.jp/", page(JAPANESE), "jpn"),
    Capture("https://www.menksoft.cn/", page(MENKSOFT), "zho"),
    Capture("https://www.menksoft.cn/a.png", "", None, media_type="image/png"),
    *(Capture(f"https://en.org/{n}", page(ENGLISH), "eng" if n else "mont") for n in range(20)),
]
ROBOTS = [
    Capture("https://a.mn/robots.txt", OPT_OUT),
    Capture("https://b.mn/robots.txt", OPT_OUT),
    Capture("https://www.b.mn/robots.txt", "", status=301, redirect="https://b.mn/robots.txt"),
    Capture("https://c.com/robots.txt", OPT_OUT, status=404),
    Capture("https://buryat.ru/robots.txt", OPT_OUT),
]
MANY = [mongolian(f"https://a.mn/{n}") for n in range(60)]


def arguments(base, out, *more, crawls=(CRAWL,), lang="mn"):
    return ["commoncrawl", *crawls, "--lang", lang, "--out", out, "--base-url", base, *more]


def harvest(*given, **more):
    return langfilter(*arguments(*given, **more))


def opt_outs(out):
    return {record["url"]: record["opt_out"] for record in records(out)}


EXPECTED = {
    "https://a.mn/1": "content-signal",
    "https://a.mn/2": "content-signal",
    "https://www.b.mn/1": "content-signal",
    "https://c.com/1": "",
}


def test_only_the_matches_are_fetched_and_robots_txt_applies(serve, out, tmp_path):
    site = serve(fallback=answering(crawl_files(PAGES, ROBOTS)))
    result = harvest(site.url, out, "--contact", "me@example.org")
    assert (result.returncode, result.stderr) == (0, "")
    assert opt_outs(out) == EXPECTED
    assert summary(out)["dropped"] == {"another language": 1}
    assert (len(record_hits(site)), len(record_hits(site, "robotstxt"))) == (5, 2)
    assert all("Range" in hit.headers for hit in site.hits[1:])
    assert all(hit.headers["User-Agent"].endswith("(+me@example.org)") for hit in site.hits)
    assert not any("crawldiagnostics" in path for path in site.paths)

    del site.hits[:]
    assert (harvest(site.url, out).returncode, len(site.hits)) == (0, 1)
    assert langfilter("export", out, "--out", tmp_path / "set").returncode == 0


def test_the_columns_that_are_not_needed_are_not_fetched(serve, out):
    paths = (random.Random(n).randbytes(500).hex() for n in range(2000))
    files = crawl_files(
        [*MANY[:1], *(Capture(f"https://b.org/{x}", "") for x in paths)], group_rows=500
    )
    site = serve(fallback=answering(files))
    assert harvest(site.url, out).returncode == 0
    spans = (hit.headers["Range"][6:].split("-") for hit in site.hits if "subset" in hit.path)
    size = sum(len(body) for path, body in files.items() if "subset=warc" in path)
    assert sum(int(last) - int(first) for first, last in spans) < size / 10


def test_hosts_add_their_html_pages_to_a_finished_folder(serve, out, tmp_path):
    site = serve(fallback=answering(crawl_files(PAGES, ROBOTS)))
    harvest(site.url, out)
    (tmp_path / "hosts").write_bytes(
        b"\xef\xbb\xbf# Inner Mongolia\r\nhttp://Menksoft.CN/a\r\n\r\n"
    )
    assert harvest(site.url, out, "--hosts", tmp_path / "hosts").returncode == 0
    assert (records(out)[-1]["form"], len(record_hits(site))) == ("menksoft", 6)


def test_several_crawls_in_a_local_folder(out, tmp_path):
    other = "CC-MAIN-2025-05"
    for path, body in (crawl_files(PAGES, ROBOTS) | crawl_files(MANY[5:7], crawl=other)).items():
        (tmp_path / "cc" / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "cc" / path).write_bytes(body)
    assert harvest(tmp_path / "cc", out, crawls=(CRAWL, other.lower(), CRAWL)).returncode == 0
    assert opt_outs(out) == EXPECTED | {each.url: "" for each in MANY[5:7]}


def test_the_pdfs_of_hosts_in_the_language_are_counted_and_then_read(serve, out):
    pytest.importorskip("pypdfium2")
    body = pdf(MONGOLIAN).decode()
    pdfs = [
        Capture(f"https://{x}/a.pdf", body, media_type="application/pdf")
        for x in ("a.mn", "en.org")
    ]
    files = crawl_files([*PAGES, mongolian("https://en.org/mn"), *pdfs], parts=1, group_rows=99)
    site = serve(fallback=answering(files))
    assert "Left, PDF: 1." in harvest(site.url, out).stdout
    site.hits.clear()
    harvest(site.url, out, "--pdf")
    assert (records(out)[-1]["url"], len(record_hits(site))) == ("https://a.mn/a.pdf", 1)


def test_s3(out, monkeypatch):
    pytest.importorskip("s3fs")
    with S3(crawl_files(PAGES, ROBOTS), monkeypatch):
        assert harvest("s3://data", out).stderr == ""
    assert opt_outs(out) == EXPECTED


def test_a_limit_says_what_is_left_and_the_next_run_goes_on(serve, out):
    site = serve(fallback=answering(crawl_files(MANY)))
    result = harvest(site.url, out, "--max-pages", 22)
    assert "Stopped by --max-pages, with about 38 records left (" in result.stdout
    assert len(records(out)) == len(record_hits(site)) == 22
    harvest(site.url, out)
    assert len(records(out)) == len(record_hits(site)) == 60


def test_a_kill_costs_only_the_fetches_under_way(serve, out):
    def stall(hit):
        return Reply(wait=30) if "/1.0/" in hit.path and len(record_hits(site)) > 27 else None

    site = serve(fallback=answering(files := crawl_files(MANY, group_rows=20), stall))
    with subprocess.Popen(command(*arguments(site.url, out)), env=environment()) as process:
        wait_until(lambda: len(records(out)) == 27 and len(record_hits(site)) == 30)
        process.kill()
    site.fallback = answering(files)
    assert harvest(site.url, out).returncode == 0
    assert sorted(record["url"] for record in records(out)) == sorted(each.url for each in MANY)
    assert len(record_hits(site)) <= 60 + 4


@pytest.mark.parametrize(
    "lost", ["/1.0/warc/", "/1.0/robotstxt/", "warc/part-00001", "robotstxt/part"]
)
def test_what_cannot_be_read_is_named_and_tried_again(serve, out, lost):
    files = crawl_files(PAGES, ROBOTS)
    site = serve(fallback=answering(files, lambda hit: lost in hit.path and Reply("", 404)))
    result = harvest(site.url, out)
    assert (result.returncode, "no such file" in result.stderr) == (1, True)
    assert opt_outs(out).items() <= EXPECTED.items()
    site.fallback = answering(files)
    assert (harvest(site.url, out).returncode, opt_outs(out)) == (0, EXPECTED)


def test_it_stops_when_nothing_can_be_read(serve, out):
    site = serve(
        fallback=answering(crawl_files(MANY), lambda hit: "/1.0/" in hit.path and Reply("x", 404))
    )
    assert "20 reads in a row" in harvest(site.url, out).stderr
    assert len(record_hits(site)) < 25


def test_a_refusal_pauses_every_request(serve, out):
    numbers = count()

    def limit(hit):
        if "/1.0/" in hit.path and next(numbers) == 10:
            return Reply("", 403, {"Retry-After": "3"})
        return None

    site = serve(fallback=answering(crawl_files(MANY), limit))
    assert (harvest(site.url, out).returncode, len(records(out))) == (0, 60)
    assert max(site.gaps) > 2.5


@pytest.mark.parametrize(
    ("headers", "limit", "words"),
    [
        ({"Retry-After": "3600"}, [], "(HTTP 503)"),
        ({}, ["--max-time", "3s"], "Stopped by --max-time"),
    ],
)
def test_a_refusal_that_lasts_ends_the_run(serve, out, headers, limit, words):
    files = crawl_files(MANY)
    site = serve(
        fallback=answering(files, lambda hit: "/1.0/" in hit.path and Reply("", 503, headers))
    )
    result = harvest(site.url, out, *limit)
    assert words in result.stderr + result.stdout
    assert len(record_hits(site)) <= 8


@pytest.mark.parametrize(
    ("crawl", "words"),
    [("CC-MAIN-2024-99", "no crawl"), ("CC-MAIN-2017-04", "no languages"), ("2024", "no name"),
     (CRAWL, "no languages")],
)  # fmt: skip
def test_a_crawl_that_cannot_be_used(serve, out, crawl, words):
    site = serve(fallback=answering(crawl_files(PAGES, without=["content_languages"])))
    assert_refused(harvest(site.url, out, crawls=[crawl]), crawl, words)


def test_an_error_page_that_is_still_coming_adds_nothing_to_the_message(serve, out):
    site = serve(fallback=Raw(b"HTTP/1.1 404 Not Found\r\nContent-Length: 9\r\n\r\n", closes=False))
    assert_refused(harvest(site.url, out), "no crawl")


def test_a_server_without_ranges(serve, out):
    files = crawl_files(PAGES)
    site = serve({f"/{path}": body for path, body in files.items()})
    assert_refused(harvest(site.url, out), "range")


def test_japanese_gets_advice_at_once(serve, out):
    site = serve(fallback=answering(crawl_files(PAGES)))
    assert "langfilter filter" in harvest(site.url, out, lang="ja").stderr
    assert [record["lang"] for record in records(out)] == ["ja"]


def test_only_the_row_groups_that_may_hold_a_host_are_read(serve, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    robots = [Capture(f"https://h{n:03}.com/robots.txt", "") for n in range(100)]
    site = serve(fallback=answering(crawl_files(MANY, robots)))
    bucket = Bucket(Access(site.url))
    index = RobotsIndex(bucket, bucket.index_files(CRAWL).robots)
    assert index.find(["none.mn"]) == {}
    del site.hits[:]
    assert index.find(["h042.com", "h042.net"]).keys() == {"h042.com"}
    assert len(site.hits) < 12
