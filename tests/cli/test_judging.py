import bz2
import json
import re

import pytest
from typer.testing import CliRunner

from langfilter import __version__
from langfilter.cli import COMMANDS, make_app
from tests.commands import assert_refused, langfilter, records
from tests.texts import BURYAT, CHINESE, ENGLISH, JAPANESE, MONGOLIAN, page
from tests.warcs import japanese_records, response, tar
from tests.web import Reply, free_port, redirect


def squeezed(result):
    return [" ".join(line.split()) for line in result.stdout.splitlines()]


def test_demo(out):
    result = langfilter("demo", "--out", out, env={"http_proxy": f"http://127.0.0.1:{free_port()}"})
    assert (result.returncode, result.stderr) == (0, "")
    rows = [line.split()[:2] for line in result.stdout.splitlines() if ".html " in line]
    assert len(rows) == 16
    assert all((fate == "dropped") == path.startswith("/look-alikes") for fate, path in rows)
    assert {record["form"] for record in records(out)} == {"", "unicode", "menksoft"}


def test_detect(tmp_path):
    (tmp_path / "[red]a.html").write_bytes(page(JAPANESE).encode("cp932"))
    (tmp_path / "b.txt").write_text(CHINESE, encoding="utf-8")
    assert squeezed(langfilter("detect", ".", cwd=tmp_path))[1:] == [
        "[red]a.html ja 1.00 1.00 cp932",
        "b.txt another language 0.00 0.00 utf-8",
    ]
    result = langfilter("detect", "missing", "-", "--json", input=MONGOLIAN)
    assert_refused(result, "missing")
    assert json.loads(result.stdout).items() >= {"input": "-", "language": "mn-Cyrl"}.items()


def test_detect_gives_a_verdict_for_each_page_or_row(tmp_path):
    pages = [*japanese_records(1), response("/part", JAPANESE.encode(), status="206 Part")]
    (tmp_path / "a.warc.bz2").write_bytes(bz2.compress(b"".join(pages)))
    (tmp_path / "b.json").write_text(json.dumps([{"text": ENGLISH}, {"text": MONGOLIAN}]))
    (tmp_path / "c.json").write_text(json.dumps([{"body": JAPANESE}]))
    (tmp_path / "d.tar").write_bytes(tar(JAPANESE.encode()))
    result = langfilter("detect", ".", "--json", cwd=tmp_path)
    verdicts = map(json.loads, result.stdout.splitlines())
    assert [(each["input"], each.get("url"), each["language"]) for each in verdicts] == [
        ("a.warc.bz2", "http://a.test/0", "ja"),
        ("b.json row 1", None, None),
        ("b.json row 2", None, "mn-Cyrl"),
        ("c.json", None, "ja"),
    ]
    assert result.returncode == 1
    assert "d.tar is a packed file" in result.stderr
    assert "partial content (1)" in result.stderr


def test_explain_a_file(tmp_path):
    body = page(f"<meta charset=utf-8><nav>Home</nav><p>{JAPANESE}").encode("euc_jp")
    (tmp_path / "a.html").write_bytes(body)
    lines = squeezed(langfilter("explain", tmp_path / "a.html"))
    assert {"Declared encoding utf-8", "Actual encoding euc_jp", JAPANESE} <= set(lines)
    assert "Rule prior + ratio = 1.600 exceeds 1" in lines


def test_explain_a_url(serve):
    site = serve({"/": redirect("/a"), "/a": Reply(page(MONGOLIAN + "\x1b[2J\u202e[/b]"))})
    shown = langfilter("explain", site.url).stdout
    assert re.search(r"S1 1\.\d+ - S2 [01]\.\d+", shown)
    assert "номын (1)" in shown
    assert "\\u202e[/b]" in shown
    assert "\x1b" not in shown
    assert_refused(langfilter("explain", f"http://127.0.0.1:{free_port()}/"), "cannot fetch")


def test_evaluate(tmp_path):
    (tmp_path / "a.html").write_bytes(page(JAPANESE).encode("cp932"))
    labels = [
        {"label": "JA", "file": "a.html"},
        {"label": "ja", "text": CHINESE},
        {"label": "mn", "text": MONGOLIAN},
        {"label": "bxr", "text": MONGOLIAN},
        {"label": "bxr", "text": BURYAT},
    ]
    (tmp_path / "labels.jsonl").write_text("\n".join(map(json.dumps, labels)))
    assert {
        "ja 100.0% 50.0% 1 0 1",
        "mn-Cyrl 50.0% 100.0% 1 1 0",
        "ja another language 1",
        "bxr mn-Cyrl 1",
        "--japanese-threshold 1.3 ja 100.0% 50.0%",
    } <= set(squeezed(langfilter("evaluate", tmp_path / "labels.jsonl")))


def test_evaluate_a_folder(tmp_path):
    for label, text in (("ja", JAPANESE), ("en", ENGLISH)):
        (tmp_path / label).mkdir()
        (tmp_path / label / "a.txt").write_text(text, encoding="utf-8")
    assert "all 100.0% 100.0% 1 0 0" in squeezed(langfilter("evaluate", tmp_path))


def test_output_under_an_ascii_locale():
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    for arguments in (["explain", "-"], ["detect", "-"], ["crawl", "--help"]):
        result = langfilter(*arguments, input=MONGOLIAN, env=ascii_only)
        assert (result.returncode, result.stderr, result.stdout.isascii()) == (0, "", True)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help_with_an_example(name):
    assert (
        f"Example: langfilter {name}"
        in CliRunner().invoke(make_app(*COMMANDS), [name, "--help"]).stdout
    )


def test_version_and_usage_mistakes():
    assert langfilter("--version").stdout == f"langfilter {__version__}\n"
    assert_refused(langfilter("crawl", "--out", "x"), "--lang", "langfilter crawl --help")
    assert_refused(langfilter("explain", "missing.html"), "missing.html")
    assert_refused(langfilter("report", "missing"), "missing")


def test_a_missing_extra_is_named(tmp_path, out):
    (tmp_path / "redis.py").write_text("raise ModuleNotFoundError(name='redis')")
    arguments = f"http://127.0.0.1:{free_port()}/", "--lang", "ja", "--out", out
    shared = "--redis", f"redis://127.0.0.1:{free_port()}"
    assert_refused(langfilter("crawl", *arguments, *shared, cwd=tmp_path), '".[redis]"')
