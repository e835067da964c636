import json
from pathlib import Path

import pytest

from langfilter import Detector, detect, read_page
from tests.texts import cases

# The names that langfilter gives to the decoders it uses for these.
DECODERS = {"euc_jis_2004": "euc_jp", "utf-8-sig": "utf-8",
            "gbk": "gb18030", "euc_kr": "cp949"}  # fmt: skip
TEXT_CASES = Path(__file__).parent / "text-cases"


def read_as_labelled(body, case):
    """Check that the shortcut and the full path both give the label, and return the page."""
    page = read_page(body, case["content_type"])
    quick, full = detect(body, case["content_type"]), Detector().judge(page, quick=False)
    assert full.language == (None if case["label"] == "other" else case["label"])
    assert (quick.language, quick.reason) == (full.language, full.reason)
    return page


@pytest.mark.parametrize("case", cases(), ids=lambda case: case["file"])
def test_case(case):
    page = read_as_labelled(case["body"], case)
    assert (case["must_contain"] or "") in page.text
    if case["encoding"] and page.encoding != "ascii":
        assert page.encoding.startswith(DECODERS.get(case["encoding"], case["encoding"]))


@pytest.mark.parametrize(
    "case",
    list(map(json.loads, TEXT_CASES.with_suffix(".jsonl").read_bytes().splitlines())),
    ids=lambda case: case["file"],
)
def test_text_case(case):
    page = read_as_labelled((TEXT_CASES / case["file"]).read_bytes(), case)
    text = page.text
    assert (page.title, page.published) == (
        case.get("title", page.title),
        case.get("published", page.published),
    )
    assert [part for part in case["must_contain"] if part not in text] == []
    assert [part for part in case["must_not_contain"] if part in text] == []
