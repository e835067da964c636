"""The one path from bytes or text to a Verdict."""

import math
from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from langfilter.detection.dominant import Lead, read_lead
from langfilter.detection.japanese.detector import DEFAULT_THRESHOLD, confirmation_ratio, prior
from langfilter.detection.japanese.published import published_confidence
from langfilter.detection.mongolian.matcher import Match, Matcher
from langfilter.detection.mongolian.profile import Profile
from langfilter.detection.ngrams import NgramTable
from langfilter.detection.prefilter import glance, opening
from langfilter.detection.scripts import Script
from langfilter.errors import LangfilterError
from langfilter.page import SIZE_LIMIT, Page
from langfilter.page.markup import has_too_many_tags
from langfilter.verdict import JAPANESE, TRADITIONAL, Reason, Verdict

JAPANESE_METHODS = ("default", "published")

_LEAST_LETTERS = 10  # Or four kanji or kana.
_CLEAR = 0.3
_UNREADABLE_RULES = {
    Reason.NOT_TEXT: "the content is binary",
    Reason.TOO_LARGE: f"the content is over {SIZE_LIMIT >> 20} MiB",
}


_Facts = dict[str, Any]


class _Finding(NamedTuple):
    verdict: Verdict
    clearance: float = math.inf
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

    def detect(self, body: bytes, content_type: str | None = None) -> Verdict:
        return self.judge(Page(body, content_type))

    def detect_text(self, text: str) -> Verdict:
        return self.judge(Page.of_text(text))

    def judge(self, page: Page, *, quick: bool = True) -> Verdict:
        """Judge a page. With ``quick`` off it is parsed even if a glance leaves no doubt."""
        if page.unreadable:
            return Verdict(reason=page.unreadable, rule=_UNREADABLE_RULES[page.unreadable])
        verdict = (quick and self._glance(page)) or self._judge_lead(page, read_lead(page)).verdict
        if self.japanese_method == "published" and page.body:
            verdict = self._as_published(page, verdict)
        if verdict.language and verdict.confidence < self.min_confidence:
            return _overruled(
                verdict,
                f"{verdict.language} has confidence {verdict.confidence}, "
                f"below the minimum of {self.min_confidence}",
            )
        return verdict

    def match(self, lead: Lead) -> Match | None:
        """Run the Mongolian matcher, if the lead is in a script that Mongolian uses."""
        if lead.script is Script.CYRILLIC:
            return self.matcher.match_cyrillic(lead.text)
        if lead.script is Script.MONGOLIAN:
            return self.matcher.match_traditional(lead.text)
        return None

    def _glance(self, page: Page) -> Verdict | None:
        if has_too_many_tags(page.markup):  # Its full read has no parse, and costs no more.
            return None
        if lead := opening(page):
            verdict, clearance = self._judge_lead(page, lead)
            if not verdict.language and clearance >= _CLEAR:
                return verdict
        findings = [self._judge_lead(page, lead) for lead in glance(page)]
        if not findings or any(finding.clearance < _CLEAR for finding in findings):
            return None
        verdict = findings[0].verdict
        if verdict.language and self.min_confidence > verdict.confidence - _CLEAR / 10:
            return None
        agreed = all(finding.verdict.language == verdict.language for finding in findings)
        return verdict if agreed else None

    def _judge_lead(self, page: Page, lead: Lead) -> _Finding:
        facts: _Facts = {"encoding": page.encoding, "prior": prior(page.encoding)}
        if lead.letters < _LEAST_LETTERS:
            rule = f"there are fewer than {_LEAST_LETTERS} letters"
            return _Finding(Verdict(reason=Reason.TOO_LITTLE_TEXT, rule=rule, **facts))
        facts["script"] = lead.script.value
        if lead.strength <= 0.5:
            return _Finding(_refused("no script holds most of the main content", facts))
        if lead.script is Script.CJK:
            return self._judge_japanese(lead, facts)
        if match := self.match(lead):
            return _Finding(_judge_mongolian(lead, match, facts), match.clearance)
        return _Finding(_refused(f"the main content is in {lead.script} script", facts))

    def _judge_japanese(self, lead: Lead, facts: _Facts) -> _Finding:
        ratio = facts["ratio"] = round(confirmation_ratio(lead.text, self.kanji_table), 4)
        total, threshold = facts["prior"] + ratio, self.japanese_threshold
        if total > threshold:
            rule = f"prior + ratio = {total:.3f} exceeds {threshold:g}"
            verdict = _found(JAPANESE, lead, _japanese_confidence(total), ratio, rule, facts)
        else:
            verdict = _refused(f"prior + ratio = {total:.3f} does not exceed {threshold:g}", facts)
        return _Finding(verdict, abs(total - threshold))

    def _as_published(self, page: Page, verdict: Verdict) -> Verdict:
        """Let the published procedure have the say on Japanese."""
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


def _judge_mongolian(lead: Lead, match: Match, facts: _Facts) -> Verdict:
    s1, s2 = match.profile.s1, round(match.s2, 6)
    facts |= {"s1": s1, "s2": s2, "difference": round(s1 - s2, 6)}
    difference = f"S1 − S2 = {s1 - s2:.3f}"
    if match.against_rivals <= 0.5:
        return _refused(f"the {lead.script} letters fit a look-alike of Mongolian better", facts)
    if match.surplus < 0:
        return _refused(f"{difference} is over {match.threshold:.3f}", facts)
    within = "at most" if s1 - s2 <= match.threshold else "within one word of"
    rule = f"{difference} is {within} {match.threshold:.3f}, and no look-alike fits better"
    language = match.profile.writing.language
    facts["form"] = match.form if language == TRADITIONAL else None
    return _found(language, lead, match.confidence, match.against_rivals, rule, facts)


def _found(
    language: str, lead: Lead, confidence: float, part: float, rule: str, facts: _Facts
) -> Verdict:
    """``part`` is how much of the lead's script is in the language."""
    # A narrow lead over another script makes the page's language less sure.
    confidence = round(confidence * min(1.0, 0.25 + lead.strength), 3)
    share = round(lead.share * part, 3)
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
