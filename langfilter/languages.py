"""Language tags, as users write them and as verdicts carry them."""

from collections.abc import Iterable

from langfilter.errors import LangfilterError

JAPANESE = "ja"
TRADITIONAL = "mn-Mong"
CYRILLIC = "mn-Cyrl"
UNDETERMINED = "und"
ALL = frozenset({JAPANESE, TRADITIONAL, CYRILLIC})

_MEANINGS = {"mn": {TRADITIONAL, CYRILLIC}} | {tag.lower(): {tag} for tag in ALL}


def parse_languages(names: str | Iterable[str]) -> frozenset[str]:
    """Return the tags that a list or a comma-separated string asks for.

    >>> sorted(parse_languages("JA, mn"))
    ['ja', 'mn-Cyrl', 'mn-Mong']
    """
    listed = names if isinstance(names, str) else ",".join(map(str, names))
    tags: set[str] = set()
    for name in listed.replace(",", " ").split() or [""]:
        if name.lower() not in _MEANINGS:
            raise LangfilterError(f"unknown language {name!r}: use ja, mn, mn-Mong or mn-Cyrl")
        tags |= _MEANINGS[name.lower()]
    return frozenset(tags)
