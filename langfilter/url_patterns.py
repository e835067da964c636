"""The kind of a URL, such as ``/**/feed`` or ``/index.php?action=history&title``.

A pattern keeps what a site's software has named, and blanks what its authors have.
"""

import re
from functools import lru_cache
from urllib.parse import unquote

from langfilter.urls import origin_of, target_of

_ANY, _NUMBER, _ANY_FOLDERS = "*", "0", "**"
_NAMED_FOLDERS = 2
_MOST_NAMES = 6
_LONGEST = 120  # Characters.
# The values of these parameters choose a kind of page, and not a page.
_MODES = frozenset("act action cmd do feed format func mode module op task view".split())

_WORD = re.compile(r"[a-z_]{2,20}(?:\.[a-z]{2,5})?")
_FOLDER = re.compile(r"[A-Za-z_.]{1,20}|[^:]{1,20}:.{0,30}")
_NAMESPACE = re.compile(r"[^:/\d]{1,20}:")


@lru_cache(maxsize=1024)
def pattern_of(url: str) -> str:
    """
    >>> [pattern_of(f"http://a.jp/{x}") for x in ("2023/a-post/feed/", "wiki/Talk:A", "tag/ab")]
    ['/**/feed', '/wiki/Talk:*', '/tag/*']
    >>> pattern_of("http://a.jp/index.php?title=A&action=history")
    '/index.php?action=history&title'
    """
    path, _, query = target_of(url).partition("?")
    *folders, name = map(unquote, path.removesuffix("/").split("/")[1:] or [""])
    parts = [
        folder if at < _NAMED_FOLDERS and _FOLDER.fullmatch(folder) else _blank(folder)
        for at, folder in enumerate(folders)
    ]
    # A word names a script, or one of the pages that each article or member has.
    is_view = len(folders) > 1 or (folders and not _WORD.fullmatch(folders[-1]))
    if _WORD.fullmatch(name) and (query or is_view):
        parts = parts if query else [_ANY_FOLDERS]
    elif name:
        name = _with_namespace(name)
    given = [each for each in query.split("&") if each]
    parameters = sorted({_parameter(each, is_alone=len(given) == 1) for each in given})
    pattern = "/".join(["", *parts, name])
    if parameters:
        pattern += "?" + "&".join(parameters[:_MOST_NAMES])
    return pattern[:_LONGEST]


def with_origin(url: str) -> str:
    return origin_of(url) + pattern_of(url)


def as_regex(pattern: str) -> str:
    r"""Return an ``--exclude`` for what ``with_origin`` has returned.

    >>> print(as_regex("http://a.jp/0/*/*"))
    ^http://a\.jp/\d+/[^/?]*/[^/?]+/?$
    """
    path, _, query = target_of(pattern).partition("?")
    *folders, name = path.split("/")[1:]
    parts = [
        {_NUMBER: r"\d+", _ANY_FOLDERS: "[^?]+"}.get(x) or _escaped(x, "[^/?]*") for x in folders
    ]
    regex = "/".join([f"^{re.escape(origin_of(pattern))}", *parts, _escaped(name, "[^/?]+")]) + "/?"
    if query:
        given = query.split("&")
        each = [_escaped(x, "[^&]*") + ("" if "=" in x else "(=[^&]*)?") for x in given]
        regex += rf"\?(({'|'.join(each)})(&|$)){{{len(given)}}}"
    return regex + "$"


def _parameter(given: str, *, is_alone: bool) -> str:
    name, has_value, value = map(unquote, given.partition("="))
    if not has_value and not _WORD.fullmatch(name):
        return _ANY
    if name in _MODES and not value.isdecimal():
        return f"{name}={value}"
    return f"{name}={_with_namespace(value)}" if is_alone and _NAMESPACE.match(value) else name


def _with_namespace(name: str) -> str:
    namespace = _NAMESPACE.match(name)
    return (namespace[0] if namespace else "") + _ANY


def _blank(folder: str) -> str:
    return _NUMBER if folder.isdecimal() else _ANY


def _escaped(text: str, anything: str) -> str:
    return anything.join(map(re.escape, text.split(_ANY)))
