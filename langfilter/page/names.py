"""What the tags, classes and ids of elements say about their text."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

ROLES = {
    "navigation": r"[a-z]{0,6}navi?(?:bar|gation)?|[a-z]{0,6}menus?|bread\w*|topicpath|pankuzu"
    r"|pager|pagination|paging|toc|skip|pagetop|totop|toolbar",
    "header": r"header|head|masthead|banner|topbar|logo",
    "footer": r"footer\w*|foot|contentinfo|copyright|copy|colophon|legal|disclaimer",
    "sidebar": r"aside|side\w*|complementary|widgets?|rail|secondary|sub|blogroll",
    "teasers": r"related\w*|relation|recommend\w*|ranking|rank|popular|trending|teasers?|more"
    r"|latest|recent|pickup|kanren|osusume|backnumber|similar|next|prev|previous|yarpp",
    "promotion": r"ads?|advert\w*|sponsor\w*|promo\w*|pr|cta|newsletter|subscri\w+|signup|donat\w+"
    r"|shar(?:e|ing)\w*|social\w*|sns|follow|bookmark",
    "notice": r"cookies?|consent|gdpr|onetrust|modal|popup|dialog|alertdialog|overlay|noscript",
    "form": r"form|fieldset|search|login|button|btn|select|textarea",
    "comments": r"comments?|commentlist|commentform|respond|disqus|trackbacks?|kommentare?"
    r"|setgegdel",
    "byline": r"authors?|byline|bio|profile|meta|date|tags?|categor\w+|postmetadata|info",
    "caption": r"figure|figcaption|caption|credits?",
    "main": r"main",
    "article": r"article|entry|post|story|honbun|kiji|news|hentry",
    "body": r"body|content|text|prose|description|message|markdown|rte|wysiwyg",
}
"""Words that mean the same to a reader. They carry what was learned to pages in other languages."""

_ROLE_PATTERNS = [re.compile(pattern) for pattern in ROLES.values()]
_ANY_ROLE = re.compile("|".join(ROLES.values()))
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# "has-sidebar" describes the page, "tag-cookies" its subject, and "MsoFooter" a style in Word.
_DESCRIPTION = re.compile(r"(?<!\S)(?:(?:has|with|no|is|tag|category)[_-]|Mso)\S*")


def words_of(tag: str, names: str) -> list[str]:
    """
    >>> words_of("div", "has-sidebar relatedPosts col2")
    ['<div>', 'related', 'posts', 'col']
    """
    words = map(str.lower, _WORD.findall(_DESCRIPTION.sub("", names)))
    return [f"<{tag}>", *dict.fromkeys(words)]


class Meaning(NamedTuple):
    roles: tuple[int, ...]
    """Positions in ``ROLES``."""
    score: float
    """Above zero if elements with these names mostly hold main content, and below if not."""


class Vocabulary:
    """The learned score of each word in a name."""

    def __init__(self, scores: Mapping[str, float]) -> None:
        self._scores = scores
        self.meaning = lru_cache(maxsize=16384)(self._meaning)

    def _meaning(self, tag: str, names: str) -> Meaning:
        words = words_of(tag, names)
        roles = {role for word in words if word != "<body>" for role in _roles_of(word)}
        scores = [0.0, *filter(None, map(self._scores.get, words))]
        return Meaning(tuple(roles), min(scores) + max(scores))


@lru_cache(maxsize=16384)
def _roles_of(word: str) -> list[int]:
    if not _ANY_ROLE.fullmatch(word := word.strip("<>")):
        return []
    return [role for role, pattern in enumerate(_ROLE_PATTERNS) if pattern.fullmatch(word)]
