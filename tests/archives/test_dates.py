from datetime import UTC, date, datetime

import pytest

from langfilter.archives.dates import parse_date

DAY = [
    "2020-03-04",
    "2020/03/04",
    "2020.3.4",
    "20200304",
    20200304,
    "２０２０年３月４日",
    "March 4, 2020",
    "4 Mar 2020",
    date(2020, 3, 4),
]
MOMENT = [
    "2020-03-04T05:06:00Z",
    "2020-03-04 14:06:00+09:00",
    "2020/03/04 14:06:00 JST",
    "2020/3/4 5:06",
    "2020年3月4日 5時6分",
    "Wed, 04 Mar 2020 05:06:00 GMT",
    "20200304050600",
    "202003040506",
    1583298360,
    1583298360.0,
    1583298360000.0,
    "1583298360000",
]


@pytest.mark.parametrize("value", DAY)
def test_days(value):
    assert parse_date(value) == datetime(2020, 3, 4, tzinfo=UTC)


@pytest.mark.parametrize("value", MOMENT)
def test_moments(value):
    assert parse_date(value) == datetime(2020, 3, 4, 5, 6, tzinfo=UTC)


def test_an_order_that_leaves_no_doubt():
    assert parse_date("31/03/2020") == parse_date("03/31/2020") == parse_date("2020-03-31")


@pytest.mark.parametrize("value", [None, "", " ", float("nan")])
def test_no_date(value):
    assert parse_date(value) is None


@pytest.mark.parametrize(
    "value",
    ["03/04/2020", "20/03/04", "2020-03", 2020, "5:06", "?", "2020/03/04 5:06 CST", "9" * 99, [1]],
)
def test_nothing_is_guessed(value):
    with pytest.raises(ValueError, match=r"in doubt|not a date"):
        parse_date(value)
