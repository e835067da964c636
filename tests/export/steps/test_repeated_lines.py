import pytest

from tests.export.folders import article, record

FOOTER = "この記事が気に入ったら、友だちにも教えてください。"

pytestmark = pytest.mark.usefixtures("small_batches")


def site(count, *template):
    return [record(f"/{n}", article(n), *template) for n in range(count)]


def test_a_line_on_three_pages_of_a_site_goes(exported):
    elsewhere = record("https://other.jp/", article("other"), FOOTER)
    third = record("https://www.example.jp/2", article(2), f" {FOOTER}")
    result = exported([*site(2, FOOTER), elsewhere, third])
    texts = [article(0), article(1), elsewhere["text"], article(2)]
    assert list(result.texts.values()) == texts


def test_a_line_on_two_pages_stays(exported):
    records = site(2, FOOTER)
    assert [row["text"] for row in exported(records).rows] == [x["text"] for x in records]


def test_the_step_can_be_turned_off(exported):
    result = exported(site(4, FOOTER), keep_repeated_lines=True)
    assert [text.endswith(FOOTER) for text in result.texts.values()] == 4 * [True]


def test_records_with_no_url_are_no_site(exported):
    records = [record("", article(n), FOOTER, id=str(n)) for n in range(4)]
    assert [row["text"] for row in exported(records).rows] == [x["text"] for x in records]


def test_a_template_longer_than_the_articles_makes_no_duplicates(exported):
    template = article("template", 60)
    result = exported([*site(10, template), record("/empty", "準備中です。", template)])
    assert result.texts == {f"/{n}": article(n) for n in range(10)}
    assert result.reasons == {"/empty": "too little text"}


@pytest.mark.parametrize("others", [0, 5])
@pytest.mark.parametrize("min_chars", [0, 200])
def test_copies_of_an_article_are_no_template(exported, others, min_chars):
    copies = [record(f"/copy/{n}", f"閲覧数は{n}回です。", article("a"), FOOTER) for n in range(6)]
    result = exported([*copies, *site(others, FOOTER)], min_chars=min_chars)
    [kept] = [text for url, text in result.texts.items() if "copy" in url]
    assert article("a") in kept
    assert (FOOTER in kept) == (not others)
    assert list(result.reasons.values()) == 5 * ["near-duplicate"]


def test_copies_with_a_word_changed_in_a_long_paragraph_are_no_template(exported):
    paragraphs = [article(n, 4).replace("\n", "") for n in range(5)]
    text = "\n".join(paragraphs)
    copies = [record(f"/{n}", text.replace(x, f"さて{x}")) for n, x in enumerate(paragraphs)]
    [kept] = exported(copies).texts.values()
    assert kept.replace("さて", "") == text


def test_captures_of_one_page_are_no_template(exported):
    result = exported([record("/a", article(n), FOOTER) for n in range(4)])
    assert result.texts["/a"].endswith(FOOTER)


def test_only_a_small_site_of_short_pages_keeps_what_they_share(exported):
    records = [record(f"/{n}", article(n, 2), article("shared", 3)) for n in range(10)]
    assert [row["text"] for row in exported(records[:9]).rows] == [x["text"] for x in records[:9]]
    assert list(exported(records).reasons.values()) == 10 * ["too little text"]


def test_an_article_that_other_pages_quote_whole_keeps_its_text(exported):
    quoting = [record(f"/q{n}", article(f"q{n}"), article("a")) for n in range(3)]
    result = exported([*quoting, record("/a", article("a")), *site(8)])
    assert result.texts["/a"] == article("a")
    assert result.texts["/q0"] == article("q0")


def test_only_the_article_itself_keeps_what_archives_repeat(exported):
    quoting = [record(f"/q{n}", article(f"q{n}"), article("a"), article("b")) for n in range(3)]
    pages = [record("/a", article("a")), record("/b", article("b"))]
    result = exported([*quoting, *pages, record("/both", article("a"), article("b")), *site(8)])
    assert (result.texts["/a"], result.texts["/b"]) == (article("a"), article("b"))
    assert result.reasons == {"/both": "only quotes other pages"}


def test_a_short_page_with_text_of_its_own_does_not_keep_a_template(exported):
    section = [record(f"/s{n}", article(f"s{n}"), article("box", 3)) for n in range(3)]
    result = exported([*section, record("/short", article("own", 2), article("box", 3)), *site(8)])
    assert result.reasons == {"/short": "too little text"}


def test_an_empty_page_does_not_keep_its_sections_sidebar(exported):
    sidebar = article("sidebar").replace("。", "").replace("す", "").replace("した", "")
    section = [record(f"/s{n}", article(f"s{n}"), sidebar) for n in range(3)]
    result = exported([*section, record("/empty", "準備中", sidebar), *site(8)])
    assert result.reasons == {"/empty": "too little text"}


def test_a_footer_after_code_goes(exported):
    code = "use strict;\nuse warnings;\nprint 'hello';"
    assert exported(site(3, code, "Copyright 2026 by the authors")).texts["/0"].endswith(code)


def test_an_article_keeps_the_headline_and_lead_that_teasers_repeat(exported):
    headline, lead = "図書館の新しい時間", article("lead", 1)
    teasers = [record(f"/t{n}", article(f"t{n}"), headline, lead, FOOTER) for n in range(3)]
    page = record("/a", headline, lead, article("a"), FOOTER, title=headline)
    result = exported([page, *teasers, *site(8, FOOTER)])
    assert result.texts["/a"] == "\n".join([headline, lead, article("a")])
    assert result.texts["/t0"] == article("t0")


def test_a_headline_in_every_sidebar_protects_only_itself(exported):
    headline = "図書館の新しい時間"
    page = record("/a", headline, article("a"), FOOTER, title=headline)
    assert exported([page, *site(5, headline, FOOTER)]).texts["/a"] == f"{headline}\n{article('a')}"


def test_a_title_that_every_page_has_is_repeated(exported):
    records = [record(f"/{n}", "山の宿", article(n), title="山の宿") for n in range(3)]
    assert exported(records).texts == {f"/{n}": article(n) for n in range(3)}


@pytest.mark.parametrize(
    ("line", "others", "stays"),
    [
        ("use strict;\nsub main {\n}\n__END__", 0, True),
        ("まとめ", 10, True),
        ("和室\t" + "8,800円\t" * 5 + "朝食つき", 10, True),
        ("スポンサーリンク", 0, False),
        (FOOTER * 2, 10, False),
    ],
)
def test_within_an_article_code_headings_and_rows_stay(exported, line, others, stays):
    records = [record(f"/a{n}", article(f"a{n}"), line, article(f"b{n}")) for n in range(3)]
    assert (line in exported([*records, *site(others)]).texts["/a0"]) == stays


def test_a_short_rare_line_at_either_end_goes(exported):
    records = [record(f"/a{n}", "前へ", article(f"a{n}"), "次へ") for n in range(3)]
    assert exported([*records, *site(10)]).texts["/a0"] == article("a0")
