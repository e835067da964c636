import pytest

from langfilter.corpus.copies import copy_line
from langfilter.corpus.files import to_line
from langfilter.corpus.logs import COPY_LOG
from tests.export.folders import Exported, article, day, record, write_folder
from tests.texts import CHINESE, ENGLISH, RUSSIAN, TRADITIONAL

LIST, FOREIGN, DAMAGED = "list of links or tags", "mostly another language", "damaged characters"
COLOURS, NOUNS = "Алтан Мөнгөн Хөх".split(), "уул тал гол нар сар ус ой мод цас".split()
PROSE, MONGOLIAN = article("prose", 4), article("prose", 3, "mn-Cyrl")


def numbered(line, count=30):
    return "\n".join(line.format(n) for n in range(count))


CODE = """def count_{0}(pages):
    # Count the pages that have some text in them
    return len([page for page in pages if page.text])
print(count_{0}(pages), "件")
import os
import os"""
CASES = {
    "short": ("ja", PROSE[:199], "too little text"),
    "just long enough": ("ja", PROSE[:200], None),
    "tags": ("ja", numbered("料理 ({})", 50), LIST),
    "a cloud of tags": ("ja", numbered("旅行{}", 60).replace("\n", " "), LIST),
    "headlines": ("ja", numbered("市立図書館、第{}分館を開設"), LIST),
    "dated notices": ("ja", numbered("2026.03.01 第{}号をのせました"), LIST),
    "a table of dated links": ("ja", numbered("2026年3月1日\t第{}号のお知らせ"), LIST),
    "news that starts with dates": ("ja", numbered("2026年3月1日、第{}回を開いた。"), None),
    "paragraphs that trail off": ("ja", numbered(PROSE.replace("\n", "") + "{}…", 3), None),
    "teasers": ("ja", numbered("第{}回の集まりがありました。今回は駅前の…"), LIST),
    "Mongolian tags": (
        "mn-Cyrl",
        "\n".join(dict.fromkeys(MONGOLIAN.replace(".", "").split())),
        LIST,
    ),
    "a Mongolian cloud": ("mn-Cyrl", MONGOLIAN.replace(".", "").replace(" ", ", "), LIST),
    "an article with a list": ("ja", PROSE + "\n" + numbered("料理 ({})"), None),
    "an article with a listing": ("ja", article(1) + "\n" + numbered("+-+[<>]=.{}", 400), None),
    "a table": ("ja", numbered("第{}会議室\t定員二十名\t南館"), None),
    "prices": ("ja", numbered("和室{}号 8,800円"), None),
    "a poem": ("ja", numbered("ゆきのふるよる ひとりであるく {}"), None),
    "a song": ("mn-Cyrl", "\n".join(f"{x} ээжийн минь дуу шиг" for x in NOUNS), None),
    "short verse": ("mn-Cyrl", "\n".join(f"{x} {y}" for x in COLOURS for y in NOUNS), None),
    "one line many times": ("ja", PROSE + f"\n{article(1, 1)}" * 12, "mostly repeated lines"),
    "a refrain": ("ja", PROSE + ("\n" + article("refrain", 1)) * 3, None),
    "English": ("ja", PROSE + "\n" + numbered(ENGLISH + "{}", 8), FOREIGN),
    "some English": ("ja", PROSE + "\n" + numbered(ENGLISH + "{}", 4), None),
    "English beside code": ("ja", PROSE + "\n" + numbered(ENGLISH + "{0}\n" + CODE, 9), FOREIGN),
    "Latin names": ("mn-Cyrl", MONGOLIAN + "\n" + numbered("★ Old City Market, хот, ${}"), None),
    "Chinese": ("ja", PROSE + "\n" + numbered(CHINESE + "{}"), FOREIGN),
    "Russian": ("mn-Cyrl", MONGOLIAN + "\n" + numbered(RUSSIAN + "{}"), FOREIGN),
    "a formal style": (
        "ja",
        numbered("第{}条　駅前分館の営業時間及び駐車場利用料金を改定。"),
        None,
    ),
    "code": ("ja", PROSE + "\n" + numbered(CODE), None),
    "a program's output": ("ja", PROSE + "\n" + numbered("t/{}-load.t ....... ok.", 60), None),
    "a mark for each space": ("mn-Mong", TRADITIONAL.replace(" ", "\ue003") * 9, DAMAGED),
    "mojibake": ("ja", PROSE + PROSE[:60].encode().decode("cp932", "ignore"), DAMAGED),
    "an icon": ("ja", "\uf099 \uf09a " + PROSE, None),
}


