"""Responses that break the rules of HTTP, all served to one crawl."""

import gzip
from contextlib import closing

import pytest

from tests.commands import ROOT, assert_refused, crawl, outcomes, records
from tests.texts import ENGLISH, JAPANESE, japanese, page
from tests.web import Raw, Site, linking

END = "これが最後の一文です。"


def answer(number, head="", *, status="HTTP/1.1 200 OK", length=len, pack=bytes, closes=True):
    body = pack(page(f"<p>{japanese(number)}<p>{JAPANESE * number}{END}").encode())
    sized = f"Content-Length: {length(body)}\r\n" if length else ""
    return Raw(f"{status}\r\nContent-Type: text/html\r\n{sized}{head}\r\n".encode() + body, closes)


GZIP = "Content-Encoding: gzip\r\n"
WHOLE = {
    "space-in-name": answer(1, "Last Modified: today\r\n"),
    "quote-in-name": answer(2, "X-’Quoted’: 1\r\n: no name\r\n"),
    "no-colon": answer(3, "img-src 'self'\r\nX-Folded: a\r\n b\r\n"),
    "long-header": answer(4, f"Link: {'x' * 100_000}\r\n"),
    "identity": answer(5, "Transfer-Encoding: identity\r\n"),
    "odd-status": answer(6, status="\r\nHTTP/1.0  200"),
    "two-lengths": answer(7, "Content-Length: 5\r\n"),
    "length-in-words": answer(8, length=lambda body: "unknown"),
    "too-long": answer(9, length=lambda body: len(body) + 50),
    "too-long-and-open": answer(10, length=lambda body: len(body) + 50, closes=False),
    "too-short": answer(11, length=lambda body: len(body.decode())),
    "too-short-and-open": answer(2000, length=lambda body: 100, closes=False),
    "length-before-gzip": answer(12, GZIP, length=lambda body: 5000, pack=gzip.compress),
    "no-last-tag": answer(
        13, length=lambda body: 5000, pack=lambda body: body.replace(b"</body></html>", b"</p>")
    ),
}
CUT = {
    "cut": lambda number: Raw(answer(number).data[:-100]),
    "cut-gzip": lambda number: Raw(
        answer(number, GZIP, length=None, pack=gzip.compress).data[:-30]
    ),
}


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    out = tmp_path_factory.mktemp("handler") / "out"
    pages = {f"/{name}": reply for name, reply in WHOLE.items()}
    for number, (name, cut) in enumerate(CUT.items(), 20):
        tries = iter([cut(number), answer(number)])
        pages[f"/{name}"] = lambda hit, tries=tries: next(tries)
    pages["/endless-headers"] = answer(30, "X-More: 1\r\n" * 50_000)
    with closing(Site(pages | {"/": linking(ENGLISH, *pages)})) as site:
        crawl(out, site.url, "--follow-traps")
    return out


@pytest.mark.parametrize("name", [*WHOLE, *CUT])
def test_the_whole_page_is_stored(crawled, name):
    [text] = [record["text"] for record in records(crawled) if record["url"].endswith(f"/{name}")]
    assert text.endswith(END)


def test_headers_have_a_limit(crawled):
    assert outcomes(crawled)["/endless-headers"] == "unreadable response"


@pytest.mark.parametrize(
    ("removal", "name"),
    [
        ("import twisted.web.client as c; c.HTTPConnectionPool = dict", "_factory"),
        ("import twisted.web._newclient as c; del c.TransportProxyProducer", "TransportProxy"),
    ],
)
def test_a_crawl_stops_at_its_start_if_a_private_name_is_gone(serve, out, tmp_path, removal, name):
    (tmp_path / "sitecustomize.py").write_text(removal)
    site = serve({"/": page(JAPANESE)})
    result = crawl(out, site.url, env={"PYTHONPATH": f"{ROOT}:{tmp_path}"})
    assert_refused(result, name, "tested on Scrapy 2.13.4")
    assert (site.paths, out.exists()) == ([], False)
