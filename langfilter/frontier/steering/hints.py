"""What a link says about the page behind it, before that page is fetched."""

import re
from collections import Counter
from urllib.parse import unquote

from langfilter.frontier.entries import Hint
from langfilter.languages import LANGUAGES, base_tags
from langfilter.urls import target_of

_OTHER_CODES = "en|eng|english|zh|cn|tw|chinese|ko|kr|ru|de|fr|es"
_OTHER_NAMES = re.compile(
    "^(?:english|en|(?:[简簡繁][体體])?中文版?|中国語|한국어|русский|deutsch|français|español)$",
    re.I,
)
MOST_MISSES = 3
"""A link that lies more pages than this from a wanted one promises little."""
_LONGEST_LABEL = 200  # Characters.
_MOST_REPEATS = 2  # Of one path segment or parameter in a URL.
_MOST_SEGMENTS = 20


def _code_in_url(codes: str) -> re.Pattern[str]:
    """Match a language code as a subdomain, a folder, a file's suffix or a parameter."""
    return re.compile(
        rf"//(?:{codes})\.|(?:[/=]|[_.-](?=\w+\.\w+$))(?:{codes})(?:[-_]\w{{2,4}})?(?:$|[/?&]|\.\w+$)",
        re.I,
    )


_OTHER_IN_URL = _code_in_url(_OTHER_CODES)


class Hinter:
    def __init__(self, languages: frozenset[str]) -> None:
        wanted = [LANGUAGES[tag] for tag in languages]
        self._tags = base_tags(languages)
        self._name = re.compile("|".join(each.names for each in wanted), re.I)
        self._letters = re.compile("|".join(each.signs.in_link for each in wanted), re.I)
        self._code = _code_in_url("|".join(each.url_codes for each in wanted))

    def hint(self, url: str, text: str, hreflang: str, source: str, misses: int) -> Hint:
        """Judge a link on the page ``source``, which lies ``misses`` pages from a wanted one."""
        label = text[:_LONGEST_LABEL].strip()
        if hreflang and hreflang != "x-default":
            return Hint.STRONG if hreflang[:2].lower() in self._tags else Hint.FAR
        # Within a section every URL has its code, so only a code that the source lacks counts.
        if self._name.search(label) or (self._code.search(url) and not self._code.search(source)):
            return Hint.STRONG
        if _OTHER_NAMES.match(label) or (
            names_other_language(url) and not names_other_language(source)
        ):
            return Hint.FAR
        if not misses:
            return Hint.WARM
        if self._letters.search(f"{label} {unquote(url)}"):
            return Hint.STRONG
        return Hint.COLD if misses <= MOST_MISSES else Hint.FAR


def names_other_language(url: str) -> bool:
    """
    >>> names_other_language("http://a.mn/lang/en"), names_other_language("http://a.mn/ten")
    (True, False)
    """
    return bool(_OTHER_IN_URL.search(url))


def repeats_itself(url: str) -> bool:
    """Whether a URL can only have come from links that generate each other.

    >>> repeats_itself("http://a.mn/x/y/x/y/x/y/"), repeats_itself("http://a.mn/2011/11/11/11/")
    (True, False)
    """
    path, _, query = target_of(url).partition("?")
    segments = path.split("/")[1:]
    parts = Counter(part for part in (*segments, *query.split("&")) if part.strip("0123456789"))
    return len(segments) > _MOST_SEGMENTS or max(parts.values(), default=0) > _MOST_REPEATS
