import re
from urllib.parse import unquote

import pytest

from langfilter.url_kinds import names_an_action
from langfilter.url_patterns import as_regex, with_origin

KINDS = [
    ["/2023/05/a-post/feed/", "/another-post/feed/"],
    ["/wiki/Apple", "/wiki/%E9%A7%85"],
    ["/index.php/Special:Links/Apple", "/index.php/Special:Links/Talk"],
    ["/w?title=A&action=history", "/w?action=history&title=Talk:B"],
    ["/w?title=A&action=info"],
    ["/w?title=A", "/w?title=7"],
    ["/2023/05/12/", "/2024/01/01/"],
    ["/"],
]


def test_urls_of_one_kind_have_one_pattern():
    patterns = [{with_origin(f"http://a.test{path}") for path in kind} for kind in KINDS]
    assert [len(each) for each in patterns] == [1] * len(KINDS)
    assert len(set.union(*patterns)) == len(KINDS)


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind[0])
def test_a_patterns_regex_excludes_its_urls_and_no_others(kind):
    regex = as_regex(with_origin(f"http://a.test{kind[0]}"))
    paths = [path for each in KINDS for path in each]
    assert [x for x in paths if re.search(regex, unquote(f"http://a.test{x}"))] == kind


@pytest.mark.parametrize(
    ("path", "is_action"),
    [
        *(
            (x, True)
            for x in "/post/create/ /?add-to-cart=7 /a?do=Edit /u/sign_in /login.php".split()
        ),
        *(
            (x, False)
            for x in "/wiki/Edit_distance /login-rules.html /edit.html /?q=a+cart".split()
        ),
    ],
)
def test_an_action_is_a_whole_word(path, is_action):
    assert names_an_action(f"http://login.test{path}") == is_action
