import gzip
import random
import re
import zlib

import brotli
import pytest

from langfilter import Reason
from langfilter.archives.dates import parse_date
from langfilter.archives.formats import compression
from langfilter.archives.formats.http import headers_of, reason_to_skip
from langfilter.archives.formats.streams import CHUNK
from tests.texts import JAPANESE, japanese, page
from tests.warcs import PACKINGS, arc_records, japanese_records, response, warc_record

BODY = page(JAPANESE).encode("euc_jp")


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


@pytest.mark.parametrize("packing", ["plain", "by record", "whole"])
@pytest.mark.parametrize(
    "length", [b"40", b"500", b"9000", b"999999999", b"-1", b"", b"9" * 5000], ids=lambda x: x[:9]
)
def test_a_record_with_a_wrong_length_is_left_out(read, packing, length):
    records = japanese_records(3)
    records[1] = re.sub(rb"(?<=Content-Length: )\d+", length, records[1])
    items, damage = read(PACKINGS[packing](records))
    assert ([item.url[-1] for item in items], len(damage)) == (["0", "2"], 1)


def test_each_stretch_of_damage_is_reported(read):
    first, second, third = japanese_records(3)
    items, damage = read(gzip.compress(first + b"junk\r\n" + second + first[:30] + third))
    assert ([item.url[-1] for item in items], len(damage)) == (["0", "1", "2"], 2)
    assert f"byte {len(first):,} " in damage[0]


@pytest.mark.parametrize("step", [1, 1 << 15])
def test_a_record_with_a_bad_checksum_is_left_out(read, monkeypatch, step):
    monkeypatch.setattr(compression, "_STEP", step)
    parts = [gzip.compress(record, 0) for record in japanese_records(3)]
    parts[1] = parts[1].replace(b"<body>", b"<BODY>")
    items, damage = read(b"".join(parts))
    assert ([item.url[-1] for item in items], len(damage)) == (["0", "2"], 1)


def test_what_only_looks_like_members_is_passed(read):
    first, second = map(gzip.compress, japanese_records(2))
    items, damage = read(first + b"\x1f\x8b\x08" * 10_000 + second)
    assert (len(items), len(damage)) == (2, 1)


def test_a_record_is_found_wherever_it_starts_in_a_chunk(read):
    first, second = japanese_records(2)
    for zeros in range(2 * CHUNK - 12, 2 * CHUNK + 2):
        assert len(read(first + bytes(zeros) + second)[0]) == 2


def test_a_cut_member_does_not_take_the_next_ones_with_it(read):
    noise = random.Random(0).randbytes(150_000)
    cut = gzip.compress(response("/noise", noise), 0)[:70_000]
    items, damage = read(cut + PACKINGS["by record"](japanese_records(300)))
    assert (len(items), len(damage)) == (300, 1)


@pytest.mark.parametrize("packing", PACKINGS)
@pytest.mark.parametrize("filler", [b"\0", b"WARC/1.0\r\n", b"\x1f\x8b\x08"], ids=str)
def test_a_long_filling_is_passed(read, packing, filler):
    first, second = japanese_records(2)
    items, damage = read(PACKINGS[packing]([first, filler * 1_000_000, second]))
    assert ([item.url[-1] for item in items], len(damage)) == (["0", "1"], 1)


@pytest.mark.parametrize("packing", PACKINGS)
def test_zeros_that_a_crash_left_at_the_end_are_reported(read, packing):
    items, damage = read(PACKINGS[packing](japanese_records(2)) + bytes(300_000))
    assert (len(items), len(damage)) == (2, 1)


def test_large_archives_gzipped_as_a_whole(read):
    noise = [response(f"/{n}", random.Random(n).randbytes(50_000)) for n in range(50)]
    items, damage = read(PACKINGS["whole"](noise) * 2)
    assert ([len(item.content) for item in items], damage) == ([50_000] * 100, [])


def test_a_response_after_interim_ones(read):
    interim = b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n"
    final = b"HTTP/1.1 200 OK\nX-Robots-Tag: a,\n b\nx-robots-tag:c\n\n"
    [item], _ = read(warc_record("<http://a.test/a b>", interim + final + BODY))
    assert (item.url, item.status, item.content) == ("http://a.test/a%20b", 200, BODY)
    assert headers_of(item) == [("X-Robots-Tag", "a, b"), ("x-robots-tag", "c")]


def test_what_is_no_whole_page_says_so(read):
    records = [
        response("/", BODY, status="206 Partial Content"),
        response("/", BODY, status="301"),
        warc_record("http://a.test/", b"HTTP/1.1 200 OK\r\n\r\n", "revisit"),
        response("/", BODY, status="203"),
    ]
    items, _ = read(b"".join(records))
    assert [reason_to_skip(item) for item in items] == [
        "partial content",
        "HTTP 301",
        "revisit",
        None,
    ]


@pytest.mark.parametrize("packing", PACKINGS)
@pytest.mark.parametrize("version", [1, 2])
def test_arc(read, packing, version):
    records = arc_records(3, version)
    items, damage = read(PACKINGS[packing](records))
    assert ([item.page().text for item in items], damage) == ([japanese(n) for n in range(3)], [])
    assert items[1].url == "http://a.test/1"
    assert str(parse_date(items[1].date)) == "2004-05-06 07:08:09+00:00"

    records[2] = records[2][:-40] + b"\n"
    items, damage = read(PACKINGS[packing](records))
    assert ([item.url[-1] for item in items], len(damage)) == (["0", "2"], 1)
