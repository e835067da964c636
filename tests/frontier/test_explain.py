import pytest

from langfilter.errors import LangfilterError
from langfilter.frontier.explain import explain_url
from tests.frontier.simulation import HOME, Page, other, wanted


@pytest.fixture
def explain(tmp_path):
    return lambda url: dict(explain_url(tmp_path / "frontier.sqlite", url))


def test_what_became_of_each_url(local_world, explain):
    local_world.pages = {
        HOME: wanted("home", "/en", "/old", "/broken", "/no", "/skip"),
        f"{HOME}robots.txt": Page("User-agent: *\nDisallow: /no"),
        f"{HOME}en": other("en"),
        f"{HOME}old": Page(location="/en"),
        f"{HOME}broken": Page(status=500),
    }
    local_world.crawl(exclude=("skip",))
    assert explain("HTTP://a.test/en?utm_source=x#top") == {
        "State": "fetched",
        "Fetched at": "2027-01-15T08:00:01Z",
        "Outcome": "other language",
        "Linked from": HOME,
    }
    assert explain(f"{HOME}old")["Moved to"] == f"{HOME}en"
    assert explain(f"{HOME}broken")["Last failure"] == "HTTP 500"
    assert explain(f"{HOME}no")["State"] == "not fetched: disallowed by robots.txt"
    assert explain(f"{HOME}skip")["To fetch it"] == "run the crawl again without --exclude"
    assert "no page, sitemap or feed" in explain(f"{HOME}unlinked")["State"]
    assert "robots.txt disallows it" in explain(f"{HOME}nor-this")["State"]
    assert explain("http://b.test/")["State"] == "never fetched: outside the seeds' sites"


def test_a_running_crawl_can_be_asked(local_world, explain):
    frontier = local_world.frontier(obey_robots=False)
    assert explain(HOME)["State"] == "not fetched: not reached yet"
    frontier.lease()
    assert explain(HOME)["State"].startswith("being fetched")


def test_a_missing_or_damaged_file(tmp_path):
    path = tmp_path / "frontier #1?.sqlite"
    assert explain_url(path, HOME) is None
    path.write_text("no database" * 99)
    with pytest.raises(LangfilterError, match="cannot read"):
        explain_url(path, HOME)
