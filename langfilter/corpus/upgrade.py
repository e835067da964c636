"""Giving the shards of older formats today's fields, so that a folder loads as one table."""

import json
from contextlib import suppress
from pathlib import Path

from xopen import xopen

from langfilter.corpus.files import replacing, to_line
from langfilter.corpus.records import Record
from langfilter.corpus.shards import first_line, is_compressed, read_shard, shard_files


def old_shards(folder: Path) -> list[Path]:
    """The shards themselves are asked, since a user may bring one back after the upgrade."""
    return [shard for shard in shard_files(folder) if _is_old(shard)]


def upgrade_shard(shard: Path) -> None:
    """Rewrite a shard in one step, compressed as it was."""
    compression = shard.suffix[1:] if is_compressed(shard) else None
    with (
        replacing(shard, sync=True) as draft,
        xopen(draft, "wb", threads=0, format=compression) as file,
    ):
        for record, _ in read_shard(shard):
            file.write(to_line(record))


def _is_old(shard: Path) -> bool:
    with suppress(json.JSONDecodeError, UnicodeDecodeError, TypeError):
        return not Record.__annotations__.keys() <= set(json.loads(first_line(shard)))
    return False
