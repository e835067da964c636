import pytest

from langfilter.crawl.links.pages import LinkReader, forwarded_to, kind_of
from langfilter.frontier.entries import Kind
from langfilter.page import Page
from tests.texts import JAPANESE

SITE = "http://a.test"
URL = f"{SITE}/x/y.html"


def paths(html, reader=None, url=URL, context=0):
    page = Page(html if isinstance(html, bytes) else html.encode())
    links = (reader or LinkReader(lambda host: host == "a.test")).links(url, page, context)
    return [found.url.removeprefix(SITE) for found in links]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ('<a href="z">a</a><a href="//b.test/">b</a><a href="mailto:a@a.test">c</a>', ["/x/z"]),
        ('<base href="/v2/"><a href="z">a</a>', ["/v2/z"]),
        ('<base href="javascript:;"><a href="z">a</a>', ["/x/z"]),
        (f'<p>{JAPANESE}<a href="?q=駅">a</a>'.encode("euc_jp"), ["/x/y.html?q=%B1%D8"]),
        ('<meta charset="shift_jis"><a href="?q=&#39365;">a</a>', ["/x/y.html?q=%89w"]),
        ("""<table><tr><td onclick="location.href='n.html'">""", ["/x/n.html"]),
        ("""<a href="javascript:window.open('/w', 'name')">a</a>""", ["/w"]),
        ("""<p onclick="MM_openBrWindow('map.html','m')">""", ["/x/map.html"]),
        (r"<script>setTimeout('location=\'t.cgi\'', 9)</script>", ["/x/t.cgi"]),
        ("<script>var location = 'Tokyo', geolocation = '/g'</script>", []),
        (
            '<select onchange="location.href=this.options[this.selectedIndex].value">'
            '<option value="2024/1">a<option value="j.html?a=1&amp;b=2">b</select>',
            ["/x/j.html?a=1&b=2"],
        ),
        (r'<script>top.location.replace("http:\/\/a.test\/r")</script>', ["/r"]),
        (
            "<script>location.href = '/p?n=' + n; $.post('/vote.php'); location == '/q'</script>",
            [],
        ),
    ],
)
def test_links(html, expected):
    assert paths(html) == expected


def test_a_link_is_read_again_only_in_another_folder_or_context():
    reader, html = LinkReader(lambda host: True), '<a href="/top">a</a><a href="next">b</a>'
    assert paths(html, reader) == ["/top", "/x/next"]
    assert paths(html, reader, f"{SITE}/x/other") == []
    assert paths(html, reader, f"{SITE}/z/") == ["/z/next"]
    assert paths(html, reader, context=1) == paths(html, reader, context=None) == paths(html)


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("/wiki/Node.js", Kind.PAGE),
        ("/people/news.com.au", Kind.PAGE),
        ("/wiki/File:Ger.jpg", Kind.PAGE),
        ("/view?file=a.jpg", Kind.PAGE),
        ("/sitemap.html", Kind.PAGE),
        ("/sitemap-2.xml.gz", Kind.SITEMAP),
        ("/files/Report.PDF", Kind.PAGE),
        ("/photo.jpg?w=100", None),
    ],
)
def test_what_a_name_promises(path, kind):
    assert kind_of(SITE + path) == kind


@pytest.mark.parametrize(
    ("html", "header", "target"),
    [
        ("", "0; url=/h", f"{SITE}/h"),
        ('<base href="/b/"><meta http-equiv=refresh content="3;URL=\'m\'">', "", f"{SITE}/b/m"),
        ("""<meta http-equiv=refresh content="0; url=it's">""", "", f"{SITE}/x/it's"),
        ('<meta http-equiv=refresh content="600;url=/logout">', "", None),
        ('<meta http-equiv=refresh content="30">', "", None),
        ("<script>location='//b.test/'</script><a href=//b.test>here</a>", "", "http://b.test/"),
        ('<frameset><frame src="//b.test/~t"><frame src="about:blank">', "", "http://b.test/~t"),
        ('<frameset><frame src="menu"><frame src="main">', "", None),
        ('<iframe src="//video.test/1"></iframe><a href="/enter">enter</a>', "", None),
    ],
)
def test_forwarding(html, header, target):
    assert forwarded_to(URL, Page(html.encode()), header, has_content=False) == target


def test_a_page_with_content_is_not_forwarded_by_what_it_embeds():
    page = Page(f'<p>{JAPANESE}<iframe src="//video.test/1"></iframe>'.encode())
    assert forwarded_to(URL, page, "", has_content=True) is None
