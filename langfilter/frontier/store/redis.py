"""The frontier of a shared crawl, in Redis. All values are JSON, numbers or text."""

import json
import secrets
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from typing import Any, Self

from redis import Redis
from redis.exceptions import RedisError, WatchError

from langfilter.errors import LangfilterError
from langfilter.frontier.entries import Entry, ForeignData, Origin, UrlKey
from langfilter.frontier.hosts import Host
from langfilter.frontier.store.base import (
    BATCH,
    LEASE,
    VERSION,
    Store,
    T,
    Table,
    TextStatus,
    Transaction,
    batches,
)

_CLOCK_CHECK_EVERY = 60.0
_PARAMETERS = {"socket_connect_timeout": 5, "socket_timeout": 10}
# KEYS: the hosts by due time, the due ones by priority, all priorities. ARGV: now, low, high.
_FIRST_DUE = """
for _, host in ipairs(redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', ARGV[1], 'LIMIT', 0, 1000)) do
    redis.call('ZREM', KEYS[1], host)
    redis.call('ZADD', KEYS[2], redis.call('HGET', KEYS[3], host), host)
end
return redis.call('ZRANGEBYSCORE', KEYS[2], ARGV[2], '(' .. ARGV[3], 'WITHSCORES', 'LIMIT', 0, 1)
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

    def tidy(self) -> None:
        self._call("delete", "sites", *map(self._key, ("waiting", "ready", "scores", "size")))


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
            self._identity: str = server.transaction(
                lambda pipeline: self._join(pipeline, sorted(languages)),
                self._key("crawl"),
                value_from_callable=True,
            )
        if self._call("exists", "seen"):
            self.version_1 = _Version1Keys(server, name)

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
        def attempt(pipeline: Any) -> T:
            self._reader = pipeline
            try:
                changes = Transaction(self)
                result = work(changes)
            finally:
                self._reader = self._server
            pipeline.multi()
            self._write(pipeline, changes)
            return result

        with self._reachable():
            result: T = self._server.transaction(attempt, value_from_callable=True)
        return result

    def read(self, table: Table, names: Collection[str]) -> list[str | None]:
        # Whatever changes a host's lanes or entries also rewrites the host.
        keys = [self._key("crawl"), *(self._key(table, name) for name in names)]
        with self._reachable():
            if self._reader is not self._server:
                self._reader.watch(*keys)
            identity, *states = self._reader.mget(keys)
        self._expect(identity)
        return list(states)

    def read_entries(self, keys: list[UrlKey]) -> list[Entry | None]:
        rows = self._call("hmget", "urls", keys) if keys else []
        return [row and Entry.from_json(row) for row in rows]

    def read_lane(self, origin: Origin, lane: int, count: int) -> list[UrlKey]:
        keys = self._call("zrange", f"lanes:{origin}:{lane}", 0, count - 1)
        return [UrlKey(int(key)) for key in keys]

    def read_robots(self, origin: Origin) -> str:
        return self._call("hget", "robots", origin) or ""

    def read_sites(self) -> set[str]:
        return set(self._call("smembers", "scope"))

    def read_note(self, name: str) -> str:
        return self._call("hget", "notes", name) or ""

    def all_hosts(self) -> Iterator[Host]:
        for origins in batches(sorted(self._call("smembers", "origins"))):
            yield from map(Host.from_json, filter(None, self.read("origins", origins)))

    def all_entries(self) -> Iterator[Entry]:
        with self._reachable():
            for _, row in self._server.hscan_iter(self._key("urls"), count=BATCH):
                yield Entry.from_json(row)

    def first_due(self, now: float, low: float, high: float) -> tuple[Origin, float] | None:
        keys = [self._key(key) for key in ("turns", "due", "priorities")]
        with self._reachable():
            first = self._first_due(keys, [now, low, high])
        return (first[0], float(first[1])) if first else None

    def is_any_waiting(self, until: float, high: float) -> bool:
        origins = self._call("zrangebyscore", "turns", "-inf", until, 0, BATCH)
        priorities = self._call("hmget", "priorities", origins) if origins else []
        return any(float(priority or high) < high for priority in priorities)

    def next_due(self) -> float | None:
        with self._reachable():
            steps = self._server.pipeline().get(self._key("crawl")).zcard(self._key("due"))
            steps.zrange(self._key("turns"), 0, 0, withscores=True)
            identity, due, waiting = steps.execute()
        self._expect(identity)
        return 0.0 if due else (float(waiting[0][1]) if waiting else None)

    def size(self) -> int:
        return int(self.read_note("size") or 0)

    def reserve_text(self, digest: bytes, key: UrlKey) -> TextStatus:
        # A reservation lapses, so a worker that dies before writing the text does not hide it.
        reservation = self._key("storing", digest.hex())
        with self._reachable():
            steps = self._server.pipeline().sismember(self._key("texts"), digest)
            steps.set(reservation, key, nx=True, ex=int(LEASE)).get(reservation)
            is_stored, _, holder = steps.execute()
        if is_stored:
            return TextStatus.STORED
        return TextStatus.NEW if holder == str(key) else TextStatus.BEING_STORED

    def has_texts(self) -> bool:
        return bool(self._call("exists", "texts"))

    def close(self) -> None:
        self._server.close()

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
        pipeline.set(self._key("crawl"), ours)
        return ours

    def _expect(self, identity: str | None) -> None:
        if identity != self._identity:
            raise LangfilterError(
                f"Redis has lost the shared crawl {self._name!r}: it came back empty, or the keys "
                "were deleted. Restore its data to resume, or run the same command to start again "
                "from the seeds. Run Redis with `appendonly yes` and no eviction"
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
            key("gates", name): rate_limit.to_json() for name, rate_limit in changes.gates.items()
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
        for digest, is_current in changes.texts.items():
            (pipeline.sadd if is_current else pipeline.srem)(key("texts"), digest)
            pipeline.delete(key("storing", digest.hex()))
