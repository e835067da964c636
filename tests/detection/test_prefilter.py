import html
import json
import random

import pytest

from langfilter import Detector, Page
from langfilter.detection.mongolian.training import count_words
from langfilter.detection.mongolian.words import CYRILLIC_WRITING
from langfilter.detection.prefilter import LONG_PAGE_BYTES, Prefilter
from langfilter.languages import ALL
from tests import texts
from tests.forms.test_arial_mon import ARIAL_MON

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "gb18030", "ascii"]
JAPANESE = [*UNICODE, "cp932", "euc_jp", "iso2022_jp"]
WANTED = [
    (texts.JAPANESE, "ja", JAPANESE),
    ("東京都渋谷区神宮前駅前広場駐輪場", "ja", JAPANESE),
    (
        " ".join(f"{city}駅 {city}市" for city in "横浜 千葉 仙台 広島 札幌 神戸 浜松".split()),
        "ja",
        JAPANESE,
    ),
    ("ｼﾝｾｲﾋﾝﾉｵｼﾗｾﾃﾞｽ ﾎﾝｼﾞﾂﾊｷｭｳｷﾞｮｳｼﾏｽ", "ja", [*UNICODE, "cp932"]),
    (texts.MONGOLIAN, "mn-Cyrl", [*UNICODE, "cp1251"]),
    (texts.MONGOLIAN.upper(), "mn-Cyrl", [*UNICODE, "cp1251"]),
    ("Бvх хvн єглєє бvр энд ирдэг.", "mn-Cyrl", [*UNICODE, "cp1251"]),
    (ARIAL_MON, "mn-Cyrl", ["utf-8", "utf-16", "ascii", "latin-1"]),
    (texts.TRADITIONAL, "mn-Mong", UNICODE),
    (texts.MENKSOFT, "mn-Mong", UNICODE),
    (texts.ZCODE, "mn-Mong", UNICODE),
]
OTHERS = [texts.ENGLISH, texts.RUSSIAN, texts.CHINESE, texts.KOREAN, texts.BURYAT, texts.MANCHU]
STRAYS = ["Русский", "日本語", "Монгол", "\ue2c4", "ᠨᠣ", "の", "&nbsp;", "\\", "é"]
PADDING = f"<script>{'x' * LONG_PAGE_BYTES}</script>"


def references(text):
    return text.encode("ascii", "xmlcharrefreplace").decode()


FORMATS = [
    lambda text: texts.page(f"{PADDING}<p>{text}"),
    lambda text: texts.page(f"<p>{text}"),
    lambda text: texts.page(f"{PADDING}<p>" + "".join(f"&#x{ord(c):05X};" for c in text)),
    lambda text: json.dumps({"id": " " * LONG_PAGE_BYTES, "text": text}),
    lambda text: json.dumps({"text": f"<p>{references(text)}</p>"}).replace("&", "\\u0026"),
    lambda text: f"<rss><item><description>{html.escape(references(text))}</description></item>",
]


@pytest.mark.parametrize(("text", "language", "encodings"), WANTED, ids=range(len(WANTED)))
def test_a_wanted_page_passes_in_any_form(text, language, encodings):
    prefilter = Prefilter({language})
    assert not prefilter.refuses(Page.of_text(text))
    for encoding in encodings:
        for form in FORMATS:
            body = form(text).encode(encoding, "xmlcharrefreplace")
            assert not prefilter.refuses(Page(body)), body[-200:]


@pytest.mark.parametrize(
    "markup",
    [
        texts.ENGLISH,
        texts.RUSSIAN,
        texts.CHINESE,
        f"{texts.ENGLISH}<a>Русский</a><a>日本語</a><a>简体中文</a>",
        f"{texts.ENGLISH}<i>\ue2c4</i><i>\ue2c5</i><i>\ue2c6</i><i>&#xe2c7;</i>",
    ],
)
def test_other_pages_are_refused(markup):
    assert Prefilter().refuses(Page(texts.page(PADDING + markup).encode()))


@pytest.mark.parametrize("language", sorted(ALL))
def test_a_tag_around_every_letter_hides_nothing(language):
    text = {"ja": texts.JAPANESE, "mn-Cyrl": texts.MONGOLIAN, "mn-Mong": texts.MENKSOFT}[language]
    tag = '<span lang="MN" style="font-family: Arial, sans-serif; font-size: 11pt">{}</span>'
    page = Page(texts.page("".join(map(tag.format, text))).encode())
    assert not Prefilter({language}).refuses(page)


def test_only_the_languages_asked_for_pass():
    page = Page(texts.JAPANESE.encode())
    assert Prefilter({"mn-Cyrl", "mn-Mong"}).refuses(page)


def test_an_unreadable_page_keeps_its_own_reason():
    assert not Prefilter().refuses(Page(b"%PDF-1.7"))


def test_it_never_changes_what_is_kept(tmp_path):
    profile = tmp_path / "profile.json"
    count_words([[texts.RUSSIAN, texts.BURYAT]])[CYRILLIC_WRITING].profile().save(profile)
    detectors = [
        Detector(),
        Detector(profiles=[profile]),
        Detector(japanese_threshold=0.1, mongolian_threshold=9),
        Detector(japanese_method="published", japanese_threshold=0.2),
    ]
    chance, refused, kept = random.Random(0), 0, 0
    for _ in range(600):
        wanted, _, encodings = chance.choice(WANTED)
        pieces = [wanted[chance.randrange(9) :][: chance.randrange(40)], *OTHERS, *STRAYS]
        text = chance.choice([" ", "<p>", "<nav>"]).join(
            chance.sample([pieces[0]] * 6 + pieces, chance.randint(1, 3))
        )
        body = chance.choice(FORMATS)(text).encode(chance.choice(encodings), "xmlcharrefreplace")
        detector, language = chance.choice(detectors), chance.choice(sorted(ALL))
        prefilter = Prefilter({language}, trusts_labels=detector.japanese_method == "published")
        is_refused = prefilter.refuses(Page(body))
        is_kept = detector.judge(Page(body), quick=False).language == language
        assert not (is_refused and is_kept), text
        refused, kept = refused + is_refused, kept + is_kept
    assert refused > 200
    assert kept > 50


def test_one_run_of_kanji_is_found_wherever_it_stands():
    refuses = Prefilter({"ja"}).refuses
    for at in range(4000, 4200):
        assert not refuses(Page(b" " * at + "駅前駐輪場".encode() + b" " * 5000))
