"""HTML to blocks of text and links, in one pass of lxml's parser.

A parser target is used, not a tree: a tree loses text that is deeply nested or follows
``</html>``.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from lxml import etree

from langfilter.page.directives import AGENT
from langfilter.page.document import Block, Document, Link, Role
from langfilter.page.skim import flatten
from langfilter.page.text import LINE_BREAK, flow, keep_lines

# Past these bounds a page is read without structure, so that it cannot stall a crawl. libxml2
# searches all open elements for each stray tag.
_MOST_TAGS = 300_000
_MOST_SEARCH_STEPS = 200_000_000

_LONGEST_LABEL = 40
_INLINE = frozenset(
    "abbr acronym b bdi bdo big blink cite code data del dfn em font i ins kbd label mark "
    "nobr o:p q ruby s samp small span strike strong sub sup time tt u var wbr".split()
)
# Dropping the commonest of them beforehand costs a tenth of what their events would.
_PLAIN_INLINE_TAG = re.compile(
    r"""</?(?:span|code|font|strong|em|b|i|tt)(?:\s[^<>"']*+(?:"[^<>"]*+"[^<>"']*+){0,9})?>"""
)
_UNSEEN = frozenset({"script", "style", "template", "iframe", "rt", "rp", "rtc"})
_CHROME_TAGS = frozenset(
    "footer aside menu dialog select button textarea noscript noframes noembed svg".split()
)
_NO_BLOCK = _INLINE | _UNSEEN | {"br", "img", "rb"}
_NOTED = frozenset({"meta", "base", "link", "area", "frame"})
_MEANINGFUL = _CHROME_TAGS | {"main", "nav", "header", "article", "pre", "blockquote"}
_NEVER_CHROME = frozenset({"html", "body", "h1"})
_CHROME_ROLES = frozenset(
    "navigation banner contentinfo complementary search menu menubar dialog alertdialog".split()
)
_CHROME_NAME = re.compile(
    r"(?:^|[_-])(?:[a-z]{0,6}(?:navi?|menu)(?:bar|box|list)?|navigation|header|masthead|foot(?:er)?"
    r"|side(?:bar)?|bread\w*|topicpath|pankuzu|copyright|cookies?|consent|banner|pager|pagination"
    r"|share|social|sns|related|ranking|recommend|ads?|modal|popup)\d*(?:$|[_-])"
)
# "has-sidebar" is the page and "entry-header" its headline.
_CONTENT_NAME = re.compile(
    r"(?:^|[_-])(?:has|with|no|is|and|tag|category)[_-]"
    r"|(?:entry|post|article|content|section|card|page|panel)[_-]*header"
)
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NOT_DISPLAYED = re.compile(r"display\s*:\s*none", re.I)


class _Context(NamedTuple):
    role: Role = Role.PROSE
    named_chrome: int = 0
    in_main: bool = False
    in_article: bool = False
    preformatted: bool = False


class _TooDeep(Exception):
    pass


def has_too_many_tags(markup: str) -> bool:
    return len(markup) > _MOST_TAGS and markup.count("<") > _MOST_TAGS


def parse_html(markup: str) -> Document:
    if not has_too_many_tags(markup):
        reader: Any = _Reader(most_depth=_MOST_SEARCH_STEPS // (1 + markup.count("<")))
        parser = etree.HTMLParser(target=reader, encoding="utf-8", huge_tree=True)
        try:
            parser.feed(_PLAIN_INLINE_TAG.sub("", markup).encode("utf-8", "ignore"))
            parser.close()
        except (_TooDeep, etree.LxmlError):
            pass
        else:
            document: Document = reader.document
            return document
    text = flow(flatten(markup))
    return Document([Block(text)] if text else [])


@lru_cache(maxsize=4096)
def _names_chrome(names: str) -> bool:
    return any(
        _CHROME_NAME.search(name) and not _CONTENT_NAME.search(name)
        for name in _CAMEL_HUMP.sub("-", names).lower().split()
    )


class _Reader:
    """An lxml parser target that fills a Document."""

    def __init__(self, most_depth: int) -> None:
        self.document = Document()
        self._most_depth = most_depth
        self._depth = 0
        self._contexts = [_Context()]
        self._named_elements = 0
        self._unseen_depth = 0
        self._pieces: list[str] = []
        self._link_count = 0
        self._linked_length = 0
        self._anchor: Mapping[str, str] | None = None
        self._anchor_pieces: list[str] = []
        self._after_link = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._depth += 1
        if self._depth > self._most_depth:
            raise _TooDeep
        if tag == "rb":
            self._unseen_depth = 0  # It closes a reading whose end tag was left out.
        elif tag in _INLINE or self._unseen_depth:
            pass
        elif tag == "a":
            self._start_link(attributes)
        elif tag == "br":
            self._pieces.append(LINE_BREAK)
        elif tag == "img":
            if self._anchor is not None:
                self._anchor_pieces.append(attributes.get("alt", ""))
        elif tag in _UNSEEN:
            self._unseen_depth = self._depth
            if tag == "iframe":
                self._note(tag, attributes)
        else:
            if self._pieces:
                self._end_block()
            if tag in _NOTED:
                self._note(tag, attributes)
            self._contexts.append(self._context_of(tag, attributes))

    def end(self, tag: str) -> None:
        self._depth -= 1
        if self._unseen_depth:
            if self._depth < self._unseen_depth:
                self._unseen_depth = 0
        elif tag == "a":
            self._end_link()
        elif tag not in _NO_BLOCK:
            if tag == "title" and self._contexts[-1].role is not Role.CHROME:
                self.document.title = self.document.title or flow("".join(self._pieces))
                self._pieces.clear()
            elif tag in ("noframes", "noembed"):  # The parser hands over their markup as text.
                self._pieces = [flatten("".join(self._pieces))]
            if self._pieces:
                self._end_block()
            if len(self._contexts) > 1:
                self._contexts.pop()

    def data(self, text: str) -> None:
        if self._unseen_depth or (not self._pieces and text.isspace()):
            return
        self._pieces.append(text)
        self._after_link = False
        if self._anchor is not None:
            self._anchor_pieces.append(text)
            self._linked_length += len(text.strip())

    def close(self) -> None:
        self._end_link()
        self._end_block()

    def _start_link(self, attributes: Mapping[str, str]) -> None:
        self._end_link()
        if "href" in attributes:
            self._anchor = attributes
            self._link_count += 1
            if self._after_link and self._pieces:
                self._pieces.append("\n")  # Links side by side are separate words.

    def _end_link(self) -> None:
        if (anchor := self._anchor) is not None:
            label = "".join(self._anchor_pieces).strip() or anchor.get("title", "")
            self.document.links.append(Link(anchor["href"], label, anchor.get("hreflang", "")))
            self._anchor = None
            self._anchor_pieces.clear()
            self._after_link = True

    def _end_block(self) -> None:
        context = self._contexts[-1]
        raw = "".join(self._pieces)
        if text := keep_lines(raw) if context.preformatted else flow(raw):
            # A paragraph with no link of its own may lie in one that was left open.
            linked = 2 * self._linked_length > len(text) and (
                self._link_count > 0 or len(text) < _LONGEST_LABEL
            )
            self.document.blocks.append(
                Block(
                    text,
                    context.role,
                    self._link_count,
                    linked,
                    context.named_chrome,
                    context.in_main,
                )
            )
        self._pieces.clear()
        self._link_count = self._linked_length = 0

    def _context_of(self, tag: str, attributes: Mapping[str, str]) -> _Context:
        context = self._contexts[-1]
        if not attributes and tag not in _MEANINGFUL:
            return context
        role = attributes.get("role")
        if tag == "main" or role == "main":
            return _Context(in_main=tag == "main" or context.in_main, in_article=True)
        if tag in _CHROME_TAGS:
            return context._replace(role=Role.CHROME)
        if tag == "article":
            return context._replace(in_article=True)
        if tag in ("pre", "blockquote"):
            if context.role is not Role.CHROME:
                context = context._replace(role=Role.CODE if tag == "pre" else Role.QUOTATION)
            return context._replace(preformatted=tag == "pre")
        # <nav> and <header> are only hints too: left open, they take in the whole page.
        if tag not in _NEVER_CHROME and (
            tag == "nav"
            or role in _CHROME_ROLES
            or (tag == "header" and not context.in_article)
            or _names_chrome(f"{attributes.get('class', '')} {attributes.get('id', '')}"[:300])
            or "hidden" in attributes
            or ("style" in attributes and _NOT_DISPLAYED.search(attributes["style"]))
        ):
            self._named_elements += 1
            return context._replace(named_chrome=self._named_elements)
        return context

    def _note(self, tag: str, attributes: Mapping[str, str]) -> None:
        """Record what an element tells a crawler."""
        document, get = self.document, attributes.get
        if tag == "meta":
            in_noscript = self._contexts[-1].role is Role.CHROME
            if get("name", "").lower() in ("robots", AGENT):
                document.robots.append(get("content", ""))
            elif get("http-equiv", "").lower() == "refresh" and not in_noscript:
                document.refresh = document.refresh or get("content", "")
        elif tag == "base":
            document.base = document.base or get("href", "")
        elif tag == "link":
            if "href" in attributes and ("hreflang" in attributes or get("rel") == "next"):
                document.links.append(Link(attributes["href"], "", get("hreflang", "")))
        elif href := get("href") or get("src"):
            document.links.append(Link(href, get("alt", "")))
