"""``python -m tests.stored_samples`` writes tests/stored/VERSION. Run it once, for a release."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from langfilter import __version__
from tests.commands import crawl, langfilter
from tests.redis_server import RedisServer
from tests.texts import MONGOLIAN, japanese, page
from tests.web import Site, linking, redirect

STORED = Path(__file__).parent / "stored"
# Served through a proxy, so that the stored URLs hold no port.
SEED = "http://old.test/0"
PAGES = {f"http://old.test/{n}": linking(japanese(n), "/0", f"/{(n + 1) % 5}") for n in range(5)}
LATER_PAGES = PAGES | {
    "http://old.test/1": linking(japanese(77), "/2", "/copy"),
    "http://old.test/copy": page(japanese(2)),
    "http://old.test/3": redirect("/4", 301),
}
EXPORT_OPTIONS = "--min-chars", 10, "--keep-near-duplicates", "--jobs", 1
COMMON_CRAWL = "commoncrawl", "CC-MAIN-2024-22", "--lang", "ja", "--base-url"


def _write_common_crawl(folder):
    from tests.commoncrawl.mock import Capture, crawl_files

    pages = [Capture(f"https://old.test/{n}", page(japanese(n)), "jpn") for n in range(3)]
    robots = [Capture("https://old.test/robots.txt", "Content-Signal: ai-train=no")]
    for name, content in crawl_files(pages, robots).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _as_text(out):
    """The databases become SQL, which git can show."""
    for path in out.glob("*.sqlite"):
        with closing(sqlite3.connect(path)) as database:
            [version] = database.execute("PRAGMA user_version").fetchone()
            lines = [*database.iterdump(), f"PRAGMA user_version = {version};", ""]
        path.with_suffix(".sql").write_text("\n".join(lines), encoding="utf-8")
    for path in (*out.glob("*.sqlite*"), *out.glob(".lock"), out / "report.html"):
        path.unlink()


def _redis_commands(client):
    for key in sorted(client.keys()):
        match client.type(key):
            case b"string":
                words = b"SET", key, client.get(key)
            case b"set":
                words = b"SADD", key, *sorted(client.smembers(key))
            case b"hash":
                words = b"HSET", key, *(x for pair in client.hgetall(key).items() for x in pair)
            case b"zset":
                pairs = client.zrange(key, 0, -1, withscores=True, score_cast_func=bytes)
                words = b"ZADD", key, *(x for member, score in pairs for x in (score, member))
        yield json.dumps([word.decode("latin-1") for word in words]) + "\n"


def main(scratch):
    release = STORED / __version__
    release.mkdir()
    with closing(Site(PAGES)) as proxy:
        options = {"env": {"http_proxy": proxy.url}, "check": True, "cwd": release}
        crawl("out", SEED, "--max-depth", 1, **options)

        redis = RedisServer(scratch)
        redis.start()
        try:
            shared = {"env": options["env"] | {"LANGFILTER_REDIS": redis.url}, "check": True}
            crawl(scratch / "worker", SEED, "--max-depth", 1, "--name", "stored", **shared)
            (release / "redis.jsonl").write_text("".join(_redis_commands(redis.client)), "ascii")
        finally:
            redis.stop()

        crawl("refreshed", SEED, **options)
        proxy.pages = LATER_PAGES
        crawl("refreshed", SEED, "--refresh", 0, **options)

    (scratch / "text.txt").write_text(MONGOLIAN, encoding="utf-8")
    _write_common_crawl(bucket := scratch / "bucket")
    shutil.make_archive(release / "bucket", "zip", bucket)  # The ledger names places in its files.
    for arguments in (
        ("export", "out", "--out", "set", *EXPORT_OPTIONS),
        ("train", scratch / "text.txt"),
        (*COMMON_CRAWL, bucket, "--out", "commoncrawl", "--max-pages", 2),
    ):
        langfilter(*arguments, cwd=release, check=True)
    for name in ("out", "refreshed", "commoncrawl"):
        _as_text(release / name)
    shutil.rmtree(release / "set" / "removed")  # It is empty, which git cannot hold.


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))
