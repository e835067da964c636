"""Figures worked out from the published steps."""

import pytest

from langfilter import Detector
from tests.texts import JAPANESE, MONGOLIAN

published = Detector(japanese_method="published")


def page(label, text, encoding):
    meta = f'<meta charset="{label}">' if label else ""
    return f"<html><head>{meta}</head><body>\n<p>{text}</p></body></html>".encode(encoding)


@pytest.mark.parametrize(
    ("body", "prior", "ratio", "language"),
    [
        (page("Shift_JIS", "本" + "x" * 300, "cp932"), 0.98, 2 / 128, None),
        (page("Shift_JIS", "日本" + "x" * 300, "cp932"), 0.98, 4 / 128, "ja"),
        (page("GB2312", "あ" * 64 + "x" * 300, "gbk"), 0.5, 128 / 256, None),
        (page("GB2312", "あ" * 60 + "駅円桜" + "x" * 300, "gbk"), 0.5, 132 / 256, "ja"),
        (page("", "あ" * 200 + "x" * 112, "euc_jp"), 0.3, 400 / 512, "ja"),
        (page("EUC-JP", "あいxxxx", "euc_jp"), 0.98, 4 / 8, "ja"),
        (page("UTF-8", JAPANESE, "utf-8"), 0, 0, None),
        ('<?xml encoding="euc-jp"?><rss>あい</rss>'.encode("euc_jp"), 0.98, 1, "ja"),
    ],
    ids=range(8),
)
def test_worked_example(body, prior, ratio, language):
    verdict = published.detect(body)
    assert (verdict.prior, verdict.ratio, verdict.language) == (prior, ratio, language)


def test_mongolian_and_decoded_text_are_judged_as_usual():
    assert published.detect(page("UTF-8", MONGOLIAN, "utf-8")).language == "mn-Cyrl"
    assert published.detect_text(JAPANESE).language == "ja"
