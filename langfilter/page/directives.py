"""What a page asks of robots, in meta tags and X-Robots-Tag headers."""

import re
from collections.abc import Iterable

AGENT = "langfilter"

# A date may have spaces and colons in it, so its value runs to the next comma.
_WITH_VALUE = re.compile(r"\bmax-[\w-]{1,30}\s*:\s*[\w-]*|\bunavailable_after\s*:[^,]*")
_ADDRESSEE = re.compile(r"\s*([a-z][\w.-]*+)\s*:")


def directives(values: Iterable[str]) -> set[str]:
    """Return the directives that are addressed to all robots or to this one.

    >>> sorted(directives(["NONE", "otherbot: noarchive"]))
    ['nofollow', 'noindex', 'none']
    >>> directives(["max-image-preview: none noai"])
    {'noai'}
    """
    found: set[str] = set()
    for value in values:
        addressee = AGENT
        for part in _WITH_VALUE.sub("", value.lower()).replace(";", ",").split(","):
            if named := _ADDRESSEE.match(part):
                addressee, part = named[1], part[named.end() :]
            if addressee == AGENT:
                found.update(part.split())
    return found | {"noindex", "nofollow"} if "none" in found else found
