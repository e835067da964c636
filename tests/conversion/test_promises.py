"""What holds for any text."""

import re
import subprocess
import sys

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from mongol_norm import MongolianShaper

from langfilter import to_unicode
from langfilter.conversion import Converter
from langfilter.conversion.shapes import shape_of
from langfilter.conversion.words import MENKSOFT, UNICODE, ZCODE
from tests.commands import environment
from tests.conversion import samples
from tests.conversion.roman import traditional

FORMS = [samples.MENKSOFT, samples.ZCODE, samples.LOOSE, samples.STAND_INS, samples.ARIAL_MON]
LINE_BREAK = re.compile("[\n\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")


def runs(first, last):
    return st.text(st.characters(min_codepoint=first, max_codepoint=last), min_size=1, max_size=8)


pieces = st.one_of(
    st.sampled_from([*FORMS, *samples.OTHERS.values()]),
    st.sampled_from(" ".join([*FORMS, samples.MANCHU]).split(" ")),
    st.sampled_from(
        [" ", " ", "\n", "\r\n", "\u2028", ". ", "\u202f", "\u180e", "\u200d", "\ud800"]
    ),
    runs(0x1800, 0x18AF),
    runs(0x1820, 0x1837),
    runs(0xE230, 0xE370),
    st.text(max_size=4),
)
texts = st.lists(pieces, max_size=8).map("".join)
quick = settings(max_examples=250)


@quick
@given(texts)
@example(traditional("qüriyen-dü d1u"))
@example(traditional("aüöčŋyt. _eö-1ö\u180f"))
@example(traditional("G-čaQim medeGe-") + samples.ZCODE)
def test_a_second_run_changes_nothing_and_line_breaks_stay(text):
    once = to_unicode(text)
    assert to_unicode(once) == once
    assert LINE_BREAK.findall(once) == LINE_BREAK.findall(text)


@quick
@given(texts)
def test_a_stream_gives_the_same_text(text):
    converter = Converter()
    assert "".join(map(converter.convert, text.splitlines(keepends=True))) == to_unicode(text)


@quick
@given(st.text(traditional("aeiouöüénŋbqgmlsštdčjyrw123"), min_size=1, max_size=9))
def test_a_unicode_word_keeps_its_shape(word):
    [_, converted] = to_unicode(f"{samples.LOOSE}\n{word}").split("\n")
    assert shape_of(converted) == shape_of(word)


@pytest.mark.parametrize(("form", "text"), [(MENKSOFT, samples.MENKSOFT), (ZCODE, samples.ZCODE)])
def test_the_output_draws_the_strokes_of_the_codes(form, text):
    drawn = [
        "".join(MongolianShaper().shape(word))
        for word in UNICODE.word.findall(to_unicode(text).replace(" ", "\n"))
    ]
    assert drawn == ["MOAGNNOL", "AOLOS", "MvsOA", "NOM", "BAIINMvsAa"]
    assert [form.shape(word) for word in text.split()] == [
        "MOAGNNOL",
        "AOLOS",
        "OA",
        "NOM",
        "BAIIN_a",
    ]


@pytest.mark.parametrize("name", samples.OTHERS)
def test_other_languages_stay(name):
    assert to_unicode(samples.OTHERS[name]) == samples.OTHERS[name]


def test_tables_are_read_only_when_they_are_needed():
    program = """
import sys
sys.addaudithook(lambda event, about: event == "open" and print(about[0]))
import langfilter
langfilter.to_unicode("日本語, déjà vu")
print("now")
langfilter.to_unicode("ᠭᠡᠷ")
"""
    run = [sys.executable, "-c", program]
    before, after = subprocess.check_output(run, env=environment(), text=True).split("\nnow\n")
    assert "words.tsv" not in before and "letters.tsv" not in before
    assert "words.tsv" in after
