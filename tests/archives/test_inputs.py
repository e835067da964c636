import gzip
import json
import zlib

import brotli
import pytest

from langfilter import Reason
from langfilter.archives.files import read_items
from langfilter.archives.items import Damage, Item
from tests.texts import JAPANESE, japanese, page
from tests.warcs import PACKINGS, japanese_records, response, warc_record

BODY = page(JAPANESE).encode("euc_jp")


@pytest.fixture
def read(tmp_path):
    def read(content, name="input"):
        (path := tmp_path / name).write_bytes(content)
        with path.open("rb") as file:
            found = list(read_items(path, file))
        damage = [each.message for each in found if isinstance(each, Damage)]
        return [each for each in found if isinstance(each, Item)], damage

    return read


def chunked(body):
    pieces = body[:50], body[50:], b""
    return b"".join(b"%x\r\n%s\r\n" % (len(piece), piece) for piece in pieces)


@pytest.mark.parametrize("packing", PACKINGS)
def test_a_records_own_headers_are_honoured(read, packing):
    records = [
        warc_record("", b"software: x", "warcinfo"),
        warc_record("http://a.test/", b"GET / HTTP/1.1\r\n\r\n", "request"),
        warc_record("dns:a.test", b"a.test. IN A 127.0.0.1"),
        response("/1", chunked(BODY), "transfer-encoding: Chunked"),
        response("/2", gzip.compress(BODY), "Content-Encoding: x-gzip"),
        response("/3", zlib.compress(BODY), "Content-Encoding: deflate"),
        response(
            "/4",
            chunked(brotli.compress(BODY)),
            "Content-Encoding: br",
            "Transfer-Encoding: chunked",
        ),
        response("/undone", BODY, "Content-Encoding: gzip", "Transfer-Encoding: chunked"),
        warc_record("http://a.test/resource", BODY, "resource", "text/html"),
        warc_record("http://a.test/wet", JAPANESE.encode(), "conversion", "text/plain"),
    ]
    items, damage = read(PACKINGS[packing](records))
    assert ([item.page().text for item in items], damage) == ([JAPANESE] * 7, [])


def test_a_huge_record_is_too_large_and_the_next_is_read(read):
    huge = b" " * (20 << 20)
    bomb = response("/bomb", gzip.compress(huge), "Content-Encoding: gzip")
    items, damage = read(b"".join([response("/huge", huge), bomb, *japanese_records(1)]))
    assert [item.page().unreadable for item in items] == [Reason.TOO_LARGE, Reason.TOO_LARGE, None]
    assert not damage


@pytest.mark.parametrize("packing", ["plain", "by record"])
def test_a_cut_anywhere_in_a_record_is_reported(read, packing):
    records = japanese_records(3)
    start, whole = len(PACKINGS[packing](records[:2])), PACKINGS[packing](records)
    for end in range(start + 1, len(whole) - 4):
        items, damage = read(whole[:end])
        assert [item.page().text for item in items[:2]] == [japanese(0), japanese(1)]
        assert len(damage) == 1, end
        assert all(item.page().text == japanese(2) for item in items[2:])


@pytest.mark.parametrize("packing", ["plain", "by record"])
@pytest.mark.parametrize("lost", [slice(0, 9), slice(150, 200)])
def test_reading_goes_on_after_damage(read, packing, lost):
    parts = [bytearray(PACKINGS[packing]([record])) for record in japanese_records(5)]
    parts[2][lost] = b"???"
    items, damage = read(b"".join(parts))
    assert [item.url[-1] for item in items] == list("0134")
    assert len(damage) == 1


@pytest.mark.parametrize("packing", ["plain", "by record"])
def test_a_record_with_a_wrong_length_is_left_out(read, packing):
    records = japanese_records(3)
    records[1] = records[1].replace(b"<body>", b"<body>" + b"x" * 40)
    items, damage = read(PACKINGS[packing](records))
    assert ([item.url[-1] for item in items], len(damage)) == (["0", "2"], 1)


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.jsonl.gz"])
def test_json_lines_as_people_save_them(read, name):
    lines = [json.dumps({"text": japanese(n), "url": None}, ensure_ascii=n % 2) for n in range(3)]
    content = ("\ufeff" + "\r\n\r\n".join(lines)).encode()
    items, damage = read(gzip.compress(content) if name.endswith("gz") else content, name)
    assert ([item.content for item in items], damage) == ([japanese(n) for n in range(3)], [])


def test_bad_json_lines_are_named_and_the_rest_is_read(read):
    items, damage = read(
        b'{"text": \n[1]\n{"body": "a"}\n{"text": "\xff"}\n{"text": "a"}', "a.jsonl"
    )
    assert [item.content for item in items] == ["a"]
    assert [message.split("a.jsonl ")[1] for message in damage] == [
        "line 1 is not a JSON object",
        "line 2 is not a JSON object",
        'line 3 has no "text" string',
        "line 4 is not UTF-8",
    ]
