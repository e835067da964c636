import gzip
import os
import subprocess
import sys
from datetime import datetime

import pytest

from langfilter import to_unicode
from tests import texts
from tests.commands import (
    ROOT,
    assert_refused,
    command,
    crawl,
    crawl_arguments,
    environment,
    fetches,
    kept_paths,
    langfilter,
    records,
    summary,
)
from tests.texts import CHINESE, ENGLISH, JAPANESE, japanese, page
from tests.web import RULES, Reply, free_port, linking, redirect


def chain(length):
    return {f"/{n}": linking(japanese(n), f"/{n + 1}") for n in range(length)}


def test_records(serve, out):
    site = serve(
        {
            "/": linking(ENGLISH, "/ja?utm_source=x#top", "/glyphs", "/script", "/zh", "/copy"),
            "/ja": page(f"<nav>メニュー</nav><p>{JAPANESE}<p>①髙", "案内").encode("cp932"),
            "/copy": Reply(page(f"<p>{JAPANESE}<p>①髙"), wait=0.3),
            "/glyphs": page(texts.MENKSOFT),
            "/script": page(texts.TRADITIONAL),
            "/zh": page(CHINESE),
        }
    )
    assert crawl(out, site.url, lang="JA,mn").returncode == 0
    found = {record.pop("url").removeprefix(site.url): record for record in records(out)}
    assert set(found) == {"/ja", "/glyphs", "/script"}
    assert len({record.pop("id") for record in found.values()}) == 3
    assert datetime.fromisoformat(found["/ja"].pop("fetched_at")).tzname() == "UTC"
    assert found["/ja"].pop("lang_share") > 0.9
    assert found["/ja"] == {
        "lang": "ja",
        "lang_confidence": 1.0,
        "encoding": "cp932",
        "form": "",
        "title": "案内",
        "text": f"{JAPANESE}\n①髙",
        "text_unicode": "",
        "published_at": "",
        "canonical_url": "",
        "opt_out": "",
        "source_format": "html",
        "link_share": 0.0,
    }
    assert found["/script"]["text"] == texts.TRADITIONAL.strip()
    assert found["/glyphs"]["text"] == texts.MENKSOFT.strip()
    assert found["/glyphs"]["text_unicode"] == to_unicode(texts.MENKSOFT.strip())
    assert summary(out)["dropped"].items() >= {"another language": 2, "duplicate": 1}.items()
    assert [fetch["url"] for fetch in fetches(out)].count(site.url + "/ja") == 1
    assert len(fetches(out)) == len(site.hits)
    [line] = [fetch for fetch in fetches(out) if fetch["url"].endswith("/zh")]
    assert (line["status"], line["outcome"]) == (200, "another language")
    assert line["linked_from"] == site.url + "/"


def test_shards_are_bounded_and_load_as_they_are(serve, out, tmp_path):
    pandas, datasets = pytest.importorskip("pandas"), pytest.importorskip("datasets")
    site = serve(chain(12) | {"/12": page(texts.MENKSOFT)})
    crawl(out, site.url + "/0", "--shard-size", "1kB", lang="ja,mn")
    shards = sorted(out.glob("corpus/*.jsonl"))
    assert len(shards) > 3
    assert max(shard.stat().st_size for shard in shards) <= 1000
    assert sum(len(pandas.read_json(shard, lines=True)) for shard in shards) == 13
    loaded = datasets.Dataset.from_json(list(map(str, shards)), cache_dir=str(tmp_path / "cache"))
    assert list(loaded["text"]) == [record["text"] for record in records(out)]


def test_max_pages_counts_the_fetches_of_each_run(serve, out):
    site = serve({"/": linking(JAPANESE, *(f"/{n}" for n in range(30)))} | chain(30))
    for run in (1, 2):
        assert "max-pages" in crawl(out, site.url, "--max-pages", 7).stdout
        assert len([path for path in site.paths if path not in RULES]) == 7 * run


def test_a_later_run_can_go_deeper(serve, out):
    site = serve(chain(6))
    for depth in (0, 2):
        crawl(out, site.url + "/0", "--max-depth", depth)
        assert kept_paths(out) == [f"/{n}" for n in range(depth + 1)]


def test_max_text_stops_at_the_record_that_reaches_it(serve, out):
    site = serve({"/": linking(ENGLISH, *(f"/{n}" for n in range(40)))} | chain(40))
    crawl(out, site.url, "--max-text", "1kB")
    sizes = [len(record["text"].encode()) for record in records(out)]
    assert sum(sizes[:-1]) < 1000 <= sum(sizes)


def test_max_time_stops_a_stalled_crawl_and_loses_nothing(serve, out):
    site = serve({"/": linking(JAPANESE, "/slow"), "/slow": Reply(page(japanese(1)), wait=600)})
    crawl(out, site.url, "--max-pages", 1)
    assert crawl(out, site.url, "--max-time", "1s", "-s", "DOWNLOAD_TIMEOUT=600").returncode == 0
    assert (summary(out)["last_run"]["stopped"], kept_paths(out)) == ("max-time", ["/"])
    site.pages["/slow"].wait = 0
    crawl(out, site.url)
    assert kept_paths(out) == ["/", "/slow"]


