"""Pages and texts with the language that their owner says they are in."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from langfilter.archives.files import find_files, read_body, read_undamaged
from langfilter.archives.items import Damage, Item
from langfilter.archives.lines import read_objects
from langfilter.errors import LangfilterError

_FORMAT = 'give one JSON object a line, with "label" and either "text" or "file"'
_UNSCORED = "mixed"


def read_labelled(path: Path) -> Iterator[tuple[str, Item]]:
    """Read a JSONL file of labels, or a folder with a subfolder for each label."""
    for label, item in _of_folder(path) if path.is_dir() else _of_list(path):
        if label.strip().lower() != _UNSCORED:
            yield label.strip(), item


def _of_folder(folder: Path) -> Iterator[tuple[str, Item]]:
    for path in find_files([folder]):
        label, *rest = path.relative_to(folder).parts
        if not rest:
            raise LangfilterError(f"{path} has no label: move it to a subfolder such as ja or en")
        for item in read_undamaged(path):
            yield label, item


def _of_list(path: Path) -> Iterator[tuple[str, Item]]:
    with path.open("rb") as file:
        for found in read_objects(path, file):
            if isinstance(found, Damage):
                raise LangfilterError(f"{found.message}: {_FORMAT}")
            place, record = found
            label = record.get("label", record.get("lang"))
            if not isinstance(label, str) or not label.strip():
                raise LangfilterError(f"{place} has no label: {_FORMAT}")
            yield label, _item(place, record, path)


def _item(place: str, record: dict[str, Any], labels: Path) -> Item:
    if isinstance(record.get("text"), str):
        return Item(place, record["text"])
    if not isinstance(name := record.get("file"), str):
        raise LangfilterError(f"{place} has no text or file: {_FORMAT}")
    for folder in (labels.parent, labels.with_suffix("")):
        if (folder / name).is_file():
            content_type = str(record.get("content_type") or "")
            return Item(str(folder / name), read_body(folder / name), content_type)
    raise LangfilterError(f"{place} names {name}, which is not in {labels.parent}: check the path")
