import pytest

from tests.texts import CHINESE, ENGLISH, JAPANESE, MONGOLIAN, TRADITIONAL, page
from tests.web import Reply, linking


@pytest.fixture
def site(serve):
    pages = {
        "/ja": page(JAPANESE),
        "/cyrillic": page(MONGOLIAN),
        "/traditional": page(TRADITIONAL),
        "/zh": page(CHINESE),
        "/empty": page(""),
        "/image": Reply(b"\x89PNG\r\n\x1a\n" + bytes(64), content_type="image/png"),
    }
    return serve(pages | {"/": linking(ENGLISH, *pages)})
