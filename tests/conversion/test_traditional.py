import pytest

from langfilter import to_unicode
from tests.conversion.roman import roman, traditional
from tests.conversion.samples import LOOSE, MANCHU, MENKSOFT, STANDARD, ZCODE

CAREFUL = "moŋgol ulus-un arad tümen olan jil-ün tursi mal aju aqui erqilejü amidurag1san bain_a "


def respelled(text):
    return roman(to_unicode(traditional(text)))


@pytest.mark.parametrize("text", [MENKSOFT, ZCODE, LOOSE, STANDARD], ids=ascii)
def test_every_form_gives_the_same_text(text):
    assert roman(to_unicode(text)) == roman(STANDARD)


def test_forms_can_share_a_line():
    assert to_unicode(f"{MENKSOFT}; {ZCODE}; {LOOSE}") == "; ".join([STANDARD] * 3)


@pytest.mark.parametrize("text", [MENKSOFT, ZCODE, LOOSE], ids=ascii)
def test_manchu_in_the_same_line_stays(text):
    mixed = "{0} ᠣᠯᠣᠰ {1} ᠣᠯᠣᠰ {0}"
    assert to_unicode(mixed.format(MANCHU, text)) == mixed.format(MANCHU, STANDARD)


@pytest.mark.parametrize(
    ("typed", "standard"),
    [
        ("moŋgol_u1n nom", "moŋgol-un nom"),
        ("moŋgol u1n nom", "moŋgol-un nom"),
        ("moŋgol -un nom", "moŋgol-un nom"),
        ("moŋgol\xa0u1n\xa0nom", "moŋgol-un\xa0nom"),
        ("qota jin nom", "qota-yin nom"),
        ("qümün-u ger-ača", "qümün-ü ger-eče"),
        ("ger-ün-iyan", "ger-ün-iyen"),
        ("《nom》 d1u", "《nom》-du"),
        # Joining these would change their shape.
        ("muŋgul un num", "moŋgol un nom"),
        ("nom, d1u", "nom, d1u"),
        ("nom\nd1u", "nom\nd1u"),
    ],
)
def test_suffixes(typed, standard):
    assert respelled(typed) == standard


@pytest.mark.parametrize(
    ("typed", "standard"),
    [
        ("say1iqan", "saiqan"),
        ("dalay ügey", "dalai ügei"),
        ("bayin_a", "bayin_a"),
        ("mo2ŋg1ol", "moŋgol"),
        ("qar_a2 mori", "qar_a mori"),
        ("prog2ramm", "prog2ramm"),
        ("muŋgul j", "moŋgol j"),
        ("bu+ muŋ~gul", "bu+ muŋ~gul"),
    ],
)
def test_only_the_selectors_that_the_shape_needs(typed, standard):
    assert respelled(typed) == standard


@pytest.mark.parametrize(
    ("typed", "standard"),
    [
        ("čaQim", "čaqim"),
        ("proGramm", "prog2ramm"),
        ("medeGe-y1in", "medege-yin"),
        ("čiGlel-i1yer", "čiglel-iyer"),
        ("Gerig", "gerig1"),
        ("deleQeyin", "deleqein"),
    ],
)
def test_tungaamal(typed, standard):
    assert respelled(typed) == standard


@pytest.mark.parametrize("text", ["Gala", "moŋgol üge Gala čaGra", "Girti gedeg1"])
def test_the_ka_of_a_sanskrit_word_stays(text):
    assert respelled(text).count("G") == text.count("G")


def test_a_loanword_goes_with_the_tungaamal_before_it():
    assert "G" not in respelled("medeGe\nGaléréi")


@pytest.mark.parametrize("word", ["qereg3tei", "ög3qü", "teg3si", "gedeg3", "sürüg3len"])
def test_the_third_selector_in_a_feminine_word_means_the_feminine_g(word):
    converted = to_unicode(f"{LOOSE}\n" * 5 + traditional(word)).split("\n")[-1]
    assert roman(converted) == word.replace("3", "")


@pytest.mark.parametrize("word", ["tolui", "daiburi", "baltag", "qantarqu"])
def test_a_rare_spelling_that_is_known_stays_after_loose_text(word):
    assert roman(to_unicode(f"{LOOSE}\n" * 5 + traditional(word))).endswith(f"\n{word}")


def test_a_word_that_no_table_has_keeps_harmony():
    assert respelled("semürlajigülsad") == "semürlejigülsed"


def test_an_unknown_word_that_could_be_right_stays():
    assert respelled("bülgümneqü") == "bülgümneqü"


def test_letters_that_manchu_shares_go_with_the_line_before():
    shared = traditional("olos-a mon bon")
    assert not to_unicode(f"{LOOSE}\n{shared}").endswith(shared)
    assert to_unicode(f"{LOOSE}\n{MANCHU}\n{shared}").endswith(shared)


def test_a_rare_spelling_stays_only_in_careful_text():
    assert respelled(CAREFUL * 3 + "\nbulju").endswith("\nbulju")
    assert respelled("muŋgul olos-ün num\nbulju").endswith("\nbolju")


def test_a_typist_who_gets_careless_is_noticed():
    text = (CAREFUL + "\n") * 100 + "muŋgul olos-ün num bein_e\n" * 12 + "bulju"
    assert respelled(text).endswith("\nbolju")


def test_menksoft_codes_choose_between_homographs():
    words = ["\ue2fd\ue26c\ue327\ue26c\ue2f9", "\ue2fd\ue276\ue327\ue276\ue2f9"]
    assert [roman(to_unicode(word)) for word in words] == ["saral", "serel"]


def test_menksoft_signs_digits_and_words_that_run_together():
    book = "\ue2b1\ue289\ue2f3"
    text = f"\ue259{book}{book}\ue25a\ue245\ue237\n\ue28d\ue251"
    assert roman(to_unicode(text)) == "《nom nom》᠑᠃\nu1？"


def test_menksoft_signs_in_unicode_text():
    assert to_unicode(f"\ue259{STANDARD}\ue25a\n\ue259 Up") == f"《{STANDARD}》\n\ue259 Up"


def test_one_menksoft_vowel_is_a_word():
    assert roman(to_unicode("\ue279")) == "i"


def test_a_menksoft_name_beside_latin_words():
    name = "\ue303\ue291\ue2fa\ue2f4\ue26c\ue327\ue27e\ue2ff"
    assert to_unicode(f"Name: {name}") == f"Name: {to_unicode(name)}" != f"Name: {name}"


def test_zcode_signs_and_short_lines():
    text = f"\u185b{ZCODE}\u185c\u1853\n\u186f\u186b\u200d\u186f\u186b"
    assert to_unicode(text) == f"《{STANDARD}》?\n" + traditional("ni ni")


@pytest.mark.parametrize(
    "word",
    [
        "\ue2b1" + "\ue289\ue2fa" * 500_000 + "\ue2f3",
        "\u1865" + "\u186a\u186d" * 500_000 + "\u1867",
    ],
    ids=["Menksoft", "Z-code"],
)
def test_an_endless_word_is_written_stroke_by_stroke(word):
    converted = to_unicode(word)
    assert len(converted) >= len(word) and max(converted) <= "\u1842"


@pytest.mark.parametrize("word", [traditional("muŋgul"), "Ìîíãîë", "бvх", "\u1889"], ids=ascii)
def test_an_endless_word_of_letters_keeps_its_length(word):
    assert len(to_unicode(word * 100_000)) == len(word) * 100_000
