"""Finding a day in a text, as Japanese, Mongolian, English and German write it."""

import re
import unicodedata
from datetime import date
from typing import NamedTuple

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
_KANJI_DIGITS = str.maketrans("〇一二三四五六七八九", "0123456789")
_KANJI_NUMBER = re.compile("[〇一二三四五六七八九十]{1,4}(?=[年月日])")
# The stems of "first" to "tenth". A dot stands for a letter that is often typed as another.
_ORDINALS = "нэг хо.р гурав д.р.в тав зургаа? долоо? найм ес арав".split()
_ORDINAL_MONTH = re.compile(
    rf"\b(арван ?)?(?:{'|'.join(f'({stem})' for stem in _ORDINALS)}) ?(?=д.г[аэ]{{2}}р сар)", re.I
)

_YEAR = r"(?<!\d)(?P<year>(?:19|20)\d\d)"
_MONTH = r"(?P<month>\d\d?)"
_DAY = r"(?P<day>\d\d?)(?!\d)"
_MONTH_NAME = rf"\b(?P<month>(?i:{'|'.join(_MONTHS)}))[a-zä]{{0,6}}\.?"
_MONGOLIAN_MONTH = rf"(?<!\d){_MONTH}[ -]{{0,3}}(?:р|д.г[аэ]{{2}}р)? ?сар\w{{0,2}}[.,]?"
_ERA_YEAR = rf"(?<![A-Za-z])(?P<era>{'|'.join(_ERAS)}) ?(?P<year>\d\d?|元)"
_FORMS = [
    re.compile(pattern)
    for pattern in (
        rf"{_YEAR}(?: ?\(\w{{1,8}}\))? ?[-/.年](?: ?\(\w{{1,8}}\))? ?{_MONTH} ?[-/.月] ?{_DAY}",
        rf"{_ERA_YEAR} ?[.年](?: ?\(\w{{1,8}}\))? ?{_MONTH} ?[.月] ?{_DAY}",
        rf"(?i){_YEAR}(?: ?он\w{{0,2}})?,? ?{_MONGOLIAN_MONTH} ?{_DAY}",
        rf"(?i){_MONGOLIAN_MONTH} ?{_DAY},? {_YEAR}",
        rf"(?i)(?<!\d){_DAY} {_MONGOLIAN_MONTH} {_YEAR}",
        rf"{_MONTH}月 {_DAY}, {_YEAR}",
        rf"{_MONTH_NAME} {_DAY}(?:st|nd|rd|th)?,? {_YEAR}",
        rf"(?<!\d){_DAY}(?:st|nd|rd|th|\.)? {_MONTH_NAME},? {_YEAR}",
        rf"(?<![\d.]){_DAY}\.{_MONTH}\.{_YEAR}",
        rf"^{_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?:T|\d{{4,6}}$|$)",
    )
]  # fmt: skip
_ANY_YEAR = re.compile(rf"19|20|１９|２０|年|[SHRＳＨＲ] ?\d|{'|'.join(_ERAS)}")


class FoundDay(NamedTuple):
    day: date
    before: str
    after: str


def find_day(text: str) -> FoundDay | None:
    """Return the first day in a text, with what stands before and after it.

    >>> str(find_day("令和五年十月二十八日 公開").day), str(find_day("8-р сар. 6, 2025").day)
    ('2023-10-28', '2025-08-06')
    """
    if not _ANY_YEAR.search(text):
        return None
    text = " ".join(unicodedata.normalize("NFKC", text).split())
    if not text.isascii():
        text = _ORDINAL_MONTH.sub(_ordinal_in_digits, _KANJI_NUMBER.sub(_kanji_in_digits, text))
    matches = filter(None, (form.search(text) for form in _FORMS))
    for match in sorted(matches, key=re.Match.start):
        year, month = match["year"].replace("元", "1"), match["month"].lower()
        first_year = _ERAS.get(match.groupdict().get("era", ""), 0)
        try:
            day = date(first_year + int(year), _MONTHS.get(month) or int(month), int(match["day"]))
        except ValueError:
            continue
        return FoundDay(day, text[: match.start()], text[match.end() :])
    return None


def _kanji_in_digits(number: re.Match[str]) -> str:
    tens, ten, units = number[0].translate(_KANJI_DIGITS).partition("十")
    return f"{tens or 1}{units or 0}" if ten else tens


def _ordinal_in_digits(month: re.Match[str]) -> str:
    stem = (month.lastindex or 1) - 1
    return f"{stem + (10 if month[1] else 0)} "
