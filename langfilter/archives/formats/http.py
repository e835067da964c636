"""An HTTP response as an archive keeps it: https://www.rfc-editor.org/rfc/rfc9112"""

import re
from http import HTTPStatus
from io import BytesIO

from urllib3 import HTTPResponse
from urllib3.exceptions import HTTPError
from warcio.bufferedreaders import ChunkedDataReader

from langfilter.archives.sources import Item
from langfilter.corpus.recording import Capture, dropped_by_status
from langfilter.pdf.reader import read_to_limit

_INTERIM_RESPONSES = re.compile(rb"(?:HTTP/\S+ +1\d\d[^\n]*\n(?:[^\r\n]+\r?\n)*+\r?\n(?=HTTP/))*+")
_HEAD_END = re.compile(rb"\n\r?\n")
_STATUS = re.compile(r"HTTP/\S* +(\d{3})\b")
_VALUE = r"[ \t]*:[ \t]*([^\r\n]*(?:\r?\n[ \t][^\r\n]*)*)"
_HEADER = re.compile(rf"\n([^\s:]+){_VALUE}")
_BODY_HEADER = re.compile(rf"\n(content-(?:type|encoding)|transfer-encoding){_VALUE}", re.I)


def read_response(item: Item, message: memoryview) -> None:
    """Fill in an item's status, head, and body without chunks or compression."""
    if interim := _INTERIM_RESPONSES.match(message):  # Such as "100 Continue".
        message = message[interim.end() :]
    head_end = _HEAD_END.search(message)
    end = head_end.end() if head_end else len(message)
    item.http_head = head = str(message[:end], "latin-1")
    status = _STATUS.match(head)
    item.status = int(status[1]) if status else 200
    # Most pages are refused on their bytes, so the other headers wait for ``headers_of``.
    found = {name.lower(): value for name, value in reversed(_BODY_HEADER.findall(head))}
    item.content_type = found.get("content-type")
    body = bytes(message[end:])
    if "chunked" in found.get("transfer-encoding", "").lower():
        body = ChunkedDataReader(BytesIO(body)).read()
    if compression := found.get("content-encoding"):
        body = _decompressed(body, compression.strip())
    item.content = body


def headers_of(item: Item) -> list[tuple[str, str]]:
    return [(name, " ".join(value.split())) for name, value in _HEADER.findall(item.http_head)]


def reason_to_skip(item: Item) -> str | None:
    """Say why an item is not a whole page, if it is an error, a redirect or a fragment."""
    if item.left_out or item.status == HTTPStatus.OK:
        return item.left_out
    dropped = dropped_by_status(Capture(status=item.status, headers=headers_of(item)))
    return dropped.reason if dropped else None


def _decompressed(body: bytes, compression: str) -> bytes:
    response = HTTPResponse(BytesIO(body), {"Content-Encoding": compression}, preload_content=False)
    try:
        return read_to_limit(response.read) or body
    except HTTPError:
        return body  # Some archivers decompress a body and leave its header.
