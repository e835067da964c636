import dataclasses
import json
import re
import subprocess
import sys

import pytest

from langfilter import Detector, LangfilterError, Reason, Verdict, detect, detect_text, read_page
from langfilter.page import SIZE_LIMIT
from tests import texts
from tests.texts import CHINESE, ENGLISH, JAPANESE, MONGOLIAN, RUSSIAN, page

CODE = "for item in items: print(item.name)\n"
JAPANESE_MENU = "".join(f'<li><a href="/{n}">お知らせ{n}</a>' for n in range(150))


@pytest.mark.parametrize(
    ("text", "language", "form"),
    [
        (JAPANESE, "ja", None),
        ("東京都渋谷区役所総務部広報課", "ja", None),
        (MONGOLIAN, "mn-Cyrl", None),
        (MONGOLIAN.replace("ө", "є").replace("ү", "v"), "mn-Cyrl", None),
        (texts.TRADITIONAL, "mn-Mong", "unicode"),
        (texts.MENKSOFT, "mn-Mong", "menksoft"),
        (texts.ZCODE, "mn-Mong", "zcode"),
    ],
)
def test_found(text, language, form):
    verdict = detect_text(text)
    assert (verdict.language, verdict.form, verdict.reason) == (language, form, None)
    assert verdict.confidence > 0.8
    assert verdict.share > 0.8


@pytest.mark.parametrize(
    "text",
    [
        *(CHINESE, texts.TRADITIONAL_CHINESE, texts.KOREAN, ENGLISH, RUSSIAN, texts.BURYAT),
        *(texts.KALMYK, texts.TAJIK, texts.MANCHU),
        " ".join(map(chr, range(0xE264, 0xE2A0))),  # An icon font's sample sheet.
        "".join(map(chr, range(0xE26C, 0xE277))),  # Shift_JIS custom characters.
        " ".join(map(chr, range(0x1820, 0x1843))),  # An alphabet chart.
    ],
)
def test_refused(text):
    verdict = detect_text(text)
    assert (verdict.language, verdict.reason) == (None, Reason.ANOTHER_LANGUAGE)
    assert verdict.confidence == 0


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("市立病院前", "ja"),
        ("公民館利用規約", "ja"),
        ("社会信用体系", None),
        ("圖書館組織規程", None),
    ],
)
def test_kanji_that_both_languages_write_are_told_apart_by_their_words(text, language):
    assert detect_text(text).language == language


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (b"", Reason.TOO_LITTLE_TEXT),
        (page("<p>12:30 &nbsp;&nbsp;&nbsp; OK</p>").encode(), Reason.TOO_LITTLE_TEXT),
        (page(f"<script>{ENGLISH * 99}</script>").encode(), Reason.TOO_LITTLE_TEXT),
        (b"%PDF-1.7\n" + JAPANESE.encode(), Reason.NOT_TEXT),
        (bytes(range(256)) * 8, Reason.NOT_TEXT),
        (b"a" * (SIZE_LIMIT + 1), Reason.TOO_LARGE),
    ],
    ids=["empty", "digits", "script", "pdf", "binary", "large"],
)
def test_reasons_are_kept_apart(body, reason):
    assert detect(body, "text/html; charset=Shift_JIS").reason is reason


def test_each_method_shows_its_numbers():
    japanese, mongolian = detect_text(JAPANESE), detect_text(MONGOLIAN)
    assert japanese.prior + japanese.ratio > 1
    assert japanese.s1 is None
    assert mongolian.difference == pytest.approx(mongolian.s1 - mongolian.s2)
    assert 0.5 < mongolian.s2 <= 1


def test_verdict_is_frozen_and_survives_json():
    verdict = detect_text(ENGLISH)
    assert Verdict.from_dict(json.loads(json.dumps(verdict.to_dict()))) == verdict
    assert type(verdict.to_dict()["reason"]) is str
    with pytest.raises(dataclasses.FrozenInstanceError):
        verdict.language = "ja"


def test_thresholds():
    assert Detector(japanese_threshold=1.6).detect_text(JAPANESE).language is None
    assert Detector(mongolian_threshold=0.1).detect_text(MONGOLIAN).language is None
    mixed = JAPANESE + ENGLISH
    assert Detector(min_confidence=0.6).detect_text(mixed).language == "ja"
    assert Detector(min_confidence=0.99).detect_text(mixed).reason is Reason.ANOTHER_LANGUAGE


