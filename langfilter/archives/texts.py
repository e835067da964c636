"""Inputs as documents to train on."""

import gzip
from collections.abc import Iterable, Iterator
from pathlib import Path

from langfilter.archives.files import find_files, read_undamaged
from langfilter.archives.items import Item
from langfilter.corpus.gzips import MAGIC
from langfilter.errors import LangfilterError
from langfilter.page import SIZE_LIMIT, Page
from langfilter.page.formats import Format

_PIECE = 1 << 16


def read_documents(paths: Iterable[Path]) -> Iterator[Iterable[str]]:
    """Yield each file, page or record as pieces of its text."""
    for path in find_files(paths):
        for item in read_undamaged(path):
            if isinstance(item.content, str):
                yield [item.content]
            elif len(item.content) > SIZE_LIMIT and item.url.startswith("file:"):
                yield _long_text(path, item)
            elif 200 <= item.status < 300:
                yield [item.page().text]


def _long_text(path: Path, item: Item) -> Iterator[str]:
    assert isinstance(item.content, bytes)
    start = Page(item.content[: 16 * _PIECE])
    if start.unreadable:
        return
    if start.format is not Format.TEXT:
        raise LangfilterError(f"{path} is over {SIZE_LIMIT >> 20} MiB and not plain text: split it")
    with path.open("rb") as file:
        opener = gzip.open if file.read(len(MAGIC)) == MAGIC else open
    encoding = "utf-8" if start.encoding == "ascii" else start.encoding
    try:
        with opener(path, "rt", encoding=encoding, errors="replace") as text:
            while piece := text.read(_PIECE):
                yield piece + text.readline(_PIECE)
    except EOFError:
        raise LangfilterError(f"{path} is cut short: mend it, or leave it out") from None
