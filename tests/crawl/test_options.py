import pytest
from scrapy.settings import Settings

from langfilter import LangfilterError
from langfilter.crawl.options import CrawlOptions


def options(**arguments):
    return CrawlOptions.from_spider_arguments(
        {"urls": "a.mn", "lang": "mn", "out": "o"} | arguments
    )


def test_the_arguments_of_scrapy_crawl_become_words_for_the_command():
    words = options(focus="0", warc="0", max_depth="2").arguments
    assert " ".join(words) == "a.mn --lang mn --out o --no-focus --max-depth 2"


def test_options_win_over_settings():
    settings = Settings({"DEPTH_LIMIT": 5, "DOWNLOAD_DELAY": 3})
    unsaid, said = (
        x.for_frontier(settings) for x in (options(), options(max_depth="0", delay="0"))
    )
    assert (unsaid.max_depth, unsaid.delay, said.max_depth, said.delay) == (5, 3, 0, 0)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"lang": "jp"}, "'jp': use ja"),
        ({"urls": "ftp://example.test/"}, "not an http or https URL: 'ftp://example.test/'"),
        ({"max_text": "lots"}, "'lots' is not a size"),
        ({"refresh": "daily"}, "'daily' is not a time"),
        ({"exclude": "[a"}, "--exclude .* is not a regular expression"),
        ({"delay": "-1"}, "a delay is 0 or more"),
        ({"crawl_name": "x"}, "give --redis"),
    ],
)
def test_mistakes(arguments, message):
    with pytest.raises(LangfilterError, match=message):
        options(**arguments).for_frontier(Settings())
