"""Main content, on other forms of the faults that tests/text-cases holds."""

import json

import pytest

from langfilter import read_page
from tests.texts import ENGLISH, page

FIRST = "市は十日、駅の北口に図書館と保育所の入る建物を造ると発表した。"
SECOND = "工事は来年の春に始まり、三年後の完成を目指す。費用の半分は国が負担する。"
OTHER = "読者の皆さまからのお便りをお待ちしています。採用された方には記念品を送ります。"
HEADLINE = "駅前の再開発が決まる"
H1, BODY = f"<h1>{HEADLINE}</h1>", f"<p>{FIRST}</p><p>{SECOND}</p>"
MENU = "<ul>" + "".join(f"<li><a href=/{n}>お知らせ{n}</a>" for n in range(5)) + "</ul>"
ARTICLE = f"<article>{H1}{BODY}</article>"
INSERT = f"<article>{H1}<p>{FIRST}<p>{{}}<p>{SECOND}</article>"
TEASERS = "".join(
    f"<div><h3><a href=/{n}>新しい橋の工事が始まる{n}</a></h3><p>川に架かる新しい橋の{n}…</p></div>"
    for n in range(3)
)
STREAMED = (
    f"<main>{H1}<!--$?--><template id=B:0></template><p>読み込んでいます。</p><!--/$--></main>"
    f"<div hidden id=S:0><p>{FIRST}</p><template id=P:1></template></div>"
    f"<div hidden id=S:1><p>{SECOND}</p></div>"
)
JSON_LD = "<script type=application/ld+json>{}</script>".format(
    json.dumps({"@graph": [{"articleBody": f"{FIRST}\n{SECOND}"}]})
)


def read(body):
    return read_page(page(f"<nav>{MENU}</nav>{body}<footer>© 2025 Example</footer>").encode())


PAGES = {
    "plain": f"<div>{H1}{BODY}</div>",
    "lead in a header": f"<header>{H1}<p>{FIRST}</p></header><div><p>{SECOND}</p></div>",
    "in an aside": f"{H1}<aside>{BODY}</aside><aside>{MENU}</aside>",
    "all in an aside": f"<aside>{H1}{BODY}</aside>",
    "lead, then an aside": f"<header>{H1}<p>{FIRST}</p></header><aside><p>{SECOND}</p></aside>",
    "in noscript": f"<div id=app>読み込み中</div><noscript>{H1}{BODY}</noscript>",
    "named sidebar": f"<div class=sidebar>{H1}{BODY}</div>",
    "named menu": f"<div>{H1}<p>{FIRST}</p><div class=menu><p>{SECOND}</p></div></div>",
    "named header": f"<div>{H1}<p class=header>{FIRST}</p><p>{SECOND}</p></div>",
    "named share": f"<main>{H1}<p>{FIRST}</p><section id=social-share><p>{SECOND}</section></main>",
    "hidden until a script runs": f"{H1}<div style='display:none'>{BODY}</div>",
    "streamed": STREAMED,
    "only in JSON-LD": f"{JSON_LD}<div id=app>{H1}</div>",
    "also in JSON-LD": JSON_LD + ARTICLE,
    "twice": f"<article>{H1}<p>{FIRST}</p><div><p>{SECOND}</div><div><p>{SECOND}</div></article>",
    "sidebar before": f"<div id=sidebar><p>{OTHER * 9}</p></div><div>{H1}{BODY}</div>",
    "sidebar after": f"<div>{H1}{BODY}</div><aside><p>{OTHER * 9}</p></aside>",
    "comments": f"{ARTICLE}<div id=comments><h2>コメント</h2>{f'<div><p>{OTHER}</div>' * 5}</div>",
    "comment list": f"<div>{H1}{BODY}<ol class=commentlist><li><p>{OTHER * 3}</ol></div>",
    "comment form": f"<div>{H1}{BODY}<form><p>{OTHER}</p><textarea></textarea></form></div>",
    "consent": f"<div class=cookie-notice><p>{ENGLISH * 3}</p></div>{H1}{BODY}",
    "teasers": f"<main>{ARTICLE}<section><h2>ほかの記事</h2>{TEASERS}</section></main>",
    "orphan heading": f"<article>{H1}{BODY}<h2>新着の話題</h2>{MENU}</article>",
    "lone link": f"<article>{H1}<p>{FIRST}<p><a href=/a>完成予想図を見る</a><p>{SECOND}</article>",
    "read also": INSERT.format("関連記事：<a href=/a>橋ができる。</a>"),
    "read also over links": INSERT.format("あわせて読みたい<p><a href=/a>橋ができる！</a>"),
    "read also in Mongolian": INSERT.format("Мөн уншаарай: <a href=/a>Гүүр барьжээ.</a>"),
    "read also in its script": INSERT.format("ᠬᠣᠯᠪᠣᠭᠳᠠᠯ ᠪᠦᠬᠦᠢ ᠮᠡᠳᠡᠭᠡ᠄ <a href=/a>ᠬᠥᠭᠦᠷᠭᠡ᠃</a>"),
    "slider": f"<div id=slider><p>{OTHER * 5}</p></div><div>{H1}{BODY}</div>",
    "share label": f"<article>{H1}<div class=sns><span>シェアする</span></div>{BODY}</article>",
    "hidden block": f"<article>{H1}<p>{FIRST}</p><p hidden>{OTHER}</p><p>{SECOND}</p></article>",
    "hidden by a style sheet": (
        f"<style>.a,.memo{{display:none}}</style><article>{H1}<p class=memo>{OTHER}{BODY}</article>"
    ),
    "a wiki's name and last edit of a page": (
        f"<div><div class=pageId>bridge</div>{H1}{BODY}"
        "<div class=docInfo>bridge.txt · 最終更新: 2024/02/05</div></div>"
    ),
    "filler": f"<article>{H1}{BODY}<p>Lorem ipsum dolor sit amet, consectetur elit.</article>",
    "copyright": f"<div>{H1}{BODY}<p>Copyright 2020 Example. All rights reserved.</div>",
}


