"""The day on which a page says that it was published."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import date

from langfilter.languages import any_phrase
from langfilter.page.parsing.blocks import Block
from langfilter.page.parsing.document import Document
from langfilter.text import UNSPACED_STOPS, size_of

_META_NAMES = (
    "article:published_time og:article:published_time datepublished pubdate publishdate "
    "publish-date publish_date published_time published_at og:published_time dc.date.issued "
    "dcterms.issued citation_publication_date citation_date parsely-pub-date sailthru.date "
    "cxenseparse:recs:publishtime dcterms.created dc.date dcterms.date date"
).split()
_MARKED = "[itemprop~=datePublished], time[pubdate], time.published, abbr.published"

# The year before the first of each Japanese era.
_ERAS = {"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018}
_ERAS |= {"S": _ERAS["昭和"], "H": _ERAS["平成"], "R": _ERAS["令和"]}
_MONTHS = {
    name: number
    for number, names in enumerate(
        "jan feb mar,mär apr may,mai jun jul aug sep oct,okt nov dec,dez".split(), 1
    )
    for name in names.split(",")
}
_YEAR = r"(?<!\d)(?P<year>(?:19|20)\d\d)"
_MONTH = r"(?P<month>\d\d?)"
_DAY = r"(?P<day>\d\d?)(?!\d)"
_MONTH_NAME = rf"\b(?P<month>(?i:{'|'.join(_MONTHS)}))[a-zä]{{0,6}}\.?"
_ERA_YEAR = rf"(?<![A-Za-z])(?P<era>{'|'.join(_ERAS)}) ?(?P<year>\d\d?|元)"
_FORMS = [
    re.compile(pattern)
    for pattern in (
        rf"{_YEAR}(?: ?\(\w{{1,8}}\))? ?[-/.年](?: ?\(\w{{1,8}}\))? ?{_MONTH} ?[-/.月] ?{_DAY}",
        rf"{_ERA_YEAR} ?[.年](?: ?\(\w{{1,8}}\))? ?{_MONTH} ?[.月] ?{_DAY}",
        rf"(?i){_YEAR} ?он\w{{0,2}},? ?{_MONTH}[ -]{{0,3}}"
        rf"(?:р|д[уүv]г[аэ]{{2}}р)? ?сар\w{{0,2}},? ?{_DAY}",
        rf"{_MONTH_NAME} {_DAY}(?:st|nd|rd|th)?,? {_YEAR}",
        rf"(?<!\d){_DAY}(?:st|nd|rd|th|\.)? {_MONTH_NAME},? {_YEAR}",
        rf"(?<![\d.]){_DAY}\.{_MONTH}\.{_YEAR}",
        rf"^{_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?:T|\d{{4,6}}$|$)",
    )
]  # fmt: skip
_ANY_YEAR = re.compile(f"19|20|{'|'.join(_ERAS)}")
_DIGIT = re.compile(r"\d")
_PUBLISHED = re.compile(any_phrase("published") + "|posted|published", re.I)
# The day of a change or of an event is not the day of publication.
_ANOTHER_DAY = re.compile(any_phrase("other_date") + "|updated|modified|edited", re.I)
_CLOCK = re.compile(r"\D{0,6}\d\d?:\d\d")

_LONGEST_DATELINE = 120  # Characters.
# What may stand beside a date, in the letters of ``size_of``: in a headline, and in another line.
_LONGEST_LABEL = 10
_MOST_BESIDE_DATE = 60
_DAYS_IN_A_LIST = 3
_BLOCKS_BEFORE, _BLOCKS_AFTER = 4, 8


def published_on(document: Document, headline: Block | None, content: list[Block]) -> str:
    """Return ``YYYY-MM-DD`` from the page's metadata or from its dateline, or else ``""``."""
    for statement in _statements(document):
        if found := find_date(statement[:_LONGEST_DATELINE]):
            return found[0]
    if not content or not document.has_boilerplate:
        return ""
    blocks = document.layout.blocks
    top, end = blocks.index(headline or content[0]), blocks.index(content[-1])
    near = [*range(top - _BLOCKS_BEFORE, top + _BLOCKS_AFTER)]
    near.sort(key=lambda index: index - top if index >= top else 2 * (top - index))
    for index in [*near, *range(end - 1, end + _BLOCKS_BEFORE)]:
        if not 0 <= index < len(blocks):
            continue
        if day := _dateline(blocks[index], blocks[index] is headline):
            return "" if _starts_a_list(blocks[index : index + _BLOCKS_AFTER]) else day
    return _time_element(document)


def _starts_a_list(blocks: list[Block]) -> bool:
    """Whether a dateline has others like it just after it, so that they date other pages."""
    first = blocks[0].box
    alike = [b for b in blocks if (b.box.tag, b.box.names) == (first.tag, first.names)]
    return len(alike) >= _DAYS_IN_A_LIST and (
        len({_dateline(block, False) for block in alike} - {""}) >= _DAYS_IN_A_LIST
    )


def find_date(text: str) -> tuple[str, str, str] | None:
    """Return the first date in a text as ``YYYY-MM-DD``, with what stands before and after it.

    >>> find_date("令和６年５月３日 公開")[0], find_date("2024 оны 5 дугаар сарын 3")[0]
    ('2024-05-03', '2024-05-03')
    """
    text = " ".join(unicodedata.normalize("NFKC", text).split())
    if not _ANY_YEAR.search(text):
        return None
    matches = filter(None, (form.search(text) for form in _FORMS))
    for match in sorted(matches, key=re.Match.start):
        year, month = match["year"].replace("元", "1"), match["month"].lower()
        first_year = _ERAS.get(match.groupdict().get("era", ""), 0)
        try:
            day = date(first_year + int(year), _MONTHS.get(month) or int(month), int(match["day"]))
        except ValueError:
            continue
        return day.isoformat(), text[: match.start()], text[match.end() :]
    return None


def _statements(document: Document) -> Iterator[str]:
    yield document.stated("datePublished")
    for name in _META_NAMES:
        yield from document.meta.get(name, [])
    if marked := document.root.select_one(_MARKED):
        yield marked.attr("datetime") or marked.attr("content") or marked.attr("title") or ""
        yield marked.text


def _dateline(block: Block, is_headline: bool) -> str:
    """Return the date of a line that says little else."""
    if block.linked == 1 and block.links > 1:
        return ""
    lines = block.text.split("\n")
    for line in dict.fromkeys([*lines[:2], lines[-1]]):
        if len(line) > _LONGEST_DATELINE or not _DIGIT.search(line):
            continue
        while found := find_date(line):
            day, before, line = found
            # A label stands before its date, or after the last one.
            label = before if find_date(line) else before + line[:_LONGEST_LABEL]
            if _ANOTHER_DAY.search(label) and not _PUBLISHED.search(label):
                continue
            most = _LONGEST_LABEL if is_headline else _MOST_BESIDE_DATE
            is_bare = size_of(before + line) <= most or _CLOCK.fullmatch(line)
            is_sentence = line.endswith(tuple(UNSPACED_STOPS))
            if (is_bare or _PUBLISHED.search(before)) and not is_sentence:
                return day
    return ""


def _time_element(document: Document) -> str:
    """Return the date of the ``<time>`` in a page's only article."""
    articles = document.root.find_all("article", limit=2)
    time = articles[0].select_one("time[datetime]") if len(articles) == 1 else None
    found = time and find_date((time.attr("datetime") or "")[:_LONGEST_DATELINE])
    return found[0] if found else ""
