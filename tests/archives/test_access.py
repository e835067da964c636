"""Common Crawl's rules, for any command that reads its files."""

from contextlib import suppress
from types import SimpleNamespace

import pytest

from langfilter.archives import access as module
from langfilter.archives.access import PUBLIC_URL, Access, Refused
from tests.commands import langfilter, records
from tests.warcs import japanese_records
from tests.web import Reply

URL = "http://mirror.test/a"


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=1e9, time=lambda: clock.now)
    clock.sleep = lambda seconds: setattr(clock, "now", clock.now + max(seconds, 1e-6))
    monkeypatch.setattr(module, "time", clock)
    return clock


def test_all_jobs_together_ask_the_public_host_ten_times_a_second(clock, tmp_path):
    jobs, times = [Access(shared_file=tmp_path / "pace") for _ in range(3)], []
    for job in jobs * 10:
        job.wait_for_turn(f"{PUBLIC_URL}/a")
        times.append(clock.now)
    assert all(later - first > 1 for first, later in zip(times, times[10:], strict=False))
    assert times[-1] - times[0] < 3.5


@pytest.mark.parametrize(
    "url", [URL, "https://commoncrawl.org.test/a", "https://notcommoncrawl.org/"]
)
def test_another_host_has_no_rate(clock, url):
    access = Access(URL)
    for _ in range(30):
        access.wait_for_turn(url)
    assert clock.now == 1e9


def test_pauses_grow_until_it_gives_up(clock):
    access, times = Access(URL), []
    with suppress(Refused):
        for _ in range(100):
            access.wait_for_turn(URL)
            times.append(round(clock.now - 1e9))
            access.note_refusal(URL, 403, "")
            access.note_refusal(URL, 403, "")  # Another job's request was under way.
    assert times == [0, 2, 6, 14, 30, 62, 126, 246, 366, 486]


def test_an_answer_ends_the_pauses(clock):
    access = Access(URL)
    for _ in range(20):
        access.note_refusal(URL, 429, "100")
        access.wait_for_turn(URL)
        access.note_answer(URL)
    assert round(clock.now - 1e9) == 2000


def filter_list(site, tmp_path, out):
    pytest.importorskip("aiohttp")
    (tmp_path / "list").write_text("\n".join(f"{n}.warc" for n in range(30)))
    options = ["--base-url", site.url, "--lang", "ja", "--out", out, "--jobs", 2]
    return langfilter("filter", tmp_path / "list", *options)


def test_a_refusal_pauses_all_of_filters_jobs(serve, tmp_path, out):
    archives = japanese_records(30)
    site = serve({f"/{n}.warc": archive for n, archive in enumerate(archives)})
    replies = iter([Reply("", 403), archives[9]])
    site.pages["/9.warc"] = lambda hit: next(replies)
    assert (filter_list(site, tmp_path, out).returncode, len(records(out))) == (0, 30)
    assert max(site.gaps) > 1.5
    assert all(hit.headers["User-Agent"].startswith("langfilter/") for hit in site.hits)


def test_filter_does_not_go_on_through_the_list(serve, tmp_path, out):
    site = serve(fallback=Reply("", 403, {"Retry-After": "7200"}))
    result = filter_list(site, tmp_path, out)
    assert (result.returncode, len(site.hits) <= 2) == (1, True)
    assert "rate limit" in result.stderr
    assert "mend" not in result.stderr
