"""Spending requests where new text in the language is.

A host's URLs wait in lanes, one for each hint and section. A lane's score is the new text that
its next page should give: its own yield so far, blended with that of the host's other lanes with
the same hint, blended in turn with what the hint is worth anywhere.
"""

import re
from collections import defaultdict

from langfilter.frontier.entries import Hint, Suspicion
from langfilter.frontier.hosts import Host
from langfilter.frontier.hosts.queues import Again, Lane, LaneKey

PROMISING = 0.08
"""Lanes below this score get few requests while any better lane has work, anywhere."""

# These numbers were fitted to the simulated webs of benchmarks.steering.
_PRIORS = {
    Hint.SEED: 1.0,
    Hint.STRONG: 0.8,
    Hint.WARM: 0.6,
    Hint.COLD: 0.21,  # Four pages of a new host, each in another section.
    Hint.SITEMAP: 0.2,
    Hint.FAR: 0.03,
    Hint.GUESS: 0.01,
}
_PRIOR_WEIGHT = 2  # In fetches.
_SUSPECT_TRUST = 0.2
# A section in another language often has only one link to it. On six simulated webs, this raises
# the fetches that are kept from 81% to 84%, and the sites that are found from 55 to 66 of 72.
_LONE_LINK_BONUS = 0.1
_HUB_PRIOR = 0.9
# Pages that are fetched again follow every promising new page. The factors only give an order.
_SCORES_AGAIN = {
    Again.SOURCE: 1.0,
    Again.HUB: 1.04 * PROMISING,
    Again.AGED: 1.03 * PROMISING,
    Again.CONFIRM: 1.02 * PROMISING,
    Again.AGED_UNWANTED: 0.5 * PROMISING,
    Again.RETRY: PROMISING,
}
_MOST_LANES = 40

_SECTION = re.compile(
    r"[^/]*//[^/]*(/(?:[^/?]{1,40}/)?)((?:[^/?]{1,40}/)?)[^?]*(\?(?:\w{1,20}=)?)?"
)
_DIGITS = re.compile(r"\d+")


def lane_key(
    host: Host, url: str, hint: Hint, suspicion: Suspicion, *, focus: bool = True
) -> LaneKey:
    """Choose a lane by the URL's first two folders, with their numbers blanked.

    A possible trap gets one folder, so that it cannot fill many lanes. A URL with a query gets one
    folder and the name of its first parameter.
    """
    if not focus and hint not in (Hint.SEED, Hint.GUESS):
        hint = Hint.COLD
    if not (focus or suspicion) or not (parts := _SECTION.match(url)):
        return LaneKey(hint, "/", suspicion)
    first, second, parameter = parts.groups()
    section = first + (parameter or ("" if suspicion else second))
    key = LaneKey(hint, _DIGITS.sub("0", section), suspicion)
    return (
        key
        if key in host.queues.lanes or len(host.queues.lanes) < _MOST_LANES
        else key._replace(section="*")
    )


def scores_of(host: Host, lanes: list[Lane]) -> list[float]:
    totals: dict[int | str, list[float]] = defaultdict(lambda: [0, 0])
    for (purpose, section, _), lane in host.queues.lanes.items():
        if lane.fetched and section:
            for total in (totals[purpose], totals[section]):
                total[0] += lane.gained
                total[1] += lane.fetched

    scores = []
    for lane in lanes:
        hint, section, suspicion = lane.key
        if not isinstance(hint, Hint):
            scores.append(_score_again(host, lane))
            continue
        prior = _blend(*totals[hint], prior=_PRIORS[hint])
        if hint > Hint.STRONG and (suspicion or "?" in section):
            prior *= _SUSPECT_TRUST
        elif hint == Hint.COLD:
            prior *= 1 + _LONE_LINK_BONUS / max(1, lane.queued)
            gained, fetched = totals[_parent(section)]
            prior = min(prior, _blend(gained, fetched, prior=prior))
        score = 1.0 if hint == Hint.SEED else _blend(lane.gained, lane.fetched, prior=prior)
        is_sitemap = hint == Hint.GUESS or (hint == Hint.SITEMAP and not lane.fetched)
        if is_sitemap and (host.answers.has_texts or host.queues.is_seed):
            score = max(score, PROMISING)
        scores.append(score)
    return scores


def unfocused_scores_of(host: Host, lanes: list[Lane]) -> list[float]:
    """Take turns among the lanes, whatever they yield."""
    scores = []
    for lane in lanes:
        if lane.key.purpose in (Hint.SEED, Again.SOURCE, Hint.GUESS):
            scores.append(PROMISING if lane.key.purpose == Hint.GUESS else 1.0)
        elif isinstance(lane.key.purpose, Again):
            scores.append(max(PROMISING, _score_again(host, lane)))
        else:
            # High for every lane, and highest for the one that has had the fewest fetches.
            scores.append(0.9 + 1 / (20 + lane.fetched))
    return scores


def _score_again(host: Host, lane: Lane) -> float:
    score = _SCORES_AGAIN[Again(lane.key.purpose)]
    if lane.key.purpose == Again.HUB:
        return max(score, _blend(lane.gained, lane.fetched, prior=_HUB_PRIOR))
    return score if host.answers.has_texts or host.queues.is_seed or score == 1 else score / 2


def _parent(section: str) -> str:
    """
    >>> _parent("/tags/new/"), _parent("/tags/")
    ('/tags/', '')
    """
    return section[: section.index("/", 1) + 1] if section.count("/") > 2 else ""


def _blend(gained: float, fetched: float, *, prior: float) -> float:
    return (gained + _PRIOR_WEIGHT * prior) / (fetched + _PRIOR_WEIGHT)
