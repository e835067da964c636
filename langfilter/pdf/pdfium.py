"""Taking a page's glyphs from pdfium. Only the reader's own process imports this."""

from ctypes import byref

from pypdfium2 import PdfPage, raw

from langfilter.pdf.lines import HYPHEN, Glyph

_PDFIUM_HYPHENS = (0x2, 0xFFFE)
_SPACES = frozenset(" \t\r\n\xa0\u3000")
_DEEPEST_FORM = 15
_NO_WIDTH = 0.1  # Points.


def glyphs_of(page: PdfPage) -> tuple[list[Glyph], int]:
    """Also return how many of them the font maps to no character."""
    _keep_text_without_font(page)
    text_page, box = page.get_textpage(), raw.FS_RECTF()
    handle, pointer = text_page.raw, byref(box)
    x, _, _, y = page.get_cropbox()
    glyphs: list[Glyph] = []
    follows_space, unmapped = False, 0
    for index in range(text_page.count_chars()):
        code = raw.FPDFText_GetUnicode(handle, index)
        text = HYPHEN if code in _PDFIUM_HYPHENS else chr(min(code, 0x10FFFF))
        if text in _SPACES:
            follows_space = follows_space or text not in "\r\n"
            continue
        if raw.FPDFText_HasUnicodeMapError(handle, index) == 1:
            unmapped += 1
        raw.FPDFText_GetLooseCharBox(handle, index, pointer)
        sides = box.left - x, y - box.top, box.right - x, y - box.bottom
        glyphs.append(Glyph(text, *sides, follows_space))
        follows_space = False
    text_page.close()
    return glyphs, unmapped


def _keep_text_without_font(page: PdfPage) -> None:
    """pdfium drops text that it draws with no width, as when neither file nor system has its font.

    An outline gives it a width. Without one, a page of the official gazette gives 28 characters.
    """
    for text in page.get_objects([raw.FPDF_PAGEOBJ_TEXT], max_depth=_DEEPEST_FORM):
        left, _, right, _ = text.get_bounds()
        if right - left < _NO_WIDTH:
            raw.FPDFTextObj_SetTextRenderMode(text, raw.FPDF_TEXTRENDERMODE_STROKE)
            raw.FPDFPageObj_SetStrokeWidth(text, 1)
            raw.FPDFPageObj_Transform(text, 1, 0, 0, 1, 0, 0)  # It makes pdfium measure again.
