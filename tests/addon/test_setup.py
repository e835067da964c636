import warnings

import pytest
from pytest_twisted import ensureDeferred
from scrapy.exceptions import ScrapyDeprecationWarning

from langfilter import LangfilterError
from tests.addon.crawling import BASE_SETTINGS, FollowingSpider, run, warnings_in


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("LANGFILTER_ACTION", "delete"),
        ("LANGFILTER_LANGUAGES", ["jp"]),
        ("LANGFILTER_LANGUAGES", []),
        ("LANGFILTER_MIN_CONFIDENCE", 80),
        ("LANGFILTER_JAPANESE_THRESHOLD", "high"),
        ("LANGFILTER_MONGOLIAN_THRESHOLD", "nan"),
        ("LANGFILTER_JAPANESE_METHOD", "other"),
        ("LANGFILTER_KEEP_UNKNOWN", "perhaps"),
        ("LANGFILTER_PROFILES", ["missing.json"]),
        ("LANGFILTER_CONFIDENCE_FIELD", "lang"),
        ("LANGFILTER_LANGUAGE", "ja"),
        ("LANGFILTER_TEXT_FIELD", True),
        ("LANGFILTER_TEXT_FIELD", "lang_confidence"),
        ("LANGFILTER_CORPUS", True),
        ("LANGFILTER_CORPUS", "out/%(job)s"),
    ],
)
@ensureDeferred
async def test_a_wrong_setting_stops_start_up(site, name, value):
    with pytest.raises(LangfilterError, match=name):
        await run(FollowingSpider, site.url, **{name: value})
    assert not site.hits


@pytest.mark.parametrize(
    ("settings", "refused"),
    [
        ({"LANGFILTER_JAPANESE_THRESHOLD": "1.9"}, {"/ja"}),
        ({"LANGFILTER_JAPANESE_METHOD": "published"}, {"/ja"}),
        ({"LANGFILTER_MONGOLIAN_THRESHOLD": 0.1}, {"/cyrillic", "/traditional"}),
    ],
)
@ensureDeferred
async def test_thresholds(site, settings, refused):
    paths = {"/ja", "/cyrillic", "/traditional"}
    outcome = await run(FollowingSpider, *(site.url + path for path in paths), **settings)
    assert {path for path, language in outcome.by_path().items() if language == "und"} == refused


@ensureDeferred
async def test_the_components_can_be_listed_by_hand(site):
    outcome = await run(
        FollowingSpider,
        site.url + "/ja",
        ADDONS={},
        DOWNLOADER_MIDDLEWARES={"langfilter.addon.LanguageDownloaderMiddleware": 40},
        SPIDER_MIDDLEWARES={"langfilter.addon.LanguageSpiderMiddleware": 10},
        ITEM_PIPELINES={"langfilter.addon.LanguagePipeline": 1},
    )
    assert outcome.by_path() == {"/ja": "ja"}


@ensureDeferred
async def test_a_spiders_own_settings_count(site):
    class Own(FollowingSpider):
        custom_settings = {"ITEM_PIPELINES": {}, "LANGFILTER_ACTION": "drop"}  # noqa: RUF012

    assert (await run(Own, site.url + "/ja", site.url + "/zh")).by_path() == {"/ja": "ja"}


@ensureDeferred
async def test_it_warns_of_an_empty_crawl(site, caplog):
    await run(FollowingSpider, site.url + "/zh", LANGFILTER_ACTION="drop")
    [warning] = warnings_in(caplog)
    assert "kept nothing" in warning


@pytest.mark.parametrize(
    ("settings", "header", "is_warned"),
    [
        ({}, "en", False),
        ({"LANGFILTER_STEER": True}, "en", True),
        ({"LANGFILTER_ACTION": "drop", "LANGFILTER_STEER": True}, "ja, mn, *;q=0.1", False),
        ({"LANGFILTER_DROP_RESPONSES": True, "LANGFILTER_LANGUAGES": "ja"}, "ja, *;q=0.1", False),
        (
            {"LANGFILTER_ACTION": "drop", "DEFAULT_REQUEST_HEADERS": {"X": "1"}},
            "ja, mn, *;q=0.1",
            False,
        ),
        (
            {"LANGFILTER_ACTION": "drop", "DEFAULT_REQUEST_HEADERS": {"accept-language": "de"}},
            "de",
            True,
        ),
    ],
)
@ensureDeferred
async def test_accept_language(site, caplog, settings, header, is_warned):
    base = {k: v for k, v in BASE_SETTINGS.items() if k != "DEFAULT_REQUEST_HEADERS"}
    await run(FollowingSpider, site.url + "/ja", base=base, **settings)
    [hit] = site.hits
    assert hit.headers["Accept-Language"] == header
    assert ("Accept" in hit.headers) == ("DEFAULT_REQUEST_HEADERS" not in settings)
    assert ["Accept-Language" in warning for warning in warnings_in(caplog)] == [True] * is_warned


@pytest.mark.parametrize(
    "by_hand", [{}, {"ITEM_PIPELINES": {"langfilter.addon.LanguagePipeline": 1}}]
)
@ensureDeferred
async def test_it_can_be_switched_off(site, by_hand):
    settings = {"LANGFILTER_ENABLED": "False", "LANGFILTER_ACTION": "drop"} | by_hand
    outcome = await run(FollowingSpider, site.url + "/zh", **settings)
    assert outcome.items == [{"url": site.url + "/zh"}]
    assert not [key for key in outcome.stats if "langfilter" in key]


@pytest.mark.parametrize(
    ("fields", "is_warned"), [("url", True), ("url,lang", False), (None, False)]
)
@ensureDeferred
async def test_it_warns_of_a_feed_that_will_lack_the_tag(site, caplog, tmp_path, fields, is_warned):
    feeds = {str(tmp_path / "a.csv"): {"format": "csv"}}
    await run(FollowingSpider, site.url + "/ja", FEEDS=feeds, FEED_EXPORT_FIELDS=fields)
    assert ["FEED_EXPORT_FIELDS" in each for each in warnings_in(caplog)] == [True] * is_warned


@pytest.mark.parametrize(
    ("header", "is_warned"),
    [
        ("en", True),
        ("en-US,en;q=0.9,ja;q=0.8", True),
        ("en;q=0.5, JA-jp", False),
        ("mn-Mong, *;q=0.1", False),
        (None, False),
    ],
)
@ensureDeferred
async def test_it_warns_once_of_the_header_that_is_really_sent(site, caplog, header, is_warned):
    headers = {"Accept-Language": header}
    await run(
        FollowingSpider, site.url + "/", DEFAULT_REQUEST_HEADERS=headers, LANGFILTER_STEER=True
    )
    assert len(warnings_in(caplog)) == is_warned


@ensureDeferred
async def test_no_deprecation_warnings(site):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        outcome = await run(FollowingSpider, site.url + "/", LANGFILTER_ACTION="drop")
    assert len(outcome.items) == 5
    assert [str(w.message) for w in caught if w.category is ScrapyDeprecationWarning] == []
