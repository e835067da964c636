import pytest

from langfilter import to_unicode
from tests.conversion.samples import ARIAL_MON, CYRILLIC, OTHERS, STAND_INS


@pytest.mark.parametrize(
    ("typed", "standard"),
    [
        (STAND_INS, CYRILLIC),
        (ARIAL_MON, CYRILLIC),
        ("Ä. Áàò ºíººäºð èðñýí. Véné", "Д. Бат өнөөдөр ирсэн. Véné"),
        ("Бvх хvн Київ хотод очсон", "Бүх хүн Київ хотод очсон"),
        ("Єнєєдєр", "Өнөөдөр"),
        ("Yндсэн хууль. Yvнд: НЭГДYГЭЭР БYЛЭГ", "Үндсэн хууль. Үүнд: НЭГДҮГЭЭР БҮЛЭГ"),
        ("Yндсэн", "Үндсэн"),
        ("Vнэн vг ХVV ТVР хэлэв", "Үнэн үг ХҮҮ ТҮР хэлэв"),
        ("Ѳнѳѳдѳр VНЭ єссєн vv?", "Өнөөдөр ҮНЭ өссөн үү?"),
        ("Ìîíãîë õví á¿ð", "Монгол хүн бүр"),
        ("Бvх хvн TV, DVDг vзнэ: V бvлэг, v хэсэг", "Бүх хүн TV, DVDг үзнэ: V бүлэг, v хэсэг"),
        ("Тэр єчигдєр Україна улсад очсон байна", "Тэр өчигдөр Україна улсад очсон байна"),
    ],
)
def test_conversions(typed, standard):
    assert to_unicode(typed) == standard


@pytest.mark.parametrize(
    "own", ["ХV", "ХVІ", "ТV5", "МТVгийн", "Vус", "Vнийт", "θтусгал", "Y", "YYYY", "YouTube"]
)
def test_latin_and_greek_letters_that_mean_themselves_stay(own):
    assert to_unicode(f"Бvх хvн {own} гэж бичсэн байна") == f"Бүх хүн {own} гэж бичсэн байна"


@pytest.mark.parametrize("gap", [" ", "\n"])
@pytest.mark.parametrize("mongolian", [STAND_INS, ARIAL_MON])
@pytest.mark.parametrize("name", ["Ukrainian", "Ukrainian with no і", "garbled Russian", "French"])
def test_another_language_beside_mongolian_stays(name, mongolian, gap):
    other = OTHERS[name].split("\n")[0]
    assert to_unicode(gap.join([mongolian, other] * 2)) == gap.join([CYRILLIC, other] * 2)


@pytest.mark.parametrize(
    ("before", "typed", "standard"), [(ARIAL_MON, "Íîì", "Ном"), (STAND_INS, "Тєр", "Төр")]
)
def test_a_short_line_goes_with_the_line_before(before, typed, standard):
    assert to_unicode(f"{before}\n{typed}") == f"{CYRILLIC}\n{standard}"
    other = OTHERS["Ukrainian"] + "\n" + OTHERS["garbled Russian"]
    assert to_unicode(f"{other}\n{typed}") == f"{other}\n{typed}"
