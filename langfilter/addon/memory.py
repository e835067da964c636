"""Recognising an item later, and the values that we put into it, without keeping it alive.

A dict allows no weak reference, and an item may hold its whole response. So an item is held only
while it is in the pipelines. After that it is known by a hash of its ``id()`` and its values.

Our tags must be told from equal values that the spider set. So each is an object of its own, which
``is`` recognises even in a copy of the item.
"""

import pickle
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from langfilter.addon.fields import SCALARS, is_item, values_of
from langfilter.caches import LruCache
from langfilter.verdict import Verdict

_MOST_UNDER_WAY = 10_000
_MOST_REMEMBERED = 20_000


@dataclass(slots=True, eq=False)
class Judgement:
    verdict: Verdict
    is_known: bool
    """False if neither a response nor the item's strings gave a verdict."""
    fields: dict[str, Any]
    """The values that the item has yet to take."""
    items: list[Any] = field(default_factory=list)
    """The item and its copies, while they are under way. That keeps their ids from being reused."""


_under_way: LruCache[int, Judgement] = LruCache(_MOST_UNDER_WAY)
_finished: LruCache[int, Verdict] = LruCache(_MOST_REMEMBERED)
_own_tags: dict[Hashable, Any] = {}  # There are four languages, and a thousand confidences.
_own_texts: LruCache[int, int] = LruCache(_MOST_REMEMBERED)


def follow(item: Any, judgement: Judgement) -> None:
    if _under_way.get(id(item)) is not judgement:
        _under_way[id(item)] = judgement
        judgement.items.append(item)


def judgement_under_way(item: Any) -> Judgement | None:
    return _under_way.get(id(item))


def let_go(item: Any, judgement: Judgement) -> None:
    """End an item's way through the pipelines. It is then known only while it stays as it is."""
    follow(item, judgement)
    for each in judgement.items:
        if _under_way.get(id(each)) is judgement:
            _under_way.pop(id(each))
        _finished[_fingerprint(each)] = judgement.verdict
    judgement.items.clear()


def finished_verdict(item: Any) -> Verdict | None:
    return _finished.get(_fingerprint(item))


def _fingerprint(item: Any) -> int:
    values = values_of(item) if is_item(item) else ()
    return hash((id(item), *[value for value in values if isinstance(value, SCALARS)]))


def own_tag(value: str | float) -> Any:
    """Return our own object with this value."""
    if value not in _own_tags:
        _own_tags[value] = _copy(value)
    return _own_tags[value]


def own_text(text: str) -> str:
    copy: str = _copy(text)
    _own_texts[id(copy)] = hash(copy)
    return copy


def is_own(value: Any) -> bool:
    if not isinstance(value, str | float):
        return False
    return _own_tags.get(value) is value or _own_texts.get(id(value)) == hash(value)


def _copy(value: Any) -> Any:
    return pickle.loads(pickle.dumps(value))
