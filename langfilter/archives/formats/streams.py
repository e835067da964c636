"""A stream of bytes with room to look ahead, so that no reader needs to seek."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

CHUNK, LARGE_CHUNK = 1 << 16, 1 << 20  # Bytes.

_LONGEST_MATCH = 4096


class Gap(NamedTuple):
    """A place where bytes are lost."""

    cause: str


CUT_SHORT = Gap("the file is cut short")


class Stream:
    """At a gap it behaves as at its end. Then ``gap`` is set, and ``cross_gap`` goes on."""

    def __init__(
        self, chunks: Iterable[bytes | Gap], on_read: Callable[[int], None] | None = None
    ) -> None:
        self.position = 0
        self.gap: Gap | None = None
        self._chunks = iter(chunks)
        self._on_read = on_read
        self._data = b""
        self._at = 0

    def peek(self, size: int) -> memoryview:
        """Return the next bytes. There are fewer only at an end."""
        if self._at + size > len(self._data):
            self._fill(size)
        return memoryview(self._data)[self._at : self._at + size]

    def skip(self, size: int) -> None:
        """Pass bytes that were peeked at."""
        self._at += size
        self.position += size

    def read(self, size: int) -> bytes:
        data = bytes(self.peek(size))
        self.skip(len(data))
        return data

    def pieces(self) -> Iterator[bytes]:
        return iter(lambda: self.read(CHUNK), b"")

    def length_through(self, pattern: re.Pattern[bytes], most: int) -> int | None:
        """Return how far it is to the end of the next match, if that is within ``most`` bytes."""
        while not (match := pattern.search(self._data, self._at, self._at + most)):
            held = len(self._data) - self._at
            if held >= most or len(self.peek(min(most, 2 * held + 1))) == held:
                return None
        return match.end() - self._at

    def length_until(self, mark: bytes, least: int, most: int) -> int | None:
        """Return how far it is to the next mark, if that is held already and within the bounds."""
        found = self._data.find(mark, self._at + least, self._at + most)
        return found - self._at if found >= 0 else None

    def skip_to(self, pattern: re.Pattern[bytes], most: float = float("inf")) -> bool:
        """Move to the next match. If none starts within ``most`` bytes, move that far."""
        while most > 0 and (window := self.peek(CHUNK + _LONGEST_MATCH)):
            step = int(min(most, CHUNK, len(window)))
            if (match := pattern.search(window)) and match.start() < step:
                self.skip(match.start())
                return True
            self.skip(step)
            most -= step
        return False

    def cross_gap(self) -> Gap | None:
        """Go on after the gap that the stream has come to, if any."""
        gap, self.gap = self.gap, None
        return gap

    def _fill(self, size: int) -> None:
        held = len(self._data) - self._at
        parts: list[bytes] = []
        while held < size and not self.gap and (chunk := next(self._chunks, None)) is not None:
            if isinstance(chunk, Gap):
                self.gap = chunk
            else:
                parts.append(chunk)
                held += len(chunk)
        if parts:
            if self._on_read:
                self._on_read(sum(map(len, parts)))
            rest = memoryview(self._data)[self._at :]
            self._data, self._at = b"".join([rest, *parts] if rest else parts), 0
