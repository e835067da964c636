"""Times such as "35 minutes ago", which would make each visit to a page a change."""

import re

from langfilter.languages import any_phrase
from langfilter.text import has_sentence

_AGE = (
    rf"(?:{any_phrase('age')}"
    r"|(?:about )?(?:\d\d?|an?) ?(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|week|month|year)s? ago)"
)
_BETWEEN_ELEMENTS = "\0"
# It ends its element, or a part of a byline. "3年前の地震" does neither.
_ON_ITS_OWN = re.compile(rf"(?<![^\0\s|·•・/(（])(?i:{_AGE})(?=\s*(?:$|[|·•・/)）]|\0(?![ぁ-ん])))")
_LONGEST_BYLINE = 120  # Characters.


def may_have_ages(text: str) -> bool:
    """This is far faster than to look for the whole pattern."""
    return "前" in text or "өмнө" in text or " ago" in text


def without_ages(pieces: list[str]) -> str:
    """Join the texts of a line's elements. A sentence keeps its times, since they are its facts.

    >>> without_ages(["山田", "35分前"]), without_ages(["Бат 1 цагийн өмнө"])
    ('山田', 'Бат ')
    >>> without_ages(["3年前", "の地震"]), without_ages(["Энэ бол 3 жилийн өмнө", " болсон."])
    ('3年前の地震', 'Энэ бол 3 жилийн өмнө болсон.')
    """
    line = "".join(pieces)
    if len(" ".join(line.split())) > _LONGEST_BYLINE or has_sentence(line.strip()):
        return line
    return _ON_ITS_OWN.sub("", _BETWEEN_ELEMENTS.join(pieces)).replace(_BETWEEN_ELEMENTS, "")
