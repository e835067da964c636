"""Looking at a little of a text, and further only while in doubt."""

import math
import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_AGREED = 0.95  # The share of the letters that must be on one side.
_GAP = re.compile(r"\s|$")
_LONGEST_WORD = 40


class Vote(NamedTuple):
    """How likely a sample is to be in a language, and how many letters it speaks for."""

    likelihood: float
    letters: int


def samples(text: str, size: int, *, whole_words: bool = False) -> Iterator[str]:
    """Yield all of a text in pieces: the start, the end, the middle, then the places between.

    >>> list(samples("aabbccddee", 2))
    ['aa', 'ee', 'cc', 'bb', 'dd']
    """
    length = len(text)
    count = max(1, length // size)
    for index in spread(count):
        start, end = index * length // count, (index + 1) * length // count
        if whole_words:
            start, end = start and _next_gap(text, start), _next_gap(text, end)
        yield text[start:end]


def windows(text: str, size: int, *, stride: int) -> str:
    """Return ``size`` characters of every ``stride``, end to end.

    >>> windows("aa--bb--cc", 2, stride=4)
    'aabbcc'
    """
    if stride <= size:
        return text
    return "".join([text[at : at + size] for at in range(0, len(text), stride)])


def spread(count: int) -> Iterator[int]:
    """Yield each index below ``count``: the first, the last, the middle, then those between."""
    yield from range(0, count, max(1, count - 1))
    gaps = deque([(0, count - 1)])
    while gaps:
        low, high = gaps.popleft()
        if high - low > 1:
            middle = (low + high) // 2
            yield middle
            gaps += (low, middle), (middle, high)


def _next_gap(text: str, at: int) -> int:
    gap = _GAP.search(text, at, at + _LONGEST_WORD)
    return gap.start() if gap else at


def poll(votes: Iterable[Vote], *, enough: int, most: int) -> float:
    """Return the share of letters in favour.

    Reading stops after ``enough`` letters if they agree, and after ``most`` if they do not.
    """
    favour = total = 0.0
    for likelihood, letters in votes:
        favour += likelihood * letters
        total += letters
        if total >= most or (total >= enough and max(favour, total - favour) >= _AGREED * total):
            break
    return favour / total if total else 0.0


def likelihood(log_odds: float) -> float:
    """The logistic function, in a form that cannot overflow."""
    return 0.5 + 0.5 * math.tanh(log_odds / 2)
