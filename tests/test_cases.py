import pytest

from langfilter import Detector, detect, read_page
from tests.texts import cases

# The names that langfilter gives to the decoders it uses for these.
DECODERS = {"euc_jis_2004": "euc_jp", "utf-8-sig": "utf-8",
            "gbk": "gb18030", "euc_kr": "cp949"}  # fmt: skip


@pytest.mark.parametrize("case", cases(), ids=lambda case: case["file"])
def test_case(case):
    page = read_page(case["body"], case["content_type"])
    language = None if case["label"] == "other" else case["label"]
    assert detect(case["body"], case["content_type"]).language == language
    assert Detector().judge(page, quick=False).language == language
    assert (case["must_contain"] or "") in page.text
    if case["encoding"] and page.encoding != "ascii":
        assert page.encoding.startswith(DECODERS.get(case["encoding"], case["encoding"]))
