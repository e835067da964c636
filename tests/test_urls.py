import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from langfilter.urls import is_within, normalize, resolve, site_of, url_id, without_noise


@pytest.mark.parametrize(
    "query",
    "session_id=3 possession_id=3 s=tokyo-olympics-2020-part3 s=tokyoolympics2020part3 sid=7 "
    "sid=2020010112345678 sessionid=spring2020 possession_id=0123456789abcdef0123456789abcdef "
    "session=2020-day1-hall2-talk3".split(),
)
def test_a_parameter_that_may_name_a_page_stays(query):
    assert without_noise(f"http://a.mn/?{query}") == f"http://a.mn/?{query}"


@pytest.mark.parametrize(
    "query",
    "PHPSESSID=3 utm_source=x sid=0123456789abcdef0123456789abcdef s=9f86d081884c7d65 "
    "session_id=k2j4h5g6f7d8s9a0q1w2e3r4t5 shop_sessid=A1B2C3D4E5F6G7H8".split(),
)
def test_session_ids_and_tracking_go(query):
    assert without_noise(f"http://a.mn/?p=1&{query}") == "http://a.mn/?p=1"


def test_ids_are_those_of_the_first_release():
    assert (
        url_id("http://a.mn/x/../y?b=2&a=%BB%B3&utm_source=z") == "547d6f4fd0eb800e7b37d3e27ba4d885"
    )


@pytest.mark.parametrize(
    ("seed", "host", "is_inside"),
    [
        ("www.example.co.jp", "news.example.co.jp:8080", True),
        ("example.mn", "www.example.mn", True),
        ("example.mn", "not-example.mn", False),
        ("www.ne.jp", "www.ne.jp", True),
        ("www.ne.jp", "other.ne.jp", False),
        ("www.gov.mn", "mof.gov.mn", False),
        ("www.github.io", "someone.github.io", False),
        ("www.test", "other.test", False),
        ("ne.jp", "other.ne.jp", False),
        ("ne.jp", "www.ne.jp", True),
    ],
)
def test_a_site_never_takes_in_a_public_suffix(seed, host, is_inside):
    assert is_within(host, {site_of(seed)}) == is_inside


@pytest.mark.parametrize(
    ("href", "encoding", "path"),
    [
        ("\\news\\12", "utf-8", "/news/12"),
        (" ..\\up.html\n", "utf-8", "/a/up.html"),
        ("http://a.mn/shop/../guide/./x?y=/../", "utf-8", "/guide/x?y=/../"),
        ("../../../x", "utf-8", "/x"),
        ("/.well-known/x", "utf-8", "/.well-known/x"),
        ("/駅?q=駅#top", "cp932", "/%E9%A7%85?q=%89w"),
        ("/?q=表①髙", "cp932", "/?q=%95%5C%87%40%FB%FC"),
        ("/?q=～①ｱ&p=2", "euc_jp", "/?q=%A1%C1%AD%A1%8E%B1&p=2"),
        ("/?q=駅", "iso2022_jp", "/?q=%1B%24B1X%1B%28B"),
        ("/?q=аө&p=2", "cp1251", "/?q=%E0%26%231257%3B&p=2"),
    ],
)
def test_links_resolve_as_in_a_browser(href, encoding, path):
    assert resolve("http://a.mn/a/b/", href, encoding) == f"http://a.mn{path}"


@settings(max_examples=1000)
@given(st.from_regex(r"https?://[a0.-]{0,5}[a0]{2}/[aZ0_/.-]{0,9}", fullmatch=True))
def test_a_plain_url_has_the_id_of_its_canonical_form(url):
    assume(normalize(url))
    assert url_id(url) == url_id(f"{url}#top")
