"""Sizes and durations as people write them, and moments as machines do."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from langfilter.errors import LangfilterError

_BYTES = {"": 1, "b": 1} | {
    prefix + suffix: base**power
    for power, prefix in enumerate("kmgt", 1)
    for suffix, base in (("", 1000), ("b", 1000), ("ib", 1024))
}
_SECONDS = {"": 1, "s": 1, "m": 60, "min": 60, "h": 3600, "d": 86400}


def parse_size(text: str) -> int:
    """
    >>> parse_size("1.5 MB")
    1500000
    """
    return round(_parse(text, _BYTES, "a size such as 500MB"))


def parse_duration(text: str) -> float:
    """
    >>> parse_duration("2h")
    7200.0
    """
    return _parse(text, _SECONDS, "a time such as 90s, 30m, 12h or 7d")


def _parse(text: str, units: dict[str, int], wanted: str) -> float:
    match = re.fullmatch(r"(\d*\.?\d+) ?([a-z]*)", text.strip().lower())
    if not match or match[2] not in units or not float(match[1]):
        raise LangfilterError(f"{text!r} is not {wanted}")
    return float(match[1]) * units[match[2]]


def format_size(size: float) -> str:
    """
    >>> format_size(999), format_size(1_500_000)
    ('999 B', '1.5 MB')
    """
    for unit in ("TB", "GB", "MB", "kB"):
        if size >= _BYTES[unit.lower()]:
            return f"{size / _BYTES[unit.lower()]:.1f} {unit}"
    return f"{size:.0f} B"


def parse_moment(text: str) -> datetime | None:
    """Read ISO 8601, as in https://www.w3.org/TR/NOTE-datetime. With no zone it is in UTC.

    >>> timestamp(parse_moment("2026-03-01 09:00+09:00")), parse_moment("yesterday")
    ('2026-03-01T00:00:00.000Z', None)
    """
    try:
        moment = datetime.fromisoformat(text)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def timestamp(moment: datetime | None = None) -> str:
    """Write a moment, by default the present one."""
    # With milliseconds Arrow reads the column as strings, so it can also hold "".
    moment = moment.astimezone(UTC) if moment else datetime.now(UTC)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def retry_after(header: str, now: float) -> float:
    """Return the seconds that https://www.rfc-editor.org/rfc/rfc9110#name-retry-after asks for.

    >>> retry_after("120", 0), retry_after("Thu, 01 Jan 1970 00:01:00 GMT", 15), retry_after("?", 0)
    (120.0, 45.0, 0.0)
    """
    try:
        if header.strip().replace(".", "", 1).isdecimal():
            return float(header)
        moment = parsedate_to_datetime(header)
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() - now
    except (ValueError, OverflowError):
        return 0.0


def format_duration(seconds: float) -> str:
    """
    >>> format_duration(50), format_duration(40_000), format_duration(12e6)
    ('50 seconds', '11 hours', '139 days')
    """
    for unit, length in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{seconds:.0f} seconds"
