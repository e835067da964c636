import pytest
from scrapy import Request
from scrapy.http import Response

from langfilter.crawl.network.cookies import SiteCookies


@pytest.mark.parametrize(
    ("setter", "cookie", "url", "is_sent"),
    [
        ("http://a.mn/", "k=1", "https://a.mn/x", True),
        ("http://login.a.mn/", "k=1; Domain=a.mn", "http://www.a.mn/", True),
        ("http://a.mn/", "k=1; Domain=b.mn", "http://b.mn/", False),
        ("http://a.ne.jp/", "k=1; Domain=ne.jp", "http://b.ne.jp/", False),
        ("http://a.mn:81/", "k=1", "http://a.mn:82/", False),
        ("http://a.mn/lang/en", "k=1; Path=/", "http://a.mn/news", False),
    ],
)
def test_a_cookie_stays_on_its_own_site(setter, cookie, url, is_sent):
    cookies, request = SiteCookies(), Request(url)
    cookies.process_response(Request(setter), Response(setter, headers={"Set-Cookie": cookie}))
    cookies.process_request(request)
    assert request.headers.get("Cookie") == (b"k=1" if is_sent else None)
