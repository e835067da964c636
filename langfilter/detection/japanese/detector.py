"""A prior from the encoding, and a confirmation ratio from samples of the text."""

import re

from langfilter.detection.japanese.kanji import kanji_pairs, kanji_table, single_kanji
from langfilter.detection.ngrams import NgramTable
from langfilter.detection.sampling import Vote, likelihood, poll, samples
from langfilter.detection.scripts import CharacterClasses

DEFAULT_THRESHOLD = 1.0

# Any prior leaves most of the way to the threshold to the text, so a label passes nothing.
_JAPANESE_CLASS = dict.fromkeys(["cp932", "euc_jp", "iso2022_jp"], 0.6)
_CHINESE_CLASS = dict.fromkeys(["gb18030", "big5hkscs"], 0.45)
_UNICODE_PRIOR = 0.5
_OTHER_PRIOR = 0.45

# Chinese writers borrow の, and quote names in katakana, so those say less than other kana.
_KINDS = {
    "h": re.compile("[\u3041-\u306d\u306f-\u3096]"),
    "k": re.compile("[\u306e\u30a1-\u30fa\u30fc\uff66-\uff9f]"),
    "K": re.compile("[\u3005\u3400-\u9fff]"),
    "H": re.compile("[\uac00-\ud7a3]"),
    ",": re.compile("[，《》；]"),
}
_CLASSES = CharacterClasses(lambda c: next((k for k in _KINDS if _KINDS[k].match(c)), " "))

# The evidence of each character, in nats.
_HIRAGANA = 3.5
_KATAKANA = 2.0
_HANGUL = -6.0
_CHINESE_PUNCTUATION = -2.0
# Kanji that suit both languages are Chinese far more often. See docs/accuracy.md for the fit.
_BURDEN_OF_PROOF = 2.0
_NATS_PER_LOG_ODDS = 2.0
_BEYOND_DOUBT = 20.0
# For each kanji. Running text scores about 13, and a kanji used once in 100,000 scores 9.
_LEAST_FLUENCY = 9.0

_SAMPLE_LENGTH = 48
_ENOUGH_LETTERS = 100
_MOST_LETTERS = 2000


def prior(encoding: str | None) -> float:
    """Return the prior for the encoding that the bytes are really in."""
    # Japanese in an ASCII page is written as references to Unicode.
    if encoding is None or encoding.startswith(("utf-", "ascii")):
        return _UNICODE_PRIOR
    return _JAPANESE_CLASS.get(encoding) or _CHINESE_CLASS.get(encoding, _OTHER_PRIOR)


def confirmation_ratio(text: str, table: NgramTable | None = None) -> float:
    """Return the share of a text's kana, kanji and Hangul that lies in Japanese passages."""
    table = table or kanji_table()
    votes = (
        _vote(sample, table) for sample in samples(text, _SAMPLE_LENGTH) if not sample.isascii()
    )
    return poll(votes, enough=_ENOUGH_LETTERS, most=_MOST_LETTERS)


def _vote(sample: str, table: NgramTable) -> Vote:
    count = _CLASSES.of(sample).count
    kanji, hiragana, katakana, hangul, punctuation = map(count, "KhkH,")
    letters = kanji + hiragana + katakana + hangul
    if not letters:
        return Vote(0.0, 0)
    evidence = _HIRAGANA * hiragana + _KATAKANA * katakana - _BURDEN_OF_PROOF
    evidence += _HANGUL * hangul + _CHINESE_PUNCTUATION * punctuation
    if kanji > hiragana:  # Otherwise no choice of kanji could outweigh the kana.
        scores = table.scores(single_kanji(sample))
        margin = table.margin(scores)
        if abs(evidence + margin) < _BEYOND_DOUBT:
            margin = table.margin(scores + table.scores(kanji_pairs(sample)))
        evidence += margin
        # A chart of rare kanji is no language's text, and gets little say.
        if table.best(scores) < _LEAST_FLUENCY * kanji:
            letters -= kanji - 1
    return Vote(likelihood(evidence / _NATS_PER_LOG_ODDS), letters)
