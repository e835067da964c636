"""What a new run does first: it looks again at all that earlier runs left."""

import json
from collections.abc import Iterable
from functools import partial
from math import inf

from langfilter.frontier import refresh
from langfilter.frontier.entries import Entry, Hint, Origin, Stage, UrlKey, key_of
from langfilter.frontier.hosts import Again, Hold, Host, Lane, LaneKey
from langfilter.frontier.options import FrontierOptions
from langfilter.frontier.queue import Queue
from langfilter.frontier.scheduler import Scheduler
from langfilter.frontier.scope import Scope
from langfilter.frontier.store.base import Store, Transaction, batches
from langfilter.frontier.store.upgrade import migrate
from langfilter.urls import without_noise

OPTIONS_NOTE = "options"

_RECORDS_NOTE = "records of version 1 are known"
_FOR_ONE_RUN = (Hold.FAILED, Hold.FORBIDDEN, Hold.NOTICE)


class Starter:
    def __init__(
        self,
        store: Store,
        options: FrontierOptions,
        scope: Scope,
        queue: Queue,
        scheduler: Scheduler,
    ) -> None:
        self._store = store
        self._options = options
        self._scope = scope
        self._queue = queue
        self._scheduler = scheduler

    def start(self, seeds: Iterable[str], records: Iterable[tuple[str, float]]) -> None:
        migrate(self._store, self._scope, self._queue.place)
        self._add(Entry(url, key_of(url), hint=Hint.SEED) for url in seeds)
        self._scheduler.transact(self._note_options)
        for hosts in batches(host for host in self._store.all_hosts() if _has_urls(host)):
            self._scheduler.transact(partial(self._wake, origins=[host.origin for host in hosts]))
            for host in hosts:
                for lane in host.lanes.values():
                    if lane.queued and isinstance(lane.key.purpose, Hold):
                        self._release(host, lane)
        if self._options.refresh is not None:
            self._recall(records)
            self._refresh(self._options.refresh)

    def _add(self, entries: Iterable[Entry]) -> None:
        for batch in batches(entries):
            self._scheduler.transact(partial(self._queue.add, entries=batch))

    def _note_options(self, changes: Transaction) -> None:
        """Keep the options that decide about a URL, for ``history``."""
        names = "discover", "max_depth", "max_pages_per_host", "include", "exclude", "follow_traps"
        noted = {name: getattr(self._options, name) for name in names}
        changes.notes[OPTIONS_NOTE] = json.dumps(noted)

    def _wake(self, changes: Transaction, origins: list[Origin]) -> None:
        changes.load(origins)
        for host in map(changes.host, origins):
            # On one machine, a lease from an earlier run has no holder to wait for.
            ended_by = changes.now if self._store.is_shared else inf
            self._scheduler.recover_leases(changes, host, ended_by)
            if not host.leases:
                host.suspects, host.needs_check, host.repeated = [], False, 0

    def _release(self, host: Host, lane: Lane) -> None:
        hold = Hold(lane.key.purpose)
        if hold == Hold.PDF or (hold == Hold.NEEDS_JAVASCRIPT and not self._options.render):
            return
        for keys in batches(self._store.read_lane(host.origin, lane.number, lane.queued)):
            entries = filter(None, self._store.read_entries(keys))
            if freed := [entry.key for entry in entries if self._is_freed(host, entry, hold)]:
                self._scheduler.transact(partial(self._place, origin=host.origin, keys=freed))

    def _is_freed(self, host: Host, entry: Entry, hold: Hold) -> bool:
        if hold in (*_FOR_ONE_RUN, Hold.NEEDS_JAVASCRIPT):
            return True
        if hold == Hold.GIVEN_UP:
            return entry.hint == Hint.SEED or self._options.refresh is not None
        if hold == Hold.DISALLOWED:
            is_outdated = self._scope.needs_robots(host, self._store.now())
            return is_outdated or self._scope.allows(host, entry.url)
        return self._scope.hold_for(entry) != hold

    def _place(self, changes: Transaction, origin: Origin, keys: list[UrlKey]) -> None:
        host = changes.host(origin)
        for entry in filter(None, changes.read(keys)):
            hold = host.lane_at(entry.lane).key.purpose
            if entry.stage != Stage.QUEUED or not isinstance(hold, Hold):
                continue  # Another worker was first.
            if hold == Hold.NEEDS_JAVASCRIPT:
                entry = entry._replace(may_replace=True)
            elif hold == Hold.GIVEN_UP:
                entry = entry._replace(tries=0, hops=0)
            self._queue.place(changes, entry)

    def _recall(self, records: Iterable[tuple[str, float]]) -> None:
        """Learn from a folder's records which URLs version 1 fetched."""
        if not self._store.version_1 or self._store.read_note(_RECORDS_NOTE):
            return
        self._add(
            Entry(without_noise(url), key_of(url), depth=2, fetched_at=fetched_at, has_record=True)
            for url, fetched_at in records
            if url.startswith(("http://", "https://"))
        )
        if not self._store.is_shared:  # Each worker has a folder of its own.
            self._store.transact(lambda changes: changes.notes.update({_RECORDS_NOTE: "yes"}))

    def _refresh(self, age: float) -> None:
        def is_due(entry: Entry) -> bool:
            return entry.stage != Stage.LEASED and refresh.is_due(entry, age, now)

        def queue(changes: Transaction, batch: list[Entry]) -> None:
            changes.load(entry.origin for entry in batch)
            for entry in filter(None, changes.read([entry.key for entry in batch])):
                host = changes.host(entry.origin)
                if is_due(entry) and (entry.stage == Stage.DONE or _needs_javascript(host, entry)):
                    refresh.queue(changes, entry)
                    if hubs := host.lanes.get(LaneKey(Again.HUB)):
                        hubs.fetched = hubs.gained = 0

        now = self._store.now()
        fetched = (entry for entry in self._store.all_entries() if entry.fetched_at)
        for batch in batches(filter(is_due, fetched)):
            self._scheduler.transact(partial(queue, batch=batch))


def _has_urls(host: Host) -> bool:
    return bool(host.leases) or any(lane.queued for lane in host.lanes.values())


def _needs_javascript(host: Host, entry: Entry) -> bool:
    return host.lane_at(entry.lane).key.purpose == Hold.NEEDS_JAVASCRIPT
