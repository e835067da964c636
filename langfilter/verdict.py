"""The answer about one page or text, and the language tags that it uses."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any, Self

from langfilter.errors import LangfilterError

JAPANESE = "ja"
TRADITIONAL = "mn-Mong"
CYRILLIC = "mn-Cyrl"
UNDETERMINED = "und"
ALL = frozenset({JAPANESE, TRADITIONAL, CYRILLIC})

_MEANINGS = {"mn": {TRADITIONAL, CYRILLIC}} | {tag.lower(): {tag} for tag in ALL}


def parse_languages(names: str | Iterable[str]) -> frozenset[str]:
    """Return the tags that a list or a comma-separated string asks for.

    >>> sorted(parse_languages("JA, mn"))
    ['ja', 'mn-Cyrl', 'mn-Mong']
    """
    listed = names if isinstance(names, str) else ",".join(map(str, names))
    tags: set[str] = set()
    for name in listed.replace(",", " ").split() or [""]:
        if name.lower() not in _MEANINGS:
            raise LangfilterError(f"unknown language {name!r}: use ja, mn, mn-Mong or mn-Cyrl")
        tags |= _MEANINGS[name.lower()]
    return frozenset(tags)


class Reason(StrEnum):
    """Why a verdict names no language."""

    ANOTHER_LANGUAGE = "another language"
    TOO_LITTLE_TEXT = "too little text"
    NOT_TEXT = "not text"
    TOO_LARGE = "too large"


@dataclass(frozen=True, slots=True, kw_only=True)
class Verdict:
    """A language and the numbers behind it, or the reason for naming none."""

    language: str | None = None
    """``"ja"``, ``"mn-Mong"``, ``"mn-Cyrl"`` or ``None``."""
    confidence: float = 0.0
    share: float = 0.0
    """How much of the page's text, menus included, is in ``language``."""
    encoding: str | None = None
    form: str | None = None
    """``"unicode"``, ``"menksoft"`` or ``"zcode"``, for mn-Mong."""
    script: str | None = None
    """The script that leads the main content, whatever its language."""
    reason: Reason | None = None
    rule: str = ""
    """The rule that decided, worded for people."""
    prior: float = 0.0
    ratio: float = 0.0
    s1: float | None = None
    s2: float | None = None
    difference: float | None = None

    def to_dict(self) -> dict[str, Any]:
        """Return the fields as plain strings, numbers and ``None``."""
        data = {name: getattr(self, name) for name in _FIELD_NAMES}
        data["reason"] = self.reason and self.reason.value
        return data

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        return cls(**{**data, "reason": data["reason"] and Reason(data["reason"])})


_FIELD_NAMES = [field.name for field in fields(Verdict)]
