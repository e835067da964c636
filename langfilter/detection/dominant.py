"""Which script dominates a text, and which part of the text speaks for it."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import filterfalse

from langfilter.detection.sampling import windows
from langfilter.detection.scripts import ScriptCounts, share_of
from langfilter.languages import Script
from langfilter.page import Page
from langfilter.page.parsing.blocks import TextKind

LEAST_LETTERS = 10  # Or four kanji or kana.

# Quotations and code are often in another language than the page that shows them.
_WEIGHTS = {TextKind.PROSE: 1.0, TextKind.QUOTATION: 0.3, TextKind.CODE: 0.25}
_LATIN_IN_CODE = 0.3  # A further weight, since keywords are in no language.
_URL = re.compile(r"http[s]?://[!-~]+")
# In characters.
_CONTENT_SAMPLE = 4096
_PAGE_SAMPLE = 384
_WINDOW = 512
_MOST_READ = 12_000


@dataclass(frozen=True, slots=True)
class Dominant:
    script: Script
    text: str
    """Whichever of the prose, the quotations and the code has the most text in that script."""
    strength: float
    """The script's share of the text that was judged."""
    share: float
    """Its share of all the page's letters."""
    letters: float
    """The letters on the page, in all scripts."""


def of_text(text: str) -> Dominant:
    """Estimate the dominant script from samples of a text that has no structure."""
    sample = windows(text, _WINDOW, stride=len(text) * _WINDOW // _MOST_READ)
    scale = len(text) / len(sample) if sample else 0.0
    text = " ".join(sample.split())
    counts = ScriptCounts(text, _PAGE_SAMPLE)
    script = counts.leader
    strength, share = share_of(counts.weights, script), share_of(counts.letters, script)
    return Dominant(script, text, strength, share, scale * sum(counts.letters.values()))


def whole_page(page: Page) -> Dominant:
    return of_text(page.document.text)


def main_content(page: Page) -> Dominant:
    """Find the dominant script of ``page.text``."""
    lines: dict[TextKind, list[str]] = defaultdict(list)
    blocks = page.document.layout.blocks
    for block in (
        page.content or [block for block in blocks if not block.is_copyright_or_filler] or blocks
    ):
        lines[block.box.kind].append(block.text)
    if not page.content:  # A frameset or a picture may have only its title to go by.
        lines[TextKind.PROSE].append(page.document.title)

    parts: dict[str, dict[Script, float]] = {"": dict.fromkeys(Script, 0.0)}
    letters = parts[""].copy()
    for kind, texts in lines.items():
        # A label that is repeated under every entry counts once.
        text = _URL.sub(" ", "\n".join(dict.fromkeys(texts)))
        counts = ScriptCounts(text, _CONTENT_SAMPLE)
        if kind is TextKind.CODE:
            counts.weights[Script.LATIN] *= _LATIN_IN_CODE
        parts[text] = {script: _WEIGHTS[kind] * each for script, each in counts.weights.items()}
        letters = {script: letters[script] + each for script, each in counts.letters.items()}
    if page.content and len(page.content) < len(blocks):
        boilerplate = [block.text for block in filterfalse(set(page.content).__contains__, blocks)]
        counts = ScriptCounts("\n".join(boilerplate), _PAGE_SAMPLE)
        letters = {script: letters[script] + each for script, each in counts.letters.items()}

    weights = {script: sum([part[script] for part in parts.values()]) for script in letters}
    script = max(weights, key=weights.__getitem__)
    text = max(parts, key=lambda text: (parts[text][script], len(text)))
    strength, share = share_of(weights, script), share_of(letters, script)
    return Dominant(script, text, strength, share, sum(letters.values()))
