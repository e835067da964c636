"""The fifth step: text that is not worth training on."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

from langfilter import detect_text
from langfilter.export.code import NON_LATIN_LETTER
from langfilter.export.lists import Line, is_list
from langfilter.export.reasons import Fate
from langfilter.forms import traditional
from langfilter.verdict import CYRILLIC, JAPANESE, TRADITIONAL, Reason

_DAMAGE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\uf8ff\ufffd\U000f0000-\U0010ffff]"
    # UTF-8 that was read as Latin-1, as Shift_JIS, and letters that were saved as "?".
    "|[\xc3\xd0-\xd3\xe1\xe3][\xa0-\xbf\u0152-\u0192\u2013-\u2122]|[縺繧繝].|\\?(?:\\?{3,})"
)
# An icon or a custom kanji here and there is harmless. One mark for every space is over 10%.
_MOST_DAMAGE, _FEW_MARKS = 0.02, 5

# A line with this share of its language's marks, a third of the usual one, needs no verdict.
_MARKS = {
    JAPANESE: (re.compile("[\u3041-\u309f]+"), 0.15),
    CYRILLIC: (re.compile(r"аа|ээ|оо|уу|өө|үү|ийн"), 0.03),
    TRADITIONAL: (re.compile(f"[{traditional.LETTERS}]+"), 0.3),
}
_LATIN_PROSE = re.compile(r"(?:\b[a-z]{2,},? ){2}[a-z]{2}")
_MOST_FOREIGN = 0.6  # At a half, Japanese articles that quote English logs were lost.
_SAMPLES, _LEAST_LETTERS = 20, 12


def junk_in(text: str, lines: Sequence[Line], url: str, language: str) -> Fate:
    """Return the reason to leave a text out, or ``KEPT``."""
    damage = sum(map(len, _DAMAGE.findall(text)))
    if damage > max(_FEW_MARKS, _MOST_DAMAGE * len(text)):
        return Fate.DAMAGED
    prose = [line.text for line in lines if not line.is_code]
    if 2 * sum(map(len, set(prose))) < sum(map(len, prose)):
        return Fate.REPETITIVE
    if _is_mostly_foreign(prose, language):
        return Fate.FOREIGN
    return Fate.LIST if is_list(lines, url) else Fate.KEPT


def _is_mostly_foreign(lines: Sequence[str], language: str) -> bool:
    if language not in _MARKS:
        return False
    marks, least = _MARKS[language]
    # Names, numbers and a program's output are in no language.
    lines = [line for line in lines if NON_LATIN_LETTER.search(line) or _LATIN_PROSE.search(line)]
    most = _MOST_FOREIGN * sum(map(len, lines))
    doubtful = [line for line in lines if len("".join(marks.findall(line))) < least * len(line)]
    ends = list(accumulate(map(len, doubtful), initial=0))
    if ends[-1] <= most:
        return False
    step = ends[-1] / _SAMPLES
    samples = Counter(doubtful[bisect(ends, step * (n + 0.5)) - 1] for n in range(_SAMPLES))
    return (
        step * sum(count for line, count in samples.items() if _is_foreign(line, language)) > most
    )


def _is_foreign(line: str, language: str) -> bool:
    if len(NON_LATIN_LETTER.findall(line)) < _LEAST_LETTERS and not _LATIN_PROSE.search(line):
        return False
    verdict = detect_text(line)
    if verdict.language:
        return verdict.language != language
    return verdict.reason is Reason.ANOTHER_LANGUAGE
