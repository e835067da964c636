"""The one path from bytes or text to a Verdict."""

import math
from collections.abc import Callable, Container, Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from langfilter.detection.dominant import LEAST_LETTERS, Dominant, main_content, whole_page
from langfilter.detection.japanese.detector import DEFAULT_THRESHOLD, confirmation_ratio, prior
from langfilter.detection.japanese.published import published_confidence
from langfilter.detection.mongolian.matcher import Match, Matcher
from langfilter.detection.mongolian.profile import Profile
from langfilter.detection.ngrams import NgramTable
from langfilter.detection.prefilter import may_be_in
from langfilter.detection.shortcuts import deciding_part, is_surely_foreign
from langfilter.errors import LangfilterError, OnePage
from langfilter.languages import JAPANESE, TRADITIONAL, Script
from langfilter.page import SIZE_LIMIT, Page
from langfilter.verdict import Reason, Verdict

JAPANESE_METHODS = ("default", "published")

_CLEAR = 0.3  # The second shortcut is taken only if its ratio is this far from every threshold.
_UNREADABLE_RULES = {
    Reason.FAULT: "decoding it failed",
    Reason.NOT_TEXT: "the content is binary",
    Reason.TOO_LARGE: f"the content is over {SIZE_LIMIT >> 20} MiB",
}


_Facts = dict[str, Any]


class _Finding(NamedTuple):
    verdict: Verdict
    margin: float = math.inf
    """How far the measures are from any threshold."""


