import pytest

from langfilter import read_page, to_unicode
from langfilter.corpus.non_documents import needs_javascript
from langfilter.robots import preference_against_training
from tests.corpus.pages import outcome
from tests.texts import ENGLISH, JAPANESE, MENKSOFT, MONGOLIAN, TRADITIONAL, japanese, page

COOKIES = "当サイトはCookieを使います。続けるには同意が必要です。"
SCRIPT = "<script src=/app.js></script>"
MENU = "<nav><a href=/>Нүүр хуудас</a> <a href=/>Бидний тухай</a> <a href=/>Холбоо барих</a></nav>"
CODE = "total = total + price; // 値段を合計に足してから、次の品物に進みます\n" * 5
SORRY = "<p>申し訳ありません。お探しのものは、移動したか削除された可能性があります。"


def reason(*arguments, **options):
    return getattr(outcome(*arguments, **options), "reason", "kept")


def test_the_fields_of_a_record():
    head = (
        '<base href="/news/"><link rel=canonical href="1?utm_source=feed">'
        '<meta property="article:published_time" content="2019-03-01T10:00:00+09:00">'
    )
    body = page(f"{head}<h1>図書館のお知らせ</h1><p>{JAPANESE}", "図書館のお知らせ | みどり町")
    record = outcome(body, "http://a.test/x?utm_medium=mail")
    assert (record["url"], record["title"]) == ("http://a.test/x", "図書館のお知らせ")
    assert record["canonical_url"] == "http://a.test/news/1"
    assert record["published_at"] == "2019-03-01T00:00:00.000Z"
    assert 0.9 < record["lang_share"] <= 1
    assert (record["text_unicode"], record["opt_out"]) == ("", "")


@pytest.mark.parametrize("href", ["http://[", "javascript:void(0)", " "])
def test_a_canonical_link_that_is_no_url(href):
    assert outcome(f'<link rel=canonical href="{href}"><p>{JAPANESE}')["canonical_url"] == ""


@pytest.mark.parametrize("text", [MENKSOFT, TRADITIONAL * 5 + MENKSOFT, "Єнєєдєр " + MONGOLIAN])
def test_the_standard_form_stands_beside_the_pages_own(text):
    record = outcome(page(f"<p>{text}"))
    assert record["text"] == text.strip()
    assert record["text"] != record["text_unicode"] == to_unicode(text.strip())


def test_standard_text_is_not_stored_twice():
    assert outcome(page(f"<p>{MONGOLIAN}"))["text_unicode"] == ""


@pytest.mark.parametrize(
    ("meta", "header", "signal"),
    [
        ('name=robots content="index, noai"', (), "noai"),
        ('name=otherbot content="noai"', (), ""),
        ('name=robots content="noimageai"', (), ""),
        ("name=TDM-Reservation content=1", (), "tdm-reservation"),
        ("name=tdm-reservation content=0", (), ""),
        ("", ("X-Robots-Tag", "NoAI"), "noai"),
        ("", ("X-Robots-Tag", "otherbot: noai"), ""),
        ("", ("TDM-Reservation", " 1"), "tdm-reservation"),
        ("", ("Content-Signal", "search=yes, ai-train=no"), "content-signal"),
        ("", ("Content-Signal", "ai-train=yes ai-input=no"), ""),
        ("", ("Content-Usage", "search=y train-ai=n"), "content-usage"),
        ("", ("Content-Usage", "/shop/ train-ai=n"), ""),
        ("", ("Content-Usage", "/news/ train-ai=n"), "content-usage"),
    ],
)
def test_opt_outs(meta, header, signal):
    body = page(f"<meta {meta}><p>{JAPANESE}")
    assert (
        outcome(body, "http://a.test/news/1", headers=[header] * bool(header))["opt_out"] == signal
    )


def test_an_opt_out_in_robots_txt():
    assert outcome(f"<p>{JAPANESE}", site_opt_out="content-usage")["opt_out"] == "content-usage"
    lines = [("content-usage", "/*.html$ train-ai=n"), ("content-usage", "/a?b train-ai=n")]
    paths = "/x.html", "/x.html5", "/a?b=1", "/acb"
    assert [bool(preference_against_training(lines, x)) for x in paths] == [True, False] * 2


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("none", "noindex"),
        ("max-snippet: 20, noindex", "noindex"),
        ("langfilter: noindex", "noindex"),
        ("unavailable_after: 25 Jun 2030 15:00:00 PST, noindex", "noindex"),
        ("max-image-preview: none", "kept"),
        ("otherbot: nofollow, noindex", "kept"),
    ],
)
def test_noindex(value, expected):
    assert reason(page(f'<meta name=robots content="{value}"><p>{JAPANESE}')) == expected
    assert reason(page(f"<p>{JAPANESE}"), headers=[("X-Robots-Tag", value)]) == expected


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("404", "soft 404"),
        ("Error 404 - みどり町", "soft 404"),
        ("みどり町 | 404 Not Found", "soft 404"),
        ("お探しのページは見つかりませんでした", "soft 404"),
        ("Хуудас олдсонгүй", "soft 404"),
        ("町だより 第404号", "kept"),
        ("404号室のご案内", "kept"),
        ("落とし物の持ち主は見つかりませんでした", "kept"),
    ],
)
def test_a_short_page_whose_title_says_not_found(title, expected):
    assert reason(page(SORRY, title)) == expected
    assert reason(page(f"<p>{JAPANESE * 20}", title)) == "kept"


