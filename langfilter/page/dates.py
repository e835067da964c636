"""The day on which a page says that it was published."""

import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta

from langfilter.languages import any_phrase
from langfilter.page.days import find_day
from langfilter.page.parsing.blocks import Block, Box
from langfilter.page.parsing.document import Document
from langfilter.text import has_sentence, size_of

_META_NAMES = (
    "article:published_time og:article:published_time datepublished pubdate publishdate "
    "publish-date publish_date published_time published_at og:published_time dc.date.issued "
    "dcterms.issued citation_publication_date citation_date parsely-pub-date sailthru.date "
    "cxenseparse:recs:publishtime dcterms.created dc.date dcterms.date date"
).split()
_MARKED = "[itemprop~=datePublished], time[pubdate], time.published, abbr.published"
_UTC_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?=[\d:.]* ?(?:Z|UTC|GMT|\+00:?00)$)")
_WESTMOST, _EASTMOST = timedelta(hours=-10), timedelta(hours=13)

_PUBLISHED = re.compile(any_phrase("published") + "|posted|published", re.I)
# The day of a change or of an event is not the day of publication.
_ANOTHER_DAY = re.compile(any_phrase("other_date") + "|updated|modified|edited|born|since", re.I)
_NUMBER = re.compile(r"\d|年")
_CLOCK = re.compile(r"\D{0,6}\d\d?:\d\d")
_BYLINE_NAMES = re.compile("date|time|meta|info|byline|posted|publish", re.I)
_SITE_FOOTER_NAMES = re.compile("foot|copyright", re.I)

_LONGEST_DATELINE = 120  # Characters.
# What may stand beside a date, in the letters of ``size_of``: in a headline, and in another line.
_LONGEST_LABEL = 10
_MOST_BESIDE_DATE = 60
_DAYS_IN_A_LIST = 3
_BLOCKS_BEFORE, _BLOCKS_AFTER = 4, 8
_LONGEST_BYLINE = 8  # Blocks.


def published_on(document: Document, headline: Block | None, content: list[Block]) -> str:
    """Return ``YYYY-MM-DD`` from the page's metadata or from its dateline, or else ``""``."""
    day = _stated_day(document, _statements(document))
    if not day and content and document.has_boilerplate:
        lines = _datelines(document.layout.blocks, headline, content)
        if not lines:
            day = _stated_day(document, _time_of_only_article(document))
        else:
            # A date in the text itself may be that of a letter, or of an event.
            _, day = min(lines, key=lambda line: not _is_named_as_a_byline(line[0]))
    return day.isoformat() if day else ""


def _statements(document: Document) -> Iterator[str]:
    yield document.stated("datePublished")
    for name in _META_NAMES:
        yield from document.meta.get(name, [])
    if marked := document.root.select_one(_MARKED):
        yield marked.attr("datetime") or marked.attr("content") or marked.attr("title") or ""
        yield marked.text


def _time_of_only_article(document: Document) -> Iterator[str]:
    articles = document.root.find_all("article", limit=2)
    if len(articles) == 1 and (time := articles[0].select_one("time[datetime]")):
        yield time.attr("datetime") or ""


def _stated_day(document: Document, statements: Iterator[str]) -> date | None:
    for statement in statements:
        if found := find_day(statement[:_LONGEST_DATELINE]):
            local_days = _days_at(statement.strip()) - {found.day}
            shown = set(_days_shown(document)) if local_days else set()
            # The other day alone may be today's, at the top of the site.
            return found.day if found.day in shown else min(local_days & shown, default=found.day)
    return None


def _days_at(statement: str) -> set[date]:
    """Return the days that a time in UTC falls on. A site shows that of its own zone."""
    try:
        time = datetime.fromisoformat(match[0]) if (match := _UTC_TIME.match(statement)) else None
        return {(time + _WESTMOST).date(), (time + _EASTMOST).date()} if time else set()
    except (ValueError, OverflowError):
        return set()


def _days_shown(document: Document) -> Iterator[date]:
    for block in document.layout.blocks:
        if len(block.text) <= _LONGEST_DATELINE and (found := find_day(block.text)):
            yield found.day


def _datelines(
    blocks: list[Block], headline: Block | None, content: list[Block]
) -> list[tuple[Block, date | None]]:
    """Return the datelines around the headline, nearest first, and then those at the end."""
    top, end = blocks.index(headline or content[0]), blocks.index(content[-1])
    near = [*range(top - _BLOCKS_BEFORE, top + _BLOCKS_AFTER)]
    near.sort(key=lambda index: index - top if index >= top else 2 * (top - index))
    # The content may run on into the words of a byline. On a WordPress block theme, that hid the
    # date of 56 of 100 posts.
    texts = (block for block in reversed(content) if block.prose or block.is_sentence)
    text_end = max(blocks.index(next(texts, content[-1])), end - _LONGEST_BYLINE)
    lines: list[tuple[Block, date | None]] = []
    for index in dict.fromkeys([*near, *range(text_end - _BLOCKS_BEFORE, end + _BLOCKS_BEFORE)]):
        block = blocks[index] if 0 <= index < len(blocks) else None
        if not block or not (day := _day_of(block, block is headline)):
            continue
        if _is_in_site_footer(block, top):
            continue
        is_listed = _is_in_a_list(
            block, blocks[max(0, index - _BLOCKS_AFTER) : index + _BLOCKS_AFTER]
        )
        lines.append((block, None if is_listed else day))
        if is_listed or _is_named_as_a_byline(block):
            return lines[:1] if is_listed else lines
    return lines


def _is_named_as_a_byline(block: Block) -> bool:
    box = block.box
    names = f"{block.names} {box.names} {box.parent.names if box.parent else ''}"
    return bool(_BYLINE_NAMES.search(names)) and "comment" not in names


def _is_in_site_footer(block: Block, top: int) -> bool:
    """An article's own footer shares an element with its top, and that is not the whole page."""
    box: Box | None = block.box
    footer = None
    while box and not box.start <= top < box.end:
        if box.tag == "footer" or _SITE_FOOTER_NAMES.search(box.names):
            footer = box
        box = box.parent
    return bool(footer and box and box.start == 0 and not block.box.closest("article"))


def _is_in_a_list(dateline: Block, around: list[Block]) -> bool:
    """Whether a dateline has others like it near it, so that they date other pages."""
    own = dateline.box
    alike = [b for b in around if (b.box.tag, b.box.names) == (own.tag, own.names)]
    return len(alike) >= _DAYS_IN_A_LIST and (
        len({_day_of(block, False) for block in alike} - {None}) >= _DAYS_IN_A_LIST
    )


def _day_of(block: Block, is_headline: bool) -> date | None:
    """Return the date of a line that says little else."""
    if (block.linked == 1 and block.links > 1) or not _NUMBER.search(block.text):
        return None
    lines = block.text.split("\n")
    for line in dict.fromkeys([*lines[:2], lines[-1]]):
        while len(line) <= _LONGEST_DATELINE and (found := find_day(line)):
            day, before, line = found
            # A label stands before its date, or after the last one.
            label = before if find_day(line) else before + line[:_LONGEST_LABEL]
            if _ANOTHER_DAY.search(label) and not _PUBLISHED.search(label):
                continue
            most = _LONGEST_LABEL if is_headline else _MOST_BESIDE_DATE
            is_bare = size_of(before + line) <= most or _CLOCK.fullmatch(line)
            is_sentence = not line.isascii() and has_sentence(line[-4:])
            if (is_bare or _PUBLISHED.search(before)) and not is_sentence:
                return day
    return None
