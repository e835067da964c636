"""Remembering something about an object for as long as the object is in use."""

import sys
from typing import Any, Generic, TypeVar

_V = TypeVar("_V")
_FIRST_SWEEP = 64


class IdentityMap(Generic[_V]):
    """A ``WeakKeyDictionary`` by identity, for keys such as dicts that allow no weak reference.

    It holds each key, so that its id is not reused, and forgets those that nobody else holds.
    """

    def __init__(self) -> None:
        self._entries: dict[int, tuple[Any, _V]] = {}
        self._sweep_at = _FIRST_SWEEP

    def __contains__(self, key: Any) -> bool:
        return id(key) in self._entries

    def __setitem__(self, key: Any, value: _V) -> None:
        if len(self._entries) >= self._sweep_at:
            self.sweep()
        self._entries[id(key)] = key, value

    def get(self, key: Any) -> _V | None:
        entry = self._entries.get(id(key))
        return entry[1] if entry else None

    def sweep(self) -> None:
        unused = _holders((object(), None))
        self._entries = {n: entry for n, entry in self._entries.items() if _holders(entry) > unused}
        self._sweep_at = max(_FIRST_SWEEP, 2 * len(self._entries))


def _holders(entry: tuple[Any, Any]) -> int:
    return sys.getrefcount(entry[0])
