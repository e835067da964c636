"""The fifth step: text that is not worth training on."""

import re
from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate

from langfilter import detect_text
from langfilter.export.lists import Line, is_list
from langfilter.export.reasons import Fate
from langfilter.verdict import Reason

_DAMAGE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\uf8ff\ufffd\U000f0000-\U0010ffff]"
    # UTF-8 that was read as Latin-1, as Shift_JIS, and letters that were saved as "?".
    "|[\xc3\xd0-\xd3\xe1\xe3][\xa0-\xbf\u0152-\u0192\u2013-\u2122]|[縺繧繝].|\\?(?:\\?{3,})"
)
# An icon or a custom kanji here and there is harmless. One mark for every space is over 10%.
_MOST_DAMAGE, _FEW_MARKS = 0.02, 5

_PROBES, _SAMPLES, _WINDOW = 4, 40, 200
_LATIN_PROSE = re.compile(r"(?:\b[A-Za-z\xc0-\u024f]{2,}[,.]? ){3}")
_LEAST_JUDGED = 12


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
    """Judge evenly spread pieces: first a few, and more only if one of those is foreign."""
    pieces = [
        line[at : at + _WINDOW]
        for line in lines
        if not line.isascii() or _LATIN_PROSE.search(line)
        for at in range(0, len(line), _WINDOW)
    ]
    ends = list(accumulate(map(len, pieces)))
    judged: dict[int, bool] = {}

    def foreign_among(count: int) -> int:
        places = [bisect(ends, ends[-1] * (n + 0.5) / count) for n in range(count)]
        judged.update({x: _is_foreign(pieces[x], language) for x in set(places) - judged.keys()})
        return sum(judged[place] for place in places)

    return bool(pieces and foreign_among(_PROBES)) and foreign_among(_SAMPLES) > _SAMPLES / 2


def _is_foreign(piece: str, language: str) -> bool:
    if len(piece) < _LEAST_JUDGED:
        return False
    verdict = detect_text(piece)
    if verdict.language:
        return verdict.language != language
    return verdict.reason is Reason.ANOTHER_LANGUAGE