class Detector:
    """Both methods with their thresholds. It can be shared between threads.

    :param japanese_threshold: Prior + ratio must exceed it.
    :param mongolian_threshold: The largest S1 − S2, in place of each profile's own.
    :param min_confidence: A language found with less confidence counts as another language.
    :param japanese_method: ``"default"``, or ``"published"`` for the patent's own steps.
    :param profiles: Files from ``langfilter train``, each in place of a shipped profile.
    """

    def __init__(
        self,
        *,
        japanese_threshold: float = DEFAULT_THRESHOLD,
        mongolian_threshold: float | None = None,
        min_confidence: float = 0.0,
        japanese_method: str = "default",
        profiles: Iterable[str | PathLike[str]] = (),
    ) -> None:
        if japanese_method not in JAPANESE_METHODS:
            raise LangfilterError(f"unknown method {japanese_method!r}: use default or published")
        if not 0 <= min_confidence <= 1:
            raise LangfilterError(f"a confidence is from 0 to 1, not {min_confidence}")
        for threshold in (japanese_threshold, mongolian_threshold or 0):
            if not math.isfinite(threshold):
                raise LangfilterError(f"a threshold is a finite number, not {threshold}")
        self.japanese_threshold = japanese_threshold
        self.min_confidence = min_confidence
        self.japanese_method = japanese_method
        self.matcher = Matcher([Profile.load(Path(path)) for path in profiles], mongolian_threshold)
        self.kanji_table: NgramTable | None = None
        """In place of the shipped one, so that a table can be measured on held-out text."""

    def detect(self, body: bytes, content_type: str | None = None) -> Verdict:
        return self.detect_page(Page(body, content_type))

    def detect_text(self, text: str) -> Verdict:
        return self.judge(Page.of_text(text))

    def detect_page(self, page: Page) -> Verdict:
        """Judge a page, without finding its main content if that could not change the answer."""
        return self._verdict(page, self.shortcut)

    def judge(self, page: Page, *, quick: bool = True) -> Verdict:
        """Judge a page whose text may be stored: a language is named only on that text.

        With ``quick`` off, a page whose bytes rule out our languages is read in full too.
        """
        return self._verdict(
            page, self._refuse_unread if quick and not page.is_content_read else None
        )

    def shortcut(self, page: Page) -> Verdict | None:
        """Return the verdict, if it is the same whichever part of the page is the main content."""
        return self._refuse_unread(page) or self._judge_whole_page(page)

    def judge_for(self, page: Page, wanted: Container[str]) -> Verdict:
        """As ``judge``, for a page that is not read any further unless it is wanted.

        With ``judge`` in its place, ``filter --lang mn`` takes 1.4 times as long on the web mix.
        """

        def refusal(page: Page) -> Verdict | None:
            verdict = self.shortcut(page)
            return None if verdict and verdict.language in wanted else verdict

        return self._verdict(page, refusal)

    def _verdict(self, page: Page, shortcut: Callable[[Page], Verdict | None] | None) -> Verdict:
        with OnePage() as judging:
            return self._finish(page, (shortcut and shortcut(page)) or self._judge_content(page))
        return Verdict(reason=Reason.FAULT, rule=f"judging it failed with {judging.fault}")

    def _refuse_unread(self, page: Page) -> Verdict | None:
        if page.unreadable or page.format.is_plain or not is_surely_foreign(page):
            return None
        facts = {"encoding": page.encoding, "prior": prior(page.encoding)}
        return _refused("its bytes show none of our languages", facts)

    def _judge_whole_page(self, page: Page) -> Verdict | None:
        """Without this, ``detect`` takes 1.6 times as long."""
        if page.unreadable or page.format.is_plain:
            return None
        whole = whole_page(page)
        verdict, margin = self._judge_dominant(page, whole)
        # The confidence here is only an estimate, so it must not be held against a minimum.
        if (verdict.language and self.min_confidence) or margin < _CLEAR:
            return None
        part = deciding_part(page, whole, verdict.language)
        if part is None:
            return None
        if part is whole:
            return verdict
        second, margin = self._judge_dominant(page, part)
        return verdict if second.language == verdict.language and margin >= _CLEAR else None

    def _judge_content(self, page: Page) -> Verdict:
        if page.unreadable:
            rule = page.why_unreadable or _UNREADABLE_RULES[page.unreadable]
            return Verdict(reason=page.unreadable, rule=rule)
        return self._judge_dominant(page, main_content(page)).verdict

    def _finish(self, page: Page, verdict: Verdict) -> Verdict:
        if verdict.language and not may_be_in(verdict.language, page.decoded):
            rule = f"the page is long, and has only stray letters of {verdict.language}"
            verdict = _overruled(verdict, rule)
        if self.japanese_method == "published" and page.body and not page.unreadable:
            verdict = self._as_published(page, verdict)
        if verdict.language and verdict.confidence < self.min_confidence:
            return _overruled(
                verdict,
                f"{verdict.language} has confidence {verdict.confidence}, "
                f"below the minimum of {self.min_confidence}",
            )
        return verdict

    def match(self, dominant: Dominant) -> Match | None:
        """Run the Mongolian matcher, if the dominant script is one that Mongolian uses."""
        if dominant.script is Script.CYRILLIC:
            return self.matcher.match_cyrillic(dominant.text)
        if dominant.script is Script.MONGOLIAN:
            return self.matcher.match_traditional(dominant.text)
        return None

    def _judge_dominant(self, page: Page, dominant: Dominant) -> _Finding:
        facts: _Facts = {"encoding": page.encoding, "prior": prior(page.encoding)}
        if dominant.letters < LEAST_LETTERS:
            rule = f"there are fewer than {LEAST_LETTERS} letters"
            return _Finding(Verdict(reason=Reason.TOO_LITTLE_TEXT, rule=rule, **facts))
        facts["script"] = dominant.script.value
        if dominant.strength <= 0.5:
            return _Finding(_refused("no script holds most of the main content", facts))
        if dominant.script is Script.CJK:
            return self._judge_japanese(dominant, facts)
        if match := self.match(dominant):
            return _Finding(_judge_mongolian(dominant, match, facts), match.margin)
        return _Finding(_refused(f"the main content is in {dominant.script} script", facts))

    def _judge_japanese(self, dominant: Dominant, facts: _Facts) -> _Finding:
        ratio = facts["ratio"] = round(confirmation_ratio(dominant.text, self.kanji_table), 4)
        total, threshold = facts["prior"] + ratio, self.japanese_threshold
        if total > threshold:
            rule = f"prior + ratio = {total:.3f} exceeds {threshold:g}"
            verdict = _found(JAPANESE, dominant, _japanese_confidence(total), ratio, rule, facts)
        else:
            verdict = _refused(f"prior + ratio = {total:.3f} does not exceed {threshold:g}", facts)
        return _Finding(verdict, abs(total - threshold))

    def _as_published(self, page: Page, verdict: Verdict) -> Verdict:
        """Let the published procedure decide whether the page is Japanese."""
        label_prior, ratio = published_confidence(page.body)
        total, threshold = label_prior + ratio, self.japanese_threshold
        rule = f"as published, prior + ratio = {total:.3f}"
        was_weighed = verdict.ratio > 0
        verdict = replace(verdict, prior=label_prior, ratio=ratio)
        if total > threshold:
            return replace(
                verdict,
                language=JAPANESE,
                confidence=round(_japanese_confidence(total), 3),
                form=None,
                reason=None,
                rule=f"{rule} exceeds {threshold:g}",
            )
        if was_weighed:
            return _overruled(verdict, f"{rule} does not exceed {threshold:g}")
        return verdict


