import zlib

import pytest

from langfilter.corpus.logs import read_gone
from tests.commands import crawl, fetches, records, start_crawl, wait_until
from tests.texts import ENGLISH, JAPANESE, japanese, page
from tests.web import Reply, linking, tree

MONDAY = "Mon, 04 Mar 2024 10:00:00 GMT"


def tagged(body):
    tag = f'"{zlib.crc32(body.encode())}"'
    return lambda hit: (
        Reply(status=304)
        if hit.headers.get("If-None-Match") == tag
        else Reply(body, headers={"ETag": tag})
    )


def dated(hit):
    if hit.headers.get("If-Modified-Since") == MONDAY:
        return Reply(status=304)
    return Reply(page(japanese(99)), headers={"Last-Modified": MONDAY})


@pytest.mark.parametrize("is_shared", [False, True], ids=["sqlite", "redis"])
def test_a_refresh_records_what_changed_and_what_is_gone(serve, out, request, is_shared):
    paths = "/same /restyled /changed /missing /hidden /translated /down".split()
    site = serve({path: tagged(page(japanese(n))) for n, path in enumerate(paths)})
    site.pages |= {"/": linking(JAPANESE, *paths, "/dated"), "/dated": dated}
    arguments = [site.url]
    if is_shared:
        arguments += ["--redis", request.getfixturevalue("redis_server").url]
    crawl(out, *arguments)
    before = {record["url"].removeprefix(site.url): record for record in records(out)}
    if not is_shared:
        site.hits.clear()
        assert crawl(out, *arguments, "--refresh", "1d").returncode == 0
        assert site.hits == []

    site.pages |= {
        "/": linking(JAPANESE, *paths, "/dated", "/new"),
        "/new": page(japanese(50)),
        "/restyled": page(f"<nav><a href=/>ホーム</a></nav><p>{japanese(1)}"),
        "/changed": tagged(page(japanese(51))),
        "/missing": Reply(status=410),
        "/hidden": Reply(page(japanese(4)), headers={"X-Robots-Tag": "noindex"}),
        "/translated": page(ENGLISH),
        "/down": Reply(status=500),
    }
    assert crawl(out, *arguments, "--refresh", "0").returncode == 0
    added = {x["url"].removeprefix(site.url): x for x in records(out)[len(before) :]}
    assert sorted(added) == ["/changed", "/new"]
    assert added["/changed"]["id"] == before["/changed"]["id"]
    assert sorted(gone["id"] for gone in read_gone(out)) == sorted(
        before[path]["id"] for path in ("/missing", "/hidden", "/translated")
    )
    unsent = sorted(x["url"].removeprefix(site.url) for x in fetches(out) if x["status"] == 304)
    assert unsent == ["/dated", "/same"]


def test_a_killed_refresh_records_each_change_once(serve, out):
    site = serve(tree(60))
    crawl(out, site.url + "/0")
    for reply in site.pages.values():
        reply.body = reply.body.replace("九時", "十時")
    site.hits.clear()
    with start_crawl(out, site.url + "/0", "--refresh", "0") as process:
        wait_until(lambda: len(site.hits) > 25)
        process.kill()
    crawl(out, site.url + "/0", "--refresh", "0")
    changed = [record["id"] for record in records(out) if "十時" in record["text"]]
    assert len(changed) == len(set(changed)) == len(records(out)) / 2 == 60
