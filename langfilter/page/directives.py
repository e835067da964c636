"""What a page asks of robots, in meta tags and X-Robots-Tag headers."""

from collections.abc import Iterable

AGENT = "langfilter"

_VALUED = {"unavailable_after", "max-snippet", "max-image-preview", "max-video-preview"}


def directives(values: Iterable[str]) -> set[str]:
    """Return the directives that are addressed to all robots or to this one.

    >>> sorted(directives(["NONE", "otherbot: noarchive"]))
    ['nofollow', 'noindex', 'none']
    """
    found: set[str] = set()
    for value in values:
        addressee = AGENT
        for part in value.lower().split(","):
            name, colon, rest = map(str.strip, part.partition(":"))
            if colon and name not in _VALUED and " " not in name:
                addressee, part = name, rest
            if addressee == AGENT:
                found.update(part.split())
    return found | {"noindex", "nofollow"} if "none" in found else found
