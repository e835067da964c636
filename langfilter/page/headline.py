"""Which block is a page's headline."""

import re
import unicodedata
from bisect import bisect_right
from itertools import accumulate

from langfilter.page.days import find_day
from langfilter.page.parsing.blocks import HEADINGS, Block
from langfilter.page.parsing.document import Document
from langfilter.text import flow

_LONGEST_HEADLINE = 300
_LONGEST_TITLE = 1000
_SHORTEST_PART = 8
_PROBE_LENGTH = 5
_BULLETS = "■□●◆◇▼▶►• \u3000"
_NOT_LETTERS = re.compile(r"[^\w\ue000-\uf8ff]+")
# What separates a headline from the name of its section or site.
_SEPARATOR = re.compile(r"\s+[-–—·•»«<>/:~]+\s+|\s*(?:[|｜│]|::)\s*")
_SITE_NAMES = re.compile(r"logo|brand|(?:site|blog)[_-]?(?:title|name)", re.I)
_HEADLINE_NAMES = re.compile(r"title|headline|ttl|subject", re.I)
# These and the weights below were fitted to the titles of WCXB's development split and of ja-mn.
_LEAST_SCORE = 0.75
_NAME_BONUS = 0.1
_TITLE_WEIGHT = 1.5
_TITLE_START_BONUS = 0.25
_SITE_NAME_PENALTY = 1.8
_LINK_PENALTY = 0.3
_HIDDEN_PENALTY = 0.5
_LEVEL_SCORES = {"h1": 1.0, "h2": 0.6, "h3": 0.4, "h4": 0.3, "h5": 0.2, "h6": 0.2}
_OPENING_SHARE = 0.15  # Of a page's prose. Slogans and notices above the content have less.
_OPENING = 3  # Blocks.


def find_headline(document: Document) -> Block | None:
    """Return the block that best repeats the declared title, and is not the site's name."""
    declared = [document.title, *document.meta.get("og:title", [])[:1]]
    titles = [key for title in declared if (key := _key(title[:_LONGEST_TITLE]))]
    all_declared, site = " ".join(declared)[: 2 * _LONGEST_TITLE], _site_key(document)
    parts = _SEPARATOR.split(document.title[:_LONGEST_TITLE])
    first_part, last_part = (_key(parts[0]), _key(parts[-1])) if parts[1:] else ("", "")
    blocks = document.layout.blocks
    content_start = _start_of_headed_content(blocks)
    best, best_score = None, _LEAST_SCORE
    for index, block in enumerate(blocks):
        if block.size > _LONGEST_HEADLINE:
            continue
        box = block.box
        tag = box.tag if box.tag in HEADINGS or not box.parent else box.parent.tag
        score = _LEVEL_SCORES.get(tag, 0.0)
        # To save time, a block is passed over as soon as it can no longer win.
        if score + _TITLE_WEIGHT + _NAME_BONUS <= best_score:
            continue
        if not score and block.text[:_PROBE_LENGTH] not in all_declared:
            continue
        key = _key(block.text)
        if not key or key == site:
            continue
        score += _TITLE_WEIGHT * max((_overlap(key, title, site) for title in titles), default=0.0)
        if score + _NAME_BONUS <= best_score:
            continue
        names = f"{box.names} {block.names} {box.parent.names if box.parent else ''}"
        if index < content_start and key != first_part and not box.closest("article"):
            # Above the content's own heading stand the site's name, a link home or a page's id.
            is_site_name = (
                key == last_part or tag not in HEADINGS or (tag == "h1" and block.is_link)
            )
        else:
            is_site_name = key == last_part and 2 * len(key) < len(titles[0])
        if is_site_name or _SITE_NAMES.search(names):
            score -= _SITE_NAME_PENALTY
        elif _HEADLINE_NAMES.search(names):
            score += _NAME_BONUS
        score -= _LINK_PENALTY * block.linked + (_HIDDEN_PENALTY if box.hidden else 0.0)
        if score > best_score:
            best, best_score = block, score
    return best


def _start_of_headed_content(blocks: list[Block]) -> int:
    """Return where the element starts that holds most of the prose, and a heading over it."""
    prose = [0.0, *accumulate([0.0 if block.is_heading else block.prose for block in blocks])]
    opening = bisect_right(prose, _OPENING_SHARE * prose[-1]) - 1
    heading = next((n for n in reversed(range(opening)) if blocks[n].is_heading), None)
    if heading is None or not prose[-1]:
        return 0
    box = blocks[opening].box
    while box.parent and (box.start > heading or prose[box.end] - prose[box.start] < prose[-1] / 2):
        box = box.parent
    return box.start if any(x.is_heading for x in blocks[box.start : box.start + _OPENING]) else 0


def title_of(document: Document, headline: Block | None, content: list[Block]) -> str:
    """Return the headline, or a heading that opens the content, or the ``<title>``."""
    if document.has_boilerplate:
        rank = min([block.box.tag for block in content if block.is_heading], default="")
        opening = (x for x in content[:2] if x.is_heading and x.box.tag <= max(rank, "h3"))
        # An h1 that was not taken as the headline is most likely the site's name.
        if block := headline or min(opening, key=lambda x: x.box.tag == "h1", default=None):
            return _without_additions(block.text, document.title)
    site, separators = _site_key(document), list(_SEPARATOR.finditer(document.title))
    if site and separators:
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
    # A board puts a post's number, author and time in one heading with its subject.
    subject = _SEPARATOR.split(title[:_LONGEST_TITLE])[0]
    if subject and subject in headline and find_day(headline.replace(subject, "")):
        return subject
    return flow(" ".join(lines)).lstrip(_BULLETS) or headline


def _site_key(document: Document) -> str:
    """Return the site's name as Open Graph gives it: https://ogp.me/"""
    return _key(document.meta.get("og:site_name", [""])[0][:_LONGEST_TITLE])


def _key(text: str) -> str:
    return _NOT_LETTERS.sub("", unicodedata.normalize("NFKC", text)).lower()


def _overlap(key: str, title: str, site: str) -> float:
    """Return how nearly a block is the declared title, from 0 to 1."""
    title = title.replace(site, "") or title
    if key in title:
        bonus = _TITLE_START_BONUS if title.startswith(key) else 0.0
        return min(1.0, len(key) / len(title) + bonus)
    return len(title) / len(key) if title in key else 0.0
