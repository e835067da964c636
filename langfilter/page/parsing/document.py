"""A parsed page: its text in blocks, its links, and what it says about itself."""

import json
import re
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from lxml import etree
from turbohtml import Element, Text

from langfilter.page.parsing.blocks import Layout
from langfilter.page.parsing.feeds import feed_links
from langfilter.page.parsing.layout import plain_layout, read_layout
from langfilter.page.parsing.styles import classes_hidden_by
from langfilter.page.parsing.tree import parse_html
from langfilter.text import flow, keep_lines
from langfilter.urls import resolve

# Their text is never part of the page's. Ruby readings would double each word.
_TAKEN_OUT = frozenset({"script", "style", "title", "iframe", "template", "rt", "rp", "rtc"})
_SCRIPT_TYPES = ("javascript", "ecmascript", "module")
_HANDLERS = ("onclick", "onchange", "ondblclick", "onmousedown", "onload", "onsubmit")
_FEED_TYPES = ("rss", "atom")
_LONGEST_LABEL = 200
_PROBE_LENGTH = 16
_MOST_PROBES = 8
_DEEPEST_EMBEDDING = 6
_LONGEST_REFRESH = 100  # Seconds. After a longer wait, the page was meant to be read.
# https://html.spec.whatwg.org/#shared-declarative-refresh-steps
_REFRESH = re.compile(r"""\s*(\d{0,9})[\d.]*\s*[;,\s]\s*(?:url\s*=\s*)?(["']?)(.+)""", re.I | re.S)


class Link(NamedTuple):
    href: str
    text: str = ""
    hreflang: str = ""
    is_nofollow: bool = False


