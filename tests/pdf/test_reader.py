"""The reader's process, and the files that give no text."""

import sys

import pytest

from langfilter.pdf import MOST_PAGES, PDF_SIZE_LIMIT, Unread, reader
from langfilter.pdf.reader import read_pdf
from tests.pdfs import pdf
from tests.texts import JAPANESE

pytest.importorskip("pypdfium2")


def test_a_file_becomes_a_page():
    page = read_pdf(b"\r\n" + pdf(JAPANESE, title="便り"))
    assert (page.text, page.title, page.unreadable) == (JAPANESE, "便り", None)


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: pdf([], [], "1"), Unread.SCAN),
        (lambda: pdf(JAPANESE, has_map=False), Unread.NO_MAP),
        (lambda: pdf(JAPANESE, is_locked=True), Unread.PASSWORD),
        (lambda: pdf(JAPANESE)[:-30], Unread.CUT),
        (lambda: b"%PDF-1.4\nnothing\n%%EOF", Unread.BROKEN),
        (lambda: pdf(*[[]] * (MOST_PAGES + 1)), Unread.TOO_LARGE),
        (lambda: b"%PDF-".ljust(PDF_SIZE_LIMIT + 1), Unread.TOO_LARGE),
    ],
)
def test_each_other_file_has_its_reason(make, reason):
    page = read_pdf(make())
    assert (page.unread, page.text) == (reason, "")


@pytest.mark.parametrize(
    ("code", "seconds", "reason"),
    [("import os; os._exit(139)", 60, Unread.CRASHED), ("while True: pass", 0.3, Unread.TOO_SLOW)],
)
def test_a_crash_or_a_hang_costs_one_file(monkeypatch, code, seconds, reason):
    monkeypatch.setattr(reader, "_READER", [sys.executable, "-c", code])
    assert read_pdf(pdf(JAPANESE), seconds).unread is reason


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such limit")
def test_memory_is_limited(monkeypatch):
    code = (
        "from langfilter.pdf import __main__ as m, MOST_MEMORY;"
        "m.text_and_title = lambda body: (str(len(bytearray(MOST_MEMORY))), ''); m.main()"
    )
    monkeypatch.setattr(reader, "_READER", [sys.executable, "-c", code])
    assert read_pdf(pdf(JAPANESE)).unread is Unread.TOO_LARGE
