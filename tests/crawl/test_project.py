"""The crawl as a Scrapy project: the user's own components and settings."""

import json
import signal
from contextlib import closing
from types import SimpleNamespace

import pytest
from scrapy.settings import Settings

from langfilter import LangfilterError
from langfilter.crawl import settings as project_settings
from langfilter.crawl.components import ignored_settings, install_network
from langfilter.crawl.options import CrawlOptions
from tests.commands import crawl, kept_paths, needs_posix, outcomes, records, summary
from tests.texts import CHINESE, ENGLISH, japanese, page
from tests.web import Reply, Site, linking, tree


def component(setting, name):
    return "-s", f"{setting}={json.dumps({f'tests.crawl.components.{name}': 500})}"


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    out = tmp_path_factory.mktemp("project") / "out"
    names = "edited dropped broken ignored looping sifted adding secret behind".split()
    pages = {f"/{name}": page(japanese(n)) for n, name in enumerate(names)}
    pages["/dropped"] = linking(japanese(10), "/behind")
    for n, name in enumerate(["copied", "fresh", "late", "added"], 20):
        pages[f"/{name}"] = lambda hit, n=n: (
            page(japanese(n)) if "Key" in hit.headers else Reply(status=401)
        )
    pages["/"] = linking(ENGLISH, *(path for path in pages if path not in ("/added", "/behind")))
    pages["/robots.txt"] = "User-agent: mybot\nDisallow: /secret"
    with closing(Site(pages)) as site:
        result = crawl(
            out,
            site.url,
            *component("ITEM_PIPELINES", "Editor"),
            *component("DOWNLOADER_MIDDLEWARES", "Reissuer"),
            *component("SPIDER_MIDDLEWARES", "Sifter"),
            *("-s", "ROBOTSTXT_USER_AGENT=MyBot/1.0", "-s", "RETRY_TIMES=9"),
            *("-s", "SCHEDULER=scrapy.core.scheduler.Scheduler", "-s", f"JOBDIR={out}-job"),
            *("-s", f"FEEDS={json.dumps({f'{out}.jsonl': {'format': 'jsonlines'}})}"),
        )
    by_path = {record["url"].removeprefix(site.url): record for record in records(out)}
    return SimpleNamespace(out=out, site=site, result=result, records=by_path)


def test_the_crawl_ends_whatever_the_components_do(crawled):
    assert (crawled.result.returncode, summary(crawled.out)["last_run"]["stopped"]) == (
        0,
        "finished",
    )
    assert (
        outcomes(crawled.out).items()
        >= {
            "/dropped": "dropped by a pipeline",
            "/sifted": "dropped by a middleware",
            "/ignored": "ignored by a middleware",
            "/broken": "error in a pipeline or middleware",
            "/looping": "replaced by a middleware",
        }.items()
    )
    assert sorted(crawled.records) == "/added /adding /behind /copied /edited /fresh /late".split()


def test_a_pipeline_edits_what_is_written(crawled):
    record = crawled.records["/edited"]
    assert (record["text"], record["topic"]) == (japanese(0) + "（校正済み）", "本")
    assert record["id"] and record["title"] == ""
    assert len(crawled.out.with_suffix(".jsonl").read_text().splitlines()) == len(crawled.records)


def test_a_record_that_breaks_a_pipeline_stays_queued(crawled):
    examples = [url for left in summary(crawled.out)["left"] for url in left["examples"]]
    assert crawled.site.url + "/broken" in examples


@pytest.mark.parametrize("name", ["copied", "fresh"])
def test_a_request_is_reissued_with_its_headers_and_meta(crawled, name):
    assert crawled.records[f"/{name}"]["title"] == name


def test_robots_txt_is_read_under_the_users_name(crawled):
    assert "/secret" not in crawled.site.paths


def test_settings_that_cannot_work_get_a_warning(crawled):
    warnings = [
        line for line in crawled.result.stderr.splitlines() if "ignores the setting" in line
    ]
    assert [line.split()[5] for line in warnings] == ["SCHEDULER:", "JOBDIR:", "RETRY_TIMES:"]
    assert not crawled.out.with_name("out-job").exists()


@needs_posix
def test_a_url_is_done_only_once_its_record_is_written(serve, out):
    site = serve(tree(9))
    killed = crawl(out, site.url + "/0", *component("ITEM_PIPELINES", "Killer"))
    assert killed.returncode == -signal.SIGKILL and "/1" not in kept_paths(out)
    crawl(out, site.url + "/0")
    assert kept_paths(out) == sorted(site.pages)


def test_depth_limit_and_dropped_responses_work(serve, out):
    site = serve({"/": linking(CHINESE, "/zh", "/1"), "/zh": linking(CHINESE + "。", "/behind")})
    site.pages |= {f"/{n}": linking(japanese(n), f"/{n + 1}") for n in range(5)}
    crawl(out, site.url, "-s", "DEPTH_LIMIT=2", "-s", "LANGFILTER_DROP_RESPONSES=1")
    assert kept_paths(out) == ["/1", "/2"]
    assert "/behind" not in site.paths


def project(**changes):
    settings = Settings()
    settings.setmodule(project_settings)
    settings.setdict(changes, priority="cmdline")
    return settings


def test_only_changed_settings_are_warned_of():
    assert ignored_settings(project(DOWNLOAD_TIMEOUT=5)) == []
    [warning] = ignored_settings(project(REDIRECT_ENABLED="1"))
    assert "--exclude" in warning


def test_the_guard_cannot_be_switched_off_by_a_setting(out):
    settings = project(DOWNLOADER_MIDDLEWARES={"langfilter.crawl.network.guard.AddressGuard": None})
    with pytest.raises(LangfilterError, match="AddressGuard"):
        install_network(settings, CrawlOptions(seeds=[], languages=frozenset(), out=out))
