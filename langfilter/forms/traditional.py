"""Traditional Mongolian in Unicode. The ranges are for use in a character class.

The code chart is https://www.unicode.org/charts/PDF/U1800.pdf
"""

BLOCK = "\u1800-\u18aa"
BLOCK_LETTERS = "\u1820-\u18aa"
"""With those of Todo, Xibe, Manchu and Ali Gali, on which Z-code and Tungaamal lie."""
LETTERS = "\u1820-\u1842"
FOREIGN_LETTERS = "\u1843-\u18aa"
ASSIGNED_LETTERS = "".join(map(chr, [*range(0x1820, 0x1879), *range(0x1880, 0x18AB)]))
"""Each letter of the block. In the gap that Unicode left, some keyboards put quotation marks."""
VOWELS = "\u1820-\u1827"

SELECTORS = "\u180b\u180c\u180d\u180f"
"""Each picks another drawn form of the letter before it."""
NIRUGU = "\u180a"
"""A piece of the stem line, which stretches a word."""
JOINER = "\u200d"
VOWEL_SEPARATOR = "\u180e"
"""Stands before a detached final a or e. Some keyboards also put it before a suffix."""
SUFFIX_SPACE = "\u202f"
