"""S1 − S2 against a threshold, then a check against the look-alike languages."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from langfilter.detection.mongolian.profile import Profile, shipped_profile
from langfilter.detection.mongolian.rivals import Rivals, shipped_rivals
from langfilter.detection.mongolian.words import (
    CYRILLIC_WRITING,
    UNICODE_WRITING,
    Writing,
    cyrillic_words,
    foreign_letter_share,
    traditional_words,
    traditional_writing,
)
from langfilter.detection.sampling import Vote, likelihood, poll, samples
from langfilter.errors import LangfilterError
from langfilter.forms.menksoft import LETTER_RUN, is_written_as_words

# A word with a capital is taken for a name, unless it starts the text.
_NAME = re.compile("(?<=.)[А-ЯЁӨҮ][а-яёөү]+", re.S)

_SAMPLE_LENGTH = 72  # Characters.
_ENOUGH_LETTERS = 300
_MOST_LETTERS = 4000
# Mongolian has at most 1.5% of such letters, and Manchu, Xibe and Todo at least 35%.
_MOST_FOREIGN_LETTERS = 0.12
# Alphabet charts are all one-letter words.
_LEAST_MEAN_WORD_LENGTH = 2.0
# Of words this long, 1% of noise is known, a fifth of a word list, and most of running text.
_LONG_WORD = 5
_LEAST_LONG_WORDS = 10  # Fewer may all be names.


@dataclass(frozen=True, slots=True)
class Match:
    profile: Profile
    form: str
    words: list[str]
    matched: list[str]
    threshold: float
    against_rivals: float
    """The share of the sampled letters that are Mongolian rather than a look-alike."""
    is_noise: bool = False
    """Too few of its long words are known."""

    @property
    def s2(self) -> float:
        return len(self.matched) / len(self.words) if self.words else 0.0

    @property
    def surplus(self) -> float:
        """How many more words matched than the threshold asks for.

        One extra word is counted, since a few words of true Mongolian can all be rare ones.
        """
        return len(self.matched) + 1 - (self.profile.s1 - self.threshold) * len(self.words)

    @property
    def beats_rivals(self) -> bool:
        return self.against_rivals > 0.5

    @property
    def is_mongolian(self) -> bool:
        return self.beats_rivals and self.surplus >= 0 and not self.is_noise

    @property
    def margin(self) -> float:
        """How far other samples would have to differ to change the outcome."""
        if not self.beats_rivals:
            return 0.5 - self.against_rivals
        if self.is_noise:
            return 0.0
        return min(self.against_rivals - 0.5, abs(self.surplus) / len(self.words))

    @property
    def confidence(self) -> float:
        return self.against_rivals * likelihood(1 + self.surplus)


class Matcher:
    def __init__(
        self,
        profiles: Iterable[Profile] = (),
        threshold: float | None = None,
        rivals: Rivals | None = None,
    ) -> None:
        self._custom: dict[Writing, Profile] = {}
        for profile in profiles:
            if self._custom.setdefault(profile.writing, profile) is not profile:
                raise LangfilterError(f"two profiles are for {profile.writing.name}: give one")
        self._threshold = threshold
        self._given_rivals = rivals

    @cached_property
    def _rivals(self) -> Rivals:
        rivals, custom = self._given_rivals or shipped_rivals(), self._custom.get(CYRILLIC_WRITING)
        # A user's profile may be too small to tell what is strange, so it only adds words.
        return rivals.knowing(custom.weights) if custom else rivals

    def profile(self, writing: Writing) -> Profile:
        return self._custom.get(writing) or shipped_profile(writing)

    def threshold(self, writing: Writing) -> float:
        return self.profile(writing).threshold if self._threshold is None else self._threshold

    def match_cyrillic(self, text: str) -> Match:
        words: list[str] = []

        def vote(sample: str) -> Vote:
            found = cyrillic_words(sample)
            words.extend(found)
            return self._rivals.vote(found, names=" ".join(_NAME.findall(sample)).lower().split())

        against_rivals = _poll_samples(text, vote)
        return self._match(CYRILLIC_WRITING, CYRILLIC_WRITING.form, words, against_rivals)

    def match_traditional(self, text: str) -> Match:
        read: list[str] = []
        writings: list[Writing] = []

        def vote(sample: str) -> Vote:
            words = traditional_words(sample)
            letters = sum(map(len, words))
            writing = traditional_writing(words)
            is_rival = (
                writing is UNICODE_WRITING and foreign_letter_share(words) > _MOST_FOREIGN_LETTERS
            )
            read.append(sample)
            writings.extend([writing] * len(words))
            return Vote(0.0 if is_rival else 1.0, letters)

        against_rivals = _poll_samples(text, vote)
        sampled = " ".join(read)
        writing = max(dict.fromkeys(writings), key=writings.count, default=UNICODE_WRITING)
        words = writing.words(sampled)
        letters = sum(map(len, words))
        glyphs = LETTER_RUN.findall(sampled)
        form = "menksoft" if 2 * sum(map(len, glyphs)) > letters else writing.form
        if letters < _LEAST_MEAN_WORD_LENGTH * len(words) or (
            form == "menksoft" and not is_written_as_words(glyphs)
        ):
            against_rivals = 0.0
        return self._match(writing, form, words, against_rivals)

    def _match(self, writing: Writing, form: str, words: list[str], against_rivals: float) -> Match:
        profile = self.profile(writing)
        matched = list(filter(profile.weights.__contains__, words))
        threshold, is_noise = self.threshold(writing), self._is_noise(writing, words)
        return Match(profile, form, words, matched, threshold, against_rivals, is_noise)

    def _is_noise(self, writing: Writing, words: list[str]) -> bool:
        """A laxer threshold lowers this floor too. A user's profile only adds known words."""
        if not writing.long_floor:
            return False
        long_words = [word for word in words if len(word) >= _LONG_WORD]
        if len(long_words) < _LEAST_LONG_WORDS:
            return False
        own, shipped = self.profile(writing), shipped_profile(writing)
        known = sum(word in own.weights or word in shipped.weights for word in long_words)
        return known < min(writing.long_floor, own.s1 - self.threshold(writing)) * len(long_words)


def _poll_samples(text: str, vote: Callable[[str], Vote]) -> float:
    votes = map(vote, samples(text, _SAMPLE_LENGTH, whole_words=True))
    return poll(votes, enough=_ENOUGH_LETTERS, most=_MOST_LETTERS)
