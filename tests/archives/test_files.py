import gzip
import io
import json
import zipfile

import pytest

from langfilter import Reason
from tests.texts import JAPANESE, japanese, page
from tests.warcs import COMPRESSIONS, arc_records, japanese_records, parquet, tar

TEXTS = [japanese(n) for n in range(3)]
ROWS = [{"text": text} for text in TEXTS]
KINDS = {
    "warc": lambda: b"".join(japanese_records(3)),
    "arc": lambda: b"".join(arc_records(3)),
    "lines": lambda: "\n".join(map(json.dumps, ROWS)).encode(),
    "array": lambda: json.dumps(ROWS).encode(),
    "parquet": lambda: parquet(text=TEXTS),
}


def zipped():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("a.html", page(JAPANESE))
    return file.getvalue()


@pytest.mark.parametrize("compression", COMPRESSIONS)
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_in_every_compression_whatever_its_name(read, kind, compression):
    items, damage = read(COMPRESSIONS[compression](KINDS[kind]()), "misnamed.gz")
    assert ([item.page().text for item in items], damage) == (TEXTS, [])


@pytest.mark.parametrize("compression", [".gz", ".bz2", ".xz", ".zst"])
def test_joined_files_are_read_and_a_cut_is_reported(read, compression):
    parts = [COMPRESSIONS[compression](json.dumps(row).encode() + b"\n") for row in ROWS]
    items, damage = read(b"".join(parts))
    assert ([item.content for item in items], damage) == (TEXTS, [])
    items, [message] = read(b"".join(parts)[: -len(parts[2]) // 2])
    assert compression == ".zst" or [item.content for item in items] == TEXTS[:2]
    assert "cut short" in message
    items, [message] = read(COMPRESSIONS[compression](page(JAPANESE).encode())[:-12])
    assert not items


def test_a_compressed_file_with_a_broken_start_is_damaged(read):
    items, [message] = read(b"??" + gzip.compress(JAPANESE.encode())[2:], "a.txt.gz")
    assert (items, "cannot be decompressed" in message) == ([], True)
    assert not read(gzip.compress(b"\x89PNG" + bytes(range(256))), "a.png.gz")[1]


def test_zstandard_as_pzstd_writes_it(read):
    frame = COMPRESSIONS[".zst"](KINDS["lines"]())
    items, _ = read(b"\x50\x2a\x4d\x18\4\0\0\0" + len(frame).to_bytes(4, "little") + frame)
    assert [item.content for item in items] == TEXTS


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.tgz", gzip.compress(tar(page(JAPANESE).encode())), "tar"),
        ("a.wacz", zipped(), "zip"),
        ("a", b"7z\xbc\xaf\x27\x1c" + bytes(30), "7z"),
        ("a.gz.gz", gzip.compress(gzip.compress(JAPANESE.encode())), "compressed twice"),
        ("a.jsonl.br", bytes(range(256)), ".br"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_packed_files_are_refused_by_name(read, name, content, kind):
    items, [message] = read(content, name)
    assert not items
    assert f"{name} is a packed file ({kind})" in message


def test_an_image_or_an_office_file_is_only_not_text(read):
    for name, content in (("a.png", b"\x89PNG\r\n" + bytes(range(256))), ("a.docx", zipped())):
        [item], damage = read(content, name)
        assert (item.page().unreadable, damage) == (Reason.NOT_TEXT, [])
    [item], _ = read(page(JAPANESE).encode(), "example.com.br")
    assert item.page().text == JAPANESE


@pytest.mark.parametrize("name", ["a.txt", "A.TXT.gz"])
@pytest.mark.parametrize("start", ["a<b のとき", "<br> は改行"])
def test_a_txt_file_is_text(read, name, start):
    text = f"{start}\n{JAPANESE}\n<br> と </p> を使う\n{JAPANESE}"
    [item], _ = read(text.encode(), name)
    assert item.page().text == text


def test_json_without_rows_of_text_is_a_page_only_if_asked(read):
    for value in ([{"body": JAPANESE}], {"data": ROWS}):
        content = json.dumps(value, indent=1).encode()
        items, [message] = read(content, "a.json")
        assert not items
        assert 'row 1 has no "text"' in message
        [item], _ = read(content, "a.json", json_pages=True)
        assert item.content == content
    assert len(read(KINDS["array"](), json_pages=True)[0]) == 3
