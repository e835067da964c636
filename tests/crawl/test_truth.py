"""No password leaks, no request goes astray, and each failure gets its true name."""

import pytest

from tests.commands import assert_refused, crawl, kept_paths, langfilter, records, summary
from tests.export.folders import record, write_folder
from tests.texts import ENGLISH, JAPANESE, japanese, page
from tests.web import Raw, Reply, linking


def everything(out, result):
    files = [path.read_text("latin-1") for path in out.rglob("*") if path.is_file()]
    return "".join([result.stdout, result.stderr, *files])


@pytest.mark.parametrize("login", ["me@a.test:SECRET", "SECRET"])
def test_a_seeds_password_is_nowhere(serve, out, login):
    site = serve({"/": linking(JAPANESE, "/next")})
    secrets = "-s", "HTTPAUTH_PASS=SECRET", "-s", "HTTPAUTH_DOMAIN=a.test", "-sLOG_LEVEL=DEBUG"
    result = crawl(out, site.url.replace("//", f"//{login}@"), "--max-depth", 0, *secrets)
    assert kept_paths(out) == ["/"]
    assert "Overridden settings" in result.stderr
    assert "SECRET" not in everything(out, result)


def test_a_refused_seeds_password_is_not_shown(out):
    result = crawl(out, "http://me:SE/CRET@a.test/", "me:SECRET@a.test")
    assert_refused(result, "not an http or https URL", "a.test")
    assert "CRET" not in result.stderr


def test_a_rows_password_is_nowhere(tmp_path, out):
    urls = '"url": "http://me:SECRET@a.test/", "canonical_url": "http://SECRET@a.test/x"'
    rows = [f'{{{urls}, "text": "{text}"}}\n' for text in (JAPANESE, ENGLISH)]
    (tmp_path / "rows.jsonl").write_text("".join(rows), encoding="utf-8")
    result = langfilter("filter", tmp_path / "rows.jsonl", "--lang", "ja", "--out", out, "-j1")
    assert [each["url"] for each in records(out)] == ["http://a.test/"]
    assert "SECRET" not in everything(out, result)


def test_a_host_from_an_output_folder_is_not_trusted(serve, tmp_path, out):
    site = serve({"/": page(JAPANESE)})
    folder = write_folder(tmp_path / "archive", [record(f"{site.url}/")])
    assert "private address" in crawl(out, "--seeds", folder).stdout
    assert site.paths == []
    crawl(out, site.url, "--seeds", folder)
    assert kept_paths(out) == ["/"]


def test_all_proxy_is_for_a_scheme_with_no_variable_of_its_own(serve, tmp_path):
    general, own = (serve({"http://a.test/": page(JAPANESE)}) for _ in range(2))
    crawl(tmp_path / "own", "a.test", env={"all_proxy": general.url, "http_proxy": own.url})
    assert general.paths == []
    crawl(tmp_path / "general", "a.test", env={"all_proxy": general.url})
    assert "http://a.test/" in set(general.paths) & set(own.paths)


def test_a_socks_proxy_is_refused_only_if_it_would_be_used(serve, out):
    site, socks = serve({"/": page(JAPANESE)}), "socks5://me:SECRET@127.0.0.1:1"
    result = crawl(out, site.url, env={"all_proxy": socks})
    assert (result.returncode, site.paths) == (1, [])
    assert "all_proxy names a socks5 proxy" in result.stderr.splitlines()[-1]
    assert "SECRET" not in everything(out, result)
    crawl(out, site.url, env={"all_proxy": socks, "no_proxy": "127.0.0.1"})
    assert kept_paths(out) == ["/"]


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_proxys_407_is_not_the_sites_answer(serve, out, scheme):
    proxy = serve(fallback=Reply(status=407))
    result = crawl(out, f"{scheme}://a.test/", env={"all_proxy": proxy.url})
    assert "password in http_proxy" in result.stderr
    assert (len(proxy.hits), summary(out)["last_run"]["queued"]) == (1, 1)


def test_an_error_in_a_middleware_is_shown_with_its_traceback(serve, out, tmp_path):
    (tmp_path / "mine.py").write_text(
        "class Mine:\n"
        "    def process_response(self, request, response, spider=None):\n"
        "        return request.meta['typo'] if request.url.endswith('/a') else response\n"
    )
    site = serve({"/": linking(JAPANESE, "/a"), "/a": page(japanese(1))})
    setting = 'DOWNLOADER_MIDDLEWARES={"mine.Mine": 100}'
    result = crawl(out, site.url, "-s", setting, cwd=tmp_path)
    assert summary(out)["errors"] == {"error in a middleware": 3}
    assert result.stderr.count('mine.py", line 3') == 1


def test_a_seed_that_says_nofollow_is_named_as_the_cause(serve, out):
    site = serve({"/": linking(ENGLISH, "/a", head="<meta name=robots content=nofollow>")})
    advice = crawl(out, site.url).stderr.rpartition("Next:")[2]
    assert "nofollow" in advice
    assert "--lang" not in advice


@pytest.mark.parametrize("padding", [b" ", b"\t  ;a=b"])
def test_chunk_sizes_may_be_padded(serve, out, padding):
    body = page(JAPANESE).encode()
    head = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"
    chunks = b"".join(b"%x%s\r\n%s\r\n" % (len(x), padding, x) for x in (body[:9], body[9:], b""))
    crawl(out, serve({"/": Raw(head + chunks)}).url)
    assert [each["text"] for each in records(out)] == [JAPANESE]


@pytest.mark.parametrize(("end", "opt_out"), [("]", "tdm-reservation"), (",]", "")])
def test_tdmrep_json_opts_out_or_is_counted_as_unreadable(serve, out, end, opt_out):
    rules = '[{"location": "/", "tdm-reservation": 1}' + end
    crawl(out, serve({"/": page(JAPANESE), "/.well-known/tdmrep.json": rules}).url)
    assert [each["opt_out"] for each in records(out)] == [opt_out]
    assert list(summary(out)["errors"]) == ([] if opt_out else ["unreadable tdmrep.json"])
