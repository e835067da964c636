from contextlib import closing

import pytest

from langfilter import LangfilterError
from langfilter.cli.explain import show_history
from langfilter.cli.summary import sum_up
from langfilter.corpus.backlog import Backlog, Left
from langfilter.corpus.folder import OutputFolder
from tests.corpus.pages import absence, record

TRAP = Left("a.test", "a trap", 40, ["http://a.test/week/9"], "langfilter crawl --follow-traps")


@pytest.fixture
def folder(out):
    with closing(OutputFolder(out, frozenset({"ja"}))) as folder:
        folder.log_text(record(1))
        folder.log_fetch("http://a.test/1", 200, "kept", "http://a.test/")
        folder.log_fetch("http://a.test/10", 0, "timeout", "http://a.test/1")
        folder.log_absence(absence("http://a.test/1", "HTTP 410"))
        for reason in [*"abcdefg"] * 2 + ["PDF"]:
            folder.count_dropped("http://a.test/x", reason)
        folder.backlog = Backlog([TRAP], empty_seeds={"http://b.test/": "HTTP 404"})
        folder.checkpoint()
        yield folder


@pytest.mark.parametrize(
    ("path", "shown", "not_shown"),
    [
        ("1", ["HTTP 200, kept, linked from http://a.test/", "part-00000", "HTTP 410"], "timeout"),
        ("10", ["no answer, timeout, linked from http://a.test/1"], "kept"),
        ("week/9", ["never fetched", "a trap (40). langfilter crawl --follow-traps"], "its host"),
    ],
)
def test_what_became_of_a_url(folder, capsys, path, shown, not_shown):
    show_history(folder.path, f"http://a.test/{path}")
    said = capsys.readouterr().out
    assert [part for part in (*shown, not_shown) if part in said] == shown


def test_a_folder_that_is_no_output_folder(tmp_path):
    with pytest.raises(LangfilterError, match="is not the --out folder"):
        show_history(tmp_path, "http://a.test/")


def test_the_closing_message_and_the_report_say_what_was_left(folder, capsys):
    sum_up(folder, "Fetched")
    message, report = capsys.readouterr().out, (folder.path / "report.html").read_text("utf-8")
    for part in ("a trap: 40", *TRAP.examples, TRAP.command, "http://b.test/", "PDF"):
        assert part in message
        assert part in report
    assert "PDF (1), other reasons (2)" in message


def test_the_last_worker_to_stop_knows_what_a_shared_crawl_left():
    other = Left("b.test", "not reached yet", 3)
    backlog = Backlog([Left("a.test", "not reached yet", 99), other])
    backlog.update(Backlog([TRAP]), hosts_seen=["a.test"])
    assert backlog.left == [other, TRAP]
