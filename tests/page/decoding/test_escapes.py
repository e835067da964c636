from langfilter.page.decoding.escapes import around


def test_a_long_stretch_stays_in_one_piece():
    references = b"&#1257;" * 1000
    assert around(b"." * 5000 + references + b"." * 5000, ord("&")).strip(b".") == references


def test_every_stretch_is_found():
    assert around((b"&x" + b"." * 5000) * 3, ord("&")).count(b"&x") == 3
