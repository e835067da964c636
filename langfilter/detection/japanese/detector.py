"""A prior from the encoding, and a confirmation ratio from samples of the text.

This keeps the form of the ``published`` method, and mends its parts:

- Its prior came from the label, which is often wrong, and most pages are in UTF-8.
- Its prior of 0.98 let a label and two characters pass an English page.
- It sampled bytes at fixed places, but a page starts with markup.
- Its ratio was one run of characters, which a single Latin letter ended.
- Its two lists of kanji are too little evidence for text without kana.
"""

import re

from langfilter.detection.japanese.kanji import kanji_pairs, kanji_table, single_kanji
from langfilter.detection.ngrams import NgramTable
from langfilter.detection.sampling import Vote, likelihood, poll, samples
from langfilter.detection.scripts import CharacterClasses

DEFAULT_THRESHOLD = 1.0

# Every prior is far below the threshold, so an encoding alone never makes a page Japanese.
_JAPANESE_CLASS = dict.fromkeys(["cp932", "euc_jp", "iso2022_jp"], 0.6)
_CHINESE_CLASS = dict.fromkeys(["gb18030", "big5hkscs"], 0.45)
_UNICODE_PRIOR = 0.5
_OTHER_PRIOR = 0.45

# Chinese writers borrow の, and quote names in katakana, so those say less than other kana.
_KINDS = {
    "h": re.compile("[\u3041-\u306d\u306f-\u3096]"),
    "k": re.compile("[\u306e\u30a1-\u30fa\u30fc]"),
    "n": re.compile("[\uff66-\uff9f]"),  # Narrow, or half-width, katakana.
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
# Kanji that suit both languages are Chinese far more often. Fitted to held-out titles and names.
_PRIOR_AGAINST = 1.0
_NATS_PER_LOG_ODDS = 2.0
# In nats. With this much evidence from single kanji, their pairs are not looked up.
_SURELY_JAPANESE = 16.0
_SURELY_CHINESE = -25.0

# Mojibake is kanji picked at random, among half-width kana that make no syllables. In the table's
# nats, a kanji of running text scores about 13, and one picked at random from Shift_JIS this much.
_RANDOM_KANJI = 12.0
_MISPLACED_KANA = re.compile(
    "[､･｡ﾐﾑ](?=[ｦ-ﾟ][､･｡ﾐﾑ])"  # The first bytes of kana in EUC-JP, and of Cyrillic in UTF-8.
    "|(?<=[ｦ-ﾟ])(?:(?<![ｳｶ-ﾄﾊ-ﾎ])ﾞ|(?<![ﾊ-ﾎ])ﾟ|(?<![ｷｼﾁﾆﾋﾐﾘﾃﾌﾞﾟ])[ｬｭｮ])"
    "|(?<=[\u4e00-\u9fff])[ｧ-ｰﾝﾞﾟ]"
)
# Fitted to lines of Japanese, Chinese and Russian that were decoded wrongly.
_MISPLACED = -4.0
_PRIOR_IN_FAVOUR = 9.0

_SAMPLE_LENGTH = 48  # Characters.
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
    classes = _CLASSES.of(sample)
    kanji, hiragana, katakana, narrow, hangul, punctuation = map(classes.count, "KhknH,")
    letters = kanji + hiragana + katakana + narrow + hangul
    if not letters:
        return Vote(0.0, 0)
    kana = _HIRAGANA * hiragana + _KATAKANA * katakana
    over_chinese = kana + _KATAKANA * narrow - _PRIOR_AGAINST
    over_chinese += _HANGUL * hangul + _CHINESE_PUNCTUATION * punctuation
    over_mojibake = kana + _PRIOR_IN_FAVOUR
    if narrow:
        over_mojibake += _MISPLACED * len(_MISPLACED_KANA.findall(sample))
    if kanji > hiragana:  # Otherwise no choice of kanji could outweigh the kana.
        scores = table.scores(single_kanji(sample))
        by_chance = _RANDOM_KANJI * kanji
        if 2 * classes.split().count("K") > kanji and table.best(scores) < by_chance:
            # Rare kanji that each stand alone are a chart. That is no mojibake, but weak evidence.
            letters, by_chance = letters - kanji + 1, 0.0
        margin, fluency = table.margin(scores), table.own(scores) - by_chance
        so_far = min(over_chinese + margin, over_mojibake + fluency)
        if so_far < _SURELY_JAPANESE and over_chinese + margin > _SURELY_CHINESE:
            scores += table.scores(kanji_pairs(sample))
            margin, fluency = table.margin(scores), table.own(scores) - by_chance
        over_chinese += margin
        over_mojibake += fluency
    return Vote(likelihood(min(over_chinese, over_mojibake) / _NATS_PER_LOG_ODDS), letters)
