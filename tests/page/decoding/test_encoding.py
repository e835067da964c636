import pytest

from langfilter import read_page
from tests.texts import CHINESE, JAPANESE, page


@pytest.mark.parametrize("encoding", ["utf-8", "cp932", "euc_jp", "iso2022_jp"])
@pytest.mark.parametrize("label", ["", "ISO-8859-1", "utf-8"])
def test_a_stray_byte_loses_nothing(encoding, label):
    half = f"<p>{JAPANESE}".encode(encoding)
    read = read_page(half + b"\xff" + half, f"text/html; charset={label}")
    assert (read.encoding, read.text) == (encoding, f"{JAPANESE}\n{JAPANESE}")


@pytest.mark.parametrize("encoding", ["utf-8", "cp932", "euc_jp", "utf-16-le"])
def test_a_body_cut_inside_a_character(encoding):
    assert read_page(f"<p>{JAPANESE}".encode(encoding)[:-1]).text == JAPANESE[:-1]


def test_one_long_run_of_euc_jp():
    assert read_page((JAPANESE * 20).encode("euc_jp")).encoding == "euc_jp"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_with_no_mark_and_no_ascii(encoding):
    assert read_page(JAPANESE.encode(encoding), "text/plain").text == JAPANESE


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("A könyvtár este kilencig lesz nyitva, és az első emeleten is működik.", "iso8859-2"),
        ("Die Bücherei öffnet später, weil größere Arbeiten nötig sind.", "cp1252"),
        ("הספרייה תהיה פתוחה עד תשע בערב החל מהחודש הבא", "cp1255"),
    ],
)
def test_other_alphabets_are_not_taken_for_ours(text, encoding):
    assert read_page(page(text).encode(encoding), f"text/html; charset={encoding}").text == text


@pytest.mark.parametrize("labelled", [True, False])
@pytest.mark.parametrize("encoding", ["cp932", "euc_jp"])
@pytest.mark.parametrize(
    "top",
    [
        lambda encoding: ("<p>" + "━" * 40).encode(encoding) * 30,
        lambda _: f"<script>/* {JAPANESE * 30} */</script>".encode(),
        lambda _: f"<!-- {CHINESE * 30} -->".encode("gbk"),
    ],
    ids=["ruled lines", "script", "comment"],
)
def test_the_top_of_a_page_does_not_decide(top, encoding, labelled):
    label = {"cp932": "Shift_JIS", "euc_jp": "EUC-JP"}[encoding] * labelled
    body = top(encoding) + f"<p>{JAPANESE}".encode(encoding)
    assert read_page(body, f"text/html; charset={label}").encoding == encoding


def test_a_label_loses_only_to_the_whole_page():
    body = f"<p>{JAPANESE}".encode() * 4 + f"<p>{JAPANESE}".encode("cp932") * 40
    assert read_page(body, "text/html; charset=Shift_JIS").encoding == "cp932"
    assert read_page(body, "text/html; charset=utf-8").encoding == "cp932"


@pytest.mark.parametrize("encoding", ["cp932", "euc_jp"])
def test_rare_kanji_cut_inside_a_character(encoding):
    text = "鮪と鯛と鰤と鰹と鯵と鰯の刺身盛合"
    assert read_page(text.encode(encoding)[:-1]).text == text[:-1]


def test_katakana_is_not_taken_for_accents():
    body = "<p>ソフトウェアダウンロードサービス".encode("cp932")
    assert read_page(body, "text/html; charset=ISO-8859-1").encoding == "cp932"
