"""An output folder as an input."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from langfilter.archives.dates import parse_date
from langfilter.archives.files import read_source
from langfilter.archives.formats.http import reason_to_skip
from langfilter.archives.formats.rows import item_of
from langfilter.archives.sources import Damage, Item, Source
from langfilter.corpus.logs import read_gone
from langfilter.corpus.non_documents import needs_javascript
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
    is_pipe = False

    @property
    def name(self) -> str:
        return str(self.folder)

    @property
    def size(self) -> int:
        return sum(source.size or 0 for source in (*self.archives, *self.shards))

    @property
    def state(self) -> tuple[object, ...]:
        return tuple(source.state for source in (*self.archives, *self.shards))


def parts_of(folder: Path, *, raw: bool) -> list[StoredCorpus]:
    """With ``raw``, a page is read from the folder's WARC files if it is there."""
    shards = [Source.of_file(path) for path in shards_of(folder)]
    if raw and (archives := sorted(folder.glob("warc/[!.]*.warc*"))):
        return [StoredCorpus(folder, [Source.of_file(path) for path in archives], shards)]
    return [StoredCorpus(folder, [], [shard]) for shard in shards]


def read_stored(
    corpus: StoredCorpus, on_read: Callable[[int], None] | None
) -> Iterator[Item | Damage]:
    gone_at = {note["id"]: note["gone_at"] for note in read_gone(corpus.folder)}
    for item in _pages(corpus, on_read) if corpus.archives else _records(corpus):
        if isinstance(item, Item) and gone_at and (gone := gone_at.get(url_id(item.url))):
            fetched_at = _time_of(item)
            if not fetched_at or timestamp(fetched_at) <= gone:
                item.left_out = GONE
        yield item


def _pages(corpus: StoredCorpus, on_read: Callable[[int], None] | None) -> Iterator[Item | Damage]:
    """Yield the responses, and then the records that have none, or that a browser rendered."""
    # The site's robots.txt may have opted a page out, and only its record says so.
    opt_outs = {url_id(x.url): x.fields["opt_out"] for x in _records(corpus) if isinstance(x, Item)}
    captured: dict[str, datetime | None] = {}
    for archive in corpus.archives:
        for item in read_source(archive, on_read):
            if isinstance(item, Item) and (page_id := url_id(item.url)) in opt_outs:
                item.fields = {"opt_out": opt_outs[page_id]}
                if not reason_to_skip(item) and not needs_javascript(item.page()):
                    captured[page_id] = _time_of(item)
            yield item
    for record in _records(corpus):
        if isinstance(record, Damage) or _is_newer(record, captured.get(url_id(record.url))):
            yield record


def _is_newer(record: Item, captured_at: datetime | None) -> bool:
    return not captured_at or (_time_of(record) or captured_at) > captured_at + _SAME_FETCH


def _records(corpus: StoredCorpus) -> Iterator[Item | Damage]:
    for shard in corpus.shards:
        try:
            for number, (record, _) in enumerate(read_shard(Path(shard.name)), 1):
                yield item_of(f"{shard.name} line {number}", record)
        except LangfilterError as error:
            yield Damage(str(error))


def _time_of(item: Item) -> datetime | None:
    try:
        return parse_date(item.date)
    except ValueError:
        return None
