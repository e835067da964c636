"""A memory that stays small however long a run is."""

from collections import OrderedDict
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


class LruCache(Generic[_Key, _Value]):
    """Forgets the least recently used entries once the values weigh more than ``capacity``.

    >>> cache = LruCache(2)
    >>> cache["a"], cache["b"] = 1, 2
    >>> cache.get("a")
    1
    >>> cache["c"] = 3
    >>> "a" in cache, "b" in cache
    (True, False)
    """

    def __init__(self, capacity: int, weigh: Callable[[_Value], int] = lambda value: 1) -> None:
        self._entries: OrderedDict[_Key, _Value] = OrderedDict()
        self._room = capacity
        self._weigh = weigh

    def __contains__(self, key: _Key) -> bool:
        return key in self._entries

    def __setitem__(self, key: _Key, value: _Value) -> None:
        self.pop(key)
        self._entries[key] = value
        self._room -= self._weigh(value)
        while self._room < 0:
            self.pop(next(iter(self._entries)))

    def get(self, key: _Key) -> _Value | None:
        if key not in self._entries:
            return None
        self._entries.move_to_end(key)
        return self._entries[key]

    def pop(self, key: _Key) -> _Value | None:
        if key not in self._entries:
            return None
        value = self._entries.pop(key)
        self._room += self._weigh(value)
        return value

    def values(self) -> Iterable[_Value]:
        return self._entries.values()

    def next_to_go(self) -> _Value | None:
        """Return the least recently used value, if the cache is full."""
        return None if self._room else next(iter(self._entries.values()))
