"""From bytes and a Content-Type to text, title, date and links."""

from functools import cached_property
from typing import Self

from langfilter.errors import OnePage
from langfilter.page.content.features import genre_of
from langfilter.page.content.selection import main_blocks
from langfilter.page.dates import published_on
from langfilter.page.decoding.encoding import declared_label, decode, decode_text
from langfilter.page.headline import find_headline, title_of
from langfilter.page.parsing.blocks import Block
from langfilter.page.parsing.document import Document
from langfilter.page.parsing.formats import Format, parse, sniff
from langfilter.text import flow, squeeze
from langfilter.verdict import Reason

SIZE_LIMIT = 12 * 1024 * 1024

_NOTHING, _EMPTY = decode_text(""), decode_text("", "ascii")
_EXCERPT_LENGTH = 500
_OPENING_LENGTHS = (3000, 15000)
_LEAST_OPENING = 50


class Page:
    """A decoded body. It is parsed once, when its text or links are first asked for."""

    def __init__(self, body: bytes, content_type: str | None = None) -> None:
        self.body = body
        self.content_type = content_type
        self.decoded = _NOTHING
        self.unreadable: Reason | None = None
        self.why_unreadable = ""
        """For people, if there is more to say than the reason."""
        if len(body) > SIZE_LIMIT:
            self.unreadable = Reason.TOO_LARGE
            return
        if not body:
            self.decoded = _EMPTY
            return
        with OnePage() as decoding:
            self.decoded = decode(body, content_type) or _NOTHING
        if self.decoded is _NOTHING:
            self.unreadable = Reason.FAULT if decoding.fault else Reason.NOT_TEXT

    @classmethod
    def of_text(cls, text: str) -> Self:
        """Wrap plain text that is already decoded."""
        page = cls(b"")
        page.format = Format.TEXT
        if len(text) > SIZE_LIMIT:
            page.decoded, page.unreadable = _NOTHING, Reason.TOO_LARGE
        else:
            page.decoded = decode_text(text)
        return page

    @property
    def source(self) -> str:
        """The whole body as text, markup included."""
        return self.decoded.text

    @property
    def encoding(self) -> str | None:
        return self.decoded.encoding

    @cached_property
    def format(self) -> Format:
        return sniff(self.source, self.content_type)

    @cached_property
    def document(self) -> Document:
        return parse(self.source, self.format)

    @cached_property
    def content(self) -> list[Block]:
        """The blocks of the main content."""
        document = self.document
        if not document.has_boilerplate:
            return document.layout.blocks
        return main_blocks(document.layout, self._headline, genre_of(document))

    @property
    def is_content_read(self) -> bool:
        """Whether ``content`` now costs nothing."""
        return "content" in vars(self)

    @property
    def has_main_content(self) -> bool:
        """False if the page has only boilerplate."""
        return bool(self.content)

    @cached_property
    def text(self) -> str:
        """The main content, a paragraph a line. A page without any gives all its text."""
        return "\n".join([block.text for block in self.content]) or self.full_text

    @property
    def link_share(self) -> float:
        """How much of the main content is inside links."""
        size = sum([block.size for block in self.content])
        return sum([block.size * block.linked for block in self.content]) / size if size else 0.0

    @property
    def full_text(self) -> str:
        """All the text, menus and footers included."""
        return "\n".join([block.text for block in self.document.layout.blocks])

    @property
    def body_start(self) -> int:
        """Where the ``<body>`` tag is in the source, or 0. It needs no parse."""
        return max(0, self.source.find("<body", self.source.find("</head>") + 1))

    @cached_property
    def opening(self) -> str:
        """The text of the first few kilobytes of the body, which costs little to parse."""
        start = self.body_start if self.format is Format.HTML else 0
        for length in _OPENING_LENGTHS:
            if len(self.source) < 2 * length:
                break
            text = squeeze(parse(self.source[start : start + length], self.format).text)
            if len(text) >= _LEAST_OPENING:
                return text
        return squeeze(self.document.text[: _OPENING_LENGTHS[-1]])

    @property
    def excerpt(self) -> str:
        """The first words that the page shows."""
        text = self.document.text[: _OPENING_LENGTHS[0]] if "document" in vars(self) else ""
        return flow(text.strip() or self.opening)[:_EXCERPT_LENGTH]

    @cached_property
    def title(self) -> str:
        """The headline, without the site's name. Failing that, the ``<title>``."""
        return title_of(self.document, self._headline, self.content)

    @cached_property
    def published(self) -> str:
        """The day of publication as ``YYYY-MM-DD``, or ``""`` if the page does not state it."""
        return published_on(self.document, self._headline, self.content)

    @property
    def declared_encoding(self) -> str | None:
        return declared_label(self.body, self.content_type)

    def release_tree(self) -> None:
        """Free the parse, which takes many times the body's memory. Asking again parses again."""
        for name in ("document", "content", "_headline"):
            vars(self).pop(name, None)

    @cached_property
    def _headline(self) -> Block | None:
        return find_headline(self.document) if self.document.has_boilerplate else None


def read_page(body: bytes, content_type: str | None = None) -> Page:
    """Read HTML, a feed, JSON or plain text in whatever encoding it is really in. Never raises.

    >>> page = read_page("<title>案内</title><p>ただいま準備中です。".encode("euc_jp"))
    >>> page.encoding, page.title, page.text
    ('euc_jp', '案内', 'ただいま準備中です。')
    """
    return Page(body, content_type)
