import gzip

import pytest
from scrapy import Request
from scrapy.http import Response

from langfilter.crawl.network.bodies import CutBodies, CutBody

REQUEST = Request("http://a.test/")


def tries_until_accepted(*bodies):
    middleware = CutBodies()
    for number, body in enumerate(bodies, 1):
        try:
            middleware.process_response(
                REQUEST, Response(REQUEST.url, body=body, flags=["dataloss"])
            )
        except CutBody:
            continue
        return number
    return None


@pytest.mark.parametrize(
    ("bodies", "tries"),
    [
        ([b"<p>a</html>\n<!-- 0.1 s -->"], 1),
        ([gzip.compress(b"a" * 3_000_000)], 1),
        ([b"<p>a</p>"] * 2, 2),
        ([b"<p>a</p>", b"<p>a</p><p>"], None),
        ([b"<p>half a sent"] * 3, None),
        ([gzip.compress(b"<p>a</html>")[:-4]] * 3, None),
    ],
)
def test_a_short_body_passes_only_if_it_shows_that_it_is_whole(bodies, tries):
    assert tries_until_accepted(*bodies) == tries
