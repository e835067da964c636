"""From bytes and a Content-Type to text, title and links."""

from functools import cached_property
from typing import Self

from langfilter.page.content import assign_roles, main_text
from langfilter.page.document import Document
from langfilter.page.encoding import declared_label, decode
from langfilter.page.formats import Format, as_markup, parse, sniff
from langfilter.page.skim import excerpt
from langfilter.page.text import flow
from langfilter.verdict import Reason

SIZE_LIMIT = 12 * 1024 * 1024


class Page:
    """A decoded body. It is parsed once, when its text or links are first asked for."""

    def __init__(self, body: bytes, content_type: str | None = None) -> None:
        self.body = body
        self.content_type = content_type
        self.source = ""
        """The whole body as text, markup included."""
        self.encoding: str | None = None
        self.unreadable: Reason | None = None
        if len(body) > SIZE_LIMIT:
            self.unreadable = Reason.TOO_LARGE
        elif decoded := decode(body, content_type):
            self.source, self.encoding = decoded
        else:
            self.unreadable = Reason.NOT_TEXT

    @classmethod
    def of_text(cls, text: str) -> Self:
        """Wrap plain text that is already decoded."""
        page = cls(b"")
        page.encoding, page.format = None, Format.TEXT
        if len(text) > SIZE_LIMIT:
            page.unreadable = Reason.TOO_LARGE
        else:
            page.source = text
        return page

    @cached_property
    def format(self) -> Format:
        return sniff(self.source, self.content_type)

    @cached_property
    def document(self) -> Document:
        document = parse(self.source, self.format)
        assign_roles(document.blocks)
        return document

    @cached_property
    def text(self) -> str:
        """The main content, a paragraph a line."""
        return main_text(self.document.blocks)

    @property
    def full_text(self) -> str:
        """All visible text, menus and footers included."""
        return "\n".join(block.text for block in self.document.blocks)

    @property
    def excerpt(self) -> str:
        """The first words that the page shows, without a parse."""
        return flow(self.source[:500]) if self.format is Format.TEXT else excerpt(self.markup)

    @property
    def title(self) -> str:
        return self.document.title

    @property
    def declared_encoding(self) -> str | None:
        return declared_label(self.body, self.content_type)

    @cached_property
    def markup(self) -> str:
        """HTML that shows the page's text, whatever its format."""
        return as_markup(self.source, self.format)


def read_page(body: bytes, content_type: str | None = None) -> Page:
    """Read HTML, a feed, JSON or plain text in whatever encoding it is really in. Never raises.

    >>> page = read_page("<title>案内</title><p>ただいま準備中です。".encode("euc_jp"))
    >>> page.encoding, page.title, page.text
    ('euc_jp', '案内', 'ただいま準備中です。')
    """
    return Page(body, content_type)
