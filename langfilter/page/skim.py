"""Visible text by regular expression: several times cheaper than a parse, and always linear.

Every pattern here either consumes what it has scanned or gives up at the next tag of its own
name, so no input is scanned more than a fixed number of times.
"""

import re
from typing import NamedTuple

from langfilter.page.text import LINE_BREAK, flow, unescape

_SAMPLED_ELEMENTS = 12
_SAMPLED_LENGTH = 800
_EXCERPTED = 4000


def _until(stop: str) -> str:
    # The branch that always fails works around https://github.com/python/cpython/issues/106052
    return rf"[^<]*+(?:<(?!{stop})[^<]*+|(?!))*+"


def _any_case(name: str) -> str:
    # re.IGNORECASE would halve the speed of every [^<]* scan.
    return "".join(f"[{letter}{letter.upper()}]" for letter in name)


def _unseen(name: str) -> str:
    name = _any_case(name)
    return rf"{name}\b[^>]*+(?<!/)>{_until('/' + name)}[^>]*+>?"


def _element(name: str, attributes: str = r"(?=[\s>])") -> str:
    name = _any_case(name)
    content = _until(rf"/?{name}[\s>]")
    return rf"{name}{attributes}[^<>]*+>{content}</[^>]*+>"


_COMMENT = r"!--(?:-?>|[^-]*+(?:-(?!-!?>)[^-]*+|(?!))*+[^>]*+>?)"
_RUBY_READING = rf"[rR][tTpP]\b[^>]*+>{_until('/?[rR]')}"
_UNSEEN = "|".join(
    [_COMMENT, *map(_unseen, ["script", "style", "template", "iframe"]), _RUBY_READING]
)
_SIDE = "|".join(
    [
        _element("a", r"\s(?=href|[^<>]{0,200}?[hH][rR][eE][fF])"),
        *map(_element, ["nav", "footer", "aside", "select", "noscript", "title"]),
    ]
)
_QUOTED = "|".join(map(_element, ["pre", "blockquote"]))
_TAG = r"[a-zA-Z/!?][^>]*+>?"

# The look-ahead turns most tags away before the alternatives are tried.
_ASIDE = re.compile(rf"<(?=[!aAsSnNtTiIfFrRpPbB])(?:({_SIDE})|({_QUOTED})|{_UNSEEN})")
_INVISIBLE = re.compile(rf"<(?=[!sStTiIrR])(?:{_UNSEEN})")
_MAIN = re.compile(r"<main[\s>]")
_TAGS = re.compile(rf"<{_TAG}(?:\s*+<{_TAG}|(?!))*+\s*+")
_BREAKING_TAG = re.compile(
    r"<(?=[/bpdlth])/?(?:br|p|div|li|t[dhr]|h[1-6]|d[dt]|title)\b[^>]*+>?", re.I
)
_REFERENCE = re.compile(r"&#?\w{1,8};")
# The others are punctuation and Latin accents, which a skim can do without.
_LETTER_REFERENCE = re.compile(r"&(?:#(?!\d{1,3};|8\d{3};|[xX](?:2\w{3}|\w\w);)|[ao]cy;)")
_LETTER = "\u0400-\u052f\u180a-\u18aa\ue264-\ue34f"
_STYLING = r"(?!/?(?i:a|br|p|div|li|t[dhr]|h[1-6]|d[dt]|option)\b)[^<>]*+>"
_TAG_IN_WORD = re.compile(rf"<(?<=[{_LETTER};]<){_STYLING}(?:<{_STYLING}){{0,9}}(?:[{_LETTER}]|&#)")
_ANY_TAG = re.compile(f"<{_TAG}")


class Sample(NamedTuple):
    text: str
    scale: float
    """How many times longer the whole is."""


class Skim(NamedTuple):
    plain: str
    """All text outside the following, and inside <main> if there is one."""
    side: Sample
    """Links, marked-up menus and footers."""
    quoted: Sample
    """Quotations and code listings."""


def skim(markup: str) -> Skim:
    parts = _ASIDE.split(markup)
    plain = " ".join(parts[::3])
    side, quoted = list(filter(None, parts[1::3])), list(filter(None, parts[2::3]))
    if (start := _MAIN.search(plain)) and (end := plain.rfind("</main")) > start.start():
        side += (plain[: start.start()] + plain[end:]).split("<")[1:]
        plain = plain[start.start() : end]
    return Skim(_strip_tags(plain), _sample(side), _sample(quoted))


def count_split_words(markup: str) -> int:
    """Count the tags inside Cyrillic or Mongolian words, each of which a skim takes for a space."""
    return len(_TAG_IN_WORD.findall(markup))


def _sample(elements: list[str]) -> Sample:
    if not elements:
        return Sample("", 0.0)
    stride = 1 + len(elements) // _SAMPLED_ELEMENTS
    chosen = [element[:_SAMPLED_LENGTH] for element in elements[::stride]]
    # An element may have been cut inside a tag, so each gets a ">" to close that.
    text = visible_text("".join([f"<{element}>" for element in chosen]))
    return Sample(text, sum(map(len, elements)) / (sum(map(len, chosen)) or 1))


def visible_text(markup: str) -> str:
    return _strip_tags(_INVISIBLE.sub("", markup))


def excerpt(markup: str) -> str:
    """Return the first words that a page shows, at little cost."""
    body = max(0, markup.find("<body"))
    return flow(visible_text(markup[body : body + _EXCERPTED])[:_SAMPLED_LENGTH])


def _strip_tags(markup: str) -> str:
    text = _TAGS.sub(" ", markup)
    return unescape(text) if _LETTER_REFERENCE.search(text) else _REFERENCE.sub(" ", text)


def flatten(markup: str) -> str:
    """Return all visible text with its line breaks, for markup that a parser would choke on."""
    broken = _BREAKING_TAG.sub(LINE_BREAK, _INVISIBLE.sub("", markup))
    return unescape(_ANY_TAG.sub("", broken))