def _japanese_confidence(total: float) -> float:
    """Put the default threshold at one half."""
    return max(0.0, min(1.0, total - DEFAULT_THRESHOLD + 0.5))


def _judge_mongolian(dominant: Dominant, match: Match, facts: _Facts) -> Verdict:
    s1, s2 = match.profile.s1, round(match.s2, 6)
    facts |= {"s1": s1, "s2": s2, "difference": round(s1 - s2, 6)}
    difference = f"S1 − S2 = {s1 - s2:.3f}"
    if not match.beats_rivals:
        return _refused(
            f"the {dominant.script} letters fit a look-alike of Mongolian better", facts
        )
    if match.is_noise:
        return _refused("hardly any of its long words is a Mongolian word", facts)
    if not match.is_mongolian:
        return _refused(f"{difference} is over {match.threshold:.3f}", facts)
    within = "at most" if s1 - s2 <= match.threshold else "within one word of"
    rule = f"{difference} is {within} {match.threshold:.3f}, and no look-alike fits better"
    language = match.profile.writing.language
    facts["form"] = match.form if language == TRADITIONAL else None
    return _found(language, dominant, match.confidence, match.against_rivals, rule, facts)


def _found(
    language: str, dominant: Dominant, confidence: float, part: float, rule: str, facts: _Facts
) -> Verdict:
    """``part`` is how much of the dominant script is in the language."""
    # A narrow margin over another script makes the page's language less sure.
    confidence = round(confidence * min(1.0, 0.25 + dominant.strength), 3)
    share = round(dominant.share * part, 3)
    return Verdict(language=language, confidence=confidence, share=share, rule=rule, **facts)


def _refused(rule: str, facts: _Facts) -> Verdict:
    return Verdict(reason=Reason.ANOTHER_LANGUAGE, rule=rule, **facts)


def _overruled(verdict: Verdict, rule: str) -> Verdict:
    reason = Reason.ANOTHER_LANGUAGE
    return replace(
        verdict, language=None, confidence=0.0, share=0.0, form=None, reason=reason, rule=rule
    )


_DEFAULT = Detector()


def detect(body: bytes, content_type: str | None = None) -> Verdict:
    """Judge a page, feed, JSON document or text file. Never raises on any content.

    >>> detect("<p>本日は休業いたします。".encode("cp932")).language
    'ja'
    """
    return _DEFAULT.detect(body, content_type)


def detect_text(text: str) -> Verdict:
    """Judge plain text. Never raises on any content.

    >>> detect_text("Өнөөдөр цаг агаар сайхан байна.").language
    'mn-Cyrl'
    """
    return _DEFAULT.detect_text(text)
