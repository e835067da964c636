"""The browser alone, in a real Chromium. A mock stands for the crawl's downloader."""

import asyncio
import json
import select
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from langfilter import LangfilterError, read_page
from langfilter.crawl.render.messages import Answer, Limits, RenderFailed
from tests.texts import JAPANESE, page

pytest.importorskip("playwright")
psutil = pytest.importorskip("psutil")
if not shutil.which("chromium"):
    pytest.skip("chromium is not installed", allow_module_level=True)

from langfilter.crawl.render.renderer import Renderer  # noqa: E402

SHOW = "const show = (text) => document.body.append(text);"
FILL = f"{SHOW} show({json.dumps(JAPANESE)});"


def wait_for(coroutine):
    """The tests' own thread may be in Twisted's event loop."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


@pytest.fixture(scope="module")
def renderer():
    renderer = Renderer(
        limits=Limits(requests=20, memory_bytes=600_000_000), languages=["mn", "mn-Cyrl"]
    )
    yield renderer
    processes = renderer._chromium._processes()
    wait_for(renderer.close())
    alive = psutil.wait_procs(processes, timeout=3)[1]
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in alive)


@pytest.fixture
def render(renderer):
    def render(body, answers=(), on_fetch=lambda: None):
        async def fetch(request):
            render.asked.append(f"{request.method} {request.url}")
            on_fetch()
            return dict(answers).get(request.url)

        shell = read_page(page(body).encode())
        render.result = wait_for(renderer.render("http://app.test/", shell, fetch))
        return read_page(render.result.html).full_text

    render.asked = []
    return render


def ok(body, content_type="text/javascript"):
    return Answer(200, [("Content-Type", content_type)], body)


def test_a_page_is_filled_from_its_api_and_scripts_are_fetched_once(render):
    script = f"{SHOW} fetch('/old').then(r => r.json()).then(post => show('見出し' + post.text))"
    answers = {
        "http://app.test/app.js": ok(script.encode("cp932")),
        "http://app.test/old": Answer(302, [("Location", "//api.test/new")], b""),
        "http://api.test/new": ok(json.dumps({"text": JAPANESE}).encode(), "application/json"),
    }
    shell = "<noscript>Enable scripts</noscript><script src=app.js></script>"
    assert [render(shell, answers) for _ in range(2)] == ["見出し" + JAPANESE] * 2
    assert render.asked == [f"GET {url}" for url in (*answers, *list(answers)[1:])]


def test_shadow_roots_slots_and_srcdoc(render):
    body = """<div id=host><b slot=x>二</b><b>unassigned</b></div>
    <iframe srcdoc="<body><script>document.write('四')</script>"></iframe>
    <script>host.attachShadow({mode: "open"}).innerHTML = "<p>一<slot name=x>-</slot>三"
    </script>"""
    assert render(body) == "一二三\n四"


@pytest.mark.parametrize(("batches", "least", "most"), [(3, 3, 3), (1000, 5, 60)])
def test_scrolling_loads_items_but_not_for_ever(render, batches, least, most):
    script = f"""let n = 0;
    const more = () => n++ < {batches} && list.insertAdjacentHTML("beforeend",
        `<p style="height: 3000px">{JAPANESE}</p>`);
    more();
    new IntersectionObserver(([e]) => e.isIntersecting && setTimeout(more, 150)).observe(end)"""
    text = render(f"<div id=list></div><div id=end></div><script>{script}</script>")
    assert least <= text.count(JAPANESE) <= most


def test_the_browser_states_the_wanted_languages(render):
    script = f"{FILL} show(navigator.language + '/' + navigator.languages)"
    assert render(f"<script>{script}</script>").endswith("mn/mn,mn-Cyrl")


def test_content_that_a_timer_brings(render):
    assert render(f"<script>setTimeout(() => {{ {FILL} }}, 1000)</script>") == JAPANESE


def test_it_loads_no_media_and_changes_nothing_elsewhere(render):
    body = f"""<img src=a.png><video src=a.mp4 autoplay></video><iframe src=frame></iframe>
    <link rel=stylesheet href=a.css>
    <style>@font-face {{ font-family: a; src: url(a.woff2) }} body {{ font-family: a }}</style>
    <script>{FILL} navigator.sendBeacon('/beacon');
    for (const [url, method] of [['/a', 'DELETE'], ['//other.test/', 'POST'], ['/api', 'POST']])
      fetch(url, {{method}})</script>"""
    render(body)
    assert render.asked == ["POST http://app.test/api"]


def test_a_script_that_leaves_the_page_is_reported(render):
    render("<script>location.href = '/' + 'next'</script>")
    assert (render.result.moved_to, render.asked) == ("http://app.test/next", [])


def test_the_browser_has_no_network_of_its_own(render):
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(("127.0.0.1", 0))
        there, datagrams = (f"127.0.0.1:{each.getsockname()[1]}" for each in (tcp, udp))
        attempts = f"""fetch('http://{there}/fetch').catch(() => 0); new WebSocket('ws://{there}/');
        new WebSocket('ws://localhost:{tcp.getsockname()[1]}/'); new EventSource('http://{there}/');"""
        body = f"""<link rel=preconnect href=http://{there}><link rel=prefetch href=http://{there}/p>
        <iframe src=http://{there}/frame></iframe><script>{attempts}
        fetch('/redirect').catch(() => 0); open('http://{there}/popup');
        new Worker('/worker.js');
        new SharedWorker(URL.createObjectURL(new Blob([{json.dumps(attempts)}])));
        const peer = new RTCPeerConnection({{iceServers: [{{urls: 'stun:{datagrams}'}},
          {{urls: 'turn:{there}?transport=tcp', username: 'a', credential: 'a'}}]}});
        peer.createDataChannel('a'); peer.setLocalDescription();
        setTimeout(() => {{ {FILL} }}, 1000)</script>"""
        answers = {
            "http://app.test/worker.js": ok(attempts.encode()),
            "http://app.test/redirect": Answer(307, [("Location", f"http://{there}/moved")], b""),
        }
        assert JAPANESE in render(body, answers)
        assert select.select([tcp, udp], [], [], 0)[0] == []
    assert {f"GET http://{there}/fetch", f"GET http://{there}/moved"} <= set(render.asked)
    assert render.result.moved_to == ""


@pytest.mark.parametrize(
    ("script", "seconds", "message"),
    [
        ("while (true);", 1, "did not settle"),
        ("(function poll() { fetch('/poll').finally(poll) })()", 60, "over 20 requests"),
        ("const all = []; while (true) all.push(new Uint8Array(1e7).fill(1))", 60, "crashed"),
    ],
)
def test_a_page_past_a_limit_fails_alone(render, renderer, monkeypatch, script, seconds, message):
    with monkeypatch.context() as patch, pytest.raises(RenderFailed, match=message):
        patch.setattr(renderer, "_limits", renderer._limits._replace(seconds=seconds))
        render(f"<script>{script}</script>")
    assert len(render.asked) <= 20
    assert render(f"<script>{FILL}</script>") == JAPANESE


def test_a_browser_that_dies_is_started_again(render, renderer):
    with pytest.raises(RenderFailed):
        render("<script>fetch('/a')</script>", on_fetch=renderer._chromium._kill)
    assert render(f"<script>{FILL}</script>") == JAPANESE


def test_a_missing_browser_is_named(monkeypatch, tmp_path):
    with pytest.raises(LangfilterError, match=r"LANGFILTER_CHROMIUM .* is no program"):
        Renderer(str(tmp_path / "chromium"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    with pytest.raises(LangfilterError, match="playwright install chromium"):
        Renderer()
