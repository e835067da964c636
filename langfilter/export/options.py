"""The choices that decide what a data set holds, and the reasons for leaving a record out."""

from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum, StrEnum
from pathlib import Path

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
    OPTED_OUT = 3, "opted out", Step.OPT_OUTS
    NEAR_DUPLICATE = 4, "near-duplicate", Step.NEAR_DUPLICATES
    TOO_SHORT = 5, "too little text", Step.JUNK
    LIST = 6, "list of links or tags", Step.JUNK
    REPETITIVE = 7, "mostly repeated lines", Step.JUNK
    FOREIGN = 8, "mostly another language", Step.JUNK
    DAMAGED = 9, "damaged characters", Step.JUNK
    UNCHANGED = 10, "unchanged", None
    LATER = 11, "fetched later", None
    """Only while working out what an export held at an earlier time."""

    def __new__(cls, code: int, label: str = "", step: Step | None = None) -> "DropReason":
        reason = int.__new__(cls, code)
        reason._value_, reason.label, reason.step = code, label, step
        return reason
