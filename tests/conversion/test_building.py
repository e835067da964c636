"""Tables that are built from a few lines of text spell as those lines do."""

import pytest

from corpora import spelling
from corpora.sources import Source
from langfilter.conversion import Converter
from langfilter.conversion.speller import Speller
from langfilter.conversion.tables import Tables
from tests.conversion.roman import roman, traditional

# Its slips make the typed letters count for little.
CARELESS = "gajer gajer gajer gajer\n"


@pytest.fixture
def spell(tmp_path):
    def spell(word, before=CARELESS, **texts):
        sources = [
            Source(
                f"mn-Cyrl--{name}" if name == "cyrillic" else f"mn-Mong--{name}",
                [{"text": traditional(text)}],
            )
            for name, text in {"base": "gajar\n" * 50, **texts}.items()
        ]
        spelling.build(*spelling.count_sources(sources), Tables(tmp_path))
        converter = Converter(Speller(Tables(tmp_path)))
        return roman(converter.convert(traditional(before + word))).split("\n")[1]

    return spell


def test_the_common_spelling_wins(spell):
    assert spell("dolo", a="dulu\n" * 9 + "tolo") == "dulu"


def test_sources_outvote_one_that_repeats_a_slip(spell):
    assert spell("dol", a="tul\n" * 100, **dict.fromkeys("bcde", "dul\n" * 16)) == "dul"


def test_a_source_with_many_slips_counts_for_less(spell):
    assert spell("dol", cmilbench="tul\n" * 20, b="dul\n" * 5) == "dul"


def test_cyrillic_breaks_a_tie(spell):
    tie = "tusa\ntosa\n"
    assert spell("dosa", a=tie, cyrillic="тус " * 500) == "tusa"
    assert spell("dusa", a=tie, cyrillic="тос " * 500) == "tosa"


def test_the_word_on_either_side_is_a_clue(spell):
    text = "urtu jam\nordo ger\nsain urtu\nyeqe ordo\n" * 30
    assert spell("ortu jam, ortu ger, sain ortu, yeqe ortu", a=text) == (
        "urtu jam, ordo ger, sain urtu, yeqe ordo"
    )


def test_a_w_between_consonants_is_learnt_as_a_vowel(spell):
    assert spell("mwtr", a="mwtr\n" * 20) == "métr"


def test_a_suffix_that_is_drawn_as_a_word_is_a_habit_of_unicode_typists(spell):
    text = "gajar-un\n" * 100 + "on\n" * 10
    assert spell("gajar on", a=text) == "gajar un"
    zcode = "\u1888\u186a\u189b\u186a\u189d \u1865\u186d\u1867"
    assert spell(zcode, before="\n", a=text) == "gajar on"


def test_a_neighbour_never_turns_a_good_spelling_into_a_slip(spell):
    text = "urtu\n" * 1000 + "ordo ger\n" * 30
    assert spell("ortu ger, urtu ger", a=text) == "ordo ger, urtu ger"


def test_a_diphthong_is_learnt_in_both_styles(spell):
    assert spell("tein teyin", a="dayin\n" * 20) == "dain dayin"
