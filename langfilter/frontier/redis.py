"""The frontier of a shared crawl, in Redis. All values are JSON, numbers or text."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Self

from redis.exceptions import RedisError, WatchError
from scrapy.settings import BaseSettings, Settings
from scrapy_redis.connection import get_redis_from_settings

from langfilter.crawl.options import CrawlOptions
from langfilter.errors import LangfilterError
from langfilter.frontier.entries import ForeignData
from langfilter.frontier.frontier import LEASE
from langfilter.frontier.store import Store, T, TextStatus, Transaction

VERSION = 1

_CLOCK_CHECK_EVERY = 60.0
# KEYS: waiting (by due time), ready (by score), scores. ARGV: now.
_BEST_HOST = """
for _, host in ipairs(redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', ARGV[1], 'LIMIT', 0, 1000)) do
    redis.call('ZREM', KEYS[1], host)
    redis.call('ZADD', KEYS[2], redis.call('HGET', KEYS[3], host), host)
end
return redis.call('ZREVRANGE', KEYS[2], 0, 0, 'WITHSCORES')
"""


class RedisStore(Store):
    is_shared = True

    def __init__(self, server: Any, name: str) -> None:
        self._server = server
        self._reader = server
        self._prefix = f"langfilter:{name}:"
        self._best_host = server.register_script(_BEST_HOST)
        self._clock_offset = 0.0
        self._clock_checked_at = -_CLOCK_CHECK_EVERY

    @classmethod
    def connect(cls, options: CrawlOptions, settings: BaseSettings) -> Self:
        parameters = {"socket_connect_timeout": 5, "socket_timeout": 10, "decode_responses": True}
        parameters |= settings.getdict("REDIS_PARAMS")
        try:
            server = get_redis_from_settings(
                Settings({"REDIS_URL": options.redis, "REDIS_PARAMS": parameters})
            )
        except ValueError:
            # The library's message may quote the password.
            raise LangfilterError(
                "--redis is no Redis address: use redis://[:PASSWORD@]HOST[:PORT][/DB], "
                "with any punctuation in the password percent-encoded"
            ) from None
        store = cls(server, options.shared_name)
        store._join(options)
        return store

    def now(self) -> float:
        if time.monotonic() - self._clock_checked_at >= _CLOCK_CHECK_EVERY:
            with self._reachable():
                seconds, microseconds = self._server.time()
            self._clock_checked_at = time.monotonic()
            self._clock_offset = seconds + microseconds / 1e6 - self._clock_checked_at
        return time.monotonic() + self._clock_offset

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

    def read_hosts(self, names: list[str]) -> list[str | None]:
        # Whatever changes a host's lanes or marks also rewrites this key.
        keys = [self._key("host", name) for name in names]
        self._reader.watch(*keys)
        return list(self._reader.mget(keys))

    def read_marks(self, keys: list[int]) -> list[int | None]:
        return [None if mark is None else int(mark) for mark in self._call("hmget", "seen", keys)]

    def read_head(self, host: str, lane: str) -> str:
        # If another worker has just emptied the lane, this transaction will be run again.
        return self._call("lindex", f"lane:{host}:{lane}", 0) or '[""]'

    def read_robots(self, origin: str) -> str:
        return self._call("hget", "robots", origin) or ""

    def read_sites(self) -> set[str]:
        return set(self._call("smembers", "sites"))

    def best_host(self, now: float) -> tuple[str, float] | None:
        with self._reachable():
            best = self._best_host(
                [self._key(key) for key in ("waiting", "ready", "scores")], [now]
            )
        return (best[0], float(best[1])) if best else None

    def is_any_waiting(self, until: float, least_score: float) -> bool:
        hosts = self._call("zrangebyscore", "waiting", "-inf", until, 0, 500)
        scores = self._call("hmget", "scores", hosts) if hosts else []
        return any(float(score or 0) >= least_score for score in scores)

    def next_due(self) -> float | None:
        with self._reachable():
            both = self._server.pipeline().zcard(self._key("ready"))
            ready, waiting = both.zrange(self._key("waiting"), 0, 0, withscores=True).execute()
        return 0.0 if ready else (float(waiting[0][1]) if waiting else None)

    def wake_hosts(self) -> None:
        self._call("zunionstore", "waiting", {self._key("waiting"): 0})

    def size(self) -> int:
        return int(self._call("get", "size") or 0)

    def reserve_text(self, digest: bytes, record_id: str) -> TextStatus:
        # A reservation lapses, so a worker that dies before writing the text does not hide it.
        key = self._key("storing", digest.hex())
        with self._reachable():
            steps = self._server.pipeline().sismember(self._key("texts"), digest)
            steps.set(key, record_id, nx=True, ex=int(LEASE)).get(key)
            is_stored, _, holder = steps.execute()
        if is_stored:
            return TextStatus.STORED
        return TextStatus.NEW if holder == record_id else TextStatus.BEING_STORED

    def has_texts(self) -> bool:
        return bool(self._call("exists", "texts"))

    def close(self) -> None:
        self._server.close()

    def _join(self, options: CrawlOptions) -> None:
        ours = {"version": VERSION, "languages": sorted(options.languages)}
        self._call("setnx", "crawl", json.dumps(ours))
        try:
            found = json.loads(self._call("get", "crawl"))
            is_newer = found["version"] > VERSION
        except (json.JSONDecodeError, KeyError, TypeError):
            raise ForeignData from None
        if is_newer:
            raise LangfilterError("the shared crawl is from a newer langfilter: upgrade this one")
        if found["languages"] != ours["languages"]:
            raise LangfilterError(
                f"the shared crawl {options.shared_name!r} collects other languages "
                f"({', '.join(found['languages'])}): give the same --lang, or another --name"
            )

    def _write(self, pipeline: Any, changes: Transaction) -> None:
        key = self._key
        for host, lane in changes.pops:
            pipeline.lpop(key("lane", host, lane))
        for host, lane, entry in changes.pushes:
            pipeline.rpush(key("lane", host, lane), entry)
        if growth := len(changes.pushes) - len(changes.pops):
            pipeline.incrby(key("size"), growth)
        for name, place in changes.places.items():
            pipeline.set(key("host", name), changes.hosts[name].to_json())
            pipeline.zrem(key("ready"), name)
            if place:
                pipeline.zadd(key("waiting"), {name: place.due})
                pipeline.hset(key("scores"), name, place.score)
            else:
                pipeline.zrem(key("waiting"), name).hdel(key("scores"), name)
        for name, mapping in (("seen", changes.marks), ("robots", changes.robots)):
            if mapping:
                pipeline.hset(key(name), mapping=mapping)
        for name, members in (("sites", changes.sites), ("texts", changes.texts)):
            if members:
                pipeline.sadd(key(name), *members)

    def _call(self, command: str, key: str, *arguments: Any) -> Any:
        with self._reachable():
            return getattr(self._reader, command)(self._key(key), *arguments)

    def _key(self, *parts: str) -> str:
        return self._prefix + ":".join(parts)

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
