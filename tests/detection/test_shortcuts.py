"""The second shortcut: when it may decide, and when it must leave a page to the full path."""

import pytest

from langfilter import Detector, Page
from tests import texts

MENU = "<nav>" + "<a href=/>お知らせとご案内</a> " * 40 + "</nav>"
STATIONS = "".join(f"<li>{city}駅 {city}市役所" for city in "横浜 千葉 仙台 広島 札幌 神戸".split())


def page_of(body):
    return Page(f"<!doctype html>{body}".encode())


@pytest.mark.parametrize(
    "body",
    [
        f"{MENU}<p>本日は休業いたします。",
        f"<body class=has-sidebar><p>{texts.JAPANESE * 3}",
        f"<p>{texts.JAPANESE}<ul>{STATIONS * 4}</ul>",
        f"{MENU}<p>{texts.JAPANESE * 2000}",
    ],
    ids=["little outside the links", "a class on the body", "a list of kanji", "long"],
)
def test_it_decides_a_page_in_one_language(body):
    assert Detector().shortcut(page_of(body)).language == "ja"


@pytest.mark.parametrize(
    "body",
    [
        f"{MENU}<p>本日は休業いたします。<div id=comments>Өнөөдөр хүүхэд</div>",
        f"<p>{texts.JAPANESE * 2}<p>{'这个问题 没有办法 ' * 70}<p>{texts.JAPANESE * 20}",
        f"{MENU * 90}<blockquote>{texts.ENGLISH}</blockquote>{MENU * 110}<p>{texts.JAPANESE}",
    ],
    ids=["another wanted language", "a list in Chinese", "a passage between long menus"],
)
def test_it_leaves_a_page_whose_main_content_could_be_in_another_language(body):
    assert Detector().shortcut(page_of(body)) is None


def test_a_long_text_counts_in_full_though_only_samples_are_read():
    body = f"<p>{texts.ENGLISH * 2000}<p>{texts.JAPANESE * 20}"
    assert Detector().shortcut(page_of(body)).reason == "another language"


def test_content_that_is_already_read_is_judged_without_a_parse_of_the_first_words():
    page = page_of(f"<p>{texts.ENGLISH}")
    assert page.text
    assert Detector().judge(page).reason == "another language"
    assert "opening" not in vars(page)
