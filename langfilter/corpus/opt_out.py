"""The signals with which a publisher asks that its pages are not used to train models."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

_PREFERENCES = {
    "content-signal": re.compile(r"(?<![\w-])ai-train\s*=\s*\"?(\w+)", re.I),
    "content-usage": re.compile(r"(?<![\w-])train-ai\s*=\s*\"?(\w+)", re.I),
}
PREFERENCE_NAMES = frozenset(_PREFERENCES)
"""The names of headers and of robots.txt lines, in lower case."""

_PATH = re.compile(r"\s*([/*][^\s,]*)")


def preference_against_training(lines: Iterable[tuple[str, str]], path: str) -> str:
    """Return the name of the header or robots.txt line that refuses training on a path, or "".

    Of the lines with one name, that with the longest matching path decides. A tie refuses.

    >>> lines = [("Content-Usage", "train-ai=n"), ("Content-Usage", "/open/ train-ai=y")]
    >>> preference_against_training(lines, "/a"), preference_against_training(lines, "/open/a")
    ('content-usage', '')
    """
    deciding: dict[str, tuple[int, bool]] = {}
    for name, value in lines:
        if (pattern := _PREFERENCES.get(name := name.lower())) and (says := pattern.findall(value)):
            rule = scope[1] if (scope := _PATH.match(value)) else "/"
            if _covers(rule, path):
                claim = len(rule), says[-1].lower() in ("n", "no")
                deciding[name] = max(claim, deciding.get(name, claim))
    return next((name for name, (_, refuses) in sorted(deciding.items()) if refuses), "")


def _covers(rule: str, path: str) -> bool:
    """A rule is a prefix, with ``*`` and a final ``$`` as in robots.txt."""
    glob = re.sub(r"[?\[]", r"[\g<0>]", rule)
    return fnmatchcase(path or "/", glob[:-1] if glob.endswith("$") else f"{glob}*")
