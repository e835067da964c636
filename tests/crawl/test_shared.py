import pickle
import subprocess
import sys
from collections import Counter

from tests.commands import (
    assert_refused,
    crawl,
    environment,
    kept_paths,
    langfilter,
    records,
    start_crawl,
    wait_until,
)
from tests.texts import CHINESE, JAPANESE, page
from tests.web import Reply, free_port, linking, tree


def run_workers(folders, *arguments):
    workers = [start_crawl(folder, *arguments) for folder in folders]
    outputs = [worker.communicate(timeout=100) for worker in workers]
    assert [worker.returncode for worker in workers] == [0] * len(folders), outputs


def test_workers_split_a_crawl_and_store_each_text_once(serve, redis_server, tmp_path):
    site = serve(tree(300, wait=0.05))
    copies = [f"/copy/{n}" for n in range(20)]
    site.pages["/299"] = linking(CHINESE, *copies)
    site.pages |= dict.fromkeys(copies, Reply(page(JAPANESE), wait=0.05))
    site.pages["/0"].wait = 2  # The second worker finds the queue empty, and must wait.
    folders = tmp_path / "a", tmp_path / "b"
    half_the_hosts_slots = "-s", "CONCURRENT_REQUESTS=4"
    run_workers(folders, site.url + "/0", "--redis", redis_server.url, *half_the_hosts_slots)
    assert len(records(*folders)) == len({record["text"] for record in records(*folders)}) == 300
    assert all(records(folder) for folder in folders)
    assert set(Counter(site.paths).values()) == {1}
    langfilter("report", *folders, "--out", tmp_path / "both.html")
    assert 'id="kept">300<' in (tmp_path / "both.html").read_text(encoding="utf-8")


def test_a_delay_holds_across_workers(serve, redis_server, tmp_path):
    site, folders = serve(tree(12, wait=0)), [tmp_path / name for name in "abc"]
    run_workers(folders, site.url + "/0", "--redis", redis_server.url, "--delay", 0.3)
    assert kept_paths(*folders) == sorted(site.pages)
    assert min(site.gaps) >= 0.3


def test_a_killed_workers_pages_return_to_the_others(serve, redis_server, tmp_path):
    site, folders = serve(tree(200, wait=0.05)), (tmp_path / "a", tmp_path / "b")
    arguments = site.url + "/0", "--redis", redis_server.url
    with start_crawl(folders[0], *arguments) as doomed:
        wait_until(lambda: len(site.hits) > 50)
        doomed.kill()
    run_workers(folders[1:], *arguments)
    assert set(kept_paths(*folders)) == set(site.pages)
    assert len({record["id"] for record in records(*folders)}) == 200
    assert len(records(*folders)) <= 200 + 8


def test_names_keep_crawls_apart(serve, redis_server, tmp_path):
    site = serve(tree(5))
    arguments = site.url + "/0", "--redis", redis_server.url
    for name in ("one", "two"):
        crawl(tmp_path / name, *arguments, "--name", name)
        assert kept_paths(tmp_path / name) == sorted(site.pages)
    assert_refused(crawl(tmp_path / "late", *arguments, "--name", "one"), "already finished")
    assert_refused(
        crawl(tmp_path / "mn", *arguments, "--name", "one", lang="mn"), "other languages"
    )


def test_a_worker_survives_losing_redis_and_never_shows_the_password(serve, redis_server, out):
    site = serve(tree(100, wait=0.1))
    arguments = site.url + "/0", "--redis", redis_server.url, "-s", "LOG_LEVEL=DEBUG"
    with start_crawl(out, *arguments) as worker:
        wait_until(lambda: len(site.hits) > 5)
        redis_server.stop()
        stdout, stderr = worker.communicate(timeout=60)
    assert worker.returncode == 1
    assert f"cannot use Redis at 127.0.0.1:{redis_server.port}" in stderr.splitlines()[-1]
    redis_server.start()
    resumed = crawl(out, *arguments)
    assert kept_paths(out) == sorted(site.pages)
    written = [path.read_text("latin-1") for path in out.rglob("*") if path.is_file()]
    for text in (stdout, stderr, resumed.stdout, resumed.stderr, *written):
        assert redis_server.password not in text


def test_an_unreachable_redis_is_one_line(redis_server, out):
    url = f"redis://:secret@127.0.0.1:{free_port()}"
    result = crawl(out, f"http://127.0.0.1:{free_port()}/", "--redis", url)
    assert_refused(result, "cannot use Redis", "resume")
    assert "secret" not in result.stderr


def test_nothing_from_redis_is_unpickled(serve, redis_server, out, tmp_path):
    class Marker:
        def __reduce__(self):
            return open, (str(tmp_path / "unpickled"), "w")

    site = serve(tree(9))
    arguments = site.url + "/0", "--redis", redis_server.url
    crawl(out, *arguments, "--max-pages", 1)
    lanes = redis_server.client.keys("*:lane:*")
    assert lanes
    for lane in lanes:
        redis_server.client.lset(lane, 0, pickle.dumps(Marker(), protocol=0))
    assert_refused(crawl(out, *arguments), "not langfilter's", "--name")
    assert not (tmp_path / "unpickled").exists()


SPIDER = """
import scrapy

class Shared(scrapy.Spider):
    name = "shared"
    custom_settings = dict(
        ADDONS={"langfilter.Addon": 500},
        SCHEDULER="scrapy_redis.scheduler.Scheduler",
        DUPEFILTER_CLASS="scrapy_redis.dupefilter.RFPDupeFilter",
        LANGFILTER_ACTION="drop",
        CLOSESPIDER_TIMEOUT=30,
    )

    async def start(self):
        yield scrapy.Request(self.url)

    def parse(self, response):
        yield {"url": response.url}
        yield from response.follow_all(css="a", meta=response.meta)
"""


def test_the_add_on_works_in_a_scrapy_redis_project(serve, redis_server, tmp_path):
    site = serve({"/": linking(CHINESE, "/ja"), "/ja": page(JAPANESE)})
    (tmp_path / "shared.py").write_text(SPIDER)
    arguments = f"runspider shared.py -a url={site.url} -s REDIS_URL={redis_server.url} -o -:csv"
    command = [sys.executable, "-m", "scrapy", *arguments.split()]
    result = subprocess.run(
        command, cwd=tmp_path, env=environment(), capture_output=True, text=True
    )
    assert result.stdout.split() == ["url,lang,lang_confidence", f"{site.url}/ja,ja,1.0"]
    assert "'scheduler/dequeued/redis': 2" in result.stderr
