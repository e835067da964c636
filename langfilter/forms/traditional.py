"""Traditional Mongolian in Unicode. The ranges are for use in a character class."""

BLOCK_LETTERS = "\u1820-\u18aa"
"""With those of Todo, Xibe, Manchu and Ali Gali, on which Z-code and Tungaamal lie."""
LETTERS = "\u1820-\u1842"
FOREIGN_LETTERS = "\u1843-\u18aa"
