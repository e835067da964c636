from itertools import chain

import pytest
from scrapy.settings import Settings

from langfilter import LangfilterError
from langfilter.crawl.options import CrawlOptions, command_with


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
        x.with_settings(settings) for x in (options(), options(max_depth="0", delay="0"))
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
        ({"warc": "maybe"}, "not true or false"),
        ({"max_pages": "0"}, "--max-pages is wrong"),
        ({"part": "0/3"}, "K from 1 to N"),
        ({"part": "4/3"}, "K from 1 to N"),
        ({"part": "1/3", "discover": "1"}, "use --redis"),
    ],
)
def test_mistakes(arguments, message):
    with pytest.raises(LangfilterError, match=message):
        options(**arguments).with_settings(Settings())


def test_each_site_falls_into_exactly_one_part():
    sites = [f"site{n}.mn" for n in range(40)]
    urls = " ".join(f"{site} https://www.{site}/a news.{site}:8080" for site in sites)
    parts = [options(urls=urls, part=f"{k}/4").seeds for k in range(1, 5)]
    assert sorted(chain(*parts)) == sorted(options(urls=urls).seeds)
    assert all(parts)
    for site in sites:
        assert {sum(site in seed for seed in part) for part in parts} == {0, 3}


@pytest.mark.parametrize(
    "limit",
    [
        *("--max-depth 1", "--max-depth=1", "-s DEPTH_LIMIT=1"),
        *("-sDEPTH_LIMIT=1", "--set DEPTH_LIMIT=1", "--set=DEPTH_LIMIT=1"),
    ],
)
def test_the_advised_command_lifts_a_limit_however_it_was_given(limit):
    words = f"a.mn {limit} -s DNS_TIMEOUT=5".split()
    assert command_with(words, "--max-depth") == "langfilter crawl a.mn -s DNS_TIMEOUT=5"
