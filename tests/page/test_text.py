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
        ("<p>be\0fore</html><p>after", "before\nafter"),
        ("<pre>if a:\n  b</pre>", "if a:\n  b"),
        ("<p>&#26085;&#x672c;&amp;lt;", "日本&lt;"),
        ("<frameset><noframes><p>no <b>frames</b></noframes></frameset>", "no frames"),
        (f"<p>{TRADITIONAL}\u180b\u200d{MENKSOFT}", f"{TRADITIONAL}\u180b\u200d{MENKSOFT}".strip()),
    ],
)
def test_visible_text(markup, text):
    assert text_of(markup) == text


def test_main_content_leaves_out_menus_and_footers():
    links = "".join(f"<li><a href=/{n}>link {n}</a>" for n in range(4))
    body = (
        f"<header>Site</header><ul>{links}</ul><div class='layout has-sidebar'><h1>Heading</h1>"
        f"<p>{JAPANESE}<div id=sideBar>Tags</div></div><p>Copyright 2020 Site<footer>End</footer>"
    )
    read = read_page(page(body, "Title").encode())
    assert (read.title, read.text) == ("Title", f"Heading\n{JAPANESE}")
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


@pytest.mark.parametrize("junk", ["<!--", "<a ", "<script>", "<![CDATA[", "<a href=x>", "&#"])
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


def test_json_values_count_and_keys_do_not():
    document = json.dumps({ENGLISH: [[{"body": f"<p>{JAPANESE}</p>"}]], "n": 1})
    assert text_of(document) == JAPANESE
    assert text_of(document[: document.index("</p>") - 3]) == JAPANESE[:-1]


def test_plain_text_keeps_its_angle_brackets():
    assert text_of("a <b> c\r\n\r\nd &amp;", "text/plain") == "a <b> c\nd &amp;"
