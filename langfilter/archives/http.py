"""An HTTP response as an archive keeps it."""

from io import BytesIO

from urllib3 import HTTPResponse
from urllib3.exceptions import HTTPError
from warcio.bufferedreaders import ChunkedDataReader
from warcio.statusandheaders import StatusAndHeadersParser

from langfilter.archives.items import Item
from langfilter.page import SIZE_LIMIT

_PARSER = StatusAndHeadersParser(["HTTP/"], verify=False)


def read_response(item: Item, message: bytes) -> Item:
    """Fill in an item's body, without chunks or compression, and what its headers say."""
    stream = BytesIO(message)
    head = _PARSER.parse(stream)
    is_chunked = "chunked" in head.get_header("Transfer-Encoding", "").lower()
    body = ChunkedDataReader(stream).read() if is_chunked else stream.read()
    if compression := head.get_header("Content-Encoding"):
        body = _decompressed(body, compression)
    status = head.get_statuscode()
    return item._replace(
        content=body,
        content_type=head.get_header("Content-Type"),
        status=int(status) if status.isdecimal() and len(status) == 3 else 200,
        robots=tuple(value for name, value in head.headers if name.lower() == "x-robots-tag"),
    )


def _decompressed(body: bytes, compression: str) -> bytes:
    response = HTTPResponse(BytesIO(body), {"Content-Encoding": compression}, preload_content=False)
    try:
        return response.read(SIZE_LIMIT + 1) or body
    except HTTPError:
        return body  # Some archivers decompress a body and leave its header.
