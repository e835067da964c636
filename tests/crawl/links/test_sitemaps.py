import gzip
from datetime import UTC, datetime

import pytest

from langfilter.crawl.links.sitemaps import read_sitemap
from langfilter.frontier.entries import Found, Kind

SITE = "http://a.test"


def listed(*entries, root="urlset", pack=str.encode):
    text = f'<?xml version="1.0"?>\n<!-- <by> --><{root} xmlns="x">{"".join(entries)}</{root}>'
    return read_sitemap(f"{SITE}/map", pack(text), is_expected=False)


@pytest.mark.parametrize(
    ("location", "path"),
    [
        ("/?a=1&amp;b=2&#038;c=3&#x26;d=4", "/?a=1&b=2&c=3&d=4"),
        ("/?a=1&copy=2", "/?a=1&copy=2"),
        (f"\n <![CDATA[{SITE}/?a[]=1]]>\n", "/?a%5B%5D=1"),
        (f"{SITE}/&#39365;", "/%E9%A7%85"),
    ],
)
def test_locations(location, path):
    image = "<image:image><image:loc>/i</image:loc></image:image>"
    assert listed(f"<url><loc>{location}</loc>{image}</url>") == [Found(SITE + path)]


@pytest.mark.parametrize(
    "pack", [lambda x: gzip.compress(x.encode()), lambda x: x.encode("utf-16")]
)
def test_a_sitemap_may_be_packed_or_wide(pack):
    assert listed("<url><loc>/a</loc></url>", pack=pack) == [Found(f"{SITE}/a")]


def test_sitemaps_list_sitemaps_and_translations():
    assert listed("<sitemap><loc>/a</loc></sitemap>", root="sitemapindex")[0].kind == Kind.SITEMAP
    other = '<xhtml:link rel="alternate" href="/mn" hreflang="mn"/>'
    assert listed(f"<url><loc>/sitemap-news.xml</loc>{other}</url>") == [
        Found(f"{SITE}/sitemap-news.xml", kind=Kind.SITEMAP),
        Found(f"{SITE}/mn", hreflang="mn"),
    ]


def test_each_date_belongs_to_its_own_url():
    dates = ["2024-03-01", "", "2024-03-02T09:00:00+09:00", "soon"]
    found = listed(*(f"<url><lastmod>{date}</lastmod><loc>/a</loc></url>" for date in dates))
    midnight = datetime(2024, 3, 2, tzinfo=UTC).timestamp()
    assert [each.lastmod for each in found] == [midnight, 0, midnight, 0]


def test_a_list_of_urls_is_a_sitemap_only_where_one_is_expected():
    body = f"\ufeff{SITE}/a\r\n{SITE}/b\r\n".encode()
    assert read_sitemap(SITE, body, is_expected=True) == [Found(f"{SITE}/a"), Found(f"{SITE}/b")]
    assert read_sitemap(SITE, body, is_expected=False) is None


def test_junk_before_the_root_is_skipped_only_where_a_sitemap_is_expected():
    body = b"<b>Warning</b>: line 3\n<urlset><url><loc>/a</loc></url></urlset>"
    assert read_sitemap(SITE, body, is_expected=True) == [Found(f"{SITE}/a")]
    assert read_sitemap(SITE, body, is_expected=False) is None
