"""From the bytes of a PDF to its text and title. Only the reader's own process imports this."""

import re
from collections.abc import Callable
from contextlib import closing
from statistics import median

from pypdfium2 import PdfDocument, PdfiumError, raw

from langfilter.forms import arial_mon
from langfilter.pdf import MOST_CHARACTERS, MOST_PAGES, Unread, letters
from langfilter.pdf.lines import lines_of
from langfilter.pdf.margins import Sheet, without_margins
from langfilter.pdf.paragraphs import Paragraph, paragraphs_of
from langfilter.pdf.pdfium import glyphs_of
from langfilter.text import flow, has_sentence

_LEAST_A_PAGE = 10  # Characters.
_MOST_UNMAPPED = 0.3  # Of the glyphs.
_SAMPLE = 20_000  # Characters.
_LONGEST_TITLE = 200
_HEADING_SIZE = 1.1  # Times that of the text.
_LATIN = re.compile("[\0-\u024f\u2000-\u206f]+")
# What programs write when nobody has given a title.
_NO_TITLE = re.compile(
    r"""
    \.\w{2,4}$ | ^Microsoft\s | ^PowerPoint\s | \\ | ^[\W\d_]*$
    | ^(?: untitled | document | slide | book | документ | слайд | без\sназвания
         | 無題 | 名称未設定 | 新規文書 | 文書 | スライド | プレゼンテーション ) [\s\d-]*$
    """,
    re.VERBOSE | re.IGNORECASE,
)


class NoText(Exception):
    def __init__(self, reason: Unread) -> None:
        self.reason = reason


def text_and_title(body: bytes) -> tuple[str, str]:
    try:
        with PdfDocument(body) as document:
            sheets, is_unmapped = _read(document)
            stated_title = letters.mended(flow(document.get_metadata_value("Title")))
    except PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise NoText(Unread.PASSWORD if is_locked else Unread.BROKEN) from None
    convert = _conversion("\n".join(x.text for sheet in sheets for x in sheet.lines)[:_SAMPLE])
    if is_unmapped and not convert:
        raise NoText(Unread.NO_MAP)
    for sheet in sheets:
        for line in sheet.lines:
            line.text = letters.mended(convert(line.text) if convert else line.text)
        sheet.lines[:] = [line for line in sheet.lines if line.text]
    paragraphs = list(paragraphs_of(without_margins(sheets)))
    text = "\n".join(each.text for each in paragraphs)
    if len(text) < _LEAST_A_PAGE * len(sheets) or not text:
        raise NoText(Unread.SCAN)
    return text, stated_title if _is_real_title(stated_title, text) else _heading(paragraphs)


def _read(document: PdfDocument) -> tuple[list[Sheet], bool]:
    """Also return whether too many glyphs have no character."""
    if len(document) > MOST_PAGES:
        raise NoText(Unread.TOO_LARGE)
    sheets, count, unmapped = [], 0, 0
    for page in document:
        with closing(page):
            glyphs, unmapped_here = glyphs_of(page)
            left, bottom, right, top = page.get_cropbox()
        count, unmapped = count + len(glyphs), unmapped + unmapped_here
        if count > MOST_CHARACTERS:
            raise NoText(Unread.TOO_LARGE)
        sheets.append(Sheet(lines_of(glyphs), right - left, top - bottom))
    return sheets, unmapped > _MOST_UNMAPPED * count


def _conversion(sample: str) -> Callable[[str], str] | None:
    """Old Mongolian fonts have no map, but their codes are known."""
    if arial_mon.is_arial_mon(sample):
        return arial_mon.to_cyrillic
    return letters.from_mac_roman if letters.is_mac_roman(sample) else None


def _is_real_title(title: str, text: str) -> bool:
    if _NO_TITLE.search(title) or len(title) > _LONGEST_TITLE:
        return False
    # A Latin title on other text mostly names the program that made the file, or is garbled.
    opening = text[:_SAMPLE]
    is_latin_text = len(_LATIN.sub("", opening)) < len(opening) / 4
    return is_latin_text or not _LATIN.fullmatch(title) or title in opening


def _heading(paragraphs: list[Paragraph]) -> str:
    """Return the first page's largest text. If all is alike, take its first line, if short."""
    first_page = [
        each
        for each in paragraphs
        if each.page == paragraphs[0].page
        and len(each.text) <= _LONGEST_TITLE
        and sum(map(str.isalpha, each.text)) > len(each.text) / 2
    ]
    if not first_page:
        return ""
    largest = max(first_page, key=lambda each: round(each.size))
    if largest.size > _HEADING_SIZE * median(each.size for each in paragraphs):
        return flow(largest.text)
    return "" if has_sentence(first_page[0].text) else flow(first_page[0].text)
