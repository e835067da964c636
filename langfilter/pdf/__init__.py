"""PDFs: the limits for one file, and the reasons why it may give no text.

The reader's process imports this for each file, so it imports nothing else of langfilter.
"""

from enum import StrEnum

PDF_SIZE_LIMIT = 100 * 1024 * 1024
MOST_PAGES = 5000
MOST_CHARACTERS = 10_000_000
MOST_SECONDS = 180
MOST_MEMORY = 2 << 30  # Bytes.


class Unread(StrEnum):
    """Why a PDF gave no text."""

    NOT_ASKED = "PDF"
    SCAN = "PDF: a scan with no text"
    NO_MAP = "PDF: a font with no usable map"
    PASSWORD = "PDF: needs a password"
    TOO_LARGE = "PDF: too large"
    CUT = "PDF: cut"
    BROKEN = "PDF: broken"
    CRASHED = "PDF: the reader crashed"
    TOO_SLOW = "PDF: the reader took too long"

    @property
    def shows_no_text(self) -> bool:
        """The others say nothing about the document, so its earlier record stays."""
        return self in (Unread.SCAN, Unread.NO_MAP, Unread.PASSWORD, Unread.TOO_LARGE)
