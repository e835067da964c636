"""How far the letters of a Unicode text can be trusted, from the typos that its typist makes."""

from bisect import bisect

# Fitted to held-out sources, both clean and with look-alike letters swapped.
_SHARES_OF_TYPOS = 0.06, 0.13, 0.2, 0.27
_TRUST = 150, 80, 40, 20, 12
_PRIOR_TYPOS, _PRIOR_WORDS = 0.5, 4.0
_MEMORY = 0.99  # About the last 100 words count, because a page can have several authors.


class Typist:
    """A typo is a spelling that is far less likely than another of the same shape."""

    def __init__(self) -> None:
        self._typos = self._words = 0.0

    def watch(self, typos: int, words: int) -> None:
        kept = _MEMORY**words
        self._typos = self._typos * kept + typos
        self._words = self._words * kept + words

    @property
    def trust(self) -> int:
        """The cost of changing a word."""
        share = (self._typos + _PRIOR_TYPOS) / (self._words + _PRIOR_WORDS)
        return _TRUST[bisect(_SHARES_OF_TYPOS, share)]
