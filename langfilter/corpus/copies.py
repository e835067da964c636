"""Reading the copy log, whose lines are records that name their text and do not hold it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from pathlib import Path
from typing import Any, Self

from langfilter.corpus.logs import COPY_LOG, read_log
from langfilter.corpus.records import STORED_TEXT, Record, completed, exact_digest

NO_TEXT = "text is not in the folders"


def copy_line(record: Record, *, is_text_stored: bool) -> dict[str, Any]:
    """A text whose spaces differ from the stored one's stays in the line, so none is changed."""
    line = {**record, "text_unicode": "", STORED_TEXT: exact_digest(record["text"]).hex()}
    return line | {"text": ""} if is_text_stored else line


def is_copy(record: Record) -> bool:
    return STORED_TEXT in record


class Copies:
    """The copy logs of some folders. Only the place of each line is kept in memory."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._logs = [folder / COPY_LOG for folder in folders]
        self._places: dict[str, list[tuple[int, int]]] = defaultdict(list)
        """By the digest of the text that the lines name, or by "" if they hold it."""
        for number, log in enumerate(self._logs):
            for offset, line in read_log(log):
                self._places["" if line["text"] else line[STORED_TEXT]].append((number, offset))

    def fresh(self) -> Self:
        """Return a reader of the same logs. A reader yields each line only once."""
        twin = copy(self)
        twin._places = self._places.copy()
        return twin

    def with_copies(self, records: Iterable[Record]) -> Iterator[Record]:
        """Yield each record, and then the copies of its text, with that text filled in."""
        for record in records:
            text = record["text"]
            yield record
            if self._places:
                for line in self._take(exact_digest(text).hex()):
                    yield line | {"text": text}

    def pass_over(self, records: Iterable[Record]) -> None:
        """Forget the copies of these records' texts, which another reader yields."""
        for record in records:
            if not self._places:
                return
            self._places.pop(exact_digest(record["text"]).hex(), None)

    def with_own_text(self) -> Iterator[Record]:
        return self._take("")

    def without_text(self) -> Iterator[Record]:
        """Yield the copies of the texts that no record has had, as when a shard was moved away."""
        for digest in [digest for digest in self._places if digest]:
            yield from self._take(digest)

    def _take(self, digest: str) -> Iterator[Record]:
        for number, offset in self._places.pop(digest, ()):
            _, line = next(read_log(self._logs[number], offset))
            yield completed(line)
