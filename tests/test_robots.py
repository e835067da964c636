import pytest

from langfilter.robots import Rules, SiteOptOuts, rules_text


def allowed(text, *paths, **options):
    rules = Rules(rules_text(text if isinstance(text, bytes) else text.encode()), **options)
    return [path for path in paths if rules.allows(f"http://a.test{path}")]


@pytest.mark.parametrize("name", ["langfilter", "LangFilter/0.1.0", "langfilter/9 (crawler)"])
def test_our_group_is_found_with_or_without_a_version(name):
    text = f"\ufeffUser-agent: *\rDisallow: /a\r\rUser-agent: {name}\rDisallow: /b"
    assert allowed(text, "/a", "/b") == ["/a"]


def test_another_name_picks_another_group():
    text = "User-agent: langfilter\nDisallow: /a\n\nUser-agent: mybot\nDisallow: /b"
    assert allowed(text, "/a", "/b", agent="Mozilla/5.0 (compatible; MyBot/2.0)") == ["/a"]


@pytest.mark.parametrize("rule", [b"/%82%A0/", b"/%82%a0/", "/あ/".encode("cp932")])
def test_paths_in_a_legacy_encoding_are_told_apart(rule):
    text = b"User-agent: *\nDisallow: " + rule
    assert allowed(text, "/%82%A0/x", "/%82%A2/x") == ["/%82%A2/x"]


def test_a_rule_in_utf_8_matches_its_escaped_form():
    text = "User-agent: *\nDisallow: /あ"
    assert allowed(text, "/%E3%81%82", "/%E3%81%84") == ["/%E3%81%84"]
    assert not Rules(text).allows("http://a.test/%E3%81%82")


def test_sitemaps_keep_their_escapes():
    assert Rules("Sitemap: http://a.test/%82%A0.xml # new").sitemaps == ["http://a.test/%82%A0.xml"]


@pytest.mark.parametrize(
    ("text", "signal"),
    [
        ("Content-Signal: search=yes, ai-train=no\nUser-agent: other\nAllow: /", "content-signal"),
        ("User-agent: *\nContent-Signal: ai-train=no\nAllow: /", "content-signal"),
        ("User-agent: langfilter/1\nUser-agent: b\nContent-Usage: train-ai=n", "content-usage"),
        ("User-agent: *\nContent-Usage: /news/ train-ai=n", "content-usage"),
        ("User-agent: *\nContent-Usage: /shop/ train-ai=n", ""),
        ("User-agent: *\nAllow: /\nUser-agent: other\nContent-Signal: ai-train=no", ""),
        ("User-agent: *\nContent-Signal: ai-train=no\nUser-agent: langfilter\nAllow: /", ""),
        ("User-agent: *\n# Content-Signal: ai-train=no", ""),
    ],
)
def test_opt_outs_count_in_our_group_or_in_none(text, signal):
    assert Rules(text).opt_out("http://a.test/news/1") == signal


@pytest.mark.parametrize("answers", ["yn", "ny"])
def test_a_tie_between_opt_out_lines_refuses(answers):
    text = "".join(f"Content-Usage: /news train-ai={answer}\n" for answer in answers)
    assert Rules(text).opt_out("http://a.jp/news/1") == "content-usage"


def test_a_sites_opt_out_follows_its_latest_file_over_both_schemes():
    sites = SiteOptOuts()
    for path, expected in [("/a", "content-usage"), ("/b", "")]:
        sites.note("http://a.jp/robots.txt", f"Content-Usage: {path} train-ai=n".encode())
        assert sites.signal_for("https://a.jp/a") == expected
    sites.note("http://a.jp/docs/robots.txt", b"Content-Usage: train-ai=n")
    assert sites.signal_for("http://a.jp/a") == ""


@pytest.mark.parametrize(
    ("text", "signal"),
    [
        ("User-agent: GPTBot\nDisallow: /a", "training-crawler"),
        ("User-agent: other\nUser-agent: ccbot/2.0\nDisallow: /", "training-crawler"),
        ("User-agent: GPTBot\nDisallow: /\nAllow: /a", ""),
        ("User-agent: GPTBot\nDisallow: /b\n\nUser-agent: *\nDisallow: /a", ""),
        ("User-agent: *\nDisallow: /a\n\nUser-agent: langfilter\nAllow: /", ""),
        ("User-agent: Bot\nUser-agent: AhrefsBot\nDisallow: /", ""),
    ],
)
def test_barring_a_training_crawler_by_name_opts_out(text, signal):
    assert Rules(text).opt_out("http://a.test/a") == signal
    sites = SiteOptOuts()
    sites.note("http://a.test/robots.txt", text.encode())
    assert sites.signal_for("http://a.test/a") == signal


@pytest.mark.parametrize(
    ("rules", "signal"),
    [
        ('[{"location": "/*.html$", "tdm-reservation": 1}]', "tdm-reservation"),
        ('\ufeff[null, {"location": "/駅/", "tdm-reservation": "1"}]', "tdm-reservation"),
        (
            '[{"location": "/駅", "tdm-reservation": 0}, {"location": "/", "tdm-reservation": 1}]',
            "",
        ),
        ('[{"location": "/b", "tdm-reservation": 1}]', ""),
        ("<html>Not found", ""),
        ("7", ""),
    ],
)
def test_tdmrep_json(rules, signal):
    sites = SiteOptOuts()
    sites.note("http://a.test/.well-known/tdmrep.json", rules.encode())
    assert sites.signal_for("http://a.test/%E9%A7%85/a.html") == signal
