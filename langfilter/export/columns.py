"""A set's columns. Loaders need the same ones, of the same types, in every file."""

import json
from collections.abc import Mapping
from functools import cached_property
from typing import Any, get_type_hints

from langfilter.corpus.records import Record

_ARROW_TYPES = {str: "string", float: "float64", int: "int64", bool: "bool"}
_RECORD_TYPES = get_type_hints(Record)
_INT64 = range(-(2**63), 2**63)


class Columns:
    """A record's fields, less ``text_unicode``, and those that users' pipelines have added."""

    def __init__(self) -> None:
        self._added: dict[str, set[type]] = {}

    def observe(self, record: Mapping[str, Any]) -> None:
        for name in record.keys() - _RECORD_TYPES.keys():
            if (value := record[name]) is not None:
                is_too_large = type(value) is int and value not in _INT64
                self._added.setdefault(name, set()).add(str if is_too_large else type(value))

    def absorb(self, other: "Columns") -> None:
        for name, kinds in other._added.items():
            self._added.setdefault(name, set()).update(kinds)

    @cached_property
    def _types(self) -> dict[str, type]:
        own = {name: kind for name, kind in _RECORD_TYPES.items() if name != "text_unicode"}
        return own | {name: _common_type(self._added[name]) for name in sorted(self._added)}

    @property
    def arrow_types(self) -> dict[str, str]:
        return {name: _ARROW_TYPES[kind] for name, kind in self._types.items()}

    def row(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        return {name: _as(kind, fields.get(name)) for name, kind in self._types.items()}


def _common_type(kinds: set[type]) -> type:
    if kinds == {int, float}:
        return float
    return next((kind for kind in _ARROW_TYPES if kinds == {kind}), str)


def _as(kind: type, value: object) -> object:
    if value is None or type(value) is kind:
        return value
    return json.dumps(value, ensure_ascii=False) if kind is str else kind(value)
