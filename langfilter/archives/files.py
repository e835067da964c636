"""Reading what users hand over: WARC and WET files, JSONL, text, saved pages and folders."""

import gzip
import zlib
from collections.abc import Iterable, Iterator
from io import BufferedIOBase, BufferedReader
from pathlib import Path

from langfilter.archives.items import Damage, Item
from langfilter.archives.lines import is_json_lines, read_json_lines
from langfilter.archives.warc import is_archive, read_archive
from langfilter.corpus.gzips import MAGIC, inflate_start
from langfilter.corpus.manifest import SHARDS, is_output_folder, read_languages
from langfilter.errors import LangfilterError
from langfilter.page import SIZE_LIMIT

_HEAD = 1 << 16
_PACKED = {
    b"PK\x03\x04": "zip",
    b"\x28\xb5\x2f\xfd": "zstd",
    b"\xfd7zXZ": "xz",
    b"BZh9": "bzip2",
    b"PAR1": "Parquet",
}


def find_files(paths: Iterable[Path], *, raw: bool = False) -> Iterator[Path]:
    """Yield files, and those in folders, by name. Hidden files in folders are left out.

    An output folder stands for its corpus or, with ``raw``, for its WARC files if it has any.
    """
    for path in paths:
        if not path.exists():
            raise LangfilterError(f"{path} does not exist: check the path")
        if not path.is_dir():
            yield path
        elif is_output_folder(path):
            read_languages(path)
            archives = sorted(path.glob("warc/*.warc.gz*")) if raw else []
            yield from archives or sorted(path.glob(f"{SHARDS}/*.jsonl"))
        else:
            inside = (each for each in sorted(path.iterdir()) if not each.name.startswith("."))
            # A link to a folder may lead in a circle.
            wanted = (x for x in inside if x.is_file() or (x.is_dir() and not x.is_symlink()))
            yield from find_files(wanted, raw=raw)


def read_body(path: Path) -> bytes:
    """Read a saved page, or just enough of it to show that it is too large."""
    with path.open("rb") as file:
        return file.read(SIZE_LIMIT + 1)


def read_items(path: Path, file: BufferedReader) -> Iterator[Item | Damage]:
    """Yield what an open file holds, going by its content. Damage never raises."""
    try:
        head = file.read(_HEAD)
        file.seek(0)
        is_gzipped = head.startswith(MAGIC)
        content: BufferedIOBase = gzip.GzipFile(fileobj=file) if is_gzipped else file
        if is_gzipped:
            head = _head_inside(head)
        if is_archive(path, head):
            yield from read_archive(path, file, is_gzipped=is_gzipped)
        elif is_json_lines(path, head):
            yield from read_json_lines(path, content)
        else:
            yield Item(str(path), content.read(SIZE_LIMIT + 1), url=path.resolve().as_uri())
    except EOFError:
        yield Damage(f"{path} is cut short")
    except (OSError, zlib.error) as error:
        yield Damage(f"{path} cannot be read ({getattr(error, 'strerror', None) or error})")


def read_undamaged(path: Path) -> Iterator[Item]:
    """Yield what a file holds, for work that must not go on with a part of it."""
    with path.open("rb") as file:
        for item in read_items(path, file):
            if isinstance(item, Damage):
                raise LangfilterError(f"{item.message}: mend it, or leave it out")
            yield item


def refuse_packed(path: Path) -> None:
    """Stop a file that was named as an input from passing as one binary page."""
    if path.is_file():
        with path.open("rb") as file:
            head = file.read(8)
        for magic, kind in _PACKED.items():
            if head.startswith(magic):
                raise LangfilterError(f"{path} is a {kind} file: unpack it, or use gzip or JSONL")
    elif path.exists() and not path.is_dir():
        raise LangfilterError(f"{path} is not a regular file: save it to one first")


def _head_inside(data: bytes) -> bytes:
    try:
        return inflate_start(data, _HEAD)
    except zlib.error:
        return b""
