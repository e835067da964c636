import json

import pytest

from langfilter import detect, read_page
from tests.texts import ENGLISH, JAPANESE, MENKSOFT, TRADITIONAL, page


def text_of(markup, content_type=None):
    return read_page(markup.encode(), content_type).text


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<p>本<b>日</b>は<a href=x>晴天</a>\n  なり</p>", "本日は晴天なり"),
        ("<p>one\n<i>two</i>  three<br>four<p>five", "one two three\nfour\nfive"),
        ("<p><ruby>明日<rp>(<rt>あした<rp>)</ruby>は", "明日は"),
        ("<p><ruby><rb>遠<rt>えん<rb>足<rt>そく</ruby>です", "遠足です"),
        ("<p>a<script>b</script><style>c</style><!-- d --><template><p>e</template>f", "af"),
        ("<script src=x /><p>after", "after"),
        ("<title>open<p>after", "after"),
        ("<p>a<svg><text>b</text></svg>c<x-y>d</x-y><video>e</video>f", "acdf"),
        ("<p>a<span class='x sr-only'>b</span><b class='d-none d-md-inline'>c</b>", "ac"),
        ("<p>a <select><option>b</select> <button>c</button>", "a c"),
        ("<p>a<span style='white-space:pre-line'>b\nc</span>", "ab\nc"),
        ("<p class=whitespace-pre-wrap>あ\nい", "あ\nい"),
        ("<p>葛<img alt=𠮷>と<img alt=写真><img alt=👩‍🍳><img alt=→>", "葛𠮷と👩‍🍳"),
        ("<p><b>ᠤᠯᠤᠰ</b>\u202f<b>ᠤᠨ</b>", "ᠤᠯᠤᠰ\u202fᠤᠨ"),
        ("<table><tr><th><th>a<th>b<tr><td>c<br>d<td><p>e<td></table>", "\ta\tb\nc d\te\t"),
        ("<table><tr><td>a<td>b<tr><td>c<td>d</table>", "a\tb\nc\td"),
        ("<table><tr><td>a<td><h2>b</h2>c<tr><td>d<td>e</table>", "a\nb\nc\nd\ne"),
        ("<div><rt>a<p>b", "a\nb"),
        ("<font>" * 600 + "a<script>b</script>c", "ac"),
        ("<p>be\0fore</html><p>after", "before\nafter"),
        ("<pre>if a:\n  b</pre>", "if a:\n  b"),
        ("<p>&#26085;&#x672c;&amp;lt;", "日本&lt;"),
        ("<frameset><noframes><p>no <b>frames</b></noframes></frameset>", "no frames"),
        (f"<p>{TRADITIONAL}\u180b\u200d{MENKSOFT}", f"{TRADITIONAL}\u180b\u200d{MENKSOFT}".strip()),
    ],
    ids=lambda value: ascii(value[-40:]),
)
def test_visible_text(markup, text):
    assert read_page(markup.encode()).full_text == text


def test_main_content_leaves_out_menus_and_footers():
    links = "".join(f"<li><a href=/{n}>link {n}</a>" for n in range(4))
    body = (
        f"<header>Site</header><ul>{links}</ul><div class='layout has-sidebar'><h1>Heading</h1>"
        f"<p>{JAPANESE}<div id=sideBar>Tags</div></div><p>Copyright 2020 Site<footer>End</footer>"
    )
    read = read_page(page(body, "Title").encode())
    assert (read.title, read.text) == ("Heading", f"Heading\n{JAPANESE}")
    assert read.full_text.startswith("Site\nlink 0")


@pytest.mark.parametrize("opening", ["<nav><div></nav>", "<div class=menu>", "<a href=x>"])
def test_an_element_left_open_does_not_hide_the_content(opening):
    assert JAPANESE in text_of(f"<h1>Top</h1>{opening}<p>{JAPANESE}")


