"""What a URL says about its page: that it does something, lists other pages, or is a download."""

import re
from urllib.parse import unquote

_ACTIONS = """
    edit editpost reply replytocom newreply newtopic newthread create delete remove revert rollback
    purge submit vote upvote downvote login logon logout logoff signin signout signup register
    lostpassword subscribe unsubscribe cart addtocart addtobasket addtowishlist checkout
    admin wpadmin wplogin returnto
"""
_ACTION_WORDS = frozenset(_ACTIONS.split())
_SCRIPT_ENDING = re.compile(r"\.(?:php|cgi|aspx?|jsp|do|action|pl|rb)$")
_WORD_BREAK = re.compile("[/?&;=]")

# An article may lie below a category, and blogs number their articles below /archives/.
_LIST = re.compile(
    r"""
    /(?: tags? | categor(?:y|ies) | labels? | authors? ) (?:/[^/?]*)? /? (?:index\.\w+)? (?:\?|$)
    | /(?: archives? | search | sitemap | page/\d+ | 20\d\d/\d\d ) (?: / | \.\w+ )? (?:\?|$)
    | /(?: articles | blog | news | posts ) /? $
    | \?(?: tag | cat | category | author | paged )=[^&]*$
    """,
    re.VERBOSE | re.IGNORECASE,
)
_OFFICE_ENDINGS = frozenset("doc docx epub jtd odp ods odt ppt pptx rtf xls xlsm xlsx".split())
_PAGE_ABOUT_A_FILE = re.compile(r"/(?:wiki|tags?|topics?|blob)/|(?::|%3A)[^/]*$", re.I)
_POST = re.compile(r"/(?:19|20)\d\d/\d\d/(?:\d+/)*+(?!index\b)[^/?]*[^\d/?]")
_DOWNLOAD = re.compile(
    r"""
    \.(?: txt | md | rst ) (?:\?|$)
    | [/?&=](?: raw | print | printable | download | export (?:_\w+)? | _sources ) (?:[/?&=]|$)
    | [?&]format=(?!html)
    """,
    re.VERBOSE | re.IGNORECASE,
)


def names_an_action(url: str) -> bool:
    """The word must be a whole segment of the path, or a whole name or value in the query.

    >>> [names_an_action(f"http://a.jp/{x}") for x in ("?do=edit", "log-in.php", "how-to-edit")]
    [True, True, False]
    """
    words = _WORD_BREAK.split(_after_the_host(url).lower())
    return not _ACTION_WORDS.isdisjoint(map(_bare, filter(None, words)))


def names_a_list(url: str) -> bool:
    return bool(_LIST.search(_after_the_host(url)))


def names_a_post(url: str) -> bool:
    """
    >>> [names_a_post(f"http://a.jp/2018/02/{x}") for x in ("9/a/", "9/", "page/2", "index.html")]
    [True, False, False, False]
    """
    return bool(_POST.search(_after_the_host(url))) and not names_a_list(url)


def names_a_download(url: str) -> bool:
    """A page's source or its version for printing counts too."""
    return bool(_DOWNLOAD.search(_after_the_host(url)))


def file_ending(url: str) -> str:
    """
    >>> file_ending("http://a.jp/a.PDF?v=1.2"), file_ending("http://a.jp/wiki/File:a.pdf")
    ('pdf', '')
    """
    path = _after_the_host(url).partition("?")[0]
    _, dot, ending = path.rpartition("/")[2].rpartition(".")
    return ending.lower() if dot and not _PAGE_ABOUT_A_FILE.search(path) else ""


def names_a_pdf(url: str) -> bool:
    return file_ending(url) == "pdf"


def names_an_office_file(url: str) -> bool:
    return file_ending(url) in _OFFICE_ENDINGS


def _after_the_host(url: str) -> str:
    return "/" + "".join(url.split("/", 3)[3:])


def _bare(word: str) -> str:
    return _SCRIPT_ENDING.sub("", unquote(word)).replace("-", "").replace("_", "")
