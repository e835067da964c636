import random

import pytest

from tests.export.folders import article, contents, record

QUOTES = "only quotes other pages"
FOOTER = "この記事が気に入ったら、友だちにも教えてください。"

pytestmark = pytest.mark.usefixtures("small_batches")


def heading(number):
    return article(("heading", number), 1)[:12]


def post(number, lines=5):
    return f"{heading(number)}\n{article(number, lines)}"


def teaser(number):
    text = article(number).replace("\n", " ")
    return f"{heading(number)}\n{text[:110]} […]"


def posts(numbers, **fields):
    return [record(f"/p{n}", post(n), title=heading(n), **fields) for n in numbers]


@pytest.mark.parametrize("quote", [post, teaser])
def test_lists_go_whatever_their_urls_and_posts_stay_whole(exported, quote):
    lists = [record(f"/x{k}", *map(quote, range(k, 9, 1 + k % 3))) for k in range(5)]
    result = exported([*lists, *posts(range(9))])
    assert result.texts == {f"/p{n}": post(n) for n in range(9)}
    assert result.reasons == {f"/x{k}": QUOTES for k in range(5)}


@pytest.mark.parametrize("paged", [1, 2, 5])
def test_a_list_keeps_only_the_posts_that_have_no_page(exported, paged):
    result = exported([record("/x", *map(post, range(7))), *posts(range(paged))])
    assert result.texts.pop("/x") == "\n".join(map(post, range(paged, 7)))
    assert result.texts == {f"/p{n}": post(n) for n in range(paged)}


def test_a_tag_page_with_one_long_teaser_goes(exported):
    result = exported([record("/tag/x", post(0, 3)), *posts([0])])
    assert (result.texts, result.reasons) == ({"/p0": post(0)}, {"/tag/x": QUOTES})


def test_an_article_that_quotes_a_little_stays_whole(exported):
    text = "\n".join([article("own"), article(0, 1), article(1, 1)])
    assert exported([record("/a", text), *posts(range(2))]).texts["/a"] == text


def test_a_post_that_lists_show_with_its_title_is_no_list(exported):
    links = "\n".join(f"{heading(n)} [07/{n + 10}]" for n in range(14))
    digest = record("/july", "七月のまとめ", links, title="七月のまとめ")
    assert exported([digest, *posts(range(3))]).reasons == {"/july": "list of links or tags"}
    month = record("/x", digest["text"], *map(post, range(3)))
    assert exported([digest, month, *posts(range(3))]).reasons == {"/x": QUOTES}


def test_keep_junk_keeps_a_list_whole(exported):
    month = record("/x", *map(post, range(3)))
    assert exported([month, *posts(range(3))], keep_junk=True).texts["/x"] == month["text"]


@pytest.mark.parametrize("options", [{}, {"keep_junk": True, "keep_repeated_lines": True}])
@pytest.mark.parametrize("others", [(), (1, 2)])
def test_no_list_brings_back_a_text_that_has_opted_out(exported, others, options):
    month = record("/x", post(0), post("own", 9), *map(post, others))
    result = exported([month, *posts([0], opt_out="noai"), *posts(others)], **options)
    everything = str(result.rows) + contents(result.path)["report.html"].decode()
    assert article("own", 1) in everything
    assert article(0, 1)[:30] not in everything


@pytest.mark.parametrize("keep", [False, True])
@pytest.mark.parametrize("more", range(1, 5))
def test_no_near_copy_brings_it_back_either(exported, more, keep):
    pages = [record("/a", post(0, 10), opt_out="noai", title=heading(0))]
    pages.append(record("/a/with-comments", post(0, 10), article("comments", more)))
    assert article(0, 1) not in str(exported(pages, keep_near_duplicates=keep).rows)


@pytest.mark.parametrize("seed", range(12))
def test_every_sentence_of_a_post_is_in_the_set(exported, seed):
    chance = random.Random(seed)
    texts = {n: post(n, chance.randint(3, 12)) for n in range(chance.randint(2, 20))}
    paged = [n for n in texts if chance.random() < 0.8]
    footer = [FOOTER] * chance.randrange(2)
    pages = [record(f"/p{n}", texts[n], *footer, title=heading(n)) for n in paged]
    pages.append(record("/all", *texts.values()))
    for number in range(chance.randrange(12)):
        listed = chance.sample(paged, chance.randint(0, len(paged)))
        quote = chance.choice([texts.get, teaser, lambda n: post(n, 1)])
        url = chance.choice(["/tag/", "/x"]) + str(number)
        pages.append(record(url, f"一覧{number}", *map(quote, listed), *footer))
    chance.shuffle(pages)
    result = exported(pages)
    everything = "\n".join(result.texts.values())
    assert [n for n, text in texts.items() if text not in everything] == []
    assert [n for n in paged if texts[n] not in result.texts.get(f"/p{n}", "")] == []
