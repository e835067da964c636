import re

import pytest
from hypothesis import given, strategies

from langfilter import search_key
from tests.conversion.roman import traditional
from tests.conversion.samples import LOOSE, MANCHU, MENKSOFT, STANDARD, ZCODE
from tests.examples import python


@pytest.mark.parametrize("text", [MENKSOFT, ZCODE, LOOSE], ids=ascii)
def test_every_form_has_one_key(text):
    assert search_key(text) == search_key(STANDARD)


@pytest.mark.parametrize(
    "ways",
    [
        ["bain_a", "baina", "bain a", "bain-a", "bain\xa0e", "bayin_a"],
        ["moŋgol-un", "moŋgol un", "moŋgol_un", "moŋgol -un", "muŋgul\xa0ün"],
        ["amidurag1san", "amiduragsan"],
    ],
)
def test_the_ways_to_type_a_word(ways):
    assert len({search_key(traditional(way)) for way in ways}) == 1


def test_different_words_have_different_keys():
    words = traditional("nom mal sar_a čag šar_a jam bal lam").split() + MANCHU.split()[:3]
    assert len(set(map(search_key, words))) == len(words)


def test_traditional_words_are_ascii_and_apart_from_their_neighbours():
    key = search_key(f"PDF{traditional('nom-un')}᠃ ᠑᠙{MANCHU}")
    assert re.fullmatch(r"pdf 0nom 0on[ a-z0-9]+", key)
    assert "19" in key.split()


def test_it_loads_no_scrapy():
    code = "import langfilter, sys; langfilter.search_key('ном'); print('scrapy' in sys.modules)"
    assert python("-c", code, cwd=None) == "False\n"


def test_cyrillic():
    assert {search_key(each) for each in ("хvн", "ХҮН", "ХYН", "Хїн", "хү\u0301н")} == {"хүн"}
    assert (search_key("хун"), search_key("Єнєєдєр"), search_key("Yг")) == ("хун", "өнөөдөр", "үг")


def test_other_text_gets_only_the_usual_folding():
    assert search_key("Ｔｏｋｙｏ  ｶﾞｲﾄﾞ、Straße é\nvery") == "tokyo  ガイド、strasse é\nvery"


@given(strategies.text(strategies.characters() | strategies.sampled_from(LOOSE + MENKSOFT + "хvн")))
def test_it_never_raises_and_leaves_no_traditional_letter(text):
    assert not re.search("[\u1820-\u1877]", search_key(text))