@pytest.mark.parametrize("body", PAGES.values(), ids=list(PAGES))
def test_only_the_article_is_kept(body):
    assert read(body).text.split("\n") == [HEADLINE, FIRST, SECOND]


def test_a_forums_posts_are_content():
    posts = "".join(f"<div class=comment><p>{text}</p></div>" for text in (SECOND, OTHER))
    thread = page(f"<div>{H1}<p>{FIRST}</p>{posts}</div>", f"{HEADLINE} - 掲示板")
    assert read_page(thread.encode()).text.split("\n") == [HEADLINE, FIRST, SECOND, OTHER]


@pytest.mark.parametrize(
    "line",
    [
        "<a href=/a>工事の間は北口を閉じます。</a>",
        "関連記事の多くは<a href=/a>市の広報</a>に載っている。",
    ],
)
def test_a_sentence_with_a_link_stays(line):
    text = read(f"<article>{H1}<p>{FIRST}<p>{line}<p>{SECOND}</article>").text
    assert len(text.split("\n")) == 4


def test_a_refrain_stays():
    assert read(f"<article>{H1}<p>{SECOND}<p>{FIRST}<p>{SECOND}</article>").text.count(SECOND) == 2


def test_prose_that_is_marked_up_as_headings_stays():
    assert read(f"<div>{H1}<h2>{FIRST}</h2><h2>{SECOND}</h2></div>").text.endswith(SECOND)


def test_the_headlines_of_an_index_page_are_content():
    index = read(
        "".join(f"<div><a href=/{n}>{n}日に{HEADLINE}と市が発表</a></div>" for n in range(9))
    )
    assert index.has_main_content
    assert index.text.count(HEADLINE) == 9


@pytest.mark.parametrize(
    "body",
    ["", "<div>en</div>", "<img src=a.png>", f"<div class=menu>{MENU}</div>", "<h1>案内</h1>"],
)
def test_a_page_of_menus_has_no_main_content(body):
    menus = read(body)
    assert not menus.has_main_content
    assert menus.text == menus.full_text


@pytest.mark.parametrize("body", ["<p>本日は休業します。", f"<div>{FIRST}</div>"])
def test_one_sentence_is_main_content(body):
    notice = read(body)
    assert notice.has_main_content
    assert notice.text == body.removesuffix("</div>").partition(">")[2]


def test_a_table_of_data_is_kept_whole():
    rows = "".join(
        f"<tr><td>{n}<td>{SECOND if n < 4 else f'<a href={n}>西口</a>'}" for n in range(12)
    )
    text = read(f"<article>{H1}{BODY}<table><tr><th>番号<th>内容{rows}</table></article>").text
    assert text.count("\t") == 13


def test_the_middle_of_a_long_article_is_kept():
    paragraphs = [f"{n}日、{SECOND}" for n in range(30)]
    body = "".join(f"<p>{paragraph}" for paragraph in paragraphs)
    assert read(f"<div>{H1}{body}{MENU}</div>").text.split("\n")[1:] == paragraphs


def test_a_heading_goes_with_its_section():
    body = f"<article>{H1}<p>{FIRST}<h2>購読の申し込み</h2><form><p>{OTHER}</form></article>"
    assert read(body).text.split("\n") == [HEADLINE, FIRST]


def test_a_link_that_is_left_open_links_nothing():
    blocks = read(f"{H1}<a href=/><div>{BODY}</div>").document.layout.blocks
    assert [block.linked for block in blocks if block.text in (FIRST, SECOND)] == [0, 0]


def test_a_huge_page_is_read_without_structure(monkeypatch):
    monkeypatch.setattr("langfilter.page.parsing.tree.MOST_TAGS", 10)
    monkeypatch.setattr("langfilter.page.parsing.tree.MOST_TAGS_WITH_STRUCTURE", 10)
    assert read(ARTICLE).text.startswith("お知らせ0\nお知らせ1")


def test_past_the_most_scored_blocks_text_is_still_told_from_links(monkeypatch):
    lines = [f"{n}日は休館です。" for n in range(30)]
    links = "".join(f"<p><a href=/{n}>{n}月の記事の一覧を見る</a>" for n in range(5))
    body = f"<div>{H1}{BODY}<p>{'<p>'.join(lines)}</div><div class=related>{links}</div>"
    whole = read(body).text
    monkeypatch.setattr("langfilter.page.content.model._MOST_SCORED", 5)
    assert read(body).text == whole
    assert whole.endswith(lines[-1])
