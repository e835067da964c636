"""Which block is a page's headline."""

import re
import unicodedata

from langfilter.page.blocks import HEADINGS, Block
from langfilter.page.document import Document
from langfilter.page.text import flow

_LONGEST_HEADLINE = 300
_LONGEST_TITLE = 1000
_SHORTEST_PART = 8
_PROBE_LENGTH = 5
_BULLETS = "■□●◆◇▼▶►• \u3000"
_NOT_LETTERS = re.compile(r"[^\w\ue000-\uf8ff]+")
# What parts a headline from the name of its section or site.
_SEPARATOR = re.compile(r"\s+[-–—·•»«<>/:~]+\s+|\s*(?:[|｜│]|::)\s*")
_SITE_NAMES = re.compile(r"logo|brand|(?:site|blog)[_-]?(?:title|name)", re.I)
_HEADLINE_NAMES = re.compile(r"title|headline|ttl|subject", re.I)
# These and the weights below were fitted to the titles of WCXB's development split and of ja-mn.
_NAME_BONUS = 0.1
_TITLE_WEIGHT = 1.5
_LEVEL_SCORES = {"h1": 1.0, "h2": 0.6, "h3": 0.4, "h4": 0.3, "h5": 0.2, "h6": 0.2}


def find_headline(document: Document) -> Block | None:
    """Return the block that best repeats the page's declared title, or else its first ``h1``."""
    declared = [document.title, *document.meta.get("og:title", [])[:1]]
    titles = [key for title in declared if (key := _key(title[:_LONGEST_TITLE]))]
    all_declared, site = " ".join(declared)[: 2 * _LONGEST_TITLE], _site_key(document)
    last_part = _key(parts[-1]) if len(parts := _SEPARATOR.split(document.title)) > 1 else ""
    best, best_score = None, 0.75
    for block in document.layout.blocks:
        if block.size > _LONGEST_HEADLINE:
            continue
        box = block.box
        tag = box.tag if box.tag in HEADINGS or not box.parent else box.parent.tag
        score = _LEVEL_SCORES.get(tag, 0.0)
        if score + _TITLE_WEIGHT + _NAME_BONUS <= best_score:
            continue
        if not score and block.text[:_PROBE_LENGTH] not in all_declared:
            continue
        if not (key := _key(block.text)) or key == site:
            continue
        score += _TITLE_WEIGHT * max((_overlap(key, title, site) for title in titles), default=0.0)
        if score + _NAME_BONUS <= best_score:
            continue
        names = f"{box.names} {block.names} {box.parent.names if box.parent else ''}"
        if _SITE_NAMES.search(names) or (key == last_part and 2 * len(key) < len(titles[0])):
            score -= 1.8
        elif _HEADLINE_NAMES.search(names):
            score += _NAME_BONUS
        score -= 0.3 * block.linked + 0.5 * box.hidden
        if score > best_score:
            best, best_score = block, score
    return best


def title_of(document: Document, headline: Block | None, content: list[Block]) -> str:
    """Return the headline, or a heading that opens the content, or the ``<title>``."""
    if document.has_boilerplate:
        opening = (block for block in content[:2] if HEADINGS.get(block.box.tag, 6) <= 3)
        if block := headline or next(opening, None):
            return _without_additions(block.text, document.title)
    if (site := _site_key(document)) and (separators := list(_SEPARATOR.finditer(document.title))):
        first, last, title = separators[0], separators[-1], document.title
        if _key(title[last.end() :]) == site:
            return title[: last.start()] or title
        if _key(title[: first.start()]) == site:
            return title[first.end() :] or title
    return document.title


def _without_additions(headline: str, title: str) -> str:
    """Cut a heading down to the part of the ``<title>`` that it holds, less a byline or a mark."""
    lines = headline.split("\n")
    declared = [line for line in lines if len(line) > _SHORTEST_PART and line in title]
    if len(declared) == 1 and 2 * len(declared[0]) > len(headline):
        return declared[0]
    return flow(" ".join(lines)).lstrip(_BULLETS) or headline


def _site_key(document: Document) -> str:
    return _key(document.meta.get("og:site_name", [""])[0][:_LONGEST_TITLE])


def _key(text: str) -> str:
    return _NOT_LETTERS.sub("", unicodedata.normalize("NFKC", text)).lower()


def _overlap(key: str, title: str, site: str) -> float:
    """Return how nearly a block is the declared title, from 0 to 1."""
    title = title.replace(site, "") or title
    if key in title:
        return min(1.0, len(key) / len(title) + 0.25 * title.startswith(key))
    return len(title) / len(key) if title in key else 0.0