class Document:
    """A tree, and what is read from it. Each part is read when it is first asked for."""

    def __init__(self, root: Element, *, has_boilerplate: bool = True) -> None:
        self.root = root
        self.has_boilerplate = has_boilerplate
        """False for plain text, feeds and data, which are all content."""
        self.feed: etree._Element | None = None
        """The XML that the tree was made from, if the page is a feed."""
        self._taken_out: dict[str, list[Element]] = defaultdict(list)
        self._take_out(root)
        self._add_article_from_json_ld()

    def _take_out(self, parent: Element, depth: int = 0) -> None:
        for element in list(parent.iter_elements(_TAKEN_OUT)):
            if element.tag == "rt" and len(element) > 1 and element.select_one("p, div"):
                continue  # Its end tag is missing, so it holds the rest of the page.
            if depth < _DEEPEST_EMBEDDING and (shown := _shown_by(element)):
                self._take_out(shown, depth + 1)
                element.insert_after(shown)
            if element.tag != "title" or not element.closest("svg"):
                self._taken_out[element.tag].append(element)
            element.extract()

    @classmethod
    def of_text(cls, text: str) -> "Document":
        document = cls(Element("html"), has_boilerplate=False)
        document.text = keep_lines(text)
        document.layout = plain_layout(document.text)
        return document

    @cached_property
    def text(self) -> str:
        """All the text, as it stands in the source. It costs far less than the layout."""
        return self.root.text

    @cached_property
    def layout(self) -> Layout:
        style_sheets = (style.text for style in self._taken_out["style"])
        return read_layout(self.root, classes_hidden_by(style_sheets))

    @cached_property
    def title(self) -> str:
        """The ``<title>`` itself."""
        return next(filter(None, (flow(title.text) for title in self._taken_out["title"])), "")

    @cached_property
    def meta(self) -> dict[str, list[str]]:
        """The contents of meta tags, by lower-cased name, property or http-equiv."""
        contents = defaultdict(list)
        for tag in self.root.iter_elements("meta"):
            get = tag.attr
            name = get("name") or get("property") or get("http-equiv") or get("itemprop")
            if name and not (name.lower() == "refresh" and tag.closest("noscript")):
                contents[name.strip().lower()].append(get("content") or "")
        return dict(contents)

    @property
    def refresh(self) -> str:
        """The content of a meta refresh tag."""
        return next(filter(None, self.meta.get("refresh", [])), "")

    def base_url(self, url: str) -> str:
        """Return what the links of this page, fetched from ``url``, are relative to.

        See https://html.spec.whatwg.org/#document-base-url
        """
        return (self._base and resolve(url, self._base)) or url

    @cached_property
    def _base(self) -> str:
        return self._href_of("base[href]")

    @cached_property
    def canonical(self) -> str:
        return self._href_of("link[rel~=canonical i][href]")

    @property
    def frames(self) -> list[str]:
        """The sources of frames and iframes."""
        return [src for frame in self._taken_out["iframe"] if (src := frame.attr("src"))]

    @cached_property
    def links(self) -> list[Link]:
        if self.feed is not None:
            return list(dict.fromkeys(Link(*link) for link in feed_links(self.feed)))
        links = []
        for element in self.root.iter_elements(("a", "area", "link")):
            href = element.attr("href")
            if href is not None and (element.tag != "link" or _leads_to_content(element)):
                is_nofollow = "nofollow" in (element.attr("rel") or "").lower()
                hreflang = element.attr("hreflang") or ""
                links.append(Link(href, _label(element), hreflang, is_nofollow))
        return links + [Link(src) for src in self.frames]

    @property
    def has_scripts(self) -> bool:
        return any(map(_is_executable, self._taken_out["script"]))

    @cached_property
    def scripts(self) -> list[str]:
        """The source of inline scripts, event handlers and ``javascript:`` links."""
        sources = [script.text for script in self._taken_out["script"] if _is_executable(script)]
        for element in self.root.select(",".join(f"[{name}]" for name in _HANDLERS)):
            sources += [element.attr(name) or "" for name in _HANDLERS]
        sources += [a.attr("href") or "" for a in self.root.select('a[href^="javascript:" i]')]
        return list(filter(None, sources))

    @cached_property
    def json_ld(self) -> str:
        """The source of all the page's JSON-LD."""
        scripts = self._taken_out["script"]
        return "".join([each.text for each in scripts if "ld+json" in (each.attr("type") or "")])

    def stated(self, key: str) -> str:
        """Return the first string that the JSON-LD has for a key, even if the JSON is broken."""
        match = re.search(rf'"{key}"\s*:\s*("[^"\\]*(?:\\.[^"\\]*)*")', self.json_ld)
        try:
            return str(json.loads(match[1], strict=False)) if match else ""
        except ValueError:
            return ""

    def _href_of(self, selector: str) -> str:
        element = self.root.select_one(selector)
        return (element.attr("href") or "").strip() if element else ""

    def _add_article_from_json_ld(self) -> None:
        """Add a https://schema.org/articleBody that only a script would show."""
        body = self.stated("articleBody") if self._taken_out["script"] else ""
        if not body:
            return
        source = parse_html(body.replace("\n", "<p>")).remove(",".join(_TAKEN_OUT))
        lines = [block.text for block in read_layout(source, set()).blocks]
        stated, shown = "".join("".join(lines).split()), "".join(self.root.text.split())
        # The page may show the body with small differences, so look for pieces of its second half.
        starts = range(0, len(stated), max(_PROBE_LENGTH, len(stated) // _MOST_PROBES))
        if any(stated[at : at + _PROBE_LENGTH] in shown for at in starts[len(starts) // 2 : -1]):
            return
        if stated not in shown:
            paragraphs = [Element("p", None, [Text(line)]) for line in lines]
            article = Element("article", {"class": "article-body"}, paragraphs)
            if headline := self.root.find("h1"):
                headline.insert_after(article)
            else:
                self.root.append(article)


def refresh_href(value: str) -> str:
    """Return where a ``Refresh`` header or meta tag soon sends the reader, or ``""``.

    >>> refresh_href("0; URL='/new/'"), refresh_href("600; url=/logout"), refresh_href("5")
    ('/new/', '', '')
    """
    match = _REFRESH.match(value)
    if not match or int(match[1] or 0) > _LONGEST_REFRESH:
        return ""
    return match[3].partition(match[2] or "\0")[0]


def _shown_by(element: Element) -> Element | None:
    """Return what a frame's ``srcdoc`` or a declarative shadow root shows in its place."""
    if element.tag == "iframe":
        markup = element.attr("srcdoc")
    elif element.tag == "template" and element.attr("shadowrootmode"):
        markup = element.inner_html
    else:
        return None
    body = markup and parse_html(markup).remove("script, style, title").find("body")
    return Element("div", None, list(body.children)) if body else None


def _leads_to_content(link: Element) -> bool:
    """Whether a ``<link>`` names a translation, a feed or the next page."""
    relations, kind = (link.attr("rel") or "").lower().split(), link.attr("type") or ""
    is_feed = "alternate" in relations and any(name in kind for name in _FEED_TYPES)
    return is_feed or "next" in relations or link.attr("hreflang") is not None


def _label(link: Element) -> str:
    label = link.text.strip() or " ".join(x.attr("alt") or "" for x in link.iter_elements("img"))
    return (label.strip() or link.attr("alt") or link.attr("title") or "")[:_LONGEST_LABEL]


def _is_executable(script: Element) -> bool:
    kind = (script.attr("type") or "").strip().lower()
    return not kind or kind.endswith(_SCRIPT_TYPES)
