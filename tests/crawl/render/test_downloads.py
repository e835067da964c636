"""--render from end to end, in a real Chromium, on loopback servers of the test's own."""

import json
import shutil

import pytest

from tests.commands import crawl, kept_paths, records, start_crawl, summary, wait_until
from tests.texts import JAPANESE, japanese, page
from tests.web import Reply, linking

pytest.importorskip("playwright")
psutil = pytest.importorskip("psutil")
pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")

APP = """
Promise.allSettled([fetch("/secret"), fetch("%s", {mode: "no-cors"})]).then(async () => {
  const post = await (await fetch("/api" + location.pathname)).json();
  app.innerHTML = `<p>${post.text}</p><img src="/photo"><a href="${post.next}">&raquo;</a>`;
});
"""


def shell(script):
    return page(f'<div id="app">Loading...</div>{script}')


def test_a_later_run_renders_the_pages_that_need_it(serve, out):
    inner = serve(fallback="")
    site = serve(
        {
            "/robots.txt": "User-agent: *\nDisallow: /secret",
            "/": linking(JAPANESE, "/1"),
            "/app.js": Reply(APP % inner.url, content_type="text/javascript"),
        }
    )
    for n in (1, 2):
        post = json.dumps({"text": japanese(n), "next": "/2"})
        site.pages[f"/{n}"] = shell('<script src="/app.js"></script>')
        site.pages[f"/api/{n}"] = Reply(post, content_type="application/json")
    answers = iter([Reply(status=500), site.pages["/api/2"]])
    site.pages["/api/2"] = lambda hit: next(answers)
    assert "--render" in crawl(out, site.url).stdout
    assert (kept_paths(out), "/app.js" in site.paths) == (["/"], False)

    site.hits.clear()
    crawl(out, site.url, "--render", "--delay", 0.1)
    assert [record["text"].split("\n")[0] for record in records(out)[1:]] == [
        japanese(1),
        japanese(2),
    ]
    assert not {"/", "/secret", "/photo"} & set(site.paths)
    assert inner.hits == []
    assert min(site.gaps) >= 0.05  # The delay holds between sends, and arrivals vary.
    assert summary(out)["errors"]["for the browser: private address"] == 3


def test_each_route_is_a_page_and_the_message_leads_to_them(serve, out):
    texts = json.dumps({"": JAPANESE, "#/a": japanese(1), "#!/b": japanese(2)})
    links = (
        '<nav><a href="#/a">a</a><a href="#!/b">b</a><a href="#/">c</a><a href="#top">d</a></nav>'
    )
    app = (
        f"<p id=app>{JAPANESE}</p>{links}<script>app.textContent = {texts}[location.hash]</script>"
    )
    site = serve({"/": page(app)})
    assert "Left, needs JavaScript: 2," in crawl(out, site.url).stdout
    crawl(out, site.url, "--render")
    kept = {x["url"].removeprefix(site.url): x["text"] for x in records(out)}
    assert kept == {"/": JAPANESE, "/#/a": japanese(1), "/#!/b": japanese(2)}
    assert len({record["id"] for record in records(out)}) == 3


def test_scripts_and_the_downloader_share_their_cookies(serve, out):
    script = """<script>
    const seen = document.cookie;
    document.cookie = "own=1"; document.cookie = "old=; Max-Age=0";
    fetch("/first?" + seen).then(() => fetch("/second?" + document.cookie.length))
      .then(r => r.text()).then(text => { app.innerHTML = text; document.cookie = "last=1" });
    </script>"""
    site = serve(
        {
            "/robots.txt": Reply(headers={"Set-Cookie": "secret=1; HttpOnly"}),
            "/": Reply(shell(script), headers={"Set-Cookie": "old=1"}),
            "/first?old=1": Reply(headers={"Set-Cookie": "new=1"}),
            f"/second?{len('own=1; new=1')}": linking(JAPANESE, "/next"),
        }
    )
    crawl(out, site.url, "--render")
    sent = {hit.path: set(hit.headers.get("Cookie", "").split("; ")) for hit in site.hits}
    assert sent["/first?old=1"] == {"secret=1", "own=1"}
    assert sent["/next"] == {"secret=1", "own=1", "new=1", "last=1"}


def test_a_failed_request_to_its_own_site_replaces_no_record(serve, out):
    script = """<script>fetch("/ads/1"); fetch("/api").then(r => r.ok ? r.text() : "%s")
        .then(text => app.textContent = text)</script>"""
    site = serve({"/": shell(script % japanese(1)), "/api": JAPANESE, "/ads/1": Reply(status=503)})
    crawl(out, site.url, "--render")
    site.pages["/api"] = Reply(status=408)
    result = crawl(out, site.url, "--render", "--refresh", 0, "--max-time", 10)
    assert [record["text"] for record in records(out)] == [JAPANESE]
    assert "rendered in part" in result.stdout


def test_render_is_not_advised_to_those_who_gave_it(serve, out):
    result = crawl(out, serve({"/": shell("<script>void 0</script>")}).url, "--render")
    assert "holds no record" in result.stderr
    assert "--render" not in result.stdout + result.stderr


def test_a_page_that_loops_costs_one_error(serve, out):
    loop = shell("<script>for (let n = 0; n < 200; n++) fetch(`/more/${n}`)</script>")
    site = serve({"/": linking(JAPANESE, "/loop"), "/loop": loop})
    crawl(out, site.url, "--render")
    assert summary(out)["errors"] == {"render failed": 1}
    assert [row["examples"] for row in summary(out)["left"]] == [[site.url + "/loop"]]


def test_no_browser_outlives_a_killed_crawl(serve, out):
    site = serve({"/": shell('<script>fetch("/slow")</script>'), "/slow": Reply(wait=60)})
    with start_crawl(out, site.url, "--render") as process:
        wait_until(lambda: "/slow" in site.paths, seconds=90)
        children = psutil.Process(process.pid).children(recursive=True)
        process.kill()
    assert children
    wait_until(lambda: not any(map(is_alive, children)))


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
