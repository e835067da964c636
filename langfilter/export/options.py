"""The choices that decide what a data set holds, and the reasons for leaving a record out."""

from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum, StrEnum
from pathlib import Path

from langfilter.corpus.copies import NO_TEXT

DEFAULT_MIN_CHARS = 200


class FileFormat(StrEnum):
    JSONL = "jsonl"
    PARQUET = "parquet"


@dataclass(frozen=True, slots=True, kw_only=True)
class ExportOptions:
    format: FileFormat = FileFormat.JSONL
    as_written: bool = False
    keep_old_captures: bool = False
    keep_opted_out: bool = False
    keep_repeated_lines: bool = False
    keep_near_duplicates: bool = False
    keep_junk: bool = False
    min_chars: int = DEFAULT_MIN_CHARS
    since: datetime | Path | None = None
    """Give only the changes since this moment, or since the set in this folder."""


class Step(StrEnum):
    """Each has a list of this name in ``removed/``."""

    CAPTURES = "captures"
    OPT_OUTS = "opt-outs"
    NEAR_DUPLICATES = "near-duplicates"
    JUNK = "junk"


class DropReason(IntEnum):
    """Why a record is left out, or ``KEPT``. It is a number, so that arrays can hold it."""

    label: str
    step: Step | None

    KEPT = 0, "kept", None
    GONE = 1, "gone", Step.CAPTURES
    OLDER_CAPTURE = 2, "older capture", Step.CAPTURES
    REPEAT = 3, "fetched again unchanged", Step.CAPTURES
    NOTICE = 4, "notice", Step.CAPTURES
    NO_TEXT = 5, NO_TEXT, Step.CAPTURES
    DUPLICATE = 6, "duplicate", Step.NEAR_DUPLICATES
    OPTED_OUT = 7, "opted out", Step.OPT_OUTS
    QUOTES = 8, "only quotes other pages", Step.JUNK
    NEAR_DUPLICATE = 9, "near-duplicate", Step.NEAR_DUPLICATES
    TOO_SHORT = 10, "too little text", Step.JUNK
    LIST = 11, "list of links or tags", Step.JUNK
    REPETITIVE = 12, "mostly repeated lines", Step.JUNK
    FOREIGN = 13, "mostly another language", Step.JUNK
    DAMAGED = 14, "damaged characters", Step.JUNK
    UNCHANGED = 15, "unchanged", None
    LATER = 16, "fetched later", None
    """Only while working out what an export held at an earlier time."""
    FAULT = 17, "internal error", Step.JUNK

    def __new__(cls, code: int, label: str = "", step: Step | None = None) -> "DropReason":
        reason = int.__new__(cls, code)
        reason._value_, reason.label, reason.step = code, label, step
        return reason
