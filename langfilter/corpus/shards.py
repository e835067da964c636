"""Finding and reading a folder's record files, which users may have moved or compressed."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from xopen import xopen

from langfilter.corpus.files import is_half_line
from langfilter.corpus.manifest import SHARDS, read_languages
from langfilter.corpus.records import Record, completed
from langfilter.errors import LangfilterError

_NAME = re.compile(r"(?!\.)(.*)\.jsonl(?:\.(?:gz|bz2|xz|zst))?")
_NUMBERED = re.compile(r"part-(\d{5,})\.jsonl")


def shard_path(folder: Path, number: int) -> Path:
    return folder / SHARDS / f"part-{number:05}.jsonl"


def number_of(shard: Path) -> int | None:
    """Return ``None`` for a shard that the user has renamed."""
    match = _NUMBERED.match(shard.name)
    return int(match[1]) if match else None


def is_compressed(shard: Path) -> bool:
    return shard.suffix != ".jsonl"


def shard_files(folder: Path) -> list[Path]:
    """Return every record file. A shard may be there both plain and compressed."""
    return sorted(path for path in folder.glob(f"{SHARDS}/*") if _NAME.fullmatch(path.name))


def shards_of(folder: Path) -> list[Path]:
    """Check a folder's format, and return one file for each shard, oldest first."""
    read_languages(folder)
    shards: dict[str, Path] = {}
    # The plain file sorts first. Its compressed twin may still be being written.
    for path in shard_files(folder):
        shards.setdefault(path.name.rpartition(".jsonl")[0], path)
    return list(shards.values())


def read_shard(shard: Path, start: int = 0) -> Iterator[tuple[Record, int]]:
    """Yield the records from a byte offset on, each with today's fields and its end's offset.

    A half line at the end, from a kill or a running crawl, is no record yet.
    """
    for offset, line in _lines(shard, start):
        try:
            record = parse_record(line)
        except ValueError:
            if is_half_line(line) or line.isspace():
                continue
            raise LangfilterError(
                f"{shard} has a line at byte {offset} that is no record: mend or remove it"
            ) from None
        yield record, offset + len(line)


def read_records(folder: Path) -> Iterator[Record]:
    """Yield all of a folder's records in the order stored. It needs no lock and changes nothing."""
    return (record for shard in shards_of(folder) for record, _ in read_shard(shard))


def records_with_id(folder: Path, record_id: str) -> Iterator[tuple[Path, Record]]:
    for shard in shards_of(folder):
        for _, line in _lines(shard, 0):
            if record_id.encode() in line:
                with suppress(ValueError):
                    if (record := parse_record(line))["id"] == record_id:
                        yield shard, record


def parse_record(line: bytes) -> Record:
    fields: Any = json.loads(line)
    if not isinstance(fields, dict) or not {"id", "text"} <= fields.keys():
        raise ValueError("a record is an object with an id and a text")
    try:
        return completed(fields)
    except TypeError as error:
        raise ValueError(error) from None


def first_line(shard: Path) -> bytes:
    return next((line for _, line in _lines(shard, 0)), b"")


def _lines(shard: Path, start: int) -> Iterator[tuple[int, bytes]]:
    offset = 0
    try:
        with xopen(shard, "rb", threads=0) as file:
            if not is_compressed(shard):
                offset = file.seek(start)
            for line in file:
                if offset >= start:
                    yield offset, line
                offset += len(line)
    except Exception as error:  # Each decompressor has errors of its own.
        cause = getattr(error, "strerror", None) or error
        raise LangfilterError(f"cannot read {shard} ({cause}): restore or remove it") from None