def test_an_empty_corpus_fails_and_says_why(serve, out):
    causes = {
        "mn-Cyrl (1)": {"/": page(texts.MONGOLIAN)},
        "disallowed by robots.txt": {"/robots.txt": "User-agent: *\nDisallow: /"},
        "HTTP 401": {"/": Reply(status=401)},
    }
    seeds = [serve(pages).url for pages in causes.values()]
    for _ in range(2):
        result = crawl(out, *seeds)
        assert result.returncode == 1
        assert [cause for cause in causes if cause not in result.stderr.splitlines()[-1]] == []


def test_the_answer_to_any_url_is_no_record_but_its_links_count_later(serve, out):
    def stand_in(hit):
        return linking(f"{hit.path} は移動しました。お手数ですが、目次からお探しください。", "/map")

    site = serve({"/": linking(ENGLISH, "/old/1", "/old/2"), "/robots.txt": ""}, fallback=stand_in)
    site.pages["/map"] = page(JAPANESE)
    # Here only the probe shows the link to /map before a real page does.
    tidy = serve({"/": linking(ENGLISH, "/real"), "/robots.txt": ""}, fallback=stand_in)
    tidy.pages |= {"/real": linking(japanese(1), "/map"), "/map": page(japanese(2))}
    crawl(out, site.url, tidy.named("tidy.test"))
    assert kept_paths(out) == ["/map", "/map", "/real"]
    assert summary(out)["dropped"]["soft 404"] == 2


def test_robots_txt_can_opt_pages_out_of_training(serve, out):
    site = serve(chain(2) | {"/robots.txt": "User-agent: *\nContent-Usage: /1 train-ai=n"})
    crawl(out, site.url + "/0")
    assert [record["opt_out"] for record in records(out)] == ["", "content-usage"]


def test_a_folder_for_other_languages_or_with_other_files_is_refused(serve, out, tmp_path):
    site = serve({"/": page(JAPANESE)})
    crawl(out, site.url)
    assert_refused(crawl(out, site.url, lang="mn"), "other languages (ja)")
    assert kept_paths(out) == ["/"]
    (tmp_path / "summary.json").write_text("mine")
    assert_refused(crawl(tmp_path, site.url), "summary.json")
    assert (tmp_path / "summary.json").read_text() == "mine"


def test_a_crawl_kept_as_warc_can_be_judged_again(serve, out, tmp_path):
    packed = gzip.compress(page(texts.MONGOLIAN).encode())
    site = serve(
        {
            "/": linking(JAPANESE, "/old").encode("euc_jp"),
            "/old": redirect("/mn"),
            "/mn": Reply(packed, headers={"Content-Encoding": "gzip"}),
        }
    )
    crawl(out, site.url, "--warc")
    site.hits.clear()
    [archive] = out.glob("warc/*")
    assert b"Location: /mn" in gzip.decompress(archive.read_bytes())
    assert langfilter("filter", out, "--lang", "ja,mn", "--out", tmp_path / "again").returncode == 0
    first, second = records(tmp_path / "again")
    assert first | {"fetched_at": ""} == records(out)[0] | {"fetched_at": ""}
    assert (second["url"], second["lang"], site.hits) == (site.url + "/mn", "mn-Cyrl", [])


def test_scrapy_crawl_runs_the_same_spider(serve, out):
    site = serve(chain(3))
    arguments = f"-a urls={site.url}/0 -a lang=ja -a delay=0 -a max_time=60".split()
    scrapy = [sys.executable, "-m", "scrapy", "crawl", "corpus", *arguments, "-a", f"out={out}"]
    result = subprocess.run(scrapy, cwd=ROOT, env=environment(), capture_output=True, text=True)
    assert kept_paths(out) == ["/0", "/1", "/2"]
    assert "WARNING" not in result.stderr
    assert "listening" not in result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_a_terminal_gets_a_live_display(serve, out):
    site = serve(chain(200))
    reader, writer = os.openpty()
    arguments = command(*crawl_arguments(out, site.url + "/0", "--delay", 0.2))
    host, shown = f":{site.server_port}".encode(), b""
    with subprocess.Popen(arguments, stderr=writer, env=environment(TERM="xterm")) as process:
        os.close(writer)
        while shown.count(host) < 3:
            shown += os.read(reader, 1 << 16)
        process.kill()
    os.close(reader)
    for word in (b"\x1b[", b"fetched", b"rate", b"queue", b"best hosts"):
        assert word in shown
    assert b", fetched" not in shown  # The plain line is for logs.


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--seeds", "missing.txt"], ["missing.txt"]),
        (["-s", "CONCURRENT_REQUESTS"], ["NAME=VALUE"]),
        (["-s", "CONCURRENT_REQUESTS=many"], ["'many'", "-s"]),
        (["-s", "LANGFILTER_ACTION=no"], ["LANGFILTER_ACTION"]),
        (["--out", f"{__file__}/out"], ["cannot write", "--out"]),
    ],
)
def test_mistakes(out, arguments, words):
    assert_refused(crawl(out, f"http://127.0.0.1:{free_port()}/", *arguments), *words)
