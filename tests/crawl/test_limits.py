"""A crawl says what it left, and the commands that it gives do fetch those pages."""

import shlex

import pytest

from langfilter.crawl.options import command_with
from langfilter.crawl.secrets import command_words
from tests.commands import crawl, kept_paths, langfilter, summary
from tests.texts import ENGLISH, JAPANESE, japanese, page
from tests.web import Reply, linking


def test_a_crawl_can_be_reined_in_and_let_go_again(serve, out):
    paths = [f"/{section}/{n}" for section in ("news", "tag", "shop") for n in range(3)]
    site = serve({path: page(japanese(n)) for n, path in enumerate(paths)})
    site.pages["/"] = linking(JAPANESE, *paths, "/a.pdf", "/download", "/photo.jpg")
    site.pages["/download"] = Reply(b"%PDF-1.4", content_type="application/pdf")
    barren = serve({"/": page(ENGLISH)}).named("barren.test") + "/"
    crawl(out, site.url, "--max-pages", 1)

    result = crawl(out, site.url, barren, "--include", "news|tag|down|barren", "--exclude", "/tag/")
    assert kept_paths(out) == ["/", *paths[:3]]
    assert not {"/a.pdf", "/photo.jpg"} & set(site.paths)
    assert f"Seeds that gave nothing: {barren}" in result.stdout
    assert summary(out)["dropped"]["PDF"] == 1
    assert [row["count"] for row in summary(out)["left"] if row["reason"] == "PDF"] == [2]

    while commands := [x["command"] for x in summary(out)["left"] if x["reason"] != "PDF"]:
        assert commands[0] in result.stdout
        result = langfilter(*shlex.split(commands[0])[1:])
    assert kept_paths(out) == sorted(["/", *paths])


def test_a_host_has_its_limit_and_is_named_when_it_is_no_longer_a_seed(serve, out):
    site = serve({f"/{n}": linking(japanese(n), f"/{n + 1}") for n in range(9)})
    other = serve({"/": page(JAPANESE)}).named("other.test")
    crawl(out, site.named("first.test") + "/0", "--max-pages", 2)
    result = crawl(out, other, "--max-pages-per-host", 4, "--allow-private")
    assert "no longer among the seeds (first.test" in result.stderr
    assert 2 < len(set(site.paths) & set(site.pages)) <= 4


@pytest.mark.parametrize(
    ("arguments", "option", "expected"),
    [
        ("a.mn --exclude x --out o --exclude=y", "--exclude", "a.mn --out o"),
        ("a.mn --out o", "--render", "a.mn --out o --render"),
        ("--redis redis://u:p@ss@h/0?password=pw", "", "--redis 'redis://u:***@h/0?password=***'"),
        ("-s HTTPAUTH_PASS=pw -s DNS_TIMEOUT=5", "", "-s 'HTTPAUTH_PASS=***' -s DNS_TIMEOUT=5"),
    ],
)
def test_commands(arguments, option, expected):
    assert (
        command_with([*command_words(arguments.split(), [])], option)
        == f"langfilter crawl {expected}"
    )
