import pytest

from langfilter import Reason, detect_text
from tests import texts

NOTICE = "いつも当店をご利用いただき、ありがとうございます。来週の月曜日は棚卸しのため休みます。"


@pytest.mark.parametrize(
    ("text", "written_in", "read_as"),
    [
        (NOTICE, "utf-8", "cp932"),
        (NOTICE, "utf-8", "gbk"),
        (NOTICE, "euc_jp", "cp932"),
        ("ありがとうございました。またきてくださいね。", "euc_jp", "cp932"),
        (NOTICE, "cp932", "gbk"),
        (texts.CHINESE, "utf-8", "cp932"),
        (texts.CHINESE, "gbk", "cp932"),
        (texts.CHINESE, "gbk", "euc_jp"),
        (texts.RUSSIAN, "utf-8", "cp932"),
    ],
)
def test_mojibake_is_another_language(text, written_in, read_as):
    verdict = detect_text(text.encode(written_in).decode(read_as, "replace"))
    assert verdict.reason is Reason.ANOTHER_LANGUAGE


@pytest.mark.parametrize(
    "text",
    [
        "ﾎﾝｼﾞﾂﾊ ｷｭｳｷﾞｮｳ ｲﾀｼﾏｽ｡ ﾊﾟｿｺﾝﾉ ｼｭｳﾘﾊ ｱｼﾀｶﾗ｡",
        "新作ｹﾞｰﾑ配信中｡今ｽｸﾞﾀﾞｳﾝﾛｰﾄﾞ",
        "ｷﾀ━━(ﾟ∀ﾟ)━━!! やっと届いた",
        "鮪 鯛 鰤 鰹 鯵 鰯 の刺身",
    ],
)
def test_odd_japanese_is_no_mojibake(text):
    assert detect_text(text).language == "ja"


@pytest.mark.parametrize("text", ["年末年始休業案内", "新入社員研修日程", "個人情報保護方針"])
def test_pairs_tell_japanese_in_kanji_that_chinese_uses_too(text):
    assert detect_text(text).language == "ja"


@pytest.mark.parametrize("text", ["春節期間營業時間", "新员工培训日程", "台北市立大安高中"])
def test_short_chinese_is_refused(text):
    assert detect_text(text).language is None
