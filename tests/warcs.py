"""Small archives and corpora, in each form that they are shipped in."""

import bz2
import gzip
import io
import lzma
import sys
import tarfile

import pytest

from tests.texts import japanese, page

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


def warc_record(url, block, kind="response", content_type="application/http; msgtype=response"):
    head = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\n"
        f"WARC-Date: 2024-05-06T07:08:09Z\r\nContent-Type: {content_type}\r\n"
        f"Content-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


def response(path, body, *headers, status="200 OK"):
    head = "".join(f"{line}\r\n" for line in (f"HTTP/1.1 {status}", *headers, ""))
    return warc_record(f"http://a.test{path}", head.encode() + body)


def japanese_records(count):
    return [response(f"/{n}", page(japanese(n)).encode()) for n in range(count)]


PACKINGS = {
    "plain": b"".join,
    "by record": lambda records: b"".join(map(gzip.compress, records)),
    "whole": lambda records: gzip.compress(b"".join(records)),
}
COMPRESSIONS = {
    "": bytes,
    ".gz": gzip.compress,
    ".bz2": bz2.compress,
    ".xz": lzma.compress,
    ".zst": zstd.compress,
}


def arc_records(count, version=1):
    def record(url, block):
        more = " 200 - - 0 a.arc" if version == 2 else ""
        line = f"{url} 127.0.0.1 20040506070809 text/html{more} {len(block)}\n"
        return line.encode() + block + b"\n"

    about = b"1 0 Alexa\nURL IP-address Archive-date Content-type Archive-length\n"
    head = b"HTTP/1.0 200 OK\r\n\r\n"
    pages = [record(f"http://a.test/{n}", head + page(japanese(n)).encode()) for n in range(count)]
    return [record("filedesc://a.arc", about), *pages]


def parquet(**columns):
    pyarrow, file = pytest.importorskip("pyarrow"), io.BytesIO()
    pytest.importorskip("pyarrow.parquet").write_table(pyarrow.table(columns), file)
    return file.getvalue()


def tar(content):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w") as archive:
        member = tarfile.TarInfo("a.html")
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return file.getvalue()
