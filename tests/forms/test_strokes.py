import pytest

from langfilter.conversion.shapes import shape_of
from langfilter.forms import menksoft, zcode
from tests.conversion.roman import traditional


@pytest.mark.parametrize(
    ("form", "glyphs", "word"),
    [
        (zcode, "\u1873\u186c\u189a\u186c\u186c\u1868", "bičig"),  # I and a swash are a final g.
        (zcode, "\u1873\u186a\u1868", "ba"),
        (zcode, "\u188c\u186d\u1866", "mö"),  # O and a tail
        (zcode, "\u1873\u186c\u1866", "bi"),
        (zcode, "\u1899\u1873", "-du"),
        (zcode, "\u1865\u186a\u186a\u186a\u186a\u186b", "aqai"),
        (zcode, "\u1865\u186a\u186e\u189e\u180b\u186a\u186d\u1867", "arad"),
        (menksoft, "\ue266\ue2d8\ue26c\ue27b", "aqai"),
        (menksoft, "\ue2fd\ue26c\ue325\ue26a", "sar_a"),
        (menksoft, "\ue2c1\ue269", "ba"),
    ],
    ids=ascii,
)
def test_glyphs_have_the_shape_of_their_word(form, glyphs, word):
    assert form.shape(glyphs) == shape_of(traditional(word))
