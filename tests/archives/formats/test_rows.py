import json
from datetime import datetime

import pytest

from langfilter.archives.formats import rows
from tests.texts import japanese
from tests.warcs import parquet

TEXTS = [japanese(n) for n in range(3)]
ROWS = [{"url": None, "score": float("nan"), "text": text} for text in TEXTS]
FORMS = {
    "lines": "\r\n\r\n".join(json.dumps(x, ensure_ascii=n % 2) for n, x in enumerate(ROWS)),
    "array": json.dumps(ROWS, ensure_ascii=False),
    "indented array": json.dumps(ROWS, indent=2).replace("\n", "\r\n"),
    "indented objects": "\n".join(json.dumps(row, indent=2) for row in ROWS),
    "joined arrays": json.dumps(ROWS[:1]) + "\n" + json.dumps(ROWS[1:]),
    "strings": json.dumps(TEXTS),
}


@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
@pytest.mark.parametrize("form", FORMS)
def test_json_as_people_save_it(read, name, form):
    items, damage = read(f"\ufeff\n{FORMS[form]}\n\x1a".encode(), name)
    assert ([item.content for item in items], damage) == (TEXTS, [])
    items, [message] = read(FORMS[form].encode("utf-16"), name)
    assert (items, message.endswith("is not UTF-8")) == ([], True)


def test_bad_lines_are_named_and_the_rest_is_read(read):
    lines = b'{"text": \n[1]\n{"body": "a"}\n{"text": "\xff"}\n{"text": "a\\ud800"}'
    items, damage = read(lines, "a.jsonl")
    assert [item.content for item in items] == ["a"]
    assert [message.split("a.jsonl ")[1] for message in damage] == [
        "line 1 is not a JSON object",
        "line 2 is not a JSON object",
        'line 3 has no "text" string',
        "line 4 is not UTF-8",
    ]


def test_bad_rows_of_an_array_are_named(read):
    items, damage = read(b'[{"text": "a"}, 2, {"text": "\xff"}, {"text": "b"}, {"te', "a.json")
    assert [item.content for item in items] == ["a", "b"]
    assert [message.split("a.json ")[1] for message in damage] == [
        "row 2 is not a JSON object",
        "row 3 is not UTF-8",
        "row 5 is cut short or not JSON, and the rest is not read",
    ]
    assert len(read(b'[{"text": "a"},')[1]) == 1


def test_an_array_after_a_comment_does_not_pass_for_a_page(read):
    items, damage = read(f"// exported\n{FORMS['indented array']}".encode(), "a.json")
    assert (items, damage[0].endswith("line 1 is not a JSON object")) == ([], True)


def test_an_array_of_many_chunks(read):
    texts = [japanese(n) * (3000 if n == 500 else 1) for n in range(2000)]
    items, damage = read(json.dumps([{"text": x} for x in texts], ensure_ascii=False).encode())
    assert ([item.content for item in items], damage) == (texts, [])


def test_a_row_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(rows, "_LONGEST_ROW", 100_000)
    some = [{"text": "a"}, {"text": "b" * 500_000}, {"text": "c"}]
    items, [message] = read("\n".join(map(json.dumps, some)).encode())
    assert [item.name[-6:] for item in items] == ["line 1", "line 3"]
    assert "line 2 is over" in message
    items, [message] = read(json.dumps(some).encode())
    assert (len(items), "row 2" in message) == (1, True)


def test_parquet(read):
    moment, about = datetime(2020, 3, 4), {"url": "http://a.test/", "title": "案内"}
    content = parquet(text=["a", None], date=[moment] * 2, metadata=[about] * 2, other=[1, 2])
    [item], [message] = read(content)
    assert (item.content, item.date, item.url, item.title) == ("a", moment, *about.values())
    assert 'row 2 has no "text"' in message
    assert read(parquet(body=["a"], id=[1]))[1][0].endswith('no "text" column, only body, id')
    assert "cannot be read as Parquet" in read(content[:-20])[1][0]
