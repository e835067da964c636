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
    r"|latest|recent|pickup|kanren|osusume|backnumber|similar|next|prev|previous|yarpp"
    r"|slider|slideshow|carousel",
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

FIRST_CONTENT_ROLE = list(ROLES).index("main")
"""The roles before it are those of boilerplate."""

_CACHED = 16384
_ROLE_PATTERNS = [re.compile(pattern) for pattern in ROLES.values()]
_ANY_ROLE = re.compile("|".join(ROLES.values()))
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# "has-sidebar" describes the page, "tag-cookies" its subject, and "MsoFooter" a style in Word.
_DESCRIPTION = re.compile(r"(?:has|with|no|is|tag|category)[_-]|Mso")


def words_of(tag: str, names: str) -> list[str]:
    """
    >>> words_of("div", "has-sidebar relatedPosts col2")
    ['<div>', 'related', 'posts', 'col']
    """
    return [f"<{tag}>", *dict.fromkeys(word for name in names.split() for word in _words_in(name))]


def _words_in(name: str) -> list[str]:
    return [] if _DESCRIPTION.match(name) else " ".join(_WORD.findall(name)).lower().split()


class Meaning(NamedTuple):
    roles: tuple[int, ...]
    """Positions in ``ROLES``."""
    score: float
    """Above zero if elements with these names mostly hold main content, and below if not."""
    key: str
    """The tag and first class, which repeated items have in common."""


class Vocabulary:
    """The learned score of each word in a name."""

    def __init__(self, scores: Mapping[str, float]) -> None:
        self._scores = scores
        # Pages repeat whole attributes, sites repeat single names, and all repeat words.
        self.meaning = lru_cache(maxsize=_CACHED)(self._meaning)
        self._of_word = of_word = lru_cache(maxsize=_CACHED)(self._sense)
        self._of_name = lru_cache(maxsize=_CACHED)(lambda name: [*map(of_word, _words_in(name))])

    def _meaning(self, tag: str, names: str) -> Meaning:
        roles, score = self._of_word(f"<{tag}>")
        worst, best = (score, 0.0) if score < 0 else (0.0, score)
        for name in names.split():
            for more, score in self._of_name(name):
                roles += more
                if score < worst:
                    worst = score
                elif score > best:
                    best = score
        return Meaning(roles, worst + best, f"{tag} {names.partition(' ')[0]}")

    def _sense(self, word: str) -> tuple[tuple[int, ...], float]:
        return _roles_of(word.strip("<>")), self._scores.get(word, 0.0)


def is_named_as_boilerplate(names: str) -> bool:
    words = words_of("div", names)
    return any(role < FIRST_CONTENT_ROLE for word in words for role in _roles_of(word))


def _roles_of(word: str) -> tuple[int, ...]:
    if not _ANY_ROLE.fullmatch(word):
        return ()
    return tuple(role for role, pattern in enumerate(_ROLE_PATTERNS) if pattern.fullmatch(word))