@pytest.mark.parametrize(
    "option",
    [{"min_confidence": 2}, {"japanese_method": "new"}, {"japanese_threshold": float("nan")}],
)
def test_wrong_option(option):
    with pytest.raises(LangfilterError):
        Detector(**option)


@pytest.mark.parametrize("quick", [True, False])
@pytest.mark.parametrize(
    ("body", "language"),
    [
        (f"<ul>{JAPANESE_MENU}</ul><p>{ENGLISH * 6}", None),
        (f"<nav>{JAPANESE_MENU}</nav><p>{CHINESE}", None),
        (f"<div>{JAPANESE * 60}</div><main><p>{ENGLISH * 3}</main>", None),
        (f"<p>{JAPANESE}<footer>{ENGLISH * 60}</footer>", "ja"),
        (f"<p>{JAPANESE * 2}<pre>{CODE * 60}</pre>", "ja"),
        (f"<p>{ENGLISH * 5}<blockquote>{JAPANESE * 4}</blockquote>", None),
        (f"<p>{CHINESE * 12}<p>{JAPANESE * 2}", None),
        (f"<p>{RUSSIAN * 12}<p>{MONGOLIAN * 3}", None),
        (f"<p>{RUSSIAN * 3}<p>{MONGOLIAN * 12}", "mn-Cyrl"),
        (f"<div class=cookie-banner>{ENGLISH * 4}</div><p>{MONGOLIAN}", "mn-Cyrl"),
        (f"<ul>{JAPANESE_MENU}</ul>", "ja"),
        (f"<p>{CHINESE}" + "".join(f"<p><a href={n}>{n} {MONGOLIAN}</a>" for n in range(40)),
         "mn-Cyrl"),
    ],
    ids=range(12),
)  # fmt: skip
def test_main_content_decides(body, language, quick):
    read = read_page(page(body).encode())
    verdict = Detector().detect_page(read) if quick else Detector().judge(read, quick=False)
    assert verdict.language == language


def test_share_counts_the_whole_page():
    verdict = detect(page(f"<p>{JAPANESE * 9}<footer>{ENGLISH * 16}</footer>").encode())
    assert verdict.language == "ja"
    assert 0.35 < verdict.share < 0.65


@pytest.mark.parametrize("text", [ENGLISH, CHINESE, JAPANESE, MONGOLIAN])
def test_a_clear_page_needs_no_extraction(text):
    clear = read_page(page(f"<p>{text}" * 400).encode())
    Detector().detect_page(clear)
    assert "content" not in vars(clear)
    assert ("document" in vars(clear)) == (text in (JAPANESE, MONGOLIAN))


def test_a_page_that_may_be_stored_is_judged_on_its_text():
    read = read_page(page(f"<p>{JAPANESE}" * 40).encode())
    assert Detector().judge(read).language == "ja"
    assert read.is_content_read


def test_the_library_imports_no_scrapy():
    code = "import sys, langfilter; langfilter.detect(b'x'); sys.exit('scrapy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_chart_of_rare_kanji_does_not_outvote_the_prose_around_it():
    chart = " ".join(map(chr, range(0x9A6C - 300, 0x9A6C)))
    assert detect_text(f"{texts.JAPANESE * 2}\n{chart}").language == "ja"
    assert detect_text(f"{texts.CHINESE * 2}\n{chart}").language is None


@pytest.mark.parametrize("wrapped", ["[өү]", r"\w"])
@pytest.mark.parametrize(
    ("text", "language"),
    [
        (MONGOLIAN, "mn-Cyrl"),
        (texts.BURYAT, None),
        (texts.TRADITIONAL, "mn-Mong"),
        (JAPANESE, "ja"),
    ],
)
@pytest.mark.parametrize("tags", [r'<span lang="MN">\g<0></span>', r"\g<0><!-- -->"])
def test_tags_inside_words_do_not_change_the_language(text, language, wrapped, tags):
    markup = re.sub(wrapped, tags, text * 20)
    assert detect(page(markup).encode()).language == language


def test_a_sidebar_in_the_same_script_does_not_decide():
    sidebar = f"<div class=sidebar>{texts.TRADITIONAL * 30}</div>"
    body = f"{sidebar}<h1>1</h1><p>{texts.MANCHU * 3}</p>{sidebar * 3}"
    assert detect(page(body).encode()).language is None


def test_the_detector_refuses_what_the_byte_filter_does():
    body = page(f"<script>{ENGLISH * 99}</script><p>ном бол сан мал гар нар хот").encode()
    assert detect_text("ном бол сан мал гар нар хот").language == "mn-Cyrl"
    assert Detector().judge(read_page(body), quick=False).language is None
