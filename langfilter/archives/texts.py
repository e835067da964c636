"""Inputs as documents to train on, and as labelled documents to score."""

import codecs
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from langfilter.archives.files import content_type_of, read_body, read_json
from langfilter.archives.formats.http import reason_to_skip
from langfilter.archives.formats.streams import LARGE_CHUNK, Stream
from langfilter.archives.inputs import Input, find_inputs, read_undamaged
from langfilter.archives.sources import Damage, Item, Source
from langfilter.corpus.source_code import reason_if_code
from langfilter.errors import LangfilterError, OnePage
from langfilter.page import SIZE_LIMIT, Page
from langfilter.page.parsing.formats import Format
from langfilter.verdict import Reason

_FORMAT = 'give one JSON object a line, with "label" and either "text" or "file"'
_UNSCORED = "mixed"


def read_documents(inputs: Iterable[Input], skipped: Counter[str]) -> Iterator[Iterable[str]]:
    """Yield each file, page or record as pieces of its text, and count the rest by reason."""
    for item in chain.from_iterable(map(read_undamaged, inputs)):
        if reason := reason_to_skip(item):
            skipped[reason] += 1
        elif isinstance(item.content, str):
            yield [item.content]
        elif item.rest:
            yield _long_text(item, Stream(chain([item.content], item.rest)), skipped)
        else:
            yield from _text_of_page(item, skipped)


def _text_of_page(item: Item, skipped: Counter[str]) -> list[list[str]]:
    page, reason = item.page(), None
    with OnePage():
        if not (reason := page.unreadable or reason_if_code(page, item.url)):
            return [[page.text]]
    skipped[reason or Reason.FAULT] += 1
    return []


def _long_text(item: Item, stream: Stream, skipped: Counter[str]) -> Iterator[str]:
    start = Page(bytes(stream.peek(LARGE_CHUNK)), item.content_type)
    if not start.encoding:
        skipped[Reason.NOT_TEXT] += 1
        return
    if start.format is not Format.TEXT:
        raise LangfilterError(
            f"{item.name} is over {SIZE_LIMIT >> 20} MiB and not plain text: split it"
        )
    encoding = "utf-8" if start.encoding == "ascii" else start.encoding
    held = ""
    for piece in codecs.iterdecode(stream.pieces(), encoding, "replace"):
        # No word is cut in two.
        end = max(piece.rfind("\n"), piece.rfind(" ")) + 1 or len(piece)
        yield held + piece[:end]
        held = piece[end:]
    yield held


def read_labelled(path: Path) -> Iterator[tuple[str, Item]]:
    """Read a JSONL file of labels, or a folder with a subfolder for each label."""
    for label, item in _of_folder(path) if path.is_dir() else _of_list(path):
        if label.strip().lower() != _UNSCORED:
            yield label.strip(), item


def _of_folder(folder: Path) -> Iterator[tuple[str, Item]]:
    for source in find_inputs(str(folder)):
        label, *rest = Path(source.name).relative_to(folder).parts or ("",)
        if not label or not (rest or (folder / label).is_dir()):
            raise LangfilterError(
                f"{source.name} has no label: move it to a subfolder such as ja or en"
            )
        for item in read_undamaged(source, json_pages=True):
            yield label, item


def _of_list(path: Path) -> Iterator[tuple[str, Item]]:
    stream = Source.of_file(path).open()
    for found in read_json(str(path), stream):
        if isinstance(found, Damage):
            raise LangfilterError(f"{found.message}: {_FORMAT}")
        place, record = found
        label = record.get("label", record.get("lang"))
        if not isinstance(label, str) or not label.strip():
            raise LangfilterError(f"{place} has no label: {_FORMAT}")
        yield label, _item(place, record, path)
    if stream.gap:
        raise LangfilterError(f"cannot read {path} ({stream.gap.cause}): check the file")


def _item(place: str, record: Mapping[str, Any], labels: Path) -> Item:
    if isinstance(record.get("text"), str):
        return Item(place, record["text"])
    if not isinstance(name := record.get("file"), str):
        raise LangfilterError(f"{place} has no text or file: {_FORMAT}")
    for folder in (labels.parent, labels.with_suffix("")):
        if (folder / name).is_file():
            content_type = str(record.get("content_type") or content_type_of(name) or "")
            return Item(str(folder / name), read_body(folder / name), content_type)
    raise LangfilterError(f"{place} names {name}, which is not in {labels.parent}: check the path")
