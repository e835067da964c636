import pytest

from langfilter import LangfilterError
from langfilter.crawl.seeds import read_seeds
from tests.commands import crawl, kept_paths, records
from tests.texts import CHINESE, ENGLISH, JAPANESE, TRADITIONAL, japanese, page
from tests.web import linking, redirect


def hosts_asked(site):
    return {hit.headers["Host"].partition(":")[0] for hit in site.hits}


@pytest.mark.parametrize("flags", [[], ["--discover"]])
def test_a_crawl_stays_on_its_sites_unless_it_may_discover(serve, out, flags):
    site = serve({"/start": lambda hit: redirect(site.named("moved.test"))})
    linked = ["a.test", "news.a.test", "sub.moved.test", "not-a.test", "b.test"]
    site.pages["/"] = linking(JAPANESE, *map(site.named, linked), "/away")
    site.pages["/away"] = redirect(site.named("c.test"))
    crawl(out, site.named("www.a.test") + "/start", "--allow-private", *flags)
    own = {"www.a.test", "moved.test", *linked[:3]}
    assert hosts_asked(site) == (own | {"not-a.test", "b.test", "c.test"} if flags else own)


def test_a_named_site_is_not_given_up(serve, out):
    site = serve({f"/{n}": linking(ENGLISH, f"/{n + 1}") for n in range(40)})
    site.pages["/40"] = page(JAPANESE)
    crawl(out, site.url + "/0")
    assert kept_paths(out) == ["/40"]


@pytest.mark.parametrize(
    "door",
    [
        '<a href="/x/0">蒙文版</a>',
        '<a href="/x/0">ᠮᠡᠳᠡᠭᠡ</a>',
        '<link rel="alternate" hreflang="mn-Mong" href="/x/0">',
        '<a href="/x/0?lang=mn">»</a>',
    ],
)
def test_a_mongolian_section_behind_a_chinese_home_page_gets_the_budget(serve, out, door):
    chinese = [f"/{section}/{n}" for section in ("news", "info", "zt") for n in range(100)]
    site = serve({path: linking(CHINESE + path, *chinese) for path in chinese})
    site.pages["/"] = linking(CHINESE, *chinese).replace("</ul>", door + "</ul>")
    for n in range(30):
        site.pages[f"/x/{n}"] = linking(TRADITIONAL + "ᠨᠣᠮ " * n, f"/x/{n + 1}", f"/x/{n + 2}")
    site.pages["/x/0?lang=mn"] = site.pages["/x/0"]
    crawl(out, site.url, "--max-pages", 30, "--delay", 0.01, lang="mn")
    assert len(records(out)) >= 25
    crawl(plain := out.with_name("plain"), site.url, "--max-pages", 30, "--no-focus", lang="mn")
    assert records(plain) == []


def test_traps_do_not_keep_a_crawl_alive(serve, out):
    def answer(hit):
        if hit.path.startswith("/calendar"):
            year = int(hit.path.split("=")[1])
            return linking(f"{year}年の予定はありません。", f"/calendar?year={year + 1}")
        if hit.path.startswith("/loop"):
            return linking(ENGLISH, "a/b/")
        token = len(site.hits)
        noisy = f"/?PHPSESSID={token}", f"/;jsessionid={token}", f"/?utm_campaign={token}"
        return linking(JAPANESE, "/calendar?year=2020", "/loop/", *noisy)

    site = serve({"/robots.txt": "", "/sitemap.xml": ""}, fallback=answer)
    crawl(out, site.url, "--max-pages", 200)
    assert len(site.hits) < 25


def test_a_link_on_a_legacy_page_keeps_its_query_encoding(serve, out):
    site = serve({"/": linking(JAPANESE, "/駅?q=駅").encode("cp932")})
    site.pages["/%E9%A7%85?q=%89w"] = page(japanese(1))
    crawl(out, site.url)
    assert kept_paths(out) == ["/", "/%E9%A7%85?q=%89w"]


def test_a_seeds_file_works_as_people_save_it(tmp_path):
    text = "\ufeff# sites\r\n\r\n example.test \r\nhttp://例え.test/a#b  # news\r\nexample.test"
    (seeds := tmp_path / "seeds.txt").write_bytes(text.encode())
    assert read_seeds([], seeds) == ["http://example.test/", "http://xn--r8jz45g.test/a"]


@pytest.mark.parametrize("line", ["two words", "mailto:a@b.test", "file:///etc/hosts", "url"])
def test_a_line_that_is_no_address_is_reported_by_its_number(tmp_path, line):
    (seeds := tmp_path / "seeds.txt").write_text(f"example.test\n\n{line}\n")
    with pytest.raises(LangfilterError, match="line 3"):
        read_seeds([], seeds)
