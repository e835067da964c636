"""Waits are checked as minimums only, so a slow machine cannot fail these."""

import gzip
import itertools
import time

import pytest

from tests.commands import crawl, kept_paths, langfilter, summary
from tests.texts import ENGLISH, JAPANESE, japanese, page
from tests.web import Reply, linking, redirect


def star(*paths):
    return {"/": linking(JAPANESE, *paths)} | {p: page(japanese(n)) for n, p in enumerate(paths)}


def test_defaults(serve, out):
    site = serve(star("/a"))
    site.pages["/"] = Reply(site.pages["/"], headers={"Set-Cookie": "a=1"})
    limits = "--max-time", 60
    langfilter("crawl", site.url, "--lang", "ja", "--out", out, "--contact", "a@b.test", *limits)
    assert site.paths == ["/robots.txt", "/", "/a", "/sitemap.xml"]
    assert min(site.gaps) >= 1
    for hit in site.hits:
        assert hit.headers["User-Agent"].startswith("langfilter/")
        assert "a@b.test" in hit.headers["User-Agent"]
        assert hit.headers["Accept-Language"].startswith("ja")
        assert "Cookie" not in hit.headers


def test_robots_rules_and_crawl_delay(serve, out):
    rules = "User-agent: *\nDisallow: /\n\nUser-agent: langfilter\nDisallow: /no\nCrawl-delay: 0.4"
    site = serve(star("/yes", "/no") | {"/robots.txt": redirect("/r"), "/r": "\ufeff" + rules})
    crawl(out, site.url)
    assert kept_paths(out) == ["/", "/yes"]
    assert "/no" not in site.paths
    assert min(site.gaps[1:]) >= 0.4


def test_a_failing_robots_txt_postpones_a_host_until_the_next_run(serve, out):
    site = serve(star("/a") | {"/robots.txt": Reply(status=503)})
    result = crawl(out, site.url)
    assert site.paths == ["/robots.txt"] * 5
    assert all(gap >= least for gap, least in zip(site.gaps, [1, 2, 4, 8], strict=True))
    assert result.returncode == 1
    assert "robots.txt: HTTP 503" in result.stderr.splitlines()[-1]
    del site.pages["/robots.txt"]
    crawl(out, site.url)
    assert kept_paths(out) == ["/", "/a"]


def test_retry_after(serve, out):
    replies = [Reply(status=429, headers={"Retry-After": "3"}), page(JAPANESE)]
    site = serve({"/": lambda hit: replies.pop(0)})
    crawl(out, site.url)
    assert (site.paths[:3], kept_paths(out)) == (["/robots.txt", "/", "/"], ["/"])
    assert site.gaps[1] >= 3


def test_a_long_wait_ends_the_run_and_holds_for_the_next(serve, out):
    site = serve({"/": Reply(status=503, headers={"Retry-After": "7200"})})
    for _ in range(2):
        assert "again later" in crawl(out, site.url).stderr
        assert site.paths == ["/robots.txt", "/"]


def test_one_broken_page_does_not_cost_the_rest(serve, out):
    site = serve(star("/broken", "/a", "/b") | {"/broken": Reply(status=500)})
    crawl(out, site.url)
    assert (site.paths.count("/broken"), kept_paths(out)) == (3, ["/", "/a", "/b"])


def test_scrapys_own_retries_and_redirects_cannot_be_turned_on(serve, out):
    replies = [Reply(status=500), redirect("/a")]
    site = serve({"/": lambda hit: replies.pop(0), "/a": page(JAPANESE)})
    crawl(out, site.url, "-s", "RETRY_ENABLED=1", "-s", "REDIRECT_ENABLED=1")
    assert (kept_paths(out), summary(out)["last_run"]["stopped"]) == (["/a"], "finished")


def test_meta_robots_and_x_robots_tag(serve, out):
    site = serve(star("/meta", "/header", "/nofollow", "/other-bot"))
    site.pages |= {
        "/meta": linking(japanese(10), "/behind", head='<meta name="ROBOTS" content="noindex">'),
        "/header": Reply(linking(japanese(11), "/never"), headers={"X-Robots-Tag": "none"}),
        "/nofollow": linking(japanese(12), "/never", head='<meta name=robots content="nofollow">'),
        "/other-bot": Reply(page(japanese(13)), headers={"X-Robots-Tag": "otherbot: noindex"}),
        "/behind": page(japanese(14)),
    }
    crawl(out, site.url)
    assert kept_paths(out) == ["/", "/behind", "/nofollow", "/other-bot"]
    assert "/never" not in site.paths


def test_a_redirect_counts_against_the_host_that_it_goes_to(serve, out):
    target = serve(star("/1", "/2", "/no"))
    target.pages["/robots.txt"] = "User-agent: *\nDisallow: /no\nCrawl-delay: 0.5"
    refresh = page(f'<meta http-equiv="refresh" content="0; URL={target.url}/2">')
    source = serve({"/": linking(ENGLISH, "/a", "/b", "/c"), "/b": refresh})
    source.pages |= {"/a": redirect(target.url + "/1"), "/c": redirect(target.url + "/no")}
    crawl(out, source.url, "--allow-private")
    assert kept_paths(out) == ["/1", "/2"]
    assert min(target.gaps) >= 0.5


def test_large_slow_and_binary_bodies_are_cut_off(serve, out):
    sent = []

    def endless(pause):
        for _ in range(2000):
            sent.append(pause)
            time.sleep(pause)
            yield b" " * 4096

    site = serve(star("/huge", "/streamed", "/bomb", "/film", "/slow", "/fine"))
    site.pages |= {
        "/huge": page(japanese(7)).ljust(11 << 20),
        "/streamed": Reply(itertools.repeat(b" " * (1 << 20), 12)),
        "/bomb": Reply(gzip.compress(b" " * (50 << 20)), headers={"Content-Encoding": "gzip"}),
        "/film": Reply(endless(0.01), content_type="video/mp4"),
        "/slow": lambda hit: Reply(endless(0.2)),
    }
    result = crawl(out, site.url, "-s", "DOWNLOAD_TIMEOUT=2")
    assert kept_paths(out) == ["/", "/fine"]
    assert (summary(out)["dropped"]["too large"], summary(out)["dropped"]["not text"]) == (3, 1)
    assert summary(out)["errors"] == {"timeout": 3}
    assert "Cancelling" not in result.stderr


@pytest.mark.parametrize("is_gzipped", [False, True])
def test_a_sitemap_may_be_larger_than_a_page(serve, out, is_gzipped):
    site = serve({"/": page(ENGLISH), "/a?b=1&c=2": page(JAPANESE)})
    urls = f"<urlset>{' ' * (30 << 20)}<url><loc>{site.url}/a?b=1&amp;c=2</loc></url></urlset>"
    packed = Reply(gzip.compress(urls.encode()), content_type="application/gzip")
    site.pages |= {
        "/robots.txt": f"Sitemap: {site.url}/index.xml",
        "/index.xml": f"<sitemapindex><sitemap><loc>{site.url}/map</loc></sitemap></sitemapindex>",
        "/map": packed if is_gzipped else urls,
    }
    crawl(out, site.url)
    assert kept_paths(out) == ["/a?b=1&c=2"]