@pytest.mark.parametrize(
    ("body", "url", "content_type", "expected"),
    [
        (CODE, "http://a.test/a", "text/plain", "source code"),
        (f"// {JAPANESE}\nrun()", "http://a.test/a", "application/javascript", "source code"),
        (f"# {JAPANESE}\nrun()", "http://a.test/a.py?v=2", "text/plain", "source code"),
        (f"/* {JAPANESE} */ p {{ margin: 0 }}", "http://a.test/a", "text/css", "style sheet"),
        (f"/* {JAPANESE} */ p {{ margin: 0 }}", "file:///a.css", None, "style sheet"),
        (page(f"<p>{JAPANESE}"), "http://a.test/wiki/Node.js", "text/javascript", "kept"),
        (f"{JAPANESE}\n" * 6 + CODE, "http://a.test/a.txt", "text/plain", "kept"),
        (JAPANESE, "http://example.pl/", "text/x-markdown", "kept"),
        (f"# {JAPANESE}", "http://a.test/robots.txt", "text/plain", "robots.txt"),
    ],
)
def test_files_that_are_no_documents(body, url, content_type, expected):
    assert reason(body, url, content_type) == expected


def test_a_fragment_is_no_page_but_a_whole_range_is():
    def with_range(value):
        return reason(f"<p>{JAPANESE}", status=206, headers=[("Content-Range", value)])

    ranges = "bytes 0-99/500", "bytes 100-499/500", "bytes 0-499/500"
    assert list(map(with_range, ranges)) == ["partial content", "partial content", "kept"]


@pytest.mark.parametrize(
    ("body", "expected", "is_for_a_browser"),
    [
        (f"<div id=app></div>{SCRIPT}", "needs JavaScript", True),
        (f"<iframe src=tags></iframe><div id=app></div>{SCRIPT}", "needs JavaScript", True),
        (f"<p>Loading…</p>{SCRIPT}", "needs JavaScript", True),
        (f"{MENU}<news-list></news-list>{SCRIPT}", "needs JavaScript", True),
        (f"{MENU}<script>fetch('/news').then(show)</script>", "needs JavaScript", True),
        (f"{MENU}{SCRIPT}", "only boilerplate", False),
        (f"<p>本日は休業いたします。</p><div id=disqus_thread></div>{SCRIPT}", "kept", False),
        (f"<p>本日は休業いたします。</p><div id=days></div>{SCRIPT}", "kept", True),
        (f"<p>{COOKIES}</p><button>同意する</button>", "asks for consent", False),
        (f"<p>{COOKIES}</p>", "kept", False),
        (
            f"<p>本日は休業します。明日は開きます。<p>{COOKIES}</p><button>同意する</button>",
            "kept",
            False,
        ),
        (f"<p>ただいま読み込み中です。しばらくお待ちください。{SCRIPT}", "needs JavaScript", True),
        (f"<p>Мэдээллийг ачаалж байна, түр хүлээнэ үү...{SCRIPT}", "needs JavaScript", True),
        (f"<p>ご覧になるにはJavaScriptを有効にしてください。{SCRIPT}", "needs JavaScript", True),
        (f"{MENU}<div id=app></div>{SCRIPT}", "needs JavaScript", True),
        (f"{MENU}<div>en</div>", "only boilerplate", False),
        (f"<p>本日は休業いたします。{SCRIPT}", "kept", False),
        (f"<p>{JAPANESE}<p>読み込み中…{SCRIPT}", "kept", True),
        (f"<p>{JAPANESE}{SCRIPT}", "kept", False),
        (f"<p>{ENGLISH * 2}{SCRIPT}", "another language", False),
        ("<p>ご注文の品が届くまで、二週間ほどお待ちください。", "kept", False),
        ("<p>OK", "too little text", False),
        ("<iframe src=a></iframe><p>フレーム対応のブラウザでご覧ください。", "needs frames", False),
        ("<iframe src=a></iframe><p>眼鏡のフレームを修理しています。", "kept", False),
    ],
)
def test_pages_that_lack_their_content(body, expected, is_for_a_browser):
    assert reason(page(body)) == expected
    assert needs_javascript(read_page(page(body).encode())) == is_for_a_browser


THREAD = "".join(f"<p>{japanese(n)}</p>" for n in range(8))
BOX = "<form method=post><textarea>{}</textarea></form>"


@pytest.mark.parametrize(
    ("path", "title", "body", "is_form"),
    [
        ("w?id=1", "図書館", f"<p>{JAPANESE}</p>{BOX.format(JAPANESE * 9)}", True),
        ("t/7/reply", "図書館", BOX.format("") + THREAD, True),
        ("post.php?t=7", "「図書館」への返信", BOX.format("") + THREAD, True),
        ("t/7/reply", "返信する", THREAD + BOX.format(""), True),
        ("t/7", "図書館", THREAD + BOX.format("コメントをどうぞ"), False),
        ("bbs", "掲示板", BOX.format("") + THREAD, False),
        ("blog/7", "動画の編集", THREAD + BOX.format(""), False),
        ("guide/edit", "編集", THREAD, False),
    ],
)
def test_a_page_for_editing_or_replying_makes_no_record(path, title, body, is_form):
    result = outcome(page(body, title), f"http://a.test/{path}")
    assert (getattr(result, "reason", "") == "form to edit or reply") == is_form


def test_a_feed_makes_no_record_and_withdraws_an_older_one():
    item = f"<item><title>案内</title><description>{JAPANESE}</description></item>"
    result = outcome(f"<rss><channel>{item}</channel></rss>", content_type="application/rss+xml")
    assert result.absence.reason == result.reason == "feed"
