from datetime import UTC, datetime

from langfilter import Detector, read_page
from langfilter.corpus.recording import Capture, record_or_drop
from langfilter.languages import ALL
from tests.texts import japanese, page


def outcome(body, url="http://a.test/", content_type="text/html", **capture):
    read = read_page(body.encode() if isinstance(body, str) else body, content_type)
    capture = Capture(url, datetime.now(UTC), **capture)
    return record_or_drop(read, Detector().judge(read), capture, ALL)


def record(number, url=None):
    return outcome(page(f"<p>{japanese(number)}"), url or f"http://a.test/{number}")


def absence(url, reason="HTTP 404", **more):
    return Capture(url, datetime.now(UTC)).absence(reason, **more)
