"""Dates as corpora write them."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, datetime

from dateutil import parser, tz

# Unix time since 1973, in seconds or their thousandths, millionths or billionths.
_UNIX_TIME = re.compile(r"(\d{9,10})(?:\d{3}){0,3}(?:\.\d*)?")
_COMPACT = re.compile(r"(?:19|20)\d\d[01]\d[0-3]\d[0-2]\d[0-5]\d(?:[0-5]\d)?")
_CJK_UNITS = str.maketrans("年月日時时分秒", "// ::: ")
_YEAR_FIRST = re.compile(r"\d{4}")
_ZONES = {"UTC": 0, "GMT": 0, "UT": 0, "Z": 0, "JST": 9, "ULAT": 8}
_ABSENT = ("", "nan", "nat", "null", "none")


UNCLEAR_DATE = "unclear date"


def parse_date(value: object) -> datetime | None:
    """Return a moment in UTC. Raise ``ValueError`` with the cause if it is not certain.

    >>> print(parse_date("2020/03/04 9:30"))
    2020-03-04 09:30:00+00:00
    """
    text = unicodedata.normalize("NFKC", str(value)).strip()
    if text.lower() in _ABSENT:
        return None
    try:
        readings = {x.replace(tzinfo=x.tzinfo or UTC).astimezone(UTC) for x in _readings(text)}
    except (ValueError, ArithmeticError):
        raise ValueError("it is not a date, or its time zone is unknown") from None
    if len(readings) > 1:
        raise ValueError("its year, month or day is missing or in doubt")
    return readings.pop()


def _readings(text: str) -> list[datetime]:
    if not _COMPACT.fullmatch(text) and (unix := _UNIX_TIME.fullmatch(text)):
        digits = len(text.partition(".")[0]) - len(unix[1])
        return [datetime.fromtimestamp(float(text) / 10**digits, UTC)]
    if not text.isdecimal():
        with suppress(ValueError):
            return [datetime.fromisoformat(text)]
    text = text.translate(_CJK_UNITS).strip(" :")
    # Read it twice, with other defaults and another order. A clear date gives the same both times.
    return [
        parser.parse(
            text,
            default=datetime(2000 + turn, 1 + 2 * turn, 1 + turn),
            dayfirst=bool(turn) and not _YEAR_FIRST.match(text),
            yearfirst=bool(turn),
            tzinfos=_zone,
        )
        for turn in (0, 1)
    ]


def _zone(name: str | None, offset: int | None) -> tz.tzoffset | None:
    if offset is None and name and name not in _ZONES:
        raise ValueError(name)
    return tz.tzoffset(name, 3600 * _ZONES.get(name or "", 0) if offset is None else offset)
