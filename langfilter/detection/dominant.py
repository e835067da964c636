"""Which script leads a page's main content, and which text speaks for it."""

import re
from collections import defaultdict
from dataclasses import dataclass

from langfilter.detection.scripts import Script, ScriptCounts
from langfilter.page import Page
from langfilter.page.document import Role

# What a letter counts for in each role, and the most that a role can count for in all. So
# chrome decides only when there is no sentence of content, and links when there is no paragraph.
# The quick path relies on no role without a cap counting less than a quarter.
_WEIGHTS = {
    Role.PROSE: (1.0, float("inf")),
    Role.QUOTATION: (0.3, float("inf")),
    Role.CODE: (0.25, float("inf")),
    Role.LIKELY_CHROME: (0.25, float("inf")),
    Role.LINKS: (0.3, 300.0),
    Role.CHROME: (0.2, 40.0),
}
# Code and templates are in Latin script whatever the language of the page.
_LATIN_DISCOUNTS = {Role.CODE: 0.3, Role.LIKELY_CHROME: 0.2}
_ADDRESS = re.compile(r"http[s]?://[!-~]+")
_FULL_CENSUS = 4096


@dataclass(frozen=True, slots=True)
class Lead:
    script: Script
    text: str
    """The part of the page that has the most to say in that script."""
    strength: float
    """The script's share of the main content."""
    share: float
    """Its share of all the page's letters."""
    letters: float
    """The letters on the page, in all scripts."""


def read_lead(page: Page) -> Lead:
    """Find the lead by a full read."""
    texts: dict[Role, list[str]] = defaultdict(list)
    texts[Role.LINKS].append(page.title)
    for block in page.document.blocks:
        texts[Role.LINKS if block.role is Role.LONE_LINK else block.role].append(block.text)

    parts: dict[str, dict[Script, float]] = {}
    letters = dict.fromkeys(Script, 0.0)
    weights = dict.fromkeys(Script, 0.0)
    for role, lines in texts.items():
        # A label that is repeated under every entry counts once.
        text = _ADDRESS.sub(" ", "\n".join(dict.fromkeys(lines)))
        census = ScriptCounts(text, _FULL_CENSUS)
        census.weights[Script.LATIN] *= _LATIN_DISCOUNTS.get(role, 1.0)
        each, most = _WEIGHTS[role]
        factor = min(each, most / (sum(census.weights.values()) or 1))
        parts[text] = {script: factor * weight for script, weight in census.weights.items()}
        for script in Script:
            letters[script] += census.letters[script]
            weights[script] += parts[text][script]

    script = max(weights, key=weights.__getitem__)
    text = max(parts, key=lambda text: parts[text][script])
    total = sum(letters.values())
    return Lead(script, text, share_of(weights, script), share_of(letters, script), total)


def share_of(amounts: dict[Script, float], script: Script) -> float:
    return amounts[script] / (sum(amounts.values()) or 1)
