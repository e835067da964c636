import pytest

from langfilter import read_page
from langfilter.page.headline import title_of
from langfilter.robots import directives
from tests.texts import JAPANESE, japanese, page

SITE = '<meta property="og:site_name" content="山田新聞">'


def read(body, title=""):
    return read_page(page(body, title).encode())


@pytest.mark.parametrize(
    ("title", "body", "expected"),
    [
        (
            "図書館が夜も開く | 山田新聞",
            "<h1>山田新聞</h1><h2>図書館が夜も開く</h2>",
            "図書館が夜も開く",
        ),
        ("山田新聞", "<h1 class=logo>山田新聞</h1><h1>図書館が夜も開く</h1>", "図書館が夜も開く"),
        ("図書館が夜も開く - 山田新聞", "<div>図書館が夜も開く</div>", "図書館が夜も開く"),
        (
            "駅の図書館が夜も開く：新聞",
            "<h1>駅の図書館が夜も開く<br>山田花子</h1>",
            "駅の図書館が夜も開く",
        ),
        ("", "<h2>■ 図書館が夜も開く</h2>", "図書館が夜も開く"),
        ("", "<h2><a href=/a#p1>_</a> 図書館<a href=#p1>¶</a></h2>", "図書館"),
        ("page7 [手引き]", "<div>page7</div><div><h1>図書館</h1>", "図書館"),
        ("本 - 町の長い案内の手引き", "<h1>町の長い案内の手引き</h1><main><h2>本</h2>", "本"),
        ("町の日記", "<h1><a href=/>町の日記</a></h1><div><h3>図書館</h3>", "図書館"),
        ("町の案内", "<h1>町の案内</h1><div><h2>はじめに</h2>", "町の案内"),
        ("図書館 | 掲示板", "<h1>[12] 図書館 はなこ 2002年9月8日 18:09</h1>", "図書館"),
        ("図書館が夜も開く | 山田新聞", SITE, "図書館が夜も開く"),
        ("山田新聞 - 図書館が夜も開く", SITE, "図書館が夜も開く"),
        ("東京 - 大阪", "<svg><title>icon</title></svg>", "東京 - 大阪"),
    ],
)
def test_title(title, body, expected):
    assert read(f"{body}<p>{JAPANESE}", title).title == expected


def test_the_sites_name_is_no_title_even_if_it_was_kept_as_content():
    document = read(f"<h1>町の日記</h1><h3>図書館</h3><p>{JAPANESE}", "町の日記").document
    assert title_of(document, None, document.layout.blocks) == "図書館"


@pytest.mark.parametrize(
    "stated",
    [
        '<meta property="article:published_time" content="2024-05-03T23:30:00+09:00">',
        '<script type="application/ld+json">{"datePublished": "2024-05-03",}</script>',
        '<time itemprop="datePublished" datetime="2024-05-03">先週</time>',
        '<p><time datetime="2024-05-03">先週</time>',
        '<meta name="date" content="2024-05-02T22:30:00Z"><footer>May 3 2024</footer>',
        '<meta name="date" content="2024-05-04T01:30:00.000Z"><p>May 3, 2024</p>',
        '<meta name="date" content="2024-05-03T22:30:00Z"><p>2024/5/4<p>2024/5/3</p>',
        '<meta name="date" content="2024-05-03T02:30:00Z"><p>2024/5/4</p>',
        "<p>2023.12.01</p><div class=post-date>2024.05.03</div>",
        *(
            f"<p>{line}</p>"
            for line in (
                "2024年5月3日 10:01",
                "２０２４年５月３日（金）",
                "令和6年5月3日",
                "R6.5.3",
                "2024/05/03",
                "2024年(令和6年)5月3日",
                "2024 оны 5 дугаар сарын 3",
                "2024 оны 05-р сарын 03",
                "2024 оны тавдугаар сарын 3",
                "5-р сар. 3, 2024",
                "3 5-р сар, 2024",
                "令和六年五月三日",
                "二〇二四年五月三日",
                "5月 3, 2024",
                "May 3, 2024",
                "3. Mai 2024",
                "03.05.2024",
                "更新日：2024年6月1日 公開日：2024年5月3日",
            )
        ),
    ],
)
def test_published(stated):
    assert (
        read(f"<article><h1>図書館</h1>{stated}<p>{JAPANESE}</article>").published == "2024-05-03"
    )


