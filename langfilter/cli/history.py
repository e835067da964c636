"""``explain URL --in DIR``: what an output folder knows about one URL. It fetches nothing."""

from collections import deque
from collections.abc import Iterator
from pathlib import Path

from langfilter.cli.terminal import show_table
from langfilter.corpus.logs import fetches_of, read_gone
from langfilter.corpus.manifest import read_languages
from langfilter.corpus.report import read_summary
from langfilter.corpus.shards import records_with_id
from langfilter.errors import LangfilterError
from langfilter.frontier.history import explain_url
from langfilter.urls import host_of, normalize, url_id

_MOST_SHOWN = 10

_Facts = Iterator[tuple[str, str]]


def show_history(folder: Path, given: str) -> None:
    read_languages(folder)
    url = given if given.startswith("file:") else normalize(given)
    if url is None:
        raise LangfilterError(f"{given} is not an http or https URL: --in needs one")
    logged = [*_fetches(folder, url), *_records(folder, url)]
    state = explain_url(folder / "frontier.sqlite", url)
    if state is None and not logged:
        state = list(_without_frontier(folder, url))
    show_table(None, [("URL", url), *(state or []), *logged])


def _fetches(folder: Path, url: str) -> _Facts:
    for fetch in deque(fetches_of(folder, url), maxlen=_MOST_SHOWN):
        answer = f"HTTP {fetch['status']}" if fetch["status"] else "no answer"
        outcome = fetch["outcome"] if fetch["outcome"] != answer else ""
        source = fetch["linked_from"] and f"linked from {fetch['linked_from']}"
        parts = fetch["time"], answer, outcome, fetch["detail"], source
        yield "Fetch", ", ".join(filter(None, parts))


def _records(folder: Path, url: str) -> _Facts:
    record_id = url_id(url)
    for shard, record in deque(records_with_id(folder, record_id), maxlen=_MOST_SHOWN):
        size = f"{len(record['text']):,} characters"
        parts = record["fetched_at"], f"kept in {shard.name}", record["lang"], size, record["title"]
        yield "Record", ", ".join(filter(None, parts))
    for gone in read_gone(folder):
        if gone["id"] == record_id:
            yield "Gone", f"{gone['gone_at']}, {gone['reason']}"


def _without_frontier(folder: Path, url: str) -> _Facts:
    """A shared crawl's frontier is in Redis, and a filter run has none."""
    yield "State", "never fetched into this folder. In a shared crawl, ask the other workers too"
    for row in read_summary(folder)[1].left:
        if url in row.examples or row.host == host_of(url):
            label = "Left" if url in row.examples else "Left on its host"
            yield label, f"{row.reason} ({row.count:,}). {row.command}".strip()
