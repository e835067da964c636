import pytest

from tests.commands import langfilter
from tests.texts import ENGLISH, JAPANESE, page

MENU = "".join(f"<li><a href=/{n}>link {n}</a>" for n in range(9))


def explain(body, *options):
    return langfilter("explain", "-", *options, input=page(body)).stdout.split("\n")


def test_kept_and_left_out_blocks():
    body = f"<nav>{MENU}</nav><h1>図書館</h1><p>2024年5月3日<p>{JAPANESE}"
    lines = explain(body)
    assert {"- link 0", "- … and 3 more (--all shows them)", f"  {JAPANESE}"} <= set(lines)
    assert {"Title 図書館", "Published 2024-05-03"} <= {" ".join(line.split()) for line in lines}
    assert "- link 8" in explain(body, "--all")


@pytest.mark.parametrize(
    ("body", "judged"),
    [
        (f"<p>{ENGLISH}" * 40, "its bytes"),
        (f"<p>{JAPANESE * 9}", "samples of the whole page"),
        (f"<aside>{JAPANESE * 9}</aside><h1>News</h1><p>{ENGLISH}", "the main content"),
    ],
    ids=range(3),
)
def test_what_detect_did(body, judged):
    assert any(line.startswith("Judged on") and judged in line for line in explain(body))
