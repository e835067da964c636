import html
import json
import os
import re
import shlex
import shutil
import subprocess

import pytest
from lxml import etree

from tests.commands import crawl, kept_paths, langfilter
from tests.texts import CHINESE, JAPANESE, MENKSOFT, TRADITIONAL, japanese, page
from tests.web import linking

HOSTILE = '"><script>document.title="run"</script><img src=x>{{7*7}}'

# The report's own policy forbids scripts, so a page around it does the looking.
PROBE = """<meta charset=utf-8><iframe src="out/report.html" width=400 onload="
  const page = contentDocument, style = (each) => contentWindow.getComputedStyle(each);
  document.body.textContent = JSON.stringify({
    title: page.title,
    overflow: page.documentElement.scrollWidth > 400,
    modes: [...page.querySelectorAll('article p')].map(p => [p.textContent, style(p).writingMode]),
  })"></iframe>"""


@pytest.fixture
def report(tmp_path, out):
    texts = JAPANESE * 2 + HOSTILE, CHINESE + HOSTILE, TRADITIONAL, MENKSOFT
    lines = [json.dumps({"text": text, "url": f"http://{HOSTILE}/"}) for text in texts]
    (tmp_path / "a.jsonl").write_text("\n".join(lines))
    langfilter("filter", tmp_path / "a.jsonl", "--lang", "ja,mn", "--out", out, "--jobs", 1)
    (out / "report.html").unlink()
    assert langfilter("report", out).stdout.strip() == str(out / "report.html")
    return out / "report.html"


def test_it_is_self_contained_and_crawled_text_stays_text(report):
    tree = etree.HTML(report.read_bytes())
    assert tree.xpath("//script | //img | //link | //*[@href or @src]") == []
    shown = "".join(tree.itertext())
    assert JAPANESE + HOSTILE in shown
    assert shown.count(f"http://{HOSTILE}/") == 4
    for part in ("Yield over time", "Hosts", "Forms", "Confidence", "another language"):
        assert part in shown


def test_in_a_browser(report, tmp_path):
    if not (browser := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("chromium is not installed")
    (tmp_path / "probe.html").write_text(PROBE)
    flags = (
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
        "--disable-component-update --disable-sync --allow-file-access-from-files --dump-dom"
    ).split()
    flags += ["--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={tmp_path / 'browser'}"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [browser, *flags, (tmp_path / "probe.html").as_uri()]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60).stdout
    seen = json.loads(html.unescape(re.search("<body>(.*)</body>", dom)[1]))
    assert (seen["title"], seen["overflow"]) == ("langfilter: out", False)
    vertical = {text for text, mode in seen["modes"] if mode == "vertical-lr"}
    assert (vertical, len(seen["modes"])) == ({TRADITIONAL, "ᠮᠣᠩᠭᠣᠯ ᠬᠡᠯᠡ ᠪᠣᠯ ᠰᠠᠢᠨ ᠨᠣᠮ᠃ "}, 4)


def test_a_pattern_has_an_exclude_and_unchanged_pages_are_not_dropped(serve, out, tmp_path):
    stories = {f"/%E9%A7%85/{n}": page(japanese(n)) for n in range(3)}
    site = serve(stories | {"/": linking(japanese(9), *stories)})
    crawl(out, site.url)
    assert "Unchanged: 4." in crawl(out, site.url, "--refresh", 0).stdout
    report = html.unescape((out / "report.html").read_text(encoding="utf-8"))
    assert ("/駅/0" in report, "<td>unchanged</td>" in report) == (True, False)
    [exclude] = re.findall(r'>6</td>\s*<td class="n">3</td><td><code>(.*?)<', report)
    crawl(tmp_path / "again", site.url, *shlex.split(exclude))
    assert kept_paths(tmp_path / "again") == ["/"]
