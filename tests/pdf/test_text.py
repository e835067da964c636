"""The text and title of a PDF, read in this process."""

import pytest

from tests.pdfs import Text, column, pdf
from tests.texts import JAPANESE, MONGOLIAN, japanese

pytest.importorskip("pypdfium2")

from langfilter.pdf.document import text_and_title

SECOND = "夏休みの間は子ども向けの読み聞かせの会も毎週開かれる予定です。申し込みは要りません。"


def text_of(*pages):
    return text_and_title(pdf(*pages))[0]


@pytest.mark.parametrize("text", [f"{JAPANESE}\n{SECOND}", f"Мэдээ.\n{MONGOLIAN.strip()}"])
def test_lines_become_paragraphs(text):
    assert text_of(text) == text


def test_a_paragraph_goes_on_in_the_next_column_and_page():
    text = JAPANESE + SECOND * 2
    first, second = column(text[:40], 20), column(text[40:80], 20, x=350)
    assert text_of(first + second, column(text[80:], 20)) == text


def test_items_headings_and_cells_stay_apart():
    rows = [
        Text("図書", 100, 300),
        Text("120", 300, 300),
        Text("雑誌", 100, 315),
        Text("8", 300, 315),
    ]
    items = column("・本を借りるときに要るもの\n・本を返すときに要るもの", y=200)
    lines = text_of([Text("目 次", 100, 150, 20), *items, *rows]).split("\n")
    assert lines == ["目次", *(item.text for item in items), "図書\t120", "雑誌\t8"]


def test_a_hyphen_goes_unless_a_suffix_needs_it():
    lines = "Манай сумын номын сан ажил-", "лах цагаа сунгаж байгааг НҮБ-", "ын төлөөлөгч мэдээлэв."
    page = [Text(line, 100, 150 + 15 * n) for n, line in enumerate(lines)]
    assert (
        text_of(page)
        == "Манай сумын номын сан ажиллах цагаа сунгаж байгааг НҮБ-ын төлөөлөгч мэдээлэв."
    )


@pytest.mark.parametrize("order", [1, -1])
def test_vertical_lines_run_from_right_to_left_in_each_tier(order):
    text = (JAPANESE + SECOND)[:79] + "。"
    tiers = [
        [Text(text[at + 20 * n :][:20], 500 - 15 * n, top, is_vertical=True) for n in range(2)]
        for at, top in ((0, 100), (40, 400))
    ]
    assert text_of([line for tier in tiers for line in tier[::order]]) == text


def test_vertical_text_that_is_set_one_character_at_a_time():
    page = [Text(x, 500 - 15 * (n // 20), 150 + 10 * (n % 20)) for n, x in enumerate(JAPANESE)]
    assert text_of(page) == JAPANESE


def test_ruby_is_left_out():
    page = [
        Text("駅前の図書館", 100, 150),
        Text("としょかん", 132, 141, 5),
        Text("は休みです。", 160, 150),
    ]
    assert text_of(page) == "駅前の図書館は休みです。"


def test_page_numbers_and_running_headers_go():
    pages = [
        [
            Text(f"{name} {n + 11}", 100, 70),
            *column(japanese(n) + "。" + SECOND),
            Text("みどり町", 100, 730),
            Text(f"- {n + 1} -", 280, 770),
        ]
        for n, name in enumerate(["開館", "貸出", "返却", "予約"])
    ]
    assert text_of(*pages) == "\n".join(f"{japanese(n)}。{SECOND}" for n in range(4))


def test_text_that_recurs_stays_if_it_is_all_there_is():
    pages = [[Text(f"第{n}回の講習を終えたことを証します", 100, 50)] for n in range(5)]
    assert text_of(*pages).count("講習") == 5


def test_radicals_become_kanji():
    assert (
        text_of("⾼い⼭の⻄に⻑い川が⾒える⼾⼝があります。")
        == "高い山の西に長い川が見える戸口があります。"
    )


@pytest.mark.parametrize("encoding", ["latin-1", "mac_roman"])
def test_arial_mon(encoding):
    text = "Монгол Улсын хууль бүх хүнд адилхан хамаатай байна."
    garbled = text.replace("ү", "ї").encode("cp1251").decode(encoding)
    assert text_of(garbled) == text


def test_a_lone_final_vowel_gets_its_separator_back():
    assert text_of("ᠮᠣᠩᠭᠣᠯ ᠬᠡᠯᠡ ᠪᠠᠶᠢᠨ ᠠ᠃") == "ᠮᠣᠩᠭᠣᠯ ᠬᠡᠯᠡ ᠪᠠᠶᠢᠨ\u180eᠠ᠃"


@pytest.mark.parametrize(
    ("stated", "title"),
    [
        ("春の便り", "春の便り"),
        *(
            (junk, "図書館だより")
            for junk in ("", "Microsoft Word - 便り", "便り.docx", "無題1", "Acme ERP")
        ),
    ],
)
def test_the_title_is_its_own_or_its_heading(stated, title):
    page = [Text("四月", 400, 100), Text("図書館だより", 100, 120, 18), *column(JAPANESE)]
    assert text_and_title(pdf(page, title=stated))[1] == title
