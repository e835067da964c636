"""JSON Lines files."""

import json
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from io import BufferedIOBase
from pathlib import Path
from typing import Any

from langfilter.archives.items import Damage, Item
from langfilter.page import SIZE_LIMIT

# A character takes up to six bytes as an escape.
_LONGEST_LINE = 6 * SIZE_LIMIT
_RECORD_START = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{(?=[^\n]*"text"\s*:)')


def is_json_lines(path: Path, head: bytes) -> bool:
    # Many corpora name such files .json.
    suffixes = {suffix.lower() for suffix in path.suffixes[-2:]}
    return bool(suffixes & {".jsonl", ".ndjson"} or _RECORD_START.match(head))


def read_objects(path: Path, file: BufferedIOBase) -> Iterator[tuple[str, dict[str, Any]] | Damage]:
    """Yield each line's place and object."""
    for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), b""), 1):
        place = f"{path} line {number}"
        if number == 1 and (line.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) or b"\0" in line[:2]):
            yield Damage(f"{path} is not UTF-8")
            return
        if len(line) == _LONGEST_LINE:
            while line and not line.endswith(b"\n"):
                line = file.readline(_LONGEST_LINE)
            yield Damage(f"{place} is over {_LONGEST_LINE >> 20} MiB")
        elif line.strip(b" \t\r\n\x1a\xef\xbb\xbf"):
            yield _parse(place, line)


def read_json_lines(path: Path, file: BufferedIOBase) -> Iterator[Item | Damage]:
    for found in read_objects(path, file):
        if isinstance(found, Damage):
            yield found
            continue
        place, record = found
        if not isinstance(record.get("text"), str):
            yield Damage(f'{place} has no "text" string')
            continue
        if isinstance(record.get("metadata"), dict):  # As datatrove writes it.
            record = record["metadata"] | record
        yield Item(
            place,
            _first(record, "text"),
            url=_first(record, "url"),
            date=_first(record, "fetched_at", "date", "timestamp"),
            title=_first(record, "title"),
        )


def _parse(place: str, line: bytes) -> tuple[str, dict[str, Any]] | Damage:
    try:
        record = json.loads(line.decode("utf-8-sig"), strict=False)
    except UnicodeDecodeError:
        return Damage(f"{place} is not UTF-8")
    except (ValueError, RecursionError):
        record = None
    return (place, record) if isinstance(record, dict) else Damage(f"{place} is not a JSON object")


def _first(record: dict[str, Any], *names: str) -> str:
    value = next((record[name] for name in names if isinstance(record.get(name), str)), "")
    return value.encode("utf-8", "ignore").decode()  # JSON can spell half a surrogate pair.
