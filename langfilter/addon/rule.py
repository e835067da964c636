"""Which language an item has. ``python -m benchmarks.items`` measures this rule."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from langfilter.addon.strings import strings_of
from langfilter.detection.detector import Detector
from langfilter.detection.sampling import spread
from langfilter.errors import OnePage
from langfilter.languages import Script, letters_of
from langfilter.verdict import Policy, Reason, Verdict

_LEAST_SHARE = 1 / 3  # Of the running text, so that an original stays beside two translations.
_LEAST_LETTERS_ALONE = 10  # A shorter string may be a label that the spider puts on every item.
# Of a long text, only passages from all over it are read. In bytes: if they agree, and if not.
_ENOUGH, _MOST = 900, 20_000
_MOST_LABELS = 100
_LATIN = re.compile("[A-Za-z]")
_LETTER = re.compile(rf"[^\W\d_]|[{letters_of(Script.MONGOLIAN)}]")
# So few are often good Chinese too. Without this, 8 of 564 foreign titles with a label are kept.
_FEW_KANJI = re.compile("[ -~]*+(?:[\u4e00-\u9fff][ -~]*+){1,5}")

_FOREIGN_TEXT = Verdict(
    reason=Reason.ANOTHER_LANGUAGE, rule="the item's running text is in another language"
)


def judge_item(
    values: Iterable[str], page: Verdict | None, detector: Detector, policy: Policy
) -> Verdict | None:
    """Return the verdict on an item with these strings. ``None`` means that nothing tells."""
    values = [*values]
    if page and page.reason is Reason.ANOTHER_LANGUAGE and all(map(str.isascii, values)):
        return page
    with OnePage() as work:
        passages, labels = strings_of(values)
        if passages:
            own = _of_running_text(passages, detector, policy)
            return page if page and page.language and page.language == own.language else own
        if page and policy.wants(page):
            return page
        return _of_labels(labels, detector, policy, must_overrule=page is not None) or page
    return Verdict(reason=Reason.FAULT, rule=f"judging the item failed with {work.fault}")


def _of_running_text(passages: list[str], detector: Detector, policy: Policy) -> Verdict:
    ascii_bytes = sum([len(each) for each in passages if each.isascii()])
    others = [each for each in passages if not each.isascii()]
    sizes = [len(each.encode("utf-8", "replace")) for each in others]
    amounts: Counter[str | None] = Counter()
    verdicts: dict[str | None, Verdict] = {}
    for number, index in enumerate(spread(len(others))):
        verdict = detector.detect_text(others[index])
        amounts[verdict.language] += sizes[index]
        verdicts.setdefault(verdict.language, verdict)
        is_agreed = len(amounts) == 1 and number >= 2 and amounts.total() >= _ENOUGH
        if is_agreed or (number >= 2 and amounts.total() >= _MOST):
            break
    scale = sum(sizes) / (amounts.total() or 1) / (sum(sizes) + ascii_bytes)
    shares = {language: scale * amount for language, amount in amounts.most_common() if language}
    wanted = {language: share for language, share in shares.items() if language in policy.languages}
    for candidates in (wanted, shares):
        if sum(candidates.values()) >= _LEAST_SHARE:
            language, share = next(iter(candidates.items()))
            return replace(verdicts[language], share=round(share, 3))
    return _FOREIGN_TEXT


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
