import pytest
from scrapy.http import HtmlResponse
from scrapy.settings import Settings

from langfilter.addon import page_of
from langfilter.addon.responses import judge
from langfilter.addon.settings import Config
from tests.texts import JAPANESE, page


@pytest.mark.parametrize("field", [None, "text"])
def test_a_response_keeps_its_parse_only_if_a_setting_needs_it(field):
    response = HtmlResponse("http://a.test/", body=page(f"<p>{JAPANESE}").encode())
    parsed = page_of(response).document
    judge(response, Config.from_settings(Settings({"LANGFILTER_TEXT_FIELD": field})))
    assert (page_of(response).document is parsed) == bool(field)
    assert page_of(response).text == JAPANESE
