"""Reading and writing the fields of items of every kind, nested and frozen ones too."""

import copy
import re
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping
from functools import lru_cache
from typing import Any

from itemadapter import ItemAdapter
from itemadapter import is_item as is_adaptable
from scrapy import Field, Item

_SEQUENCES = (list, tuple, set, frozenset)
SCALARS = (str, bytes, int, float, type(None))
# Each of these is one object in all of Python, so two items may share it by chance.
_EVERYWHERE = {id(value) for value in (None, True, False, "", 0, 1, ())}
_URL = re.compile(r"https?://\S+")


def is_item(value: Any) -> bool:
    return type(value) is dict or is_adaptable(value)


def fields_of(item: Any) -> MutableMapping[str, Any]:
    """An ``ItemAdapter`` is slow to make, and a dict needs none."""
    return item if type(item) is dict else ItemAdapter(item)


def values_of(item: Any) -> Iterable[Any]:
    return fields_of(item).values()


def nested(values: Iterable[Any]) -> Iterator[Any]:
    """Yield the values in order, each followed by everything that it holds."""
    stack, seen = [*values][::-1], set()
    while stack:
        value = stack.pop()
        if isinstance(value, SCALARS):
            yield value
        elif id(value) not in seen:
            seen.add(id(value))
            yield value
            if isinstance(value, _SEQUENCES):
                stack += [*value][::-1]
            elif is_item(value):
                stack += [*values_of(value)][::-1]


class Traces:
    """Some items and the values of their fields, to recognise items that are made from them."""

    def __init__(self, items: Iterable[Any]) -> None:
        traces = (trace for item in items for trace in (item, *values_of(item)))
        self._by_id = {id(trace): trace for trace in traces if id(trace) not in _EVERYWHERE}

    def are_in(self, item: Any) -> bool:
        """Whether an item is one of them, holds one, or has taken over one of the values."""
        return any(id(value) in self._by_id for value in nested([item]))


def with_strings(value: Any, change: Callable[[str], str], seen: set[int] | None = None) -> Any:
    """Change every string in a value, but for keys and URLs. Items change in place if they can."""
    seen = set() if seen is None else seen
    if isinstance(value, str):
        changed = value if _URL.fullmatch(value) else change(value)
        return value if changed == value else changed
    if isinstance(value, _SEQUENCES):
        parts = [with_strings(part, change, seen) for part in value]
        if all(new is old for new, old in zip(parts, value, strict=True)):
            return value
        return getattr(value, "_make", type(value))(parts)  # A named tuple has _make.
    if not is_item(value) or id(value) in seen:
        return value
    seen.add(id(value))
    changes = {}
    for name, old in ItemAdapter(value).items():
        new = with_strings(old, change, seen)
        if new is not old:
            changes[name] = new
    seen.remove(id(value))
    return with_fields(value, changes)[0]


def with_fields(item: Any, values: Mapping[str, Any]) -> tuple[Any, dict[str, Any]]:
    """Return the item, or a copy if it is frozen, and the values that it has no field for."""
    if type(item) is dict:
        item.update(values)
        return item, {}
    adapter = ItemAdapter(item)
    refused = {}
    for name, value in values.items():
        try:
            adapter[name] = value
        except (KeyError, AttributeError, TypeError, ValueError):
            if name in adapter.field_names() and not isinstance(item, Mapping):
                item = copy.copy(item)
                object.__setattr__(item, name, value)
                adapter = ItemAdapter(item)
            else:
                refused[name] = value
    return item, refused


def without_field(item: Any, name: str) -> Any:
    if isinstance(item, dict | Item):
        del item[name]
        return item
    return with_fields(item, {name: None})[0]


def widened(item: Item, names: Iterable[str]) -> Item:
    """Return a copy that has more fields. The item's own class stays as it is."""
    wider = _blank(type(item), tuple(names))
    vars(wider).update(vars(item))
    Item.__init__(wider, item)
    return wider


def _blank(cls: type[Item], names: tuple[str, ...]) -> Item:
    return Item.__new__(_subclass(cls, names))


@lru_cache
def _subclass(cls: type[Item], names: tuple[str, ...]) -> type[Item]:
    namespace = {
        # Some projects add fields to their class while they crawl.
        "fields": ChainMap({name: Field() for name in names}, cls.fields),
        "__module__": cls.__module__,
        "__qualname__": cls.__qualname__,
        # Pickle would look the class up by its name, and find the parent.
        "__reduce__": lambda self: (_blank, (cls, names), vars(self)),
    }
    return type(cls.__name__, (cls,), namespace)
