import html.entities
import json

import pytest

from langfilter import Reason, detect, detect_text, read_page
from langfilter.forms.arial_mon import is_arial_mon, to_cyrillic
from tests import texts

MONGOLIAN = "Өнөөдөр сумын номын санд ёслол болж, хүн бүр нэг ч гэсэн ном авав."


def garbled(text):
    return text.translate(str.maketrans("ӨөҮү", "ЄєЇї")).encode("cp1251").decode("cp1252")


ARIAL_MON = garbled(MONGOLIAN)
NAMED = "".join(
    c if c.isascii() else f"&{html.entities.codepoint2name[ord(c)]};" for c in ARIAL_MON
)
NUMBERED = ARIAL_MON.encode("ascii", "xmlcharrefreplace").decode()


@pytest.mark.parametrize(
    "body",
    [
        f"<p>{ARIAL_MON}".encode(),
        f"<p>{ARIAL_MON}".encode("utf-16"),
        f"<p>{ARIAL_MON}".encode("latin-1"),
        f"<p>{NAMED}".encode(),
        f"<p>{NUMBERED}".encode(),
        f"<p>{ARIAL_MON.replace('º', '<span>º</span>')}".encode(),
        f"<rss><item><description>{html.escape(NAMED)}</description></item></rss>".encode(),
        json.dumps({"text": ARIAL_MON}).encode(),
    ],
    ids=["letters", "utf-16", "bytes", "named", "numbered", "spans", "feed", "json"],
)
@pytest.mark.parametrize("label", ["", "utf-8", "ISO-8859-1", "windows-1251", "x-user-defined"])
def test_a_page_is_read_however_it_comes(body, label):
    content_type = f"text/html; charset={label}"
    page = read_page(body, content_type)
    assert (page.text, page.decoded.is_arial_mon) == (MONGOLIAN, True)
    assert detect(body, content_type).language == "mn-Cyrl"


@pytest.mark.parametrize("text", [ARIAL_MON, NAMED, "Ìîíãîë Óëñûí"])
def test_text_is_found(text):
    assert detect_text(text).language == "mn-Cyrl"


@pytest.mark.parametrize(
    "text", ["Үүлэн өнгө өөр", "ӨНӨӨДӨР ҮДЭШ", "бид явж байхад", "одоо болоод байна"]
)
def test_a_few_words_as_bytes_with_no_label(text):
    assert read_page(garbled(text).encode("latin-1")).text == text


def test_a_link_still_leads_where_it_did():
    page = read_page(f'<p><a href="/Ìîíãîë.html">Ìîíãîë</a> {ARIAL_MON}'.encode())
    assert [(link.href, link.text) for link in page.document.links] == [("/Ìîíãîë.html", "Монгол")]


@pytest.mark.parametrize(
    "text",
    [
        garbled(texts.RUSSIAN),
        garbled("Її родина живе в Європі, і вона поїде туди наступного місяця."),
        "L'été dernier, l'élève est allé à la bibliothèque créée près de l'hôtel.",
        "Það þýðir að þú átt þá bók í því húsi á Íslandi.",
        "Üç küçük çocuk öğle üstü köprüyü geçti.",
        "Type the accents áéíóú ÁÉÍÓÚ àèìòù and äöüß like this ººººº ¿¿¿",
        "A line of ornaments, ºººººººººººº and ¿¿¿¿¿¿¿¿¿¿",
        texts.CHINESE.encode("gbk").decode("latin-1"),
    ],
)
def test_other_languages_stay_as_they_are(text):
    assert not is_arial_mon(text)
    assert read_page(f"<p>{text}".encode()).source == f"<p>{text}"
    assert detect_text(text).reason is Reason.ANOTHER_LANGUAGE


def test_latin_words_beside_it_stay():
    french = "Il va à Véné, été comme hiver."
    once = to_cyrillic(f"{ARIAL_MON}\n{french} Ìoíãîë")
    assert once == f"{MONGOLIAN}\n{french} Мoнгол" == to_cyrillic(once)


def test_a_lone_letter_is_read_by_its_neighbours():
    text = "Ч.Бат ч Linux-н kernel, by А.Болд"
    assert to_cyrillic(f"{ARIAL_MON} {garbled(text)} 728×90") == f"{MONGOLIAN} {text} 728×90"


def test_ukrainian_in_windows_1251_keeps_its_letters():
    text = "Її родина живе в Європі, і вона поїде туди наступного місяця."
    assert read_page(text.encode("cp1251")).text == text