@pytest.mark.parametrize("name", CASES)
def test_junk_is_told_from_text(exported, name):
    lang, text, reason = CASES[name]
    assert exported([record("/a", text, lang=lang)]).reasons.get("/a") == reason


@pytest.mark.parametrize(
    ("more", "facts", "reason"),
    [
        ("", {"source_format": "html", "link_share": 0.1}, None),
        ("", {"source_format": "pdf"}, None),
        ("", {"source_format": "html", "link_share": 0.3}, LIST),
        ("", {"source_format": "text"}, LIST),
        ("集まりがありました。今回は駅前の…", {"source_format": "html"}, LIST),
    ],
)
def test_short_lines_with_no_links_and_no_teasers_are_a_pages_own(exported, more, facts, reason):
    career = numbered("市立図書館第{}分館　主任司書")
    assert exported([record("/a", career, more, **facts)]).reasons.get("/a") == reason


@pytest.mark.parametrize(
    ("before", "now", "reason"),
    [({}, {"link_share": 0.0}, None), ({"source_format": "html"}, {"link_share": 0.9}, LIST)],
)
def test_the_links_are_those_of_the_latest_fetch(tmp_path, before, now, reason):
    """An older release did not note them, and a page can gain links while its text stays."""
    first = record("/a", numbered("市立図書館第{}分館　主任司書"), **before)
    folder = write_folder(tmp_path / "crawl", [first])
    again = first | {"fetched_at": day(2), "source_format": "html"} | now
    (folder / COPY_LOG).write_bytes(to_line(copy_line(again, is_text_stored=True)))
    removed = Exported.of([folder], tmp_path / "set").removed
    assert {x["fetched_at"]: x["reason"] for x in removed}.get(day(1)) == reason


def test_the_step_can_be_turned_off(exported):
    records = [
        record(f"https://{n}.jp/", x, lang=lang) for n, (lang, x, _) in enumerate(CASES.values())
    ]
    assert not exported(records, keep_junk=True, min_chars=0, keep_near_duplicates=True).removed


def test_two_copies_of_a_page_at_such_a_url_are_no_list(exported):
    copies = [record(path, article("news")) for path in ("/news", "/news/")]
    assert exported(copies).reasons == {"/news/": "duplicate"}


@pytest.mark.parametrize("title", ["第{}回の集まりに行ってきました。", "Text::Tools::Part{}"])
def test_the_titles_of_other_pages_are_a_list(exported, title):
    titles = numbered(title).split("\n")
    pages = [record(f"/{n}", title=title) for n, title in enumerate(titles)]
    assert exported([record("/all", *titles), *pages]).reasons == {"/all": LIST}


def test_prose_from_before_the_war_is_no_list(exported):
    topics = "図書 船舶 道路 学校 郵便 鉄道 森林 河川".split()
    lines = [
        f"{x}ニ関スル事務ハ町長之ヲ掌リ其ノ費用ハ町ノ負担トス但シ特別ノ事情アルトキハ此ノ限ニ在ラズ"
        for x in topics
    ]
    assert not exported([record("/law", *lines)]).removed


def test_the_index_of_a_board_is_a_list(exported):
    lines = [
        f"{n} これはどうすればよいですか。 たろう 2010年01月{n}日 10:{n}" for n in range(10, 22)
    ]
    assert exported([record("/board", *lines)]).reasons == {"/board": LIST}
