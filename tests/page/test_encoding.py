import pytest

from langfilter import read_page
from tests.texts import JAPANESE, page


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
