"""Workers that share a frontier. Its rules are tested directly in tests/frontier/."""

from collections import Counter

from tests.commands import (
    ROOT,
    assert_refused,
    crawl,
    kept_paths,
    records,
    start_crawl,
    wait_until,
)
from tests.examples import blocks, python
from tests.export.folders import EVERY_TEXT, Exported, article
from tests.texts import CHINESE, JAPANESE, page
from tests.web import Reply, free_port, linking, tree


def run_workers(folders, *arguments):
    workers = [start_crawl(folder, *arguments) for folder in folders]
    outputs = [worker.communicate(timeout=100) for worker in workers]
    assert [worker.returncode for worker in workers] == [0] * len(folders), outputs


def test_workers_split_a_crawl(serve, redis_server, tmp_path):
    site = serve(tree(100, wait=0.05))
    copies = [f"/copy/{n}" for n in range(4)]
    site.pages["/99"] = linking(CHINESE, *copies)
    site.pages |= dict.fromkeys(copies, Reply(page(JAPANESE), wait=0.05))
    site.pages["/0"].wait = 2  # The second worker finds the queue empty, and must wait.
    folders = tmp_path / "a", tmp_path / "b"
    half_the_hosts_slots = "-s", "CONCURRENT_REQUESTS=4"
    run_workers(folders, site.url + "/0", "--redis", redis_server.url, *half_the_hosts_slots)
    assert len({record["text"] for record in records(*folders)}) == 100
    assert len(Exported.of(folders, tmp_path / "set", **EVERY_TEXT).rows) == 100
    assert all(records(folder) for folder in folders)
    assert {n for path, n in Counter(site.paths).items() if path not in copies} == {1}


def test_names_keep_crawls_apart(serve, redis_server, tmp_path):
    site = serve(tree(5))
    arguments = site.url + "/0", "--redis", redis_server.url
    for name in ("one", "two"):
        crawl(tmp_path / name, *arguments, "--name", name)
        assert kept_paths(tmp_path / name) == sorted(site.pages)
    assert_refused(crawl(tmp_path / "late", *arguments, "--name", "one"), "already finished")


def test_a_worker_stops_without_redis_and_never_shows_the_password(serve, redis_server, out):
    site = serve(tree(30, wait=0.1))
    arguments = site.url + "/0", "--redis", redis_server.url, "-s", "LOG_LEVEL=DEBUG"
    with start_crawl(out, *arguments) as worker:
        wait_until(lambda: len(site.hits) > 5)
        redis_server.stop()
        stdout, stderr = worker.communicate(timeout=60)
    assert worker.returncode == 1
    assert f"cannot use Redis at 127.0.0.1:{redis_server.port}" in stderr.splitlines()[-1]
    written = [path.read_text("latin-1") for path in out.rglob("*") if path.is_file()]
    for text in (stdout, stderr, *written):
        assert redis_server.password not in text


def test_a_worker_stops_if_redis_comes_back_empty(serve, redis_server, out):
    site = serve(tree(100, wait=0.1))
    with start_crawl(out, site.url + "/0", "--redis", redis_server.url) as worker:
        wait_until(lambda: len(site.hits) > 5)
        redis_server.client.flushall()
        _, stderr = worker.communicate(timeout=60)
    assert worker.returncode == 1
    assert "came back empty" in stderr.splitlines()[-1]
    assert "Traceback" not in stderr


def test_an_unreachable_redis_is_one_line(redis_server, out):
    url = f"redis://:secret@127.0.0.1:{free_port()}"
    result = crawl(out, f"http://127.0.0.1:{free_port()}/", "--redis", url)
    assert_refused(result, "cannot use Redis", "resume")
    assert "secret" not in result.stderr


def test_the_recipe_for_parts_on_ray(serve, tmp_path, ray_on_loopback):
    sites = [serve({"/": page(article(n, 4, "mn-Cyrl"))}) for n in range(2)]
    seeds = [sites[0].url + "/", sites[1].named("localhost") + "/"]
    (tmp_path / "seeds.txt").write_text("\n".join(seeds))
    [recipe] = blocks((ROOT / "docs/redis.md").read_text(encoding="utf-8"), "python")
    (tmp_path / "recipe.py").write_text(recipe.replace("PARTS = 8", "PARTS = 3"))
    python("recipe.py", cwd=tmp_path, **ray_on_loopback)
    assert Exported(tmp_path / "dataset").texts.keys() == set(seeds)
    assert [site.paths.count("/") for site in sites] == [1, 1]
    assert sorted(len(records(folder)) for folder in tmp_path.glob("parts/*"))[0] == 0
