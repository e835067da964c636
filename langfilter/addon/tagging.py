"""Writing fields into items of every kind, frozen ones too."""

import copy
from collections.abc import Mapping
from typing import Any

from itemadapter import ItemAdapter

from langfilter.verdict import UNDETERMINED

# What a declared field holds until someone sets it.
_PLACEHOLDERS = (None, "", UNDETERMINED, 0)


def with_fields(item: Any, values: dict[str, Any]) -> tuple[Any, list[str]]:
    """Return the item, or a copy if it is frozen, and the names that it could not take.

    A value that is already set stays.
    """
    adapter = ItemAdapter(item)
    refused = []
    for name, value in values.items():
        if name in adapter and (isinstance(item, Mapping) or adapter[name] not in _PLACEHOLDERS):
            continue
        try:
            adapter[name] = value
        except (KeyError, AttributeError, TypeError, ValueError):
            if name in adapter.field_names() and not isinstance(item, Mapping):
                item = copy.copy(item)
                object.__setattr__(item, name, value)
                adapter = ItemAdapter(item)
            else:
                refused.append(name)
    return item, refused
