"""The frontier of a shared crawl, in Redis. All values are JSON, numbers or text."""

import json
import secrets
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import count
from math import inf
from typing import Any, Self

from redis import Redis
from redis.exceptions import RedisError, ResponseError, WatchError

from langfilter.errors import LangfilterError
from langfilter.frontier.entries import ForeignData, Origin, UrlKey
from langfilter.frontier.hosts import Host
from langfilter.frontier.store.base import (
    BATCH,
    VERSION,
    Store,
    T,
    Table,
    Transaction,
    Version1,
    batches,
)

_CLOCK_CHECK_EVERY = 60.0
# Workers choose among so many due hosts, so that they seldom undo each other's transactions.
_FIRST_HOSTS = 64
# Each of these keys always holds a member with no name, so that its loss shows even if it is
# written to again.
_MARK = ""
_SETS = ("origins", "scope")
_HASHES = ("urls", "robots", "notes", "priorities")
_SORTED_SETS = ("turns", "due")
_PARAMETERS = {"socket_connect_timeout": 5, "socket_timeout": 10}
# KEYS: the hosts by due time, the due ones by priority, all priorities. ARGV: now, low, high.
_FIRST_DUE = f"""
for _, host in ipairs(redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', ARGV[1], 'LIMIT', 0, 1000)) do
    redis.call('ZREM', KEYS[1], host)
    redis.call('ZADD', KEYS[2], redis.call('HGET', KEYS[3], host), host)
end
return redis.call(
    'ZRANGEBYSCORE', KEYS[2], ARGV[2], '(' .. ARGV[3], 'WITHSCORES', 'LIMIT', 0, {_FIRST_HOSTS}
)
"""


class _Keys:
    """The keys of one crawl."""

    def __init__(self, server: Any, name: str) -> None:
        self._server = server
        self._reader = server
        self._name = name

    def _key(self, *parts: object) -> str:
        return ":".join(map(str, ("langfilter", self._name, *parts)))

    def _call(self, command: str, key: str, *arguments: Any, **options: Any) -> Any:
        with self._reachable():
            return getattr(self._reader, command)(self._key(key), *arguments, **options)

    def _scan(self, key: str) -> Iterator[tuple[str, str]]:
        with self._reachable():
            yield from self._server.hscan_iter(self._key(key), count=BATCH)

    @contextmanager
    def _reachable(self) -> Iterator[None]:
        try:
            yield
        except WatchError:
            raise
        except UnicodeDecodeError:
            raise ForeignData from None
        except RedisError as error:
            where = self._server.connection_pool.connection_kwargs
            place = where.get("path") or f"{where.get('host')}:{where.get('port', 6379)}"
            cause = str(error).replace(where.get("password") or "\0", "***")
            raise LangfilterError(
                f"cannot use Redis at {place} ({cause}): "
                "check the server, then run the same command to resume"
            ) from None


class _Version1Keys(_Keys):
    def read_hosts(self) -> Iterator[str]:
        if not self._call("exists", "sites"):
            return
        pattern = "".join(f"\\{x}" if x in "*?[]\\" else x for x in self._key("host", "")) + "*"
        with self._reachable():
            for key in self._server.scan_iter(pattern, BATCH):
                if state := self._server.get(key):
                    yield state

    def read_lane(self, host: str, lane: str) -> Iterator[str]:
        for start in count(0, BATCH):
            if not (rows := self._call("lrange", f"lane:{host}:{lane}", start, start + BATCH - 1)):
                return
            yield from rows

    def read_marks(self, keys: list[UrlKey]) -> list[int | None]:
        return [None if mark is None else int(mark) for mark in self._call("hmget", "seen", keys)]

    def remove_host(self, host: str, lanes: Collection[str]) -> None:
        self._call("delete", f"host:{host}", *(self._key("lane", host, lane) for lane in lanes))

    def all_marks(self) -> Iterator[tuple[UrlKey, int]]:
        return ((UrlKey(int(key)), int(mark)) for key, mark in self._scan("seen"))

    def remove(self) -> None:
        others = "sites", "waiting", "ready", "scores", "size"
        self._call("delete", "seen", *map(self._key, others))


