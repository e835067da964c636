"""Steering through the real command. Its rules are tested directly in tests/frontier/."""

from tests.commands import crawl, kept_paths, records
from tests.texts import CHINESE, JAPANESE, TRADITIONAL, japanese, page
from tests.web import linking


def test_a_mongolian_section_behind_a_chinese_home_page_gets_the_budget(serve, out):
    chinese = [f"/{section}/{n}" for section in ("news", "info", "zt") for n in range(100)]
    site = serve({path: linking(CHINESE + path, *chinese) for path in chinese})
    door = '<a href="/x/0">蒙文版</a>'
    site.pages["/"] = linking(CHINESE, *chinese).replace("</ul>", door + "</ul>")
    for n in range(30):
        site.pages[f"/x/{n}"] = linking(TRADITIONAL + "ᠨᠣᠮ " * n, f"/x/{n + 1}", f"/x/{n + 2}")
    crawl(out, site.url, "--max-pages", 30, "--delay", 0.01, lang="mn")
    assert len(records(out)) >= 25


def test_a_trap_in_the_language_is_left_and_shown(serve, out):
    def guest_book(hit):
        token = len(site.hits)
        return linking(
            f"{JAPANESE}あなたは{token}人目です。", f"/book?uid={token}a", f"/book?uid={token}b"
        )

    site = serve({"/": linking(japanese(0), "/book?uid=0", "/a"), "/a": page(japanese(1))})
    site.fallback = lambda hit: guest_book(hit) if "uid" in hit.path else None
    result = crawl(out, site.url, "--max-pages", 400)
    assert "/a" in kept_paths(out)
    assert len(site.hits) < 110
    assert "--follow-traps" in result.stdout + result.stderr
