"""Pages and texts with the language that their owner says they are in."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from langfilter.archives.compression import decompressed
from langfilter.archives.files import content_type_of, read_body, read_json
from langfilter.archives.inputs import find_inputs, read_undamaged
from langfilter.archives.items import Damage, Item
from langfilter.archives.sources import Source
from langfilter.archives.streams import Stream
from langfilter.errors import LangfilterError

_FORMAT = 'give one JSON object a line, with "label" and either "text" or "file"'
_UNSCORED = "mixed"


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
    stream = Stream(decompressed(Stream(Source.of_file(path).chunks())))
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
