"""An output folder as an input."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import lru_cache
from pathlib import Path

from langfilter.archives.dates import parse_date
from langfilter.archives.files import read_source
from langfilter.archives.formats.http import reason_to_skip
from langfilter.archives.formats.rows import item_of
from langfilter.archives.sources import Damage, Item, Source, file_state
from langfilter.corpus.copies import NO_TEXT, Copies
from langfilter.corpus.logs import COPY_LOG, GONE_LOG, read_gone
from langfilter.corpus.non_documents import NEEDS_JAVASCRIPT, needs_javascript
from langfilter.corpus.records import Record
from langfilter.corpus.shards import read_shard, shards_of
from langfilter.errors import LangfilterError
from langfilter.units import timestamp
from langfilter.urls import url_id

GONE = "gone"

# A response and its record are stamped one after the other, and WARC drops the milliseconds.
_SAME_FETCH = timedelta(seconds=2)


@dataclass(frozen=True)
class StoredCorpus:
    """A part of an output folder that one process reads."""

    folder: Path
    archives: list[Source]
    shards: list[Source]
    is_last: bool = True
    """It also reads the copies that follow no record of any shard."""
    is_pipe = False

    @property
    def name(self) -> str:
        return str(self.folder)

    @property
    def size(self) -> int:
        return sum(source.size or 0 for source in (*self.archives, *self.shards))

    @property
    def state(self) -> tuple[object, ...]:
        states = [source.state for source in (*self.archives, *self.shards)]
        of_copies = _state_of(self.folder / COPY_LOG)
        return (*states, of_copies) if of_copies else tuple(states)


def parts_of(folder: Path, *, raw: bool) -> list[StoredCorpus]:
    """With ``raw``, a page is read from the folder's WARC files if it is there."""
    shards = [Source.of_file(path) for path in shards_of(folder)]
    if raw and (archives := sorted(folder.glob("warc/[!.]*.warc*"))):
        return [StoredCorpus(folder, [Source.of_file(path) for path in archives], shards)]
    if not shards and not (folder / COPY_LOG).exists():
        return []
    earlier = [StoredCorpus(folder, [], [shard], is_last=False) for shard in shards[:-1]]
    return [*earlier, StoredCorpus(folder, [], shards[-1:])]


def read_stored(
    corpus: StoredCorpus, on_read: Callable[[int], None] | None, *, with_copies: bool
) -> Iterator[Item | Damage]:
    """:param with_copies: Also yield the other URLs that showed the text of a record."""
    gone_at = _gone_times(corpus.folder, _state_of(corpus.folder / GONE_LOG))
    for item in _pages(corpus, on_read) if corpus.archives else _records(corpus, with_copies):
        if isinstance(item, Item) and gone_at and (gone := gone_at.get(url_id(item.url))):
            fetched_at = _time_of(item)
            if not fetched_at or timestamp(fetched_at) <= gone:
                item.left_out = GONE
        yield item


def _state_of(log: Path) -> object:
    return file_state(log) if log.exists() else None


# Each shard of a folder needs its logs. They are read again only if their state has changed.
@lru_cache(maxsize=1)
def _gone_times(folder: Path, state: object) -> dict[str, str]:
    return {note["id"]: note["gone_at"] for note in read_gone(folder)}


@lru_cache(maxsize=1)
def _copies(folder: Path, state: object) -> Copies:
    return Copies([folder])


def _pages(corpus: StoredCorpus, on_read: Callable[[int], None] | None) -> Iterator[Item | Damage]:
    """Yield the responses, and then the records that have none, or that a browser rendered."""
    # The site's robots.txt may have opted a page out, and only its record says so.
    opt_outs: dict[str, list[tuple[datetime | None, str]]] = defaultdict(list)
    for record in _records(corpus, with_copies=True):
        if isinstance(record, Item):
            opt_outs[url_id(record.url)].append((_time_of(record), record.fields["opt_out"]))
    captured: dict[str, datetime | None] = {}
    for archive in corpus.archives:
        for item in read_source(archive, on_read):
            if isinstance(item, Item) and url_id(item.url) in opt_outs and not reason_to_skip(item):
                if item.is_pdf:
                    continue  # Its record follows, and needs no reader.
                page_id, fetched_at = url_id(item.url), _time_of(item)
                item.fields = {"opt_out": _opt_out_at(fetched_at, opt_outs[page_id])}
                if needs_javascript(item.page()):
                    item.left_out = NEEDS_JAVASCRIPT  # Its record may be what a browser showed.
                else:
                    captured[page_id] = fetched_at
            yield item
    for record in _records(corpus, with_copies=True):
        if isinstance(record, Damage) or _is_newer(record, captured.get(url_id(record.url))):
            yield record


def _opt_out_at(time: datetime | None, logged: list[tuple[datetime | None, str]]) -> str:
    """Return the opt-out that a URL had at a time, given each of its records' time and opt-out."""
    until_then = [(at, signal) for at, signal in logged if at and time and at <= time + _SAME_FETCH]
    return max(until_then)[1] if until_then else logged[-1][1]


def _is_newer(record: Item, captured_at: datetime | None) -> bool:
    return not captured_at or (_time_of(record) or captured_at) > captured_at + _SAME_FETCH


def _records(corpus: StoredCorpus, with_copies: bool) -> Iterator[Item | Damage]:
    copies = Copies([])
    if with_copies:
        copies = _copies(corpus.folder, _state_of(corpus.folder / COPY_LOG)).fresh()
    for shard in corpus.shards:
        try:
            for number, (record, _) in enumerate(read_shard(Path(shard.name)), 1):
                for each in copies.with_copies([record]):
                    yield item_of(f"{shard.name} line {number}", each)
        except LangfilterError as error:
            yield Damage(str(error))
    if corpus.is_last:
        yield from _remaining_copies(corpus, copies)


def _remaining_copies(corpus: StoredCorpus, copies: Copies) -> Iterator[Item | Damage]:
    """Yield the copies that hold their own text, and leave out those whose shard is missing."""
    place = str(corpus.folder / COPY_LOG)
    for copy in copies.with_own_text():
        yield item_of(place, copy)
    copies.pass_over(_records_of_other_parts(corpus))
    for copy in copies.without_text():
        item = item_of(place, copy)
        yield replace(item, left_out=NO_TEXT) if isinstance(item, Item) else item


def _records_of_other_parts(corpus: StoredCorpus) -> Iterator[Record]:
    own = {Path(shard.name) for shard in corpus.shards}
    for shard in shards_of(corpus.folder):
        if shard not in own:
            with suppress(LangfilterError):  # The part that reads this shard reports it.
                yield from (record for record, _ in read_shard(shard))


def _time_of(item: Item) -> datetime | None:
    try:
        return parse_date(item.date)
    except ValueError:
        return None
