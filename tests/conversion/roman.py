"""Traditional words in Latin letters, because look-alike letters cannot be told apart in print.

- is the space of a suffix, _ the vowel separator, 1 to 3 are selectors and + is the joiner.
Q and G are Tungaamal's two letters.
"""

_ROMAN = "aeiouöüénŋbpqgmlsštdčjyrwfk-_123+~QG"
_TRADITIONAL = (
    "".join(map(chr, range(0x1820, 0x183B)))
    + "\u202f\u180e\u180b\u180c\u180d\u200d\u180a\u1888\u1889"
)


def traditional(text):
    return text.translate(str.maketrans(_ROMAN, _TRADITIONAL))


def roman(text):
    return text.translate(str.maketrans(_TRADITIONAL, _ROMAN))