def test_the_first_year_of_an_era():
    assert read(f"<h1>図書館</h1><p>令和元年5月1日<p>{JAPANESE}").published == "2019-05-01"


@pytest.mark.parametrize(
    "line",
    [
        "",
        "2024年2月30日",
        "開催日：2024年5月3日",
        "2024年5月3日に開きます。",
        "05/03/2024",
        "1931 оны 4 дүгээр сарын 9-нд төрсөн",
        "2010 оны 4 сарын 11-нд гарчээ.",
    ],
)
def test_no_day_of_publication(line):
    assert read(f"<h1>図書館</h1><p>{line}<p>{JAPANESE}").published == ""


@pytest.mark.parametrize(
    ("line", "day"),
    [
        ("平成三十一年十二月二十日", "2019-12-20"),
        ("2021 оны арван хоёрдугаар сарын 9", "2021-12-09"),
        ("2021 оны аравдугаар сарын 9", "2021-10-09"),
        ("2021 оны хоёрдугаар сарын 9", "2021-02-09"),
    ],
)
def test_numbers_in_words(line, day):
    assert read(f"<h1>図書館</h1><p>{line}<p>{JAPANESE}").published == day


@pytest.mark.parametrize(
    ("footer", "day"), [("</article><footer>", ""), ("<footer>", "2009-04-01")]
)
def test_only_an_articles_own_footer_dates_it(footer, day):
    assert read(f"<article><h1>図書館</h1><p>{JAPANESE}</p>{footer}2009.04.01").published == day


def test_a_byline_under_the_text_whose_words_are_blocks_of_their_own():
    byline = "Posted", "May 3, 2024", "in", "News", "by", "Aoki", "Tags:", "Books"
    text = "".join(f"<p>{line}</p>" for line in (*map(japanese, range(10)), *byline))
    page = read(f"<main><h1>図書館</h1>{text}</main>")
    assert page.text.endswith("Books")
    assert page.published == "2024-05-03"


def test_a_list_of_news_has_no_day_of_its_own():
    news = "".join(f"<dt>2024年5月{day}日<dd>休館のお知らせ" for day in (1, 2, 3))
    assert read(f"<h1>新着情報</h1><dl>{news}</dl><p>{JAPANESE}").published == ""


def test_links():
    document = read(
        "<base href=/b/><link rel=stylesheet href=s.css><link rel=next href=2><link rel=alternate "
        "hreflang=mn href=mn><link rel=alternate type=application/rss+xml href=feed><a name=top>"
        "</a><a href=a>案内</a><a href=i><img alt=地図></a><area href=m><iframe src=f></iframe>"
    ).document
    assert (document.base_url("http://a.jp/"), document.frames) == ("http://a.jp/b/", ["f"])
    assert [link[:3] for link in document.links] == [
        ("2", "", ""), ("mn", "", "mn"), ("feed", "", ""), ("a", "案内", ""), ("i", "地図", ""),
        ("m", "", ""), ("f", "", ""),
    ]  # fmt: skip


def test_a_frameset_has_frames_and_keeps_the_body_after_it():
    frames = read_page(f"<frameset><frame src=a><frame src=b></frameset><p>{JAPANESE}".encode())
    assert (frames.document.frames, frames.text) == (["a", "b"], JAPANESE)


def test_meta_tags():
    document = read(
        "<link rel=Canonical href=' /a '><meta name=ROBOTS content=noindex><meta name=langfilter "
        "content=nofollow><noscript><meta http-equiv=refresh content='0;/no'></noscript>"
        "<meta http-equiv=Refresh content='0;/yes'>"
    ).document
    assert (document.canonical, document.refresh) == ("/a", "0;/yes")
    assert directives([], document.meta) == {"noindex", "nofollow"}


def test_scripts():
    data = "<script type=application/json>{}</script>"
    assert not read(data).document.has_scripts
    document = read(f"{data}<script>a()</script><a onclick=b() href=javascript:c()>").document
    assert (document.has_scripts, document.scripts) == (True, ["a()", "b()", "javascript:c()"])


def test_an_excerpt_needs_only_the_start_of_the_page():
    long = read(f"<script>hidden()</script>{f'<p>{JAPANESE}' * 999}")
    assert long.excerpt.startswith(JAPANESE)
    assert "document" not in vars(long)