@pytest.mark.parametrize(
    "junk",
    ["<div>" * 100_000, "<b><x>" * 50_000 + "</i>" * 100_000, "<x>" * 50_000 + "<body>" * 50_000,
     "<br>" * 400_000],
    ids=["unclosed", "mismatched", "bodies", "many"],
)  # fmt: skip
def test_broken_nesting_loses_no_text(junk):
    assert text_of(f"<p>前です。{junk}<p>{JAPANESE}") == f"前です。\n{JAPANESE}"


@pytest.mark.parametrize("junk", ["<!--", "<a ", "<script>", "<![CDATA[", "<rt ", "&#"])
def test_endless_openings_give_a_verdict(junk):
    assert detect(f"<p>{JAPANESE}</p>{junk * 100_000}".encode()).language == "ja"


def test_feeds():
    atom = (
        '<feed xmlns="http://www.w3.org/2005/Atom"><title>日記</title><id>urn:1</id><entry>'
        '<link href="/1?a=1&amp;b=2"/><summary type="html">&lt;p&gt;一つ目&lt;a href="</summary>'
        "<content><![CDATA[<p>二つ目 &amp; <b>三つ目</b>]]></content></entry></feed>"
    )
    read = read_page(atom.encode())
    assert (read.title, read.text) == ("日記", "日記\n一つ目\n二つ目 & 三つ目")
    assert [link.href for link in read.document.links] == ["/1?a=1&b=2"]


def test_a_broken_feed_loses_no_text_or_link():
    rss = (
        "\n<?xml version='1.0'?><rss><channel><title>A &amp; B&nbsp;& C\x01</title><link>/</link>"
        "<item><title>一</title><link>/1?a&b</link><description>二<br>三 &lt;b&gt;四</description>"
        "</item><item><guid>http://a.test/2</guid><content:encoded><![CDATA[<p>五 &amp; 六"
    )
    read = read_page(rss.encode())
    assert read.text == "A & B\xa0& C\n一\n二\n三 四\n五 & 六"
    assert [link.href for link in read.document.links] == ["/", "/1?a&b", "http://a.test/2"]


def test_other_xml_gives_its_text_and_reads_no_file(tmp_path):
    (secret := tmp_path / "secret").write_text("secret")
    entity = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'
    text = text_of(f"<?xml version='1.0'?>{entity}<a><b>一</b><c><![CDATA[二]]></c>&e;</a>")
    assert text.startswith("一\n二")
    assert "secret" not in text


def test_json_values_count_and_keys_do_not():
    document = json.dumps({ENGLISH: [[{"body": f"<p>{JAPANESE}</p>"}]], "n": 1})
    assert text_of(document) == JAPANESE
    assert text_of(document[: document.index("</p>") - 3]) == JAPANESE[:-1]


@pytest.mark.parametrize(
    "text", ["<br> if a<b then <p>", '["引用", 1]\nその続き', "see <rss> tags"]
)
def test_plain_text_that_looks_like_something_else(text):
    assert text_of(text, "text/plain") == text


def test_plain_text_keeps_its_angle_brackets():
    assert text_of("a <b> c\r\n\r\nd &amp;", "text/plain") == "a <b> c\nd &amp;"


def test_a_page_that_is_parsed_in_pieces_keeps_its_text(monkeypatch):
    markup = "<script>a<b</script><p>上<b>と</b>下" * 9 + "<table>" + "<tr><td>左<td>右" * 30
    whole = read_page(markup.encode()).full_text
    monkeypatch.setattr("langfilter.page.parsing.tree.MOST_TAGS", 10)
    monkeypatch.setattr("langfilter.page.parsing.tree._PIECE_LENGTH", 50)
    assert read_page(markup.encode()).full_text.split() == whole.split()


def test_an_element_counts_the_same_without_its_end_tag(monkeypatch):
    monkeypatch.setattr("langfilter.page.parsing.tree.MOST_TAGS", 10)
    monkeypatch.setattr("langfilter.page.parsing.tree.MOST_TAGS_WITH_STRUCTURE", 50)
    for unit in (b"<p>a", b"<p>a</p>"):
        assert read_page(b"<a href=/>top</a>" + unit * 20).document.links
        assert not read_page(b"<a href=/>top</a>" + unit * 30).document.links
