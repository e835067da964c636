"""Plain URLs in scripts, found without running them."""

import re
from collections.abc import Iterable

# A whole string: one that is joined to something else is only part of a URL.
_STRING = r"""(?P<quote>\\?["'`])(?P<url>{})(?P=quote)(?!\s*+\+)"""
_ANY_URL = _STRING.format(r"""(?=[\w-]*+[\\/.:?])(?:[^\s"'`<>\\{}]|\\/){1,2000}+""")
_PAGE_NAME = _STRING.format(
    r"""[\w./:~%-]{0,500}\w\.(?:s?html?|php|aspx?|jsp|cgi)(?:[?#][^\s"'`<>\\{}]{0,1500}+)?"""
)
_MOVES = re.compile(
    rf"location(?<!\wlocation)(?:(?:\.href)?\s*+=|\.(?:assign|replace)\s*+\()\s*+{_ANY_URL}"
)
_OPENS = re.compile(rf"window\.open\s*+\(\s*+{_ANY_URL}")
# Sites wrap window.open in functions of their own, such as MM_openBrWindow('map.html').
_PASSES_A_PAGE = re.compile(rf"\(\s*+{_PAGE_NAME}")
_SENDS_DATA = re.compile(r"(?:post|ajax|fetch|beacon|getjson|\.get|\.load)\s*$", re.I)
_READS_A_MENU = re.compile(r"(?:location|open)[^;]{0,100}?\bvalue\b")
_OPTION = re.compile(
    r"""<option\s[^<>]{0,200}?value=["']?(?=(?:https?:|\.{0,2})/|[^"'\s<>]{1,200}\.(?:s?htm|php))"""
    r"""([^"'\s<>]+)""",
    re.I,
)


def script_redirects(scripts: Iterable[str]) -> list[str]:
    """Return the hrefs that scripts set as the window's location.

    >>> script_redirects(["location.href = '/top/'; location = '/p' + n"])
    ['/top/']
    """
    return [_href(match) for script in scripts for match in _MOVES.finditer(script)]


def script_links(scripts: Iterable[str]) -> list[str]:
    """Return the hrefs that scripts open in other ways."""
    hrefs: list[str] = []
    for script in scripts:
        hrefs += map(_href, _OPENS.finditer(script))
        for match in _PASSES_A_PAGE.finditer(script):
            if not _SENDS_DATA.search(script, max(0, match.start() - 20), match.start()):
                hrefs.append(_href(match))
    return hrefs


def jump_menu_links(scripts: Iterable[str], markup: str) -> list[str]:
    """Return the values of options that look like hrefs, if a script goes to such values."""
    is_used = any(_READS_A_MENU.search(script) for script in scripts)
    return [value.replace("&amp;", "&") for value in _OPTION.findall(markup)] if is_used else []


def _href(match: re.Match[str]) -> str:
    return match["url"].replace("\\/", "/")
