"""Which language an item has. ``python -m benchmarks.items`` measures this rule."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

from langfilter.addon.strings import pieces_of
from langfilter.detection.detector import Detector
from langfilter.errors import OnePage
from langfilter.languages import JAPANESE, SCRIPT_LETTERS, Script, letters_of
from langfilter.verdict import Policy, Reason, Verdict

_LEAST_SHARE = 1 / 3  # Of the running text, so that an original stays beside two translations.
_LEAST_LETTERS_ALONE = 10  # A shorter string may be a label that the spider puts on every item.
# Of a long text only some pieces are read. More are needed to refuse it, since a third is enough.
_PIECES_TO_FIND, _PIECES_TO_REFUSE, _MOST_PIECES = 3, 9, 100
_SURE_SHARE = 0.7
_MOST_LABELS = 100
_OUR_SCRIPTS = re.compile(f"[{letters_of(*SCRIPT_LETTERS)}]")
_HIRAGANA, _SURE_HIRAGANA = re.compile("[\u3041-\u3096]"), 0.15
_LATIN = re.compile("[A-Za-z]")
_LETTER = re.compile(rf"[^\W\d_]|[{letters_of(Script.MONGOLIAN)}]")
# Five kanji or fewer are often good Chinese too.
# Without this, 8 of 564 foreign titles with a label are kept.
_FEW_KANJI = re.compile("[ -~]*+(?:[\u4e00-\u9fff][ -~]*+){1,5}")

_FOREIGN_TEXT = Verdict(
    reason=Reason.ANOTHER_LANGUAGE, rule="the item's running text is in another language"
)


def judge_item(
    values: Iterable[str], page: Verdict | None, detector: Detector, policy: Policy
) -> Verdict | None:
    """Return the verdict on an item with these strings. ``None`` means that nothing tells."""
    values = [*values]
    is_foreign_page = page and page.reason is Reason.ANOTHER_LANGUAGE
    if is_foreign_page and all(each.isascii() or not _OUR_SCRIPTS.search(each) for each in values):
        return page
    with OnePage() as work:
        text, labels = _read(values, page, detector)
        if text.sizes:
            own = text.verdict(policy)
            return page if page and page.language and page.language == own.language else own
        if page and policy.wants(page):
            return page
        return _of_labels(labels, detector, policy, must_overrule=page is not None) or page
    return Verdict(reason=Reason.FAULT, rule=f"judging the item failed with {work.fault}")


class _RunningText:
    def __init__(self) -> None:
        self.sizes: Counter[str | None] = Counter()
        """The bytes in each language."""
        self._verdicts: dict[str | None, Verdict] = {}

    def add(self, passage: str, verdict: Verdict) -> None:
        self.sizes[verdict.language] += len(passage.encode("utf-8", "replace"))
        self._verdicts.setdefault(verdict.language, verdict)

    def shares(self) -> dict[str, float]:
        total = self.sizes.total()
        return {language: size / total for language, size in self.sizes.most_common() if language}

    def verdict(self, policy: Policy) -> Verdict:
        shares = self.shares()
        wanted = {tag: share for tag, share in shares.items() if tag in policy.languages}
        for candidates in (wanted, shares):
            if sum(candidates.values()) >= _LEAST_SHARE:
                language, share = next(iter(candidates.items()))
                return replace(self._verdicts[language], share=round(share, 3))
        return _FOREIGN_TEXT


def _judge_passage(passage: str, page: Verdict | None, detector: Detector) -> Verdict:
    if passage.isascii():
        return _FOREIGN_TEXT
    # No other language has so much hiragana. This halves the cost of an item from such a page.
    if page and page.language == JAPANESE and _is_rich_in_hiragana(passage):
        return page
    return detector.detect_text(passage)


def _is_rich_in_hiragana(passage: str) -> bool:
    return len(_HIRAGANA.findall(passage)) > _SURE_HIRAGANA * len(passage)


def _read(
    values: list[str], page: Verdict | None, detector: Detector
) -> tuple[_RunningText, list[str]]:
    text, labels, pieces = _RunningText(), [], 0
    for piece in islice(pieces_of(values), _MOST_PIECES):
        labels += piece.labels
        for passage in piece.passages:
            text.add(passage, _judge_passage(passage, page, detector))
        if piece.passages:
            pieces += 1
        best = max(text.shares().values(), default=0)
        is_found = pieces >= _PIECES_TO_FIND and best >= _SURE_SHARE
        if is_found or (pieces >= _PIECES_TO_REFUSE and not best):
            break
    return text, labels


def _of_labels(
    labels: list[str], detector: Detector, policy: Policy, *, must_overrule: bool
) -> Verdict | None:
    """Return a verdict if most of the letters are wanted. Each string is judged on its own."""
    ours: list[tuple[int, Verdict]] = []
    foreign = 0
    for label in list(dict.fromkeys(labels))[:_MOST_LABELS]:
        latin = len(_LATIN.findall(label))
        foreign += latin
        if label.isascii() or (must_overrule and _FEW_KANJI.fullmatch(label)):
            continue
        letters, verdict = len(_LETTER.findall(label)) - latin, detector.detect_text(label)
        if policy.wants(verdict):
            ours.append((letters, verdict))
        elif verdict.reason is not Reason.TOO_LITTLE_TEXT:
            foreign += letters
    total = sum(letters for letters, _ in ours)
    if total <= foreign or (must_overrule and len(ours) == 1 and total < _LEAST_LETTERS_ALONE):
        return None
    return max(ours, key=lambda each: each[0])[1]
