"""Mending the characters that a PDF's fonts give wrongly."""

import re
import unicodedata

from langfilter.forms import arial_mon, traditional
from langfilter.pdf.lines import HYPHEN

# Fonts draw a kanji and its radical with one glyph, and some programs note the radical.
_RADICALS = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0x2E80, 0x2FE0)}
_JAPANESE_RADICALS = str.maketrans(
    "⼾⿊⺠⻁⻄⻆⻑⻘⻝⻣⻤⻨⻩⻫⻭⻯⻲", "戸黒民虎西角長青食骨鬼麦黄斉歯竜亀"
)
_VERTICAL_FORMS = str.maketrans(
    "︐︑︒︓︙︰︱︵︶︷︸︹︺︻︼︽︾︿﹀﹁﹂﹃﹄﹇﹈",
    "，、。：…‥—（）｛｝〔〕【】《》〈〉「」『』［］",
)
_CONTROLS = dict.fromkeys({*range(0x20), *range(0x7F, 0xA0), 0xFFFD, 0xFFFF} - {ord("\t")})
_MENDED = _RADICALS | _JAPANESE_RADICALS | _VERTICAL_FORMS | _CONTROLS

_COMBINED = re.compile(".[\u0306\u0308\u3099\u309a]")
_SYMBOL_BULLET = re.compile("^[\uf020-\uf0ff]")
_LEADER = re.compile(r"\s*(?:[.．・…‥] ?){6,}\s*")
_ONE = "[ぁ-ヿ\u3400-\u9fff]"
_SPACED_OUT = re.compile(f"(?<!{_ONE})(?:{_ONE} )+{_ONE}(?!{_ONE})|^{_ONE}\t{_ONE}$")
_INSIDE_A_WORD = f"[{traditional.LETTERS}{traditional.SELECTORS}]"
_LONE_VOWEL = re.compile(f"(?<={_INSIDE_A_WORD}) (?=[\u1820\u1821](?![{traditional.LETTERS}]))")

_FROM_MAC_ROMAN = str.maketrans(arial_mon.CODES.decode("mac_roman"), arial_mon.LETTERS)
# pdfium gives one code for ь, ч and ё. No word has ь after a vowel, or before one of these.
_SOFT_SIGN_AFTER_NO_CONSONANT = re.compile("(?<![бвгджзклмнпрстфхцчш])ь", re.I)
_SOFT_SIGN_BEFORE_A_VOWEL = re.compile("ь(?=[аиоөуүэ])")
_YO = re.compile(r"(?<![^\Wо])ь(?=[лрс])")


def mended(line: str) -> str:
    """
    >>> mended("⽬ 次 ・・・・・・ 3"), mended("か\u3099っこう﹁⻑⼾﹂")
    ('目次\\t3', 'がっこう「長戸」')
    """
    line = line.encode("utf-16", "surrogatepass").decode("utf-16", "ignore").translate(_MENDED)
    line = _COMBINED.sub(lambda pair: unicodedata.normalize("NFC", pair[0]), line)
    line = _LEADER.sub("\t", _SYMBOL_BULLET.sub("•", line))
    line = _SPACED_OUT.sub(lambda letters: "".join(letters[0].split()), line)
    line = _LONE_VOWEL.sub(traditional.VOWEL_SEPARATOR, line)
    return (line[:-1].replace(HYPHEN, "-") + line[-1:]).strip(" \t")


def is_mac_roman(text: str) -> bool:
    """Whether it is Arial Mon whose codes pdfium has read as Mac Roman."""
    return not arial_mon.is_arial_mon(text) and arial_mon.is_arial_mon(
        text.translate(_FROM_MAC_ROMAN)
    )


def from_mac_roman(line: str) -> str:
    """
    >>> from_mac_roman("¸ºÎºº, ıÓ¸ð ¸Ò, ‡¸, ıÛÛÎ¸")
    'чөлөө, хоёр ёс, ач, хууль'
    """
    cyrillic = arial_mon.to_cyrillic(line.translate(_FROM_MAC_ROMAN))
    cyrillic = _SOFT_SIGN_BEFORE_A_VOWEL.sub("ч", _YO.sub("ё", cyrillic))
    return _SOFT_SIGN_AFTER_NO_CONSONANT.sub("ч", cyrillic)
