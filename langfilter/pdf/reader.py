"""Reading a PDF as a page of plain text. The reader is native code, so it has its own process."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from langfilter.errors import missing_extra
from langfilter.page import SIZE_LIMIT, Page
from langfilter.page.decoding.encoding import decode_text
from langfilter.page.parsing.formats import Format
from langfilter.pdf import MOST_SECONDS, PDF_SIZE_LIMIT, Unread
from langfilter.verdict import Reason

_START, _END = b"%PDF-", b"%%EOF"
# Readers allow other bytes around these marks.
_ROOM_BEFORE, _ROOM_AFTER = 1024, 4096
_NEEDS_THE_EXTRA = 'PDF: to read it, run pip install ".[pdf]" in langfilter\'s folder'
_READER = [sys.executable, "-P", "-m", "langfilter.pdf"]


class PdfPage(Page):
    """Its body is empty, as for any text that was extracted before it became a page."""

    def __init__(self, text: str = "", title: str = "", unread: Unread | None = None) -> None:
        super().__init__(b"", "application/pdf")
        self.format, self.title, self.unread = Format.PDF, title, unread
        self.decoded = decode_text(text)
        if unread:
            self.unreadable = Reason.TOO_LARGE if unread is Unread.TOO_LARGE else Reason.NOT_TEXT
            self.why_unreadable = _NEEDS_THE_EXTRA if unread is Unread.NOT_ASKED else unread.value


def is_pdf(body: bytes) -> bool:
    """
    >>> is_pdf(b"\\r\\n%PDF-1.7"), is_pdf(b"<p>Each starts with %PDF-1.7")
    (True, False)
    """
    return body[:_ROOM_BEFORE].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(_START)


def read_to_limit(read: Callable[[int], bytes]) -> bytes:
    """Read a page or a PDF, or just enough of it to show that it is too large."""
    body = read(SIZE_LIMIT + 1)
    is_long_pdf = len(body) > SIZE_LIMIT and is_pdf(body)
    return body + read(PDF_SIZE_LIMIT - SIZE_LIMIT) if is_long_pdf else body


def has_reader() -> bool:
    return find_spec("pypdfium2") is not None


def check_reader() -> None:
    if not has_reader():
        with missing_extra("pdf"):
            import_module("pypdfium2")


def page_or_pdf(body: bytes, content_type: str | None, *, reads_pdf: bool) -> Page:
    if not is_pdf(body):
        return Page(body, content_type)
    return read_pdf(body) if reads_pdf else PdfPage(unread=Unread.NOT_ASKED)


def read_pdf(body: bytes, seconds: float = MOST_SECONDS) -> PdfPage:
    """No content makes it raise. It waits for the process, so a crawl calls it in a thread."""
    if len(body) > PDF_SIZE_LIMIT:
        return PdfPage(unread=Unread.TOO_LARGE)
    # pdfium opens some cut files, and then gives a part of them.
    if _END not in body[-_ROOM_AFTER:]:
        return PdfPage(unread=Unread.CUT)
    paths = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
    try:
        answer = subprocess.run(
            _READER,
            input=body,
            capture_output=True,
            check=True,
            timeout=seconds,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(paths)},
            start_new_session=True,  # After Ctrl-C, a crawl finishes the files under way.
        )
        text, title, unread = json.loads(answer.stdout)
    except subprocess.TimeoutExpired:
        return PdfPage(unread=Unread.TOO_SLOW)
    except (subprocess.CalledProcessError, ValueError):
        return PdfPage(unread=Unread.CRASHED)
    return PdfPage(text, title, Unread(unread) if unread else None)
