import gzip
import os
import subprocess

import pytest
from typer.testing import CliRunner

from langfilter.cli import COMMANDS, convert, make_app
from langfilter.errors import LangfilterError
from tests.commands import assert_refused, command, environment, langfilter
from tests.conversion.samples import ARIAL_MON, CYRILLIC, MENKSOFT, STAND_INS, STANDARD


@pytest.fixture
def run(tmp_path):
    def run(content, *options):
        (tmp_path / "old.txt").write_bytes(content)
        arguments = ["convert", str(tmp_path / "old.txt"), *options]
        return (
            CliRunner()
            .invoke(make_app(*COMMANDS), arguments, catch_exceptions=False)
            .stdout_bytes.decode()
        )

    return run


@pytest.mark.parametrize(
    ("text", "encoding", "standard"),
    [
        *((MENKSOFT, name, STANDARD) for name in ["utf-8", "utf-8-sig", "utf-16", "gb18030"]),
        (STAND_INS, "cp1251", CYRILLIC),
        (ARIAL_MON, "cp1252", CYRILLIC),
        ("", "utf-8", ""),
    ],
    ids=ascii,
)
def test_any_encoding_gives_utf8_with_the_same_line_breaks(run, text, encoding, standard):
    lines = "{0}\r\n\n{0}\r{0}\n{0}"
    assert run(lines.format(text).encode(encoding)) == lines.format(standard)


def test_a_very_long_line_is_cut_between_words(run, monkeypatch):
    monkeypatch.setattr(convert, "_PIECE", 50)
    assert run(f"{STAND_INS} ".encode() * 20, "--encoding", "utf-8") == f"{CYRILLIC} " * 20


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (gzip.compress(b"text"), [], "is not text"),
        (b"text", ["--encoding", "menksoft"], "menksoft is no encoding"),
        (b"text\n" * 60_000 + b"\xff\n", [], "not utf-8 somewhere after its first 5"),
    ],
    ids=["packed", "unknown encoding", "damaged"],
)
def test_bad_input(run, content, options, message):
    with pytest.raises(LangfilterError, match=message):
        run(content, *options)


def test_a_missing_file(tmp_path):
    assert_refused(langfilter("convert", tmp_path / "absent.txt"), "absent.txt")


def test_each_line_of_a_pipe_is_answered_at_once():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    env = environment(PYTHONIOENCODING="ascii")
    with subprocess.Popen(command("convert", "-"), env=env, **pipes) as child:
        for _ in range(2):
            child.stdin.write(f"{MENKSOFT}\n".encode())
            child.stdin.flush()
            assert child.stdout.readline().decode() == f"{STANDARD}\n"
    assert child.returncode == 0


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a terminal")
def test_text_cannot_command_a_terminal():
    ours, theirs = os.openpty()
    subprocess.run(command("convert", "-"), input=b"a\x1b[2J\n", stdout=theirs, env=environment())
    assert os.read(ours, 100) == b"a\\x1b[2J\r\n"
    os.close(ours)
    os.close(theirs)
