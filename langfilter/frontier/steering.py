"""Spending requests where the language is.

A host's addresses wait in lanes, one for each hint and section. A lane's score is the chance
that its next page is kept: its own record so far, blended with that of the host's other lanes
with the same hint, blended in turn with what the hint is worth anywhere.
"""

import re
import zlib
from collections import defaultdict

from langfilter.frontier.entries import Entry, Hint, Host, Lane

PROMISING = 0.08
"""Lanes below this score wait until no better lane has anything left, anywhere."""

_PRIORS = {
    Hint.SEED: 1.0,
    Hint.STRONG: 0.8,
    Hint.WARM: 0.6,
    Hint.COLD: 0.25,  # Five probes of a new host, each in another section, or two in one.
    Hint.FAR: 0.03,
    Hint.DATED: 0.1,
    Hint.SITEMAP: 0.2,
    Hint.GUESS: 0.01,
}
_PRIOR_WEIGHT = 2  # In fetches.
_SECTION_TRUST = 0.8
_SEED_BONUS = 3
_MOST_LANES = 40
_CALENDAR_PROBES = 10
_LEAST_CALENDAR_YIELD = 0.35
_TEMPLATE_WORTH = 0.3
_RECENT_SHAPES = 12

_SECTION = re.compile(r"[^/]*//[^/]*(/(?:[^/?]{1,40}/){0,2})")
_DIGITS = re.compile(r"\d+")


def lane_for(entry: Entry, host: Host) -> str:
    """Name a lane: the hint's digit, then up to two folders with their numbers blanked."""
    section = _SECTION.match(entry.url)
    name = f"{int(entry.hint)}{_DIGITS.sub('0', section[1]) if section else '/'}"
    return name if name in host.lanes or len(host.lanes) < _MOST_LANES else f"{name[0]}*"


def lane_scores(host: Host) -> dict[str, float]:
    """Score the lanes that are worth any request. Held lanes have no digit, and are left out."""
    lanes = {name: lane for name, lane in host.lanes.items() if name[0].isdigit()}
    totals: dict[str, Lane] = defaultdict(Lane)
    for name, lane in lanes.items():
        for total in (totals[name[0]], totals[name[1:]]):
            total.fetched += lane.fetched
            total.kept += lane.kept

    scores = {}
    for name, lane in lanes.items():
        hint, section = int(name[0]), totals[name[1:]]
        if hint == Hint.DATED and _is_spent_calendar(lane):
            continue
        prior = _blend(totals[name[0]], _PRIORS[Hint(hint)])
        if section.kept and hint in (Hint.STRONG, Hint.WARM, Hint.COLD):
            prior = max(prior, _SECTION_TRUST * section.kept / max(1, section.fetched))
        score = 1.0 if hint == Hint.SEED else _blend(lane, prior)
        is_sitemap = hint in (Hint.SITEMAP, Hint.GUESS)
        if is_sitemap and (host.kept or (host.is_seed and not lane.fetched)):
            score = max(score, PROMISING)
        if host.is_seed and score < PROMISING:  # It goes first among the last.
            score = min(_SEED_BONUS * score, 0.99 * PROMISING)
        scores[name] = score
    return scores


def unfocused_scores(host: Host) -> dict[str, float]:
    """Take turns among the hosts, whatever they yield."""
    fetched = sum(lane.fetched for lane in host.lanes.values())
    return {name: PROMISING + 1 / (2 + fetched) for name in host.lanes if name[0].isdigit()}


def shape_of(text: str) -> int:
    """Give the same number to pages that differ only in their numbers."""
    return zlib.crc32(text.encode().translate(None, b"0123456789 \n"))


def worth(host: Host, shape: int) -> float:
    """Return what a kept page adds to its lane's yield, and remember its shape."""
    if shape in host.recent_shapes:
        return _TEMPLATE_WORTH
    host.recent_shapes = [shape, *host.recent_shapes[: _RECENT_SHAPES - 1]]
    return 1.0


def _blend(record: Lane, prior: float) -> float:
    return (record.kept + _PRIOR_WEIGHT * prior) / (record.fetched + _PRIOR_WEIGHT)


def _is_spent_calendar(lane: Lane) -> bool:
    return lane.fetched >= _CALENDAR_PROBES and lane.kept < _LEAST_CALENDAR_YIELD * lane.fetched
