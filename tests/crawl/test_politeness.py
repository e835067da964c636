"""Politeness through the real command. Its rules are tested directly in tests/frontier/.

Waits are checked as minimums only, so a slow machine cannot fail these.
"""

import gzip
import itertools
import time
from email.utils import formatdate

from tests.commands import crawl, kept_paths, langfilter, summary
from tests.texts import ENGLISH, JAPANESE, japanese, page
from tests.web import RULES, Reply, linking, redirect


def star(*paths):
    return {"/": linking(JAPANESE, *paths)} | {p: page(japanese(n)) for n, p in enumerate(paths)}


def test_defaults(serve, out):
    site = serve(star())
    limits = "--max-time", 60
    langfilter("crawl", site.url, "--lang", "ja", "--out", out, "--contact", "a@b.test", *limits)
    assert site.paths == [*RULES, "/", "/sitemap.xml"]
    assert min(site.gaps) >= 1
    for hit in site.hits:
        assert hit.headers["User-Agent"].startswith("langfilter/")
        assert "a@b.test" in hit.headers["User-Agent"]
        assert hit.headers["Accept-Language"].startswith("ja")


def test_robots_rules_and_crawl_delay(serve, out):
    rules = "User-agent: *\nDisallow: /\n\nUser-agent: langfilter\nDisallow: /no\nCrawl-delay: 0.2"
    site = serve(star("/yes", "/no") | {"/robots.txt": redirect("/r"), "/r": "\ufeff" + rules})
    crawl(out, site.url)
    assert kept_paths(out) == ["/", "/yes"]
    assert "/no" not in site.paths
    assert min(site.gaps[1:]) >= 0.2


def test_a_long_wait_ends_the_run(serve, out):
    later = formatdate(time.time() + 7200, usegmt=True)
    site = serve({"/": Reply(status=503, headers={"Retry-After": later})})
    assert "long wait" in crawl(out, site.url).stderr
    assert site.paths == [*RULES, "/"]


def test_hosts_at_one_address_share_its_limit(serve, out):
    site = serve()
    crawl(out, *(site.named(f"h{n}.a.test") for n in range(6)), "--delay", 0.2)
    times = sorted(hit.time for hit in site.hits)
    assert len(times) == 24
    assert min(later - earlier for earlier, later in zip(times, times[5:], strict=False)) >= 0.2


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
        "/slow": lambda hit: Reply(endless(0.2)) if site.paths.count("/slow") == 1 else "Late.",
    }
    result = crawl(out, site.url, "-s", "DOWNLOAD_TIMEOUT=2")
    assert kept_paths(out) == ["/", "/fine"]
    assert (summary(out)["dropped"]["too large"], summary(out)["dropped"]["not text"]) == (3, 1)
    assert summary(out)["errors"] == {"timeout": 1}
    assert "Cancelling" not in result.stderr


def test_a_sitemap_may_be_larger_than_a_page(serve, out):
    site = serve({"/": page(ENGLISH), "/a?b=1&c=2": page(JAPANESE)})
    urls = f"<urlset>{' ' * (11 << 20)}<url><loc>{site.url}/a?b=1&amp;c=2</loc></url></urlset>"
    site.pages |= {
        "/robots.txt": f"Sitemap: {site.url}/index.xml",
        "/index.xml": f"<sitemapindex><sitemap><loc>{site.url}/map</loc></sitemap></sitemapindex>",
        "/map": urls,
    }
    crawl(out, site.url)
    assert kept_paths(out) == ["/a?b=1&c=2"]
