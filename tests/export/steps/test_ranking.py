import pytest

from tests.export.folders import article, record

TEXT = article("post")
HOME = record("/", title="山の宿")


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        (("/the-real-page", {"canonical_url": "/the-real-page"}), ("/a", {})),
        (("/the-real-page", {}), ("/a", {"canonical_url": "/elsewhere", "title": "案内"})),
        (("/?date=20230501", {"title": "五月の話"}), ("/a", {"title": "山の宿"})),
        (("/2023/05/a-long-name", {"title": "五月の話"}), ("/tag/a", {"title": "タグ"})),
        (("/forum/topic/17", {}), ("/reply/17", {})),
        (("/guide/install", {}), ("/a.rst.txt", {})),
        (("/ticket/a-name", {}), ("/7", {"source_format": "text", "title": "案内"})),
        (("/a-long-name", {}), ("/?p=7", {})),
        (("/b", {}), ("/aa", {})),
        (("https://example.jp/a", {}), ("http://example.jp/a", {})),
        (("/a/1", {}), ("/a/2", {})),
    ],
    ids=lambda page: page[0],
)
@pytest.mark.parametrize("order", [1, -1])
def test_the_better_url_gets_a_text_in_either_order(exported, better, worse, order):
    def page(url, fields):
        if "canonical_url" in fields:
            fields = fields | {"canonical_url": f"https://example.jp{fields['canonical_url']}"}
        return record(url, TEXT, **fields)

    pages = [page(*better), page(*worse)]
    result = exported([HOME, *pages[::order]], keep_near_duplicates=True)
    assert [(x["url"], x["reason"], x["twin_url"]) for x in result.removed] == [
        (pages[1]["url"], "duplicate", pages[0]["url"])
    ]


@pytest.mark.parametrize("longer", ["/_sources/a.rst.txt", "/a?format=txt", "/a/reply"])
def test_a_page_beats_a_longer_source_download_or_form(exported, longer):
    result = exported([record("/a", TEXT), record(longer, TEXT, article("more", 1))])
    assert result.twins == {longer: "/a"}


@pytest.mark.parametrize("ending", ["", "印刷用の頁です。"])
def test_the_chosen_page_decides_about_the_opt_out(exported, ending):
    def texts(real, alias):
        pages = [record("/a", TEXT, opt_out=real), record("/a/print", TEXT + ending, opt_out=alias)]
        return exported(pages).texts

    assert (texts("noai", ""), texts("", "noai")) == ({}, {"/a": TEXT})
