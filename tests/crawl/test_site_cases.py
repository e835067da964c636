"""Small hard sites, each with the pages that a reader would get. One crawl reads them all.

A case has ``seeds``, ``responses`` by path and perhaps a ``default`` one, and the paths that it
``must_keep`` and ``must_not_keep``. In a response, {origin} is the site and {alias} another name
for its server.
"""

import gzip
import json
from contextlib import closing
from pathlib import Path
from urllib.parse import unquote_to_bytes

import pytest

from tests.commands import crawl, fetches
from tests.web import Raw, Site

FILES = sorted((Path(__file__).parent.parent / "site-cases").glob("*.json"))
CASES = {file.stem: json.loads(file.read_bytes()) for file in FILES}


def reply_to(hit):
    host = hit.headers["Host"]
    name = host.removeprefix("alias-").partition(".")[0]
    case = CASES[name]
    responses = {unquote_to_bytes(path): given for path, given in case["responses"].items()}
    given = responses.get(unquote_to_bytes(hit.path))
    if not (given := given or (hit.path != "/robots.txt" and case.get("default"))):
        return None
    if given.get("needs_cookie", "") not in hit.headers.get("Cookie", ""):
        given = given["otherwise"]

    def filled(text):
        origin = "http://" + host.removeprefix("alias-")
        text = text.replace("{origin}", origin).replace("{alias}", origin.replace("//", "//alias-"))
        return text.replace("{path}", hit.path).encode(given.get("encoding", "utf-8"))

    body = plain = filled(given.get("body", ""))
    headers = {"Content-Type": "text/html", "Connection": "close"}
    if given.get("gzip"):
        body, headers["Content-Encoding"] = gzip.compress(plain), "gzip"
    headers["Content-Length"] = len(plain if given.get("length_delta") == "plain" else body)
    lines = [given.get("status_line", f"HTTP/1.1 {given.get('status', 200)} Status")]
    lines += [f"{key}: {value}" for key, value in (headers | given.get("headers", {})).items()]
    lines += [line.replace("{length}", str(len(body))) for line in given.get("raw_headers", [])]
    return Raw(filled("\r\n".join([*lines, "", ""])) + body)


@pytest.fixture(scope="module")
def accepted(tmp_path_factory):
    """The outcome of each path that made a record, or would have but for another case's text."""
    out = tmp_path_factory.mktemp("cases") / "out"
    with closing(Site(fallback=reply_to)) as site:
        seeds = [site.named(f"{name}.test") + x for name in CASES for x in CASES[name]["seeds"]]
        crawl(out, *seeds, "--allow-private", lang="ja,mn")
    found = {name: {} for name in CASES}
    for fetch in fetches(out):
        _, _, host, path = fetch["url"].split("/", 3)
        if fetch["outcome"] in ("kept", "duplicate"):
            name = host.removeprefix("alias-").partition(".")[0]
            found[name][unquote_to_bytes(f"/{path}")] = fetch["outcome"]
    return found


@pytest.mark.parametrize("name", CASES)
def test_a_site_is_read_as_a_browser_reads_it(accepted, name):
    case, found = CASES[name], accepted[name]
    assert [path for path in case["must_keep"] if unquote_to_bytes(path) not in found] == []
    assert [path for path in case["must_not_keep"] if unquote_to_bytes(path) in found] == []
    for group in case.get("keep_one_of", []):
        copies = [found[path] for path in map(unquote_to_bytes, group) if path in found]
        assert copies and copies.count("kept") <= 1
