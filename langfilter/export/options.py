"""The choices that decide what a data set holds."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from pathlib import Path

DEFAULT_MIN_CHARS = 200


class Format(StrEnum):
    JSONL = "jsonl"
    PARQUET = "parquet"


@dataclass(frozen=True, slots=True, kw_only=True)
class ExportOptions:
    format: Format = Format.JSONL
    as_written: bool = False
    keep_old_captures: bool = False
    keep_opted_out: bool = False
    keep_repeated_lines: bool = False
    keep_near_duplicates: bool = False
    keep_junk: bool = False
    min_chars: int = DEFAULT_MIN_CHARS
    since: datetime | Path | None = None
    """Give only the changes since this moment, or since the set in this folder."""