class RedisStore(_Keys, Store):
    is_shared = True

    def __init__(
        self,
        server: Any,
        name: str,
        languages: frozenset[str],
        clock: Callable[[], float] | None = None,
    ) -> None:
        """Join the crawl of that name. The clock is the server's, unless one is given."""
        super().__init__(server, name)
        self._first_due = server.register_script(_FIRST_DUE)
        self._clock = clock or self._server_time
        self._clock_offset = 0.0
        self._clock_checked_at = time.monotonic() - _CLOCK_CHECK_EVERY
        with self._reachable():
            self._refuse_eviction()
            self._identity: str = server.transaction(
                lambda pipeline: self._join(pipeline, sorted(languages)),
                self._key("crawl"),
                value_from_callable=True,
            )

    @classmethod
    def connect(
        cls,
        url: str,
        name: str,
        languages: frozenset[str],
        parameters: Mapping[str, Any] | None = None,
    ) -> Self:
        try:
            server = Redis.from_url(
                url, **{**_PARAMETERS, **(parameters or {}), "decode_responses": True}
            )
        except ValueError:
            # The library's message may quote the password.
            raise LangfilterError(
                "--redis is no Redis address: use redis://[:PASSWORD@]HOST[:PORT][/DB], "
                "with any punctuation in the password percent-encoded"
            ) from None
        return cls(server, name, languages)

    def now(self) -> float:
        return self._clock()

    def transact(self, work: Callable[[Transaction], T]) -> T:
        def attempt(pipeline: Any) -> tuple[T, Transaction]:
            self._reader = pipeline
            try:
                changes = Transaction(self)
                result = work(changes)
            except (LangfilterError, RedisError):
                raise
            except Exception:
                # A URL may have been read after another worker changed it, and its host before.
                # Then this empty transaction fails, and the work runs again.
                pipeline.multi()
                pipeline.execute()
                raise
            finally:
                self._reader = self._server
            pipeline.multi()
            self._write(pipeline, changes)
            return result, changes

        result: T
        with self._reachable():
            result, changes = self._server.transaction(attempt, value_from_callable=True)
        self._expect(not changes.lacks_urls)
        return result

    def read(self, table: Table, names: Collection[str]) -> list[str | None]:
        # Whatever changes a host's lanes or entries also rewrites the host.
        keys = [self._key("crawl"), *(self._key(table, name) for name in names)]
        with self._reachable():
            if self._reader is not self._server:
                self._reader.watch(*keys)
            identity, *states = self._reader.mget(keys)
        self._expect(identity == self._identity)
        unknown = [name for name, state in zip(names, states, strict=True) if not state]
        if unknown and table == "origins":
            steps = self._server.pipeline()
            for name in unknown:
                steps.sismember(self._key("origins"), name).exists(self._key("origins", name))
            answers = self._run(steps)
            self._expect(answers[::2] == answers[1::2])
        return list(states)

    def read_rows(self, keys: list[UrlKey]) -> list[str | None]:
        return list(self._call("hmget", "urls", keys)) if keys else []

    def read_lane(self, origin: Origin, lane: int, count: int) -> list[UrlKey]:
        keys = self._call("zrange", f"lanes:{origin}:{lane}", 0, count - 1)
        return [UrlKey(int(key)) for key in keys]

    def read_robots(self, name: str) -> str:
        mark, rules = self._call("hmget", "robots", [_MARK, name])
        self._expect(mark is not None)  # Or everything would seem to be allowed.
        return rules or ""

    def read_sites(self) -> set[str]:
        return set(self._call("smembers", "scope")) - {_MARK}

    def read_note(self, name: str) -> str:
        return self._call("hget", "notes", name) or ""

    def all_origins(self) -> Iterator[Origin]:
        return iter(sorted(self._call("smembers", "origins") - {_MARK}))

    def all_rows(self) -> Iterator[tuple[UrlKey, str]]:
        return ((UrlKey(int(key)), row) for key, row in self._scan("urls") if key != _MARK)

    def version_1(self) -> Version1 | None:
        return _Version1Keys(self._server, self._name) if self._call("exists", "seen") else None

    def first_due(self, now: float, low: float, high: float) -> list[tuple[Origin, float]]:
        keys = [self._key(key) for key in ("turns", "due", "priorities")]
        with self._reachable():
            first = self._first_due(keys, [now, low, high])
        return list(zip(first[::2], map(float, first[1::2]), strict=True))

    def is_any_waiting(self, until: float, high: float) -> bool:
        origins = self._call("zrangebyscore", "turns", "-inf", until, 0, BATCH)
        priorities = self._call("hmget", "priorities", origins) if origins else []
        return any(float(priority or high) < high for priority in priorities)

    def next_due(self) -> float | None:
        steps = self._server.pipeline().get(self._key("crawl")).zcard(self._key("due"))
        steps.zrange(self._key("turns"), 0, 0, withscores=True)
        for name in _SETS:
            steps.sismember(self._key(name), _MARK)
        for name in _HASHES:
            steps.hexists(self._key(name), _MARK)
        for name in _SORTED_SETS:
            steps.zscore(self._key(name), _MARK)
        identity, due, waiting, *marks = self._run(steps)
        self._expect(identity == self._identity and all(marks))
        [(origin, time)] = waiting
        return 0.0 if due > 1 else None if origin == _MARK else float(time)

    def check_whole(self) -> None:
        def check_again(changes: Transaction, origin: Origin) -> None:
            changes.lacks_urls = bool(self._with_short_lanes([changes.host(origin)]))

        self.next_due()
        for hosts in batches(self.all_hosts()):
            for origin in self._with_short_lanes(hosts):  # A worker may have been at work on it.
                self.transact(partial(check_again, origin=origin))

    def close(self) -> None:
        self._server.close()

    def _run(self, steps: Any) -> list[Any]:
        with self._reachable():
            return list(steps.execute())

    def _with_short_lanes(self, hosts: list[Host]) -> set[Origin]:
        lanes = [(x.origin, lane) for x in hosts for lane in x.queues.lanes.values() if lane.queued]
        steps = self._server.pipeline()
        for origin, lane in lanes:
            steps.zcard(self._key("lanes", origin, lane.number))
        lengths = zip(lanes, self._run(steps), strict=True)
        return {origin for (origin, lane), length in lengths if length < lane.queued}

    def _refuse_eviction(self) -> None:
        try:
            memory = self._server.info("memory")
        except ResponseError:
            return  # The user may not ask. A lost key is still noticed.
        if memory.get("maxmemory") and memory.get("maxmemory_policy", "").startswith("allkeys-"):
            raise LangfilterError(
                f"this Redis may evict the crawl's keys ({memory['maxmemory_policy']} with a "
                "memory limit): set maxmemory-policy to noeviction, or use another Redis"
            )

    def _server_time(self) -> float:
        if time.monotonic() - self._clock_checked_at >= _CLOCK_CHECK_EVERY:
            with self._reachable():
                seconds, microseconds = self._server.time()
            self._clock_checked_at = time.monotonic()
            self._clock_offset = seconds + microseconds / 1e6 - self._clock_checked_at
        return time.monotonic() + self._clock_offset

    def _join(self, pipeline: Any, languages: list[str]) -> str:
        """Return a description that no other crawl has, not even a later one of this name."""
        ours = json.dumps({"version": VERSION, "languages": languages, "id": secrets.token_hex(8)})
        stored: str = pipeline.get(self._key("crawl")) or ours
        try:
            found = json.loads(stored)
            is_newer, collected = found["version"] > VERSION, found["languages"]
        except (json.JSONDecodeError, KeyError, TypeError):
            raise ForeignData from None
        if is_newer:
            raise LangfilterError("the shared crawl is from a newer langfilter: upgrade this one")
        if collected != languages:
            raise LangfilterError(
                f"the shared crawl {self._name!r} collects other languages "
                f"({', '.join(collected)}): give the same --lang, or another --name"
            )
        if stored != ours and found["version"] == VERSION:
            return stored
        pipeline.multi()
        pipeline.set(self._key("crawl"), ours).delete(self._key("texts"))
        for name in _SETS:
            pipeline.sadd(self._key(name), _MARK)
        for name in _HASHES:
            pipeline.hset(self._key(name), _MARK, "")
        for name in _SORTED_SETS:
            pipeline.zadd(self._key(name), {_MARK: inf})
        return ours

    def _expect(self, is_whole: bool) -> None:
        if not is_whole:
            raise LangfilterError(
                f"Redis has lost the shared crawl {self._name!r}, or a part of it: keys were "
                "evicted or deleted, or it came back empty. Restore its data to resume, or give "
                "another --name to start again from the seeds. Run Redis with `appendonly yes` "
                "and no eviction"
            )

    def _write(self, pipeline: Any, changes: Transaction) -> None:
        key = self._key
        for slot in changes.removed:
            pipeline.zrem(key("lanes", slot.origin, slot.lane), slot.key)
        for slot in changes.added.values():
            pipeline.zadd(key("lanes", slot.origin, slot.lane), {slot.key: slot.order})
        if changes.growth:
            pipeline.hincrby(key("notes"), "size", changes.growth)
        states = {key("origins", name): host.to_json() for name, host in changes.hosts.items()}
        states |= {
            key("gates", name): rate_limit.to_json()
            for name, rate_limit in changes.rate_limits.items()
        }
        if states:
            pipeline.mset(states)
        if changes.hosts:
            pipeline.sadd(key("origins"), *changes.hosts)
        for origin, turn in changes.turns.items():
            pipeline.zrem(key("due"), origin)
            if turn:
                pipeline.zadd(key("turns"), {origin: turn.due})
                pipeline.hset(key("priorities"), origin, turn.priority)
            else:
                pipeline.zrem(key("turns"), origin).hdel(key("priorities"), origin)
        hashes: dict[str, Mapping[Any, str]] = {
            "urls": {url_key: entry.to_json() for url_key, entry in changes.entries.items()},
            "robots": changes.robots,
            "notes": changes.notes,
        }
        for name, mapping in hashes.items():
            if mapping:
                pipeline.hset(key(name), mapping=mapping)
        if changes.sites:
            pipeline.sadd(key("scope"), *changes.sites)
