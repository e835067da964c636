"""The answer about one page or text, and whether to keep what it is about."""

from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any, Self

from langfilter.languages import ALL

NO_RESPONSE = "no response"


class Reason(StrEnum):
    """Why a verdict names no language."""

    ANOTHER_LANGUAGE = "another language"
    TOO_LITTLE_TEXT = "too little text"
    NOT_TEXT = "not text"
    TOO_LARGE = "too large"
    FAULT = "internal error"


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


@dataclass(frozen=True)
class Policy:
    """Which languages are wanted, and whether to keep what could not be judged."""

    languages: frozenset[str] = ALL
    keep_unknown: bool = True

    def wants(self, verdict: Verdict) -> bool:
        return verdict.language in self.languages

    def reason_to_drop(self, verdict: Verdict | None) -> str | None:
        if verdict is None:
            return None if self.keep_unknown else NO_RESPONSE
        if self.wants(verdict):
            return None
        reason = verdict.reason or Reason.ANOTHER_LANGUAGE
        return None if self.keep_unknown and reason is not Reason.ANOTHER_LANGUAGE else reason.value
