import pytest

from langfilter import Detector, detect_text
from langfilter.addon.rule import judge_item
from langfilter.verdict import Policy
from tests.texts import CHINESE, ENGLISH, JAPANESE, KOREAN, MENKSOFT, MONGOLIAN, RUSSIAN, page

LABEL = "国際ニュース"
CODE = "def total(rows):\n    # Add up all the rows that we have.\n    return sum(rows)"


def language(page_text, *values):
    on = detect_text(page_text) if page_text is not None else None
    verdict = judge_item(values, on, Detector(), Policy())
    return verdict and verdict.language


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        *(([LABEL, text], None) for text in (ENGLISH, CHINESE, KOREAN, RUSSIAN)),
        (["the room was clean and the staff were very kind to us"], None),
        ([MONGOLIAN], "mn-Cyrl"),
        ([MENKSOFT], "mn-Mong"),
        ([JAPANESE, ENGLISH], "ja"),
        ([JAPANESE, CHINESE], "ja"),
        ([JAPANESE + ENGLISH], "ja"),
        ([JAPANESE, ENGLISH * 4], None),
        (["10.11.12." * 10 + " いつ公開するのですか。"], "ja"),
        ([f"{CHINESE}\n" * 300 + f"{JAPANESE}\n" * 40], None),
        ([f"{CHINESE}\n" * 200 + f"{JAPANESE}\n" * 200], "ja"),
        (
            [f"<div class='a b c d e f. g'><p>{MONGOLIAN}</p><pre>{ENGLISH * 9}</pre></div>"],
            "mn-Cyrl",
        ),
        ([page(f"<p>{MONGOLIAN}</p><script>/* {ENGLISH * 9} */</script>")], "mn-Cyrl"),
    ],
)
def test_running_text_has_its_own_language(values, expected):
    assert language(JAPANESE, *values) == language(ENGLISH, *values) == expected


@pytest.mark.parametrize(
    "value",
    ["Wireless Noise Cancelling Headphones WH-1000 Black", "Made in Japan.", "Acme Co. Ltd.",
     "Dr. Martens 1460 Mono Smooth Leather Lace Up Boots", "https://a.jp/the-big-news.html", CODE,
     "3f2a-9c", "北京烤鸭"],
)  # fmt: skip
def test_names_and_code_have_the_language_of_their_page(value):
    assert language(JAPANESE, value) == "ja"


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([LABEL], None),
        ([LABEL, "预算"], None),
        ([LABEL, "新書講座"], None),
        ([LABEL, "トップページ", "Council Votes on the New Budget"], None),
        (
            ["みどり書店", "東京都港区芝公園四丁目", "https://example.com/shops/12", "sku-1200-a"],
            "ja",
        ),
        (["ワイヤレスイヤホンの新しい色"], "ja"),
    ],
)
def test_names_overrule_a_foreign_page_only_with_most_letters(values, expected):
    assert language(ENGLISH, *values) == expected


def test_a_short_name_counts_only_where_there_is_no_page():
    assert (language(None, "みどり書店"), language("", "みどり書店")) == ("ja", None)
